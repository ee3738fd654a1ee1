//! A server core and its clients, in virtual time.

mod assertions;
mod history;
mod peer;

use std::time::Duration;

use gavel_client_sim::{ClientConfig, link::Impairment};
use gavel_protocol::{EntityView, Event, Tick};
use gavel_server::core::{ConnectionId, CoreConfig, CoreStats, ServerCore, SessionInfo};
use gavel_sim::World;

pub(crate) use self::history::{History, Meant};
pub use self::peer::{Controller, FRAME, Peer};
use crate::{Check, Link, Network, Recording, game, ms, secs};

const STEP: Duration = ms(1);

/// A test's clients are [`Peer`]s. The fault simulator brings its own.
pub struct Harness<Client = Peer> {
    pub server: ServerCore,
    pub network: Network,
    pub peers: Vec<Client>,
    /// While set, the server neither reads nor ticks.
    pub server_stalled: bool,
    /// Whether the server reads only as it ticks, and not as packets arrive.
    pub reads_at_tick: bool,
    /// How many missed ticks the server makes up.
    pub catch_up: u64,
    /// Added to a peer's index, to seed its link.
    pub link_seed: u64,
    /// If set, gains every tick.
    pub recording: Option<Recording>,
    pub(crate) history: History,
    /// Every event of the world, whoever heard of it.
    told: Vec<Event>,
    next_tick: u64,
}

impl<Client> Harness<Client> {
    pub(crate) fn around(server: ServerCore) -> Self {
        Self {
            server,
            network: Network::default(),
            peers: Vec::new(),
            server_stalled: false,
            reads_at_tick: true,
            catch_up: 5,
            link_seed: 0,
            recording: None,
            history: History::default(),
            told: Vec::new(),
            next_tick: 1,
        }
    }

    pub fn now(&self) -> Duration {
        self.network.now
    }

    /// Lets time pass, and the server read. Then call [`Self::tick_if_due`] until it says no.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.network.now += elapsed;
        if !self.server_stalled && (self.is_tick_due() || !self.reads_at_tick) {
            self.network.deliver_up(&mut self.server);
        }
        self.next_tick = self.next_tick.max(self.ticks_elapsed().saturating_sub(self.catch_up));
    }

    pub(crate) fn tick_if_due(&mut self) -> Check<bool> {
        if self.server_stalled || !self.is_tick_due() {
            return Ok(false);
        }
        self.next_tick += 1;
        self.server.tick(self.network.now, &mut self.network);
        self.history.follow(&self.server);
        self.recording.iter_mut().for_each(|it| it.follow(&self.server));
        self.network.misuse.take().map_or(Ok(true), Err)
    }

    /// Another process takes the server's place, with none of its connections.
    pub(crate) fn restart(&mut self, server: ServerCore) {
        (self.server, self.history) = (server, History::default());
        self.network.links.clear();
    }

    fn is_tick_due(&self) -> bool {
        self.next_tick <= self.ticks_elapsed()
    }

    fn ticks_elapsed(&self) -> u64 {
        (self.now() * self.server.world().game().rules().tick_rate().hz()).as_secs()
    }
}

impl Harness {
    /// A shipped game at 60 Hz, with the default settings.
    pub fn of(name: &str) -> Self {
        Self::configured(name, |_| {})
    }

    pub fn configured(name: &str, configure: impl FnOnce(&mut CoreConfig)) -> Self {
        let mut config = CoreConfig::default();
        configure(&mut config);
        Self::new(World::new(game(name, 60), 1), config)
    }

    pub fn new(world: World, config: CoreConfig) -> Self {
        Self::around(ServerCore::new(world, config).unwrap())
    }

    /// Connects a client, and returns its index.
    pub fn connect(&mut self, controller: Controller, impairment: Impairment) -> usize {
        let config = ClientConfig::new(format!("bot {}", self.peers.len()));
        self.connect_as(config, controller, impairment)
    }

    pub fn connect_as(
        &mut self,
        config: ClientConfig,
        controller: Controller,
        impairment: Impairment,
    ) -> usize {
        let index = self.peers.len();
        self.peers.push(Peer::new(config, controller));
        let id = self.network.add(Link::new(self.link_seed + index as u64, impairment));
        self.server.handle_connect(id, self.network.now);
        index
    }

    /// Moves a client whose connection has ended to a new one, and returns its new index.
    pub fn reconnect(&mut self, index: usize) -> usize {
        let new = self.connect(Controller::idle(), Impairment::default());
        self.peers.swap(index, new);
        self.peers[index].frozen = true;
        self.peers[new].resume();
        new
    }

    /// Connects a client over a perfect link, and plays until it has a body.
    pub fn join(&mut self, controller: Controller) -> usize {
        let index = self.connect(controller, Impairment::default());
        self.run_until(secs(10), |it| it.peers[index].is_alive());
        self.run(ms(100));
        index
    }

    pub fn link(&mut self, index: usize) -> &mut Link {
        self.network.links.get_mut(&connection(index)).expect("a connection")
    }

    pub fn stats(&self) -> &CoreStats {
        self.server.stats()
    }

    pub fn count_told(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.told.iter().filter(|event| is_wanted(event)).count()
    }

    pub fn session(&self, index: usize) -> Option<SessionInfo> {
        self.server.sessions().find(|session| session.connection == connection(index))
    }

    pub fn shutdown(&mut self) {
        self.server.shutdown(&mut self.network);
    }

    pub fn run(&mut self, time: Duration) {
        self.watch(time, |_| {});
    }

    /// Calls `check` after every step.
    pub fn watch(&mut self, time: Duration, mut check: impl FnMut(&mut Self)) {
        let end = self.now() + time;
        while self.now() < end {
            self.step();
            check(self);
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, limit: Duration, done: impl Fn(&Self) -> bool) {
        let end = self.now() + limit;
        while !done(self) {
            assert!(self.now() < end, "it did not happen within {limit:?}");
            self.step();
        }
    }

    /// The player's pawn as the server has it.
    pub fn pawn(&self, index: usize) -> EntityView {
        let player = self.peers[index].core.player();
        let entities = self.truth_at(self.server.world().tick());
        entities.iter().find(|entity| entity.player == player).expect("a pawn").clone()
    }

    /// How many ticks the client's view is behind the server.
    pub fn view_age(&self, index: usize) -> u32 {
        self.peers[index].core.view().expect("a view").tick().until(self.server.world().tick())
    }

    /// How many ticks the client's character has yet to run.
    pub fn input_lag(&self, index: usize) -> u32 {
        let (world, player) = (self.server.world(), self.peers[index].core.player().unwrap());
        world.input_clock(player).unwrap().until(world.tick())
    }

    /// Every entity, as the server had it.
    pub fn truth_at(&self, tick: Tick) -> &[EntityView] {
        self.history.everything_at(tick).expect("a recent tick").entities()
    }

    fn step(&mut self) {
        self.advance(STEP);
        while self.tick_if_due().unwrap() {
            self.told.extend(self.server.world().notices().iter().map(|it| it.event.clone()));
        }
        for (peer, link) in self.peers.iter_mut().zip(self.network.links.values_mut()) {
            peer.run(link, self.network.now);
        }
    }
}

/// The connection of the peer with this index.
pub fn connection(index: usize) -> ConnectionId {
    ConnectionId(index as u64)
}
