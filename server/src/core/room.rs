//! A world, and the connections that play in it.

mod orders;
mod reload;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gavel_ai::NavMesh;
use gavel_protocol::{
    Close, CloseReason, InputPacket, IntentSeq, PlayerId, TickRate,
    snapshot::{CommandReceipt, View},
    stream::{Hello, Welcome},
};
use gavel_sim::{Join, TickInput, World};

pub use self::reload::NextGame;
use super::{
    Brains, ConnectionId, CoreConfig, CoreError, CoreStats, SessionInfo, TickPhase, Transport,
    choice::chosen_class,
    conduct::Conduct,
    fill::{self, Change},
    game_frames::GameFrames,
    inputs::{Arrival, Timeline, max_view_age},
    inspections,
    interest::Views,
    lobby::Lobby,
    outbox::Outbox,
    pacing::Pacing,
    replication::Replication,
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
    sessions: BTreeMap<ConnectionId, Session>,
    /// Forgotten already, and waiting for the transport to be at hand.
    closing: Vec<(ConnectionId, Close)>,
    shut_down: bool,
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
        let send_rate = config.checked_send_rate(rate)?;
        let views = world.game().hides_anything().then(|| Views::new(send_rate, config.sight_rays));
        let CoreConfig { fill, max_players, .. } = config;
        if fill > max_players {
            return Err(CoreError::Fill { fill, max_players });
        }
        Ok(Self {
            brains: Brains::new(config.brain_seed, None),
            replication: Replication::new(rate, send_rate, views),
            game_frames: GameFrames::new(rules)?,
            world,
            config,
            rate,
            next_game: None,
            next_phase: None,
            lobby: Lobby::default(),
            sessions: BTreeMap::new(),
            closing: Vec::new(),
            shut_down: false,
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

    pub fn max_players(&self) -> usize {
        self.config.max_players
    }

    pub fn sessions(&self) -> impl Iterator<Item = SessionInfo> {
        self.sessions.iter().map(|(&connection, session)| session.info(connection))
    }

    /// What the player may know of the last tick. None in a game that hides nothing.
    pub fn view_of(&self, player: PlayerId) -> Option<&Arc<View>> {
        self.replication.views.as_ref()?.of(player)
    }

    pub fn handle_connect(&mut self, connection: ConnectionId, now: Duration) {
        if self.shut_down {
            return self.close(connection, CloseReason::Shutdown.into());
        }
        self.lobby.enter(connection, Conduct::new(self.rate, now));
        if self.lobby.guests.len() > self.config.max_greeting
            && let Some(silent) = self.lobby.least_promising()
        {
            self.close(silent, Close::new(CloseReason::HelloTimeout, "too many were joining"));
        }
    }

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

    pub fn handle_datagram(&mut self, connection: ConnectionId, bytes: &[u8], now: Duration) {
        self.stats.datagrams_in += 1;
        self.stats.bytes_in += bytes.len() as u64;
        if let Err(close) = self.police(connection, bytes, now) {
            self.close(connection, close);
        }
    }

    /// The connection ended from the other side.
    pub fn handle_disconnect(&mut self, connection: ConnectionId) {
        self.lobby.guests.remove(&connection);
        // The one place where a session ends, so every join has exactly one leave.
        if let Some(session) = self.sessions.remove(&connection) {
            self.next_input.leaves.push(session.player);
            self.stats.leaves += 1;
        }
    }

    /// Ends a connection; the transport hears of it on the next tick.
    pub fn close(&mut self, connection: ConnectionId, close: Close) {
        self.handle_disconnect(connection);
        self.stats.count_close(close.reason);
        self.closing.push((connection, close));
    }

    /// Steps the world once, and tells every client.
    pub fn tick(&mut self, now: Duration, transport: &mut impl Transport) {
        self.tick_observed(now, transport, &mut |_| {});
    }

    /// As [`Self::tick`], and calls `ended` after each phase, so that the driver can time them.
    pub(crate) fn tick_observed(
        &mut self,
        now: Duration,
        transport: &mut impl Transport,
        ended: &mut dyn FnMut(TickPhase),
    ) {
        self.ticked_at = now;
        self.stats.ticks += 1;
        let next_game = self.begin_reload();
        self.release_commands(transport);
        // A class is chosen by id, so a newcomer waits a tick for the game that it will play.
        if next_game.is_none() {
            self.attend_lobby(now);
            self.fill_seats();
            self.release_phase();
        }
        ended(TickPhase::Receiving);
        self.brains.think(&self.world, &mut self.next_input);
        self.stats.brain_rays = self.brains.rays();
        inspections::log_leavers(&self.world, &self.brains, &self.next_input.leaves);
        ended(TickPhase::Brains);
        self.world.step_observed(&self.next_input, &mut |phase| ended(TickPhase::Step(phase)));
        self.finish_reload(next_game);
        inspections::log_deaths(&self.world, &self.brains);
        std::mem::swap(&mut self.next_input, &mut self.last_input);
        self.next_input.clear();
        self.stats.limits_reached = self.world.tally().limits_reached;
        if let Some(views) = &mut self.replication.views {
            let players = self.sessions.iter().map(|(&id, it)| (it.player, transport.rtt(id)));
            views.update(&self.world, players, &mut self.stats);
        }
        ended(TickPhase::Interest);
        self.replication.send_events(&self.world, &mut self.sessions, transport, &mut self.stats);
        self.replication.send_snapshots(
            &self.world,
            &mut self.sessions,
            transport,
            &mut self.stats,
        );
        self.enforce_limits(now);
        self.send_closes(transport);
        ended(TickPhase::Sending);
    }

    /// Closes every connection, and any that comes later.
    pub fn shutdown(&mut self, transport: &mut impl Transport) {
        self.shut_down = true;
        let all: Vec<_> = self.lobby.guests.keys().chain(self.sessions.keys()).copied().collect();
        for connection in all {
            self.close(connection, CloseReason::Shutdown.into());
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

    fn attend_lobby(&mut self, now: Duration) {
        self.lobby.guests.values_mut().for_each(|guest| guest.conduct.tick(now));
        let timeout = self.config.hello_timeout;
        for (connection, guest) in self.lobby.tick(self.rate.ticks(timeout.as_secs_f32())) {
            let places = self.config.max_players;
            match guest.hello {
                Some(hello) if self.players() < places => {
                    self.admit(connection, hello, guest.conduct)
                }
                Some(_) => {
                    let detail = format!("all {places} places are taken");
                    self.close(connection, Close::new(CloseReason::RoomFull, detail));
                }
                None => {
                    let detail = format!("no hello came within {timeout:?}");
                    self.close(connection, Close::new(CloseReason::HelloTimeout, detail));
                }
            }
        }
    }

    /// The welcome tells of the world before this tick's step, and the step's events follow it.
    fn admit(&mut self, connection: ConnectionId, hello: Hello, conduct: Conduct) {
        let class = match chosen_class(&hello, self.world.game().rules()) {
            Ok(class) => class,
            Err(close) => return self.close(connection, close),
        };
        let mut welcome = Welcome::default();
        welcome.roster = self.world.roster().collect();
        welcome.player = self.new_player();
        welcome.epoch = self.config.epoch;
        welcome.tick = self.world.tick();
        welcome.send_rate = self.replication.send_rate();
        // Any number serves. This one has the wrap crossed often, and not once in 65,536 intents.
        welcome.next_intent = IntentSeq(welcome.tick.0 as u16);
        welcome.status = self.world.status().clone();

        let outbox = Outbox::new(self.game_frames.for_holder_of(&hello.levels));
        let pacing = Pacing::new(self.config.snapshot_budget, self.rate, welcome.send_rate);
        self.sessions.insert(
            connection,
            Session::new(&welcome, self.game_frames.level, conduct, pacing, outbox),
        );
        // The team is left to the world: a client that could name one could stack it.
        let mut join = Join::new(welcome.player, hello.name);
        (join.class, join.spectator) = (class, hello.spectator);
        self.next_input.joins.push(join);
        self.stats.joins += 1;
    }

    fn new_player(&mut self) -> PlayerId {
        loop {
            self.last_player = PlayerId(self.last_player.0.wrapping_add(1));
            if self.world.info(self.last_player).is_none() {
                return self.last_player;
            }
        }
    }

    /// People have their teams before any bot comes or goes on their account.
    fn fill_seats(&mut self) {
        let is_quiet = self.next_input.joins.is_empty() && self.next_input.leaves.is_empty();
        match fill::change(&self.world, self.config.fill, self.config.max_players) {
            Some(Change::Add) if is_quiet => {
                let player = self.new_player();
                self.next_input.joins.push(Join::bot(player));
            }
            Some(Change::Remove(bot)) => self.next_input.leaves.push(bot),
            _ => {}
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
        for (connection, close) in self.closing.drain(..) {
            transport.close(connection, &close);
        }
    }
}
