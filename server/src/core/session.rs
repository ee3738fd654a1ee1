//! One player's connection.

use gavel_protocol::{
    Close, CloseReason, Epoch, InputPacket, Malformed, PlayerId,
    snapshot::{NeverSent, SnapshotSender},
    stream::{LevelHash, Message, MessageReader, Welcome},
};

use super::{
    ConnectionId, CoreConfig, CoreStats, SessionInfo,
    game_frames::GameFrames,
    inputs::{Arrival, InputBuffer, InputError},
    interest::{KnownProps, KnownVariables},
    pacing::Pacing,
    rate_limit::RateLimiter,
    send_queue::SendQueue,
};

/// What is wrong with a datagram.
#[derive(Debug, thiserror::Error)]
pub(super) enum DatagramError {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Ack(#[from] NeverSent),
    #[error("it came before the welcome")]
    Early,
}

#[derive(Debug)]
pub(super) struct Session {
    pub player: PlayerId,
    pub limiter: RateLimiter,
    pub inputs: InputBuffer,
    pub snapshots: SnapshotSender,
    pub pacing: Pacing,
    pub send_queue: SendQueue,
    /// Unused in a game that hides nothing.
    pub props: KnownProps,
    pub variables: KnownVariables,
    stream: MessageReader,
    /// The epoch of the last game that it was sent.
    epoch: Epoch,
    /// The level of that game.
    level: LevelHash,
    /// The previous epoch, until a datagram shows that the client has the new game.
    former_epoch: Option<Epoch>,
    /// The room has a newer game than it was sent, so it can read no id and no snapshot.
    pub needs_reload: bool,
    /// Set by its first datagram. Snapshots sent sooner would only hold up the game's download.
    pub loaded: bool,
    /// Since it joined, loaded or last acknowledged a new snapshot.
    pub quiet_ticks: u32,
    pub ticks_since_snapshot: u32,
    pub bytes_in: u64,
    pub bytes_out: u64,
}

impl Session {
    pub fn new(
        welcome: &Welcome,
        level: LevelHash,
        limiter: RateLimiter,
        pacing: Pacing,
        mut send_queue: SendQueue,
    ) -> Self {
        welcome.write_frame(&mut send_queue.frames);
        Self {
            player: welcome.player,
            limiter,
            inputs: InputBuffer::new(welcome.next_intent),
            snapshots: SnapshotSender::new(welcome.epoch),
            pacing,
            send_queue,
            props: KnownProps::default(),
            variables: KnownVariables::default(),
            stream: MessageReader::default(),
            epoch: welcome.epoch,
            level,
            former_epoch: None,
            needs_reload: false,
            loaded: false,
            quiet_ticks: 0,
            ticks_since_snapshot: 0,
            bytes_in: 0,
            bytes_out: 0,
        }
    }

    pub fn receive(
        &mut self,
        packet: &mut InputPacket,
        arrival: Arrival,
        stats: &mut CoreStats,
    ) -> Result<(), DatagramError> {
        if self.needs_reload || packet.epoch != self.epoch {
            packet.intents.iter_mut().for_each(|(_, intent)| intent.outdate());
        }
        if packet.epoch != self.epoch {
            // Controls name no definition, so a player moves on while a reload reaches it.
            if Some(packet.epoch) == self.former_epoch {
                self.inputs.receive(packet, arrival, stats)?;
            }
            return Ok(());
        }
        self.former_epoch = None;
        let baseline = self.snapshots.baseline();
        self.snapshots.acknowledge(packet.snapshot_ack)?;
        if let Some(tick) = self.snapshots.baseline() {
            self.pacing.acknowledge(tick, arrival.tick, stats);
        }
        self.inputs.receive(packet, arrival, stats)?;
        if !self.loaded || self.snapshots.baseline().is_some_and(|now| Some(now) != baseline) {
            self.quiet_ticks = 0;
        }
        self.loaded = true;
        Ok(())
    }

    /// One game at a time is on its way to a client, however often the room reloads.
    pub fn is_ready_for_game(&self) -> bool {
        self.loaded && self.former_epoch.is_none() && !self.send_queue.is_sending_game()
    }

    /// Sends the room's game, and welcomes the client to it in a new epoch.
    pub fn send_game(&mut self, game: &GameFrames, welcome: &mut Welcome) {
        (self.former_epoch, self.epoch) = (Some(self.epoch), self.epoch.next());
        (self.needs_reload, self.quiet_ticks) = (false, 0);
        self.snapshots = SnapshotSender::new(self.epoch);
        (self.props, self.variables) = Default::default();
        (welcome.player, welcome.epoch) = (self.player, self.epoch);
        welcome.next_intent = self.inputs.receipt.next_intent;
        self.send_queue.push_game(game.for_client_with(&[self.level]));
        self.level = game.level;
        welcome.write_frame(&mut self.send_queue.frames);
    }

    pub fn read_messages(
        &mut self,
        mut bytes: &[u8],
        out: &mut Vec<(PlayerId, Message)>,
    ) -> Result<(), Close> {
        self.bytes_in += bytes.len() as u64;
        while let Some(message) = self.stream.read(&mut bytes)? {
            self.limiter.count_message()?;
            out.push((self.player, message));
        }
        Ok(())
    }

    /// Advances a tick, and fails if the client has passed a limit.
    pub fn tick(&mut self, config: &CoreConfig, load_ticks: u32) -> Result<(), Close> {
        self.pacing.tick();
        self.quiet_ticks = self.quiet_ticks.saturating_add(1);
        self.ticks_since_snapshot = self.ticks_since_snapshot.saturating_add(1);
        if self.send_queue.backlog() > config.max_backlog {
            let detail = format!("over {} bytes of events were waiting", config.max_backlog);
            Err(Close::new(CloseReason::TooSlow, detail))
        } else if !self.is_ready_for_game() && self.quiet_ticks > load_ticks {
            let detail = format!("the game was not loaded within {:?}", config.load_timeout);
            Err(Close::new(CloseReason::HelloTimeout, detail))
        } else {
            Ok(())
        }
    }

    pub fn info(&self, connection: ConnectionId) -> SessionInfo {
        SessionInfo {
            connection,
            player: self.player,
            buffered_commands: self.inputs.commands.len(),
            buffered_intents: self.inputs.intents.len(),
            remembered_snapshots: self.snapshots.remembered(),
            backlog_bytes: self.send_queue.backlog(),
            bytes_in: self.bytes_in,
            bytes_out: self.bytes_out,
        }
    }
}
