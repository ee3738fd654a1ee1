//! A whole game: the public rules, and what only the server knows.

use std::sync::Arc;

use gavel_protocol::{Angle, ClassId, EffectId, PhaseId, PickupId, TickRate, wire};
use glam::{IVec3, Vec3};
use serde::Serialize;

use crate::{Diagnostic, LoadError, Rules, Severity, Source};

/// A loaded game, ready to be played in any number of worlds.
#[derive(Debug)]
pub struct Game {
    pub(crate) rules: Arc<Rules>,
    pub(crate) secrets: Secrets,
    fingerprint: u64,
}

/// The part of a game that never leaves the server.
#[derive(Debug, Serialize)]
pub(crate) struct Secrets {
    pub mode: ModeRules,
    pub spawns: Vec<SpawnPoint>,
    pub pickup_places: Vec<PickupPlace>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ModeRules {
    pub phase: PhaseId,
    pub class: ClassId,
    /// The ticks after death from which a player may ask to respawn.
    pub respawn_delay: u32,
    /// The ticks after death at which a player respawns unasked.
    pub respawn_forced: Option<u32>,
    pub protection: Option<EffectId>,
    pub kill_points: i32,
    pub suicide_points: i32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SpawnPoint {
    pub feet: Vec3,
    pub yaw: Angle,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct PickupPlace {
    pub pickup: PickupId,
    pub position: IVec3,
}

/// The result of loading: every fault found, and the game unless one was an error.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    pub game: Option<Arc<Game>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    /// The game, ignoring warnings.
    pub fn into_game(self) -> Result<Arc<Game>, LoadError> {
        let errors = self.diagnostics.into_iter().filter(|fault| fault.severity == Severity::Error);
        self.game.ok_or_else(|| LoadError { errors: errors.collect() })
    }
}

impl Game {
    /// Reads and checks a game, turning its seconds into ticks at `tick_rate`.
    pub fn load(source: &Source, tick_rate: TickRate) -> Loaded {
        crate::load::load(source, tick_rate)
    }

    pub(crate) fn new(rules: Rules, secrets: Secrets) -> Self {
        let fingerprint = xxhash_rust::xxh3::xxh3_64(&wire::encode(&(&rules, &secrets)));
        Self { rules: Arc::new(rules), secrets, fingerprint }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// A hash of all that the game means. Comments and layout do not change it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}
