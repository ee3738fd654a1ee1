//! A room and its clients, advanced a millisecond at a time.

mod link;
mod peer;
mod recording;
mod sight;
mod skirmish;
mod tap;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use gavel_client_sim::ClientConfig;
use gavel_protocol::{EntityView, Event, PlayerId, Tick, TickRate, snapshot::View};
use gavel_server::core::{ConnectionId, CoreConfig, CoreStats, ServerCore, SessionInfo};
use gavel_sim::{Game, Source, Vision, World};
use link::Links;
pub use link::{Faults, Link};
pub use peer::{FRAME, Peer, Pilot};
pub use recording::Recording;
use tap::Tap;
pub use tap::Tapped;

const STEP: Duration = Duration::from_millis(1);
/// How many missed ticks the server makes up, unless a test says otherwise.
const CATCH_UP: u64 = 5;
const TRUTH_TICKS: usize = 256;

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn game(name: &str, hz: u32) -> Arc<Game> {
    let source = Source::embedded(name).expect("a shipped game");
    Game::load(&source, TickRate::try_from(hz).unwrap()).into_game().unwrap()
}

pub struct Match {
    pub server: ServerCore,
    pub peers: Vec<Peer>,
    pub now: Duration,
    /// While set, the server neither reads nor ticks.
    pub server_stalled: bool,
    /// Whether the server reads only as it ticks, and not as packets arrive.
    pub reads_at_tick: bool,
    pub catch_up: u64,
    /// Added to a peer's index, to seed its link.
    pub link_seed: u64,
    /// If set, gains all that the first client is sent.
    pub tapped: Option<Tapped>,
    /// If set, gains every tick.
    pub recording: Option<Recording>,
    /// Every event of the world, whoever heard of it.
    told: Vec<Event>,
    links: Links,
    rate: TickRate,
    next_tick: u64,
    truth: VecDeque<(Tick, Vec<EntityView>)>,
    /// What the server meant each player to see, in a game that hides anything.
    meant: VecDeque<(Tick, BTreeMap<PlayerId, Arc<View>>)>,
}

impl Match {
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
        Self {
            rate: world.game().rules().tick_rate(),
            server: ServerCore::new(world, config).unwrap(),
            peers: Vec::new(),
            now: Duration::ZERO,
            server_stalled: false,
            reads_at_tick: true,
            catch_up: CATCH_UP,
            link_seed: 0,
            tapped: None,
            recording: None,
            told: Vec::new(),
            links: Links::default(),
            next_tick: 1,
            truth: VecDeque::new(),
            meant: VecDeque::new(),
        }
    }

    /// Connects a client, and returns its index.
    pub fn connect(&mut self, pilot: Pilot, faults: Faults) -> usize {
        self.connect_as(ClientConfig::new(format!("bot {}", self.peers.len())), pilot, faults)
    }

    pub fn connect_as(&mut self, config: ClientConfig, pilot: Pilot, faults: Faults) -> usize {
        let index = self.peers.len();
        self.peers.push(Peer::new(config, pilot));
        self.links.all.push(Link::new(self.link_seed + index as u64, faults));
        self.server.handle_connect(connection(index), self.now);
        index
    }

    /// Moves a client whose connection has ended to a new one, and returns its new index.
    pub fn reconnect(&mut self, index: usize) -> usize {
        let new = self.connect(Pilot::idle(), Faults::default());
        self.peers.swap(index, new);
        self.peers[index].frozen = true;
        self.peers[new].resume();
        new
    }

    /// Connects a client over a perfect link, and plays until it has a body.
    pub fn join(&mut self, pilot: Pilot) -> usize {
        let index = self.connect(pilot, Faults::default());
        self.run_until(secs(10), |it| it.peers[index].is_alive());
        self.run(ms(100));
        index
    }

    pub fn link(&mut self, index: usize) -> &mut Link {
        &mut self.links.all[index]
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
        self.server.shutdown(&mut self.links);
    }

    pub fn run(&mut self, time: Duration) {
        self.watch(time, |_| {});
    }

    /// Calls `check` after every step.
    pub fn watch(&mut self, time: Duration, mut check: impl FnMut(&mut Self)) {
        let end = self.now + time;
        while self.now < end {
            self.step();
            check(self);
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, limit: Duration, done: impl Fn(&Self) -> bool) {
        let end = self.now + limit;
        while !done(self) {
            assert!(self.now < end, "it did not happen within {limit:?}");
            self.step();
        }
    }

    /// The player's pawn as the server has it.
    pub fn pawn(&self, index: usize) -> EntityView {
        let (player, (_, entities)) = (self.peers[index].core.player(), self.truth.back().unwrap());
        *entities.iter().find(|entity| entity.player == player).expect("a pawn")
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

    /// Every entity that the client shows is as the server had it at the tick claimed.
    #[track_caller]
    pub fn assert_truthful(&self, index: usize) {
        for (as_of, entity) in self.peers[index].core.view().expect("a view").dated() {
            assert!(self.truth_at(as_of).contains(entity), "{entity:?} never was");
        }
    }

    /// The client is playing, has met no fault, and shows just what the server recently had.
    #[track_caller]
    pub fn assert_in_step(&self, index: usize) {
        let peer = &self.peers[index];
        let (view, stats) = (peer.core.view().expect("a view"), peer.core.stats());
        assert_eq!(peer.close(), None);
        assert_eq!((stats.decode_errors, stats.state_mismatches), (0, 0));
        assert!(self.view_age(index) <= self.rate.hz() / 2, "its view is old");
        let (world, player) = (self.server.world(), peer.core.player().unwrap());
        if !world.game().hides_anything() {
            return assert_eq!(view.entities(), self.truth_at(view.tick()));
        }
        let (_, meant) = self.meant.iter().rfind(|(at, _)| *at == view.tick()).unwrap();
        assert_eq!(view.entities(), meant[&player].entities());
        if world.vision(player) == Vision::Room {
            let shown = view.tick().before(world.game().interest().spectator_delay);
            return assert_eq!(view.entities(), self.truth_at(shown));
        }
        self.assert_truthful(index);
        if !world.info(player).unwrap().spectator {
            self.assert_nothing_plain_is_missing(player, view);
        }
    }

    pub fn truth_at(&self, tick: Tick) -> &[EntityView] {
        &self.truth.iter().rfind(|(at, _)| *at == tick).expect("a recent tick").1
    }

    fn step(&mut self) {
        self.now += STEP;
        self.links.now = self.now;
        if !self.server_stalled {
            self.run_server();
        }
        for (peer, link) in self.peers.iter_mut().zip(&mut self.links.all) {
            peer.run(link, self.now);
        }
    }

    fn run_server(&mut self) {
        let reached = (self.now * self.rate.hz()).as_secs();
        if self.next_tick <= reached || !self.reads_at_tick {
            for (index, link) in self.links.all.iter_mut().enumerate() {
                link.deliver_up(connection(index), &mut self.server, self.now);
            }
        }
        self.next_tick = self.next_tick.max(reached.saturating_sub(self.catch_up));
        while self.next_tick <= reached {
            self.next_tick += 1;
            let mut tap = Tap { links: &mut self.links, copy: self.tapped.as_mut() };
            self.server.tick(self.now, &mut tap);
            self.recording.iter_mut().for_each(|it| it.follow(&self.server));
            self.told.extend(self.server.world().notices().iter().map(|it| it.event.clone()));
            let mut entities = Vec::new();
            self.server.world().entities(&mut entities);
            self.truth.push_back((self.server.world().tick(), entities));
            let players = self.server.sessions().map(|session| session.player);
            let views = players.filter_map(|it| Some((it, Arc::clone(self.server.view_of(it)?))));
            self.meant.push_back((self.server.world().tick(), views.collect()));
            self.meant.drain(..self.meant.len().saturating_sub(TRUTH_TICKS));
            self.truth.drain(..self.truth.len().saturating_sub(TRUTH_TICKS));
        }
    }
}

pub fn connection(index: usize) -> ConnectionId {
    ConnectionId(index as u64)
}
