//! A world, and the connections that play in it.

mod orders;
mod reload;
mod removals;
mod results;
mod seating;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gavel_ai::NavMesh;
use gavel_journal::Lineage;
use gavel_protocol::{
    Close, CloseReason, InputPacket, PlayerId, TickRate,
    snapshot::{CommandReceipt, View},
};
use gavel_sim::{TickInput, World};

pub use self::reload::NextGame;
use super::{
    Brains, ConnectionId, CoreConfig, CoreError, CoreStats, Pass, SessionInfo, TickPhase,
    Transport,
    conduct::Conduct,
    game_frames::GameFrames,
    inputs::{Arrival, Timeline, max_view_age},
    inspections,
    interest::Views,
    lobby::Lobby,
    names::Names,
    outbox::Outbox,
    replication::Replication,
    seats::Seats,
    session::{Fault, Session},
};

/// One room. Its `handle_*` methods only take note; all that it does, it does in [`Self::tick`].
/// What arrives on a connection that it does not know, or has closed, is ignored.
pub struct ServerCore {
    world: World,
    config: CoreConfig,
    rate: TickRate,
    game_frames: GameFrames,
    next_game: Option<NextGame>,
    next_phase: Option<String>,
    lobby: Lobby,
    seats: Seats,
    names: Names,
    lineage: Lineage,
    /// The number of the last match whose result it gave.
    last_result: Option<u32>,
    /// It has drawn a seed since it came to the lobby.
    is_seeded: bool,
    sessions: BTreeMap<ConnectionId, Session>,
    /// Forgotten already, and waiting for the transport to be at hand. Each has its last events.
    closing: Vec<(ConnectionId, Close, Option<Outbox>)>,
    /// What it closes every connection with, once it has ended.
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
        let views = world.game().hides_anything().then(|| Views::new(send_rate, config.sight_rays));
        Ok(Self {
            brains: Brains::new(config.brain_seed, None),
            replication: Replication::new(rate, send_rate, views),
            game_frames: GameFrames::new(rules)?,
            names: Names::of(&world),
            lineage: Lineage::default(),
            last_result: None,
            is_seeded: false,
            world,
            config,
            rate,
            next_game: None,
            next_phase: None,
            lobby: Lobby::default(),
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
        self.brains.set_nav(nav);
        self
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// What the last step was given. A list of these replays the match, with no brain.
    pub fn last_input(&self) -> &TickInput {
        &self.last_input
    }

    /// Those of its bots and enemies.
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

    pub(crate) fn max_players(&self) -> usize {
        self.config.max_players
    }

    /// Those who have joined and are still connected.
    pub fn sessions(&self) -> impl Iterator<Item = SessionInfo> {
        self.sessions.iter().map(|(&connection, session)| session.info(connection))
    }

    /// What the player may know of the last tick. None in a game that hides nothing.
    pub fn view_of(&self, player: PlayerId) -> Option<&Arc<View>> {
        self.replication.views.as_ref()?.of(player)
    }

    /// A client has opened its stream, on which it is to say hello.
    pub fn handle_connect(&mut self, connection: ConnectionId, now: Duration) {
        self.handle_vetted(connection, Pass::default(), now);
    }

    /// As [`Self::handle_connect`], for one whose token the driver has checked.
    pub fn handle_vetted(&mut self, connection: ConnectionId, pass: Pass, now: Duration) {
        if let Some(close) = self.ending.clone() {
            return self.close(connection, close);
        }
        self.lobby.enter(connection, pass, Conduct::new(self.rate, now));
        if self.lobby.guests.len() > self.config.max_greeting
            && let Some(silent) = self.lobby.least_promising()
        {
            self.close(silent, Close::new(CloseReason::HelloTimeout, "too many were joining"));
        }
    }

    /// Takes the next bytes of a client's stream, cut anywhere.
    pub fn handle_stream(&mut self, connection: ConnectionId, bytes: &[u8]) {
        self.stats.bytes_in += bytes.len() as u64;
        let read = match self.lobby.guests.get_mut(&connection) {
            Some(guest) => guest.read(bytes).map_err(Close::from),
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
        if let Err(close) = self.police(connection, bytes, now) {
            self.close(connection, close);
        }
    }

    /// Steps the world once, and tells every client.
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
            self.attend_lobby(now);
            self.fill_seats();
            self.release_phase();
        }
        self.reseed();
        ended(TickPhase::Receiving);
        self.brains.think(&self.world, &mut self.next_input);
        self.stats.brain_rays = self.brains.rays();
        inspections::log_leavers(&self.world, &self.brains, &self.next_input.leaves);
        ended(TickPhase::Brains);
        self.world.step_observed(&self.next_input, &mut |phase| ended(TickPhase::Step(phase)));
        self.finish_reload(next_game);
        self.name_match();
        inspections::log_deaths(&self.world, &self.brains);
        std::mem::swap(&mut self.next_input, &mut self.last_input);
        self.next_input.clear();
        self.stats.limits_reached = self.world.tally().limits_reached;
        if let Some(views) = &mut self.replication.views {
            let players = self.sessions.iter().map(|(&id, it)| (it.player, transport.rtt(id)));
            views.update(&self.world, players, &mut self.stats);
        }
        ended(TickPhase::Interest);
        self.replication.send(&self.world, &mut self.sessions, transport, &mut self.stats);
        self.enforce_limits(now);
        self.remove_the_idle();
        self.send_closes(transport);
    }

    /// Closes every connection, and any that comes later.
    pub fn shutdown(&mut self, transport: &mut impl Transport) {
        self.close_all(&CloseReason::Shutdown.into(), transport);
    }

    /// As [`Self::shutdown`], for another reason.
    pub(crate) fn close_all(&mut self, close: &Close, transport: &mut impl Transport) {
        self.ending = Some(close.clone());
        let all: Vec<_> = self.lobby.guests.keys().chain(self.sessions.keys()).copied().collect();
        for connection in all {
            self.close(connection, close.clone());
        }
        self.send_closes(transport);
    }

    /// Reads a datagram if its sender's conduct allows, and holds any fault against it.
    fn police(
        &mut self,
        connection: ConnectionId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), Close> {
        let Some(conduct) = self.conduct(connection) else { return Ok(()) };
        if !conduct.admit(now)? {
            self.stats.rate_limited += 1;
        } else if let Err(fault) = self.read_datagram(connection, bytes, now) {
            self.stats.malformed += 1;
            return self.conduct(connection).map_or(Ok(()), |conduct| conduct.strike(fault));
        }
        Ok(())
    }

    fn conduct(&mut self, connection: ConnectionId) -> Option<&mut Conduct> {
        match self.sessions.get_mut(&connection) {
            Some(session) => Some(&mut session.conduct),
            None => self.lobby.guests.get_mut(&connection).map(|guest| &mut guest.conduct),
        }
    }

    fn read_datagram(
        &mut self,
        connection: ConnectionId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), Fault> {
        let session = self.sessions.get_mut(&connection).ok_or(Fault::Early)?;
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
                if let Some(views) = &self.replication.views {
                    views.vet_targets(player, &mut command);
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
            session.conduct.tick(now);
            over.extend(session.tick(&self.config, load_ticks).err().map(|it| (connection, it)));
        }
        over.into_iter().for_each(|(connection, close)| self.close(connection, close));
    }

    fn send_closes(&mut self, transport: &mut impl Transport) {
        for (connection, close, outbox) in self.closing.drain(..) {
            outbox.into_iter().for_each(|mut it| _ = it.flush(connection, transport));
            transport.close(connection, &close);
        }
    }
}
