//! The world, and its step.

mod commands;
mod damage;
mod death;
mod deathmatch;
mod directives;
mod hits;
mod notice;
mod pickups;
mod records;
mod respawn;
mod save;
mod signals;
mod targets;
mod tick_input;
mod view;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use gavel_protocol::{EntityId, Event, MatchStatus, Tick};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

pub(crate) use damage::Wound;
pub use notice::{Audience, Notice};
pub use tick_input::{Directive, Join, TickInput};

use self::{
    deathmatch::Deathmatch,
    pickups::Pickups,
    records::{Owner, Record},
    signals::Pending,
};
use crate::{
    Game,
    character::{Signal, Silhouette},
};

/// One match. The same game, seed and inputs always give the same world.
pub struct World {
    game: Arc<Game>,
    state: State,
    scratch: Scratch,
}

/// All that lasts from one tick to the next.
#[derive(Serialize, Deserialize)]
struct State {
    tick: Tick,
    rng: Pcg32,
    next_entity: EntityId,
    status: MatchStatus,
    records: BTreeMap<Owner, Record>,
    pickups: Pickups,
    mode: Deathmatch,
}

/// Buffers that a step fills afresh, kept so that it need not allocate.
#[derive(Default)]
struct Scratch {
    notices: Vec<Notice>,
    signals: Vec<Signal>,
    pending: VecDeque<Pending>,
    /// How many causes lie behind the signal being resolved.
    depth: u8,
    silhouettes: Vec<Silhouette>,
}

impl World {
    pub fn new(game: Arc<Game>, seed: u64) -> Self {
        Self::starting_at(game, seed, Tick(0), EntityId(1))
    }

    /// A world whose counters start at the given values.
    pub fn starting_at(game: Arc<Game>, seed: u64, tick: Tick, first_entity: EntityId) -> Self {
        let mut status = MatchStatus::default();
        status.phase = game.secrets.mode.phase;
        let state = State {
            tick,
            rng: Pcg32::seed_from_u64(seed),
            next_entity: first_entity,
            status,
            records: BTreeMap::new(),
            pickups: Pickups::new(&game, tick),
            mode: Deathmatch::default(),
        };
        let mut world = Self { game, state, scratch: Scratch::default() };
        world.return_pickups();
        world
    }

    /// Advances one tick, and tells what happened in it.
    ///
    /// Everybody acts before anybody is hit, and everybody is hit before anybody dies, so two
    /// shots of one tick both land.
    pub fn step(&mut self, input: &TickInput) -> &[Notice] {
        self.scratch.notices.clear();
        self.admit(&input.joins);
        self.dismiss(&input.leaves);
        self.obey(&input.directives);
        self.state.tick = self.state.tick.next();
        self.run_commands(&input.commands);
        self.resolve_signals();
        self.declare_deaths();
        self.return_pickups();
        self.collect_touched();
        self.run_mode();
        self.settle();
        &self.scratch.notices
    }

    /// Leaves nothing half done for the next tick.
    fn settle(&mut self) {
        while !self.scratch.pending.is_empty() || self.anyone_is_dying() {
            self.resolve_signals();
            self.declare_deaths();
        }
        self.forget_old_hits();
    }

    /// What happened in the last step.
    pub fn notices(&self) -> &[Notice] {
        &self.scratch.notices
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// The tick last stepped.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    pub fn status(&self) -> &MatchStatus {
        &self.state.status
    }

    fn tell(&mut self, audience: Audience, event: Event) {
        self.scratch.notices.push(Notice { audience, event });
    }

    /// The next id that nothing has. The counter wraps, and passes over what still lives.
    fn new_entity(&mut self) -> EntityId {
        loop {
            let id = self.state.next_entity;
            self.state.next_entity = EntityId(id.0.wrapping_add(1));
            let is_pawn = |record: &Record| record.character.entity() == Some(id);
            if !self.state.records.values().any(is_pawn) && !self.state.pickups.has(id) {
                return id;
            }
        }
    }
}
