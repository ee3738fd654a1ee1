//! A world, and the connections that play in it.

mod admin;
mod reload;
mod removals;
mod results;
mod seating;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gavel_ai::NavMesh;
use gavel_journal::RecoveryState;
use gavel_protocol::{
    Close, CloseReason, InputPacket, PlayerId, TickRate,
    snapshot::{CommandReceipt, View},
};
use gavel_sim::{TickInput, World};

pub use self::reload::NextGame;
use super::{
    AuthResult, Brains, ConnectionId, CoreConfig, CoreError, CoreStats, SessionInfo, TickPhase,
    Transport,
    game_frames::GameFrames,
    inputs::{Arrival, Timeline, max_view_age},
    inspections,
    interest::InterestManager,
    names::Names,
    pending::PendingConnections,
    rate_limit::RateLimiter,
    replication::Replication,
    seats::Seats,
    send_queue::SendQueue,
    session::{DatagramError, Session},
};

/// One room. Its `handle_*` methods only buffer what arrives; the work happens in [`Self::tick`].
/// Data on an unknown or closed connection is ignored.
pub struct ServerCore {
    world: World,
    pub(crate) config: CoreConfig,
    rate: TickRate,
    game_frames: GameFrames,
    next_game: Option<NextGame>,
    next_phase: Option<String>,
    pending: PendingConnections,
    seats: Seats,
    names: Names,
    recovery: RecoveryState,
    /// The number of the match that `recovery` names.
    match_number: u32,
    /// The number of the last match that [`Self::take_result`] returned.
    last_result: Option<u32>,
    /// The world has been reseeded since it entered the lobby.
    is_seeded: bool,
    sessions: BTreeMap<ConnectionId, Session>,
    /// Removed connections that the transport has yet to close, each with its unsent events.
    closing: Vec<(ConnectionId, Close, Option<SendQueue>)>,
    /// Once the room has shut down, the close that every new connection gets.
    ending: Option<Close>,
    last_player: PlayerId,
    ticked_at: Duration,
    brains: Brains,
    next_input: TickInput,
    last_input: TickInput,
    packet: InputPacket,
    replication: Replication,
    stats: CoreStats,
}

impl ServerCore {
    pub fn new(world: World, config: CoreConfig) -> Result<Self, CoreError> {
        let rules = world.game().rules();
        let rate = rules.tick_rate();
        let send_rate = config.check(rate)?;
        let interest = InterestManager::of_game(world.game(), send_rate, config.sight_rays);
        Ok(Self {
            brains: Brains::new(config.brain_seed, None),
            replication: Replication::new(rate, send_rate, interest),
            game_frames: GameFrames::new(rules)?,
            names: Names::of(&world),
            recovery: RecoveryState::default(),
            match_number: 0,
            last_result: None,
            is_seeded: false,
            world,
            config,
            rate,
            next_game: None,
            next_phase: None,
            pending: PendingConnections::default(),
            seats: Seats::default(),
            sessions: BTreeMap::new(),
            closing: Vec::new(),
            ending: None,
            last_player: PlayerId(0),
            ticked_at: Duration::ZERO,
            next_input: TickInput::default(),
            last_input: TickInput::default(),
            packet: InputPacket::default(),
            stats: CoreStats::default(),
        })
    }

    /// Gives its bots and enemies a mesh, which must be of the world's rules.
    #[must_use]
    pub fn with_nav(mut self, nav: Option<Arc<NavMesh>>) -> Self {
        self.brains.nav = nav;
        self
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// What the last step was given. A list of these replays the match, with no brain.
    pub fn last_input(&self) -> &TickInput {
        &self.last_input
    }

    /// The brains of its bots and enemies.
    pub fn brains(&self) -> &Brains {
        &self.brains
    }

    pub fn stats(&self) -> &CoreStats {
        &self.stats
    }

    /// How many have joined and are still connected.
    pub fn players(&self) -> usize {
        self.sessions.len()
    }

    /// Those who have joined and are still connected.
    pub fn sessions(&self) -> impl Iterator<Item = SessionInfo> {
        self.sessions.iter().map(|(&connection, session)| session.info(connection))
    }

    /// What the player may know of the last tick. None in a game that hides nothing.
    pub fn view_of(&self, player: PlayerId) -> Option<&Arc<View>> {
        self.replication.interest.as_ref()?.of(player)
    }

    /// A client has opened its stream, on which it is to say hello.
    pub fn handle_connect(&mut self, connection: ConnectionId, now: Duration) {
        self.handle_authenticated(connection, AuthResult::default(), now);
    }

    /// As [`Self::handle_connect`], for one whose token the driver has checked.
    pub fn handle_authenticated(
        &mut self,
        connection: ConnectionId,
        auth: AuthResult,
        now: Duration,
    ) {
        if let Some(close) = self.ending.clone() {
            return self.close(connection, close);
        }
        self.pending.insert(connection, auth, RateLimiter::new(self.rate, now));
        if self.pending.connections.len() > self.config.max_greeting
            && let Some(silent) = self.pending.eviction_candidate()
        {
            self.close(silent, Close::new(CloseReason::HelloTimeout, "too many were joining"));
        }
    }

    /// Takes the next bytes of a client's stream, cut anywhere.
    pub fn handle_stream(&mut self, connection: ConnectionId, bytes: &[u8]) {
        self.stats.bytes_in += bytes.len() as u64;
        let read = match self.pending.connections.get_mut(&connection) {
            Some(client) => client.read(bytes).map_err(Close::from),
            None => self.sessions.get_mut(&connection).map_or(Ok(()), |session| {
                session.read_messages(bytes, &mut self.next_input.messages)
            }),
        };
        if let Err(close) = read {
            self.stats.malformed += u64::from(close.reason == CloseReason::Malformed);
            self.close(connection, close);
        }
    }

    /// `now` is when it arrived, by which its client sets its clock.
    pub fn handle_datagram(&mut self, connection: ConnectionId, bytes: &[u8], now: Duration) {
        self.stats.datagrams_in += 1;
        self.stats.bytes_in += bytes.len() as u64;
        if let Err(close) = self.receive_datagram(connection, bytes, now) {
            self.close(connection, close);
        }
    }

    /// Steps the world once, and replicates the result.
    pub fn tick(&mut self, now: Duration, transport: &mut impl Transport) {
        self.tick_observed(now, transport, &mut |_| {});
    }

    /// As [`Self::tick`], and calls `ended` after each phase but the last, so that the driver can
    /// time them.
    pub(crate) fn tick_observed(
        &mut self,
        now: Duration,
        transport: &mut impl Transport,
        ended: &mut dyn FnMut(TickPhase),
    ) {
        self.ticked_at = now;
        self.stats.ticks += 1;
        self.seats.changed.clear();
        let next_game = self.begin_reload();
        self.release_commands(transport);
        // A class is chosen by id, so a newcomer waits a tick for the game that it will play.
        if next_game.is_none() {
            self.admit_pending(now);
            self.fill_seats();
            self.apply_phase_change();
        }
        self.reseed();
        ended(TickPhase::Receiving);
        self.brains.think(&self.world, &mut self.next_input);
        self.stats.brain_rays = self.brains.rays;
        inspections::log_leavers(&self.world, &self.brains, &self.next_input.leaves);
        ended(TickPhase::Brains);
        self.world.step_observed(&self.next_input, &mut |phase| ended(TickPhase::Step(phase)));
        self.finish_reload(next_game);
        self.update_match_id();
        inspections::log_deaths(&self.world, &self.brains);
        std::mem::swap(&mut self.next_input, &mut self.last_input);
        self.next_input.clear();
        self.stats.limits_reached = self.world.tally().limits_reached;
        let errors = self.world.script_messages().iter().filter(|it| it.is_error);
        self.stats.script_errors += errors.count() as u64;
        if let Some(interest) = &mut self.replication.interest {
            let players = self.sessions.iter().map(|(&id, it)| (it.player, transport.rtt(id)));
            interest.update(&self.world, players, &mut self.stats);
        }
        ended(TickPhase::Interest);
        self.replication.send(&self.world, &mut self.sessions, transport, &mut self.stats);
        self.enforce_limits(now);
        self.expire_removals();
        self.kick_idle_players();
        self.send_closes(transport);
    }

    /// Closes every connection, and any that comes later.
    pub fn shutdown(&mut self, transport: &mut impl Transport) {
        self.close_all(&CloseReason::Shutdown.into(), transport);
    }

    /// As [`Self::shutdown`], for another reason.
    pub(crate) fn close_all(&mut self, close: &Close, transport: &mut impl Transport) {
        self.ending = Some(close.clone());
        let all: Vec<_> =
            self.pending.connections.keys().chain(self.sessions.keys()).copied().collect();
        for connection in all {
            self.close(connection, close.clone());
        }
        self.send_closes(transport);
    }

    /// Applies the rate limit, reads the datagram, and counts a strike if it is malformed.
    fn receive_datagram(
        &mut self,
        connection: ConnectionId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), Close> {
        let Some(limiter) = self.limiter(connection) else { return Ok(()) };
        if !limiter.allow_datagram(now)? {
            self.stats.rate_limited += 1;
        } else if let Err(fault) = self.read_datagram(connection, bytes, now) {
            self.stats.malformed += 1;
            return self.limiter(connection).map_or(Ok(()), |limiter| limiter.strike(fault));
        }
        Ok(())
    }

    fn limiter(&mut self, connection: ConnectionId) -> Option<&mut RateLimiter> {
        match self.sessions.get_mut(&connection) {
            Some(session) => Some(&mut session.limiter),
            None => self.pending.connections.get_mut(&connection).map(|client| &mut client.limiter),
        }
    }

    fn read_datagram(
        &mut self,
        connection: ConnectionId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), DatagramError> {
        let session = self.sessions.get_mut(&connection).ok_or(DatagramError::Early)?;
        session.bytes_in += bytes.len() as u64;
        self.packet.decode(bytes)?;
        let elapsed = now.saturating_sub(self.ticked_at).as_secs_f64() * f64::from(self.rate.hz());
        let slack = ((1.0 - elapsed).max(0.0) * f64::from(CommandReceipt::SLACK_PER_TICK)) as i32;
        let arrival = Arrival { tick: self.world.tick(), slack, rate: self.rate };
        session.receive(&mut self.packet, arrival, &mut self.stats)
    }

    fn release_commands(&mut self, transport: &impl Transport) {
        let (tick, max_lag) = (self.world.tick().next(), self.world.game().rules().max_input_lag());
        let send_rate = self.replication.send_rate();
        for (&connection, session) in &mut self.sessions {
            let player = session.player;
            let clock = self.world.input_clock(player).unwrap_or(self.world.tick());
            let life = self.world.life(player).unwrap_or_default();
            let max_view_age = max_view_age(transport.rtt(connection), self.rate, send_rate);
            let timeline = Timeline { tick, clock, max_lag, life, max_view_age };
            let run = |mut command| {
                if let Some(interest) = &self.replication.interest {
                    interest.hide_unknown_targets(player, &mut command);
                }
                self.next_input.commands.push((player, command));
            };
            session.inputs.release(timeline, &mut self.stats, run);
        }
    }

    fn enforce_limits(&mut self, now: Duration) {
        let load_ticks = self.rate.ticks(self.config.load_timeout.as_secs_f32());
        let mut over = Vec::new();
        for (&connection, session) in &mut self.sessions {
            session.limiter.tick(now);
            over.extend(session.tick(&self.config, load_ticks).err().map(|it| (connection, it)));
        }
        over.into_iter().for_each(|(connection, close)| self.close(connection, close));
    }

    fn send_closes(&mut self, transport: &mut impl Transport) {
        for (connection, close, send_queue) in self.closing.drain(..) {
            send_queue.into_iter().for_each(|mut it| _ = it.flush(connection, transport));
            transport.close(connection, &close);
        }
    }
}
