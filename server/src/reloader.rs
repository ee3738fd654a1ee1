//! Hot reload: hands a running room a new version of its game.

use std::{
    fmt::Display,
    sync::{Arc, Mutex, PoisonError},
};

use gavel_protocol::{TickRate, stream::GameTooLarge};
use gavel_sim::{Game, Source};
use metrics::Counter;

use crate::{core::NextGame, navigation::MeshCache};

/// From [`Server::reloader`](crate::Server::reloader). At most one game waits for the room: a
/// newer one replaces it.
#[derive(Clone)]
pub struct Reloader {
    rate: TickRate,
    waiting: Arc<Mutex<Option<NextGame>>>,
    failed: Counter,
    meshes: Arc<MeshCache>,
}

impl Reloader {
    pub(crate) fn new(rate: TickRate, failed: Counter, meshes: MeshCache) -> Self {
        Self { rate, waiting: Arc::default(), failed, meshes: Arc::new(meshes) }
    }

    /// The rate to load a game for. It cannot change while the server runs.
    pub fn tick_rate(&self) -> TickRate {
        self.rate
    }

    /// Has the room switch to `game`, which `source` loaded as, on its next tick. It first
    /// compresses the game for clients, and gets a navigation mesh if one is needed, on the
    /// caller's thread.
    pub fn reload(&self, source: &Source, game: Arc<Game>) -> Result<(), GameTooLarge> {
        let next = NextGame::new(source, Arc::clone(&game))?.with_nav(self.meshes.of(&game));
        *self.waiting.lock().unwrap_or_else(PoisonError::into_inner) = Some(next);
        Ok(())
    }

    /// Logs and counts an edit that cannot be played.
    pub fn refuse(&self, reason: impl Display) {
        tracing::error!(%reason, "not reloaded; the old game goes on");
        self.failed.increment(1);
    }

    /// The tick waits for nobody, so a game that is just being handed over is left for the next.
    pub(crate) fn take(&self) -> Option<NextGame> {
        self.waiting.try_lock().ok()?.take()
    }
}
