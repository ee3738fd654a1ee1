//! One player's connection.

use gavel_protocol::{
    Close, CloseReason, InputPacket, Malformed, PlayerId,
    snapshot::{NeverSent, SnapshotSender},
    stream::{Message, MessageReader, Welcome},
};

use super::{
    ConnectionId, CoreConfig, CoreStats, SessionInfo,
    conduct::Conduct,
    inputs::{Arrival, InputBuffer, InputFault},
    outbox::Outbox,
    pacing::Pacing,
};

/// What is wrong with a datagram.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Input(#[from] InputFault),
    #[error(transparent)]
    Ack(#[from] NeverSent),
    #[error("it came before the welcome")]
    Early,
}

#[derive(Debug)]
pub(super) struct Session {
    pub player: PlayerId,
    pub conduct: Conduct,
    pub inputs: InputBuffer,
    pub snapshots: SnapshotSender,
    pub pacing: Pacing,
    pub outbox: Outbox,
    stream: MessageReader,
    /// Set by its first datagram. Snapshots sent sooner would only hold up the game's download.
    pub loaded: bool,
    /// Since it joined, loaded or last acknowledged a new snapshot.
    pub quiet_ticks: u32,
    pub ticks_since_snapshot: u32,
}

impl Session {
    pub fn new(welcome: &Welcome, conduct: Conduct, pacing: Pacing, mut outbox: Outbox) -> Self {
        welcome.write_frame(&mut outbox.frames);
        Self {
            player: welcome.player,
            conduct,
            inputs: InputBuffer::new(welcome.next_intent),
            snapshots: SnapshotSender::new(welcome.epoch),
            pacing,
            outbox,
            stream: MessageReader::default(),
            loaded: false,
            quiet_ticks: 0,
            ticks_since_snapshot: 0,
        }
    }

    pub fn receive(
        &mut self,
        packet: &InputPacket,
        arrival: Arrival,
        stats: &mut CoreStats,
    ) -> Result<(), Fault> {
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

    pub fn read_messages(
        &mut self,
        mut bytes: &[u8],
        out: &mut Vec<(PlayerId, Message)>,
    ) -> Result<(), Close> {
        while let Some(message) = self.stream.read(&mut bytes)? {
            self.conduct.count_message()?;
            out.push((self.player, message));
        }
        Ok(())
    }

    /// Lets a tick pass, and says whether the client has outstayed a limit.
    pub fn tick(&mut self, config: &CoreConfig, load_ticks: u32) -> Result<(), Close> {
        self.pacing.tick();
        self.quiet_ticks = self.quiet_ticks.saturating_add(1);
        self.ticks_since_snapshot = self.ticks_since_snapshot.saturating_add(1);
        if self.outbox.frames.len() > config.max_backlog {
            let detail = format!("over {} bytes of events were waiting", config.max_backlog);
            Err(Close::new(CloseReason::TooSlow, detail))
        } else if !self.loaded && self.quiet_ticks > load_ticks {
            let detail = format!("the game was not loaded within {:?}", config.load_timeout);
            Err(Close::new(CloseReason::HelloTimeout, detail))
        } else {
            Ok(())
        }
    }

    pub fn info(&self, connection: ConnectionId) -> SessionInfo {
        let (buffered_commands, buffered_intents) = self.inputs.waiting();
        SessionInfo {
            connection,
            player: self.player,
            buffered_commands,
            buffered_intents,
            remembered_snapshots: self.snapshots.remembered(),
            backlog_bytes: self.outbox.frames.len(),
        }
    }
}
