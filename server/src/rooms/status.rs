//! A room's status, which other threads read without waiting for it.

use gavel_protocol::stream::ResumeSecret;
use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    time::Instant,
};

use gavel_sim::Game;
use serde::Serialize;
use tokio::sync::watch;

use crate::{core::ServerCore, heartbeat::Heartbeat};

/// What a client may know its seat by: its token's identity, and its resume secret.
pub(crate) type Claim<'a> = (Option<&'a str>, Option<ResumeSecret>);

pub(crate) struct Status {
    pub max_players: usize,
    heartbeat: Heartbeat,
    players: AtomicUsize,
    seats: AtomicUsize,
    /// Connections that were sent to the room, and that it has yet to receive.
    expected: AtomicUsize,
    bots: AtomicUsize,
    closing: AtomicBool,
    pub game: watch::Sender<Listing>,
    pub people: watch::Sender<Vec<String>>,
    /// The hashes of the seats' resume secrets.
    secrets: watch::Sender<Vec<[u8; 32]>>,
}

/// What `/info` says of the game. A reload may change it.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Listing {
    pub game: String,
    mode: String,
    table: String,
    level: ListedLevel,
    tick_rate: u32,
    classes: Vec<PlayableClass>,
}

#[derive(Clone, Default, Serialize)]
struct ListedLevel {
    name: String,
    hash: String,
}

#[derive(Clone, Serialize)]
struct PlayableClass {
    name: String,
    title: String,
}

impl Status {
    pub(super) fn new(origin: Instant, core: &ServerCore) -> Self {
        let status = Self {
            max_players: core.config.max_players,
            heartbeat: Heartbeat::new(origin),
            players: 0.into(),
            seats: 0.into(),
            expected: 0.into(),
            bots: 0.into(),
            closing: false.into(),
            game: watch::Sender::default(),
            people: watch::Sender::default(),
            secrets: watch::Sender::default(),
        };
        status.set_game(core.world().game());
        status.ticked(origin, core, 0);
        status
    }

    /// `arrived` is how many of the expected connections it has received.
    pub(super) fn ticked(&self, now: Instant, core: &ServerCore, arrived: usize) {
        self.heartbeat.beat(now);
        self.players.store(core.players(), Relaxed);
        self.bots.store(core.world().bots().count(), Relaxed);
        let seats = core.seats().len();
        if self.seats.swap(seats, Relaxed) != seats || !core.last_seated().is_empty() {
            let people =
                core.seats().map(|it| it.identity.clone().unwrap_or_else(|| it.player.to_string()));
            self.people.send_replace(people.collect());
            self.secrets.send_replace(core.seats().filter_map(|it| it.secret_hash).collect());
        }
        self.expected.fetch_sub(arrived, Relaxed);
    }

    pub(super) fn expect_one(&self) {
        self.expected.fetch_add(1, Relaxed);
    }

    pub(super) fn begin_closing(&self) {
        self.closing.store(true, Relaxed);
    }

    pub(super) fn set_game(&self, game: &Game) {
        let (rules, all) = (game.rules(), game.rules().classes());
        let classes = all.iter().filter(|(_, class)| class.playable).map(|(id, class)| {
            PlayableClass { name: all.name(id).to_owned(), title: class.name.to_string() }
        });
        self.game.send_replace(Listing {
            game: rules.name().to_owned(),
            mode: rules.mode().to_owned(),
            table: rules.table().to_owned(),
            level: ListedLevel {
                name: rules.level_name().to_owned(),
                hash: rules.level_hash().to_string(),
            },
            tick_rate: rules.tick_rate().hz(),
            classes: classes.collect(),
        });
    }

    /// Whether it has a seat for this identity, or for the holder of this secret.
    pub fn seats(&self, (identity, secret): Claim) -> bool {
        self.people.borrow().iter().any(|it| Some(it.as_str()) == identity)
            || secret.is_some_and(|it| self.secrets.borrow().contains(&it.hash()))
    }

    pub fn players(&self) -> usize {
        self.players.load(Relaxed)
    }

    pub fn bots(&self) -> usize {
        self.bots.load(Relaxed)
    }

    /// Seats that are taken or spoken for.
    pub fn occupancy(&self) -> usize {
        self.seats.load(Relaxed) + self.expected.load(Relaxed)
    }

    pub fn has_free_seat(&self) -> bool {
        self.occupancy() < self.max_players
    }

    pub fn is_closing(&self) -> bool {
        self.closing.load(Relaxed)
    }

    pub fn is_ticking(&self, now: Instant) -> bool {
        self.heartbeat.is_alive(now)
    }
}

#[cfg(test)]
mod tests {
    use gavel_sim::World;

    use super::*;
    use crate::{core::CoreConfig, tests::swarm};

    const STALL: std::time::Duration = Heartbeat::STALL;

    #[test]
    fn health_needs_a_recent_tick_and_those_on_their_way_take_places() {
        let config = CoreConfig { max_players: 2, ..CoreConfig::default() };
        let core = ServerCore::new(World::new(swarm(60).1, 1), config).unwrap();
        let start = Instant::now();
        let status = Status::new(start, &core);
        assert!(status.is_ticking(start + STALL / 2) && !status.is_ticking(start + STALL));
        (0..2).for_each(|_| status.expect_one());
        assert!(!status.has_free_seat());
        status.ticked(start + STALL, &core, 1);
        assert!(status.is_ticking(start + STALL) && status.has_free_seat());
    }
}
