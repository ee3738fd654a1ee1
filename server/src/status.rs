//! What the room tells the HTTP routes, without either waiting for the other.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use gavel_sim::Game;
use serde::Serialize;
use tokio::sync::watch;

/// A room that has not ticked for this long is unhealthy.
const STALL: Duration = Duration::from_secs(2);

pub(crate) struct Status {
    origin: Instant,
    max_players: usize,
    healthy_until_ms: AtomicU64,
    players: AtomicUsize,
    bots: AtomicUsize,
    stopping: AtomicBool,
    game: watch::Sender<Listing>,
}

/// What `/info` says of the game. A reload may change it.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Listing {
    game: String,
    classes: Vec<PlayableClass>,
}

#[derive(Clone, Serialize)]
struct PlayableClass {
    name: String,
    title: String,
}

impl Status {
    pub fn new(origin: Instant, max_players: usize) -> Self {
        Self {
            origin,
            max_players,
            healthy_until_ms: 0.into(),
            players: 0.into(),
            bots: 0.into(),
            stopping: false.into(),
            game: watch::Sender::default(),
        }
    }

    pub fn ticked(&self, now: Instant, players: usize) {
        self.healthy_until_ms.store(self.millis(now + STALL), Relaxed);
        self.players.store(players, Relaxed);
    }

    pub fn set_bots(&self, bots: usize) {
        self.bots.store(bots, Relaxed);
    }

    pub fn bots(&self) -> usize {
        self.bots.load(Relaxed)
    }

    pub fn set_game(&self, game: &Game) {
        let (rules, all) = (game.rules(), game.rules().classes());
        let classes = all.iter().filter(|(_, class)| class.playable).map(|(id, class)| {
            PlayableClass { name: all.name(id).to_owned(), title: class.name.to_string() }
        });
        self.game
            .send_replace(Listing { game: rules.name().to_owned(), classes: classes.collect() });
    }

    pub fn game(&self) -> Listing {
        self.game.borrow().clone()
    }

    pub fn begin_stopping(&self) {
        self.stopping.store(true, Relaxed);
    }

    pub fn players(&self) -> usize {
        self.players.load(Relaxed)
    }

    pub fn max_players(&self) -> usize {
        self.max_players
    }

    /// Whether the room is ticking, or else why not.
    pub fn health(&self, now: Instant) -> Result<(), &'static str> {
        if self.stopping.load(Relaxed) {
            Err("shutting down")
        } else if self.millis(now) >= self.healthy_until_ms.load(Relaxed) {
            Err("not ticking")
        } else {
            Ok(())
        }
    }

    /// Whether another player could join, or else why not.
    pub fn readiness(&self, now: Instant) -> Result<(), &'static str> {
        self.health(now)?;
        if self.players() < self.max_players { Ok(()) } else { Err("full") }
    }

    fn millis(&self, time: Instant) -> u64 {
        time.duration_since(self.origin).as_millis() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn health_needs_a_recent_tick_and_readiness_a_free_place() {
        let start = Instant::now();
        let status = Status::new(start, 2);
        let probe = |now| (status.health(now), status.readiness(now));
        assert_eq!(probe(start), (Err("not ticking"), Err("not ticking")));
        status.ticked(start, 1);
        assert_eq!(probe(start + STALL / 2), (Ok(()), Ok(())));
        assert_eq!(probe(start + STALL), (Err("not ticking"), Err("not ticking")));
        status.ticked(start, 2);
        assert_eq!(probe(start), (Ok(()), Err("full")));
        status.begin_stopping();
        assert_eq!(probe(start), (Err("shutting down"), Err("shutting down")));
    }
}
