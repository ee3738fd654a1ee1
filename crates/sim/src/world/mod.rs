//! The world, and its step.

mod access;
mod api;
mod bodies;
mod commands;
mod custom;
mod damage;
mod death;
mod describe;
mod directives;
mod dispatch;
mod ending;
mod entities;
mod entity_steps;
mod eviction;
mod expressions;
mod flow;
mod history;
mod hits;
mod idle;
mod inspect;
pub mod inspection;
mod invincibility;
mod lives;
mod notice;
mod npcs;
mod outcomes;
mod owned;
mod participation;
mod plain;
mod players;
mod records;
mod reload;
mod replication;
mod respawn;
mod result;
mod revival;
mod rewind;
mod rounds;
mod save;
mod savepoint;
mod searches;
mod signals;
mod step_phase;
mod targets;
mod teams;
mod tick_input;
mod variables;
pub(crate) mod verbs;
mod view;

use std::{collections::VecDeque, sync::Arc};

use gavel_protocol::{Actor, EntityId, Event, MatchStage, MatchStatus, PlayerId, Tick, Winner};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use self::{
    ending::Ending, participation::Leaver, respawn::Waiting, savepoint::Savepoint, signals::Pending,
};
use crate::{
    Game, Hook, RoomState, Vm,
    character::{Hitbox, Instigator, Signal},
    features::{FeatureStates, hooks},
    mode::AnyMode,
    undo_map::UndoMap,
};

pub use self::{
    api::{Match, Query, RayHit, Spawn},
    describe::{Describer, Description},
    notice::{Audience, Notice, Stop},
    npcs::Npc,
    participation::{Identity, Vision},
    replication::{Noise, Subject},
    result::{EndCause, MatchOutcome, MatchResult, PlayerResult, TeamResult},
    step_phase::StepPhase,
    tick_input::{Directive, Join, TickInput},
};
pub(crate) use self::{
    bodies::Reach,
    damage::Wound,
    describe::{Datum, FLAG_CHANGED, Rounded},
    dispatch::Listener,
    entities::{Entities, Entity, Parent},
    eviction::{evictee, evictions},
    hits::{Contact, Hit, HitKey},
    lives::PawnOf,
    plain::Plain,
    records::{Owner, Record},
    reload::Before,
    searches::{Sweep, is_on_head, turned},
    targets::{Cast, widest},
};

/// One room's game. The same game, seed and inputs always give the same world.
pub struct World {
    pub(crate) game: Arc<Game>,
    state: State,
    /// Present during play, and taken out while it is being called.
    mode: Option<Box<dyn AnyMode>>,
    /// Made when a script is first called, and taken out while one is.
    pub(crate) vm: Option<Box<dyn Vm>>,
    scratch: Scratch,
}

/// All that lasts from one tick to the next, but for the mode.
#[derive(Clone, Serialize, Deserialize)]
struct State {
    tick: Tick,
    rng: Pcg32,
    /// For chance that must not disturb `rng`.
    salt: u64,
    entities: Entities,
    status: MatchStatus,
    records: UndoMap<Owner, Record>,
    leavers: UndoMap<PlayerId, Leaver>,
    /// While only one side has anybody left: when the others forfeit.
    forfeit_at: Option<Tick>,
    /// The match's people, from when they were all without a connection until one is back.
    disconnected: Vec<PlayerId>,
    ending: Option<Ending>,
    holds_results: bool,
    /// Players with no living pawn, the longest waiting first.
    waiting: Vec<Waiting>,
    /// What an `end_match` outcome, the mode or the rounds have decided.
    verdict: Option<Winner>,
    /// It was given because time was up.
    is_verdict_by_time: bool,
    /// Time was up on a tie, and the next to lead wins.
    is_sudden_death: bool,
    /// The mode has moved a player to another team in this match, so an empty team has not quit.
    mode_moves_players: bool,
    /// When the match's stage began, and when the round's freeze time ended.
    stage_since: Tick,
    live_since: Tick,
    script_state: hooks::ScriptState,
    revivals: Vec<revival::Revival>,
    room_state: RoomState,
    /// Where the plain entities were, as far back as shots are rewound.
    past_obstacles: rewind::ObstacleHistory,
    /// The plain entities that each owner has of each kind.
    owned: std::collections::BTreeMap<(Owner, gavel_protocol::EntityDefId), Vec<EntityId>>,
    features: FeatureStates,
    tally: Tally,
}

/// Running totals since the world began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Weapons that left a pool: a class's or a spawner's.
    pub weapons_issued: u64,
    /// Weapons that went back. All the others are carried, or lie in the world.
    pub weapons_returned: u64,
    /// Times that a chain of triggers was cut, or an entity removed to make room for another.
    pub limits_reached: u64,
}

/// Buffers that a step fills afresh, kept so that it need not allocate.
#[derive(Default)]
struct Scratch {
    notices: Vec<Notice>,
    noises: Vec<Noise>,
    signals: Vec<Signal>,
    pending: VecDeque<Pending>,
    /// How many causes lie behind the signal being resolved.
    depth: u8,
    /// While the outcomes of a prop or a cutscene are brought about: who set it off.
    instigator: Option<Instigator>,
    /// While a command runs: how many ticks old its sender's view is.
    view_age: f32,
    /// How many signals of this tick were caused by other signals.
    chained_signals: u32,
    /// Those who have died in this step.
    died: Vec<Actor>,
    renewed: Vec<(EntityId, EntityId)>,
    hitboxes: Vec<Hitbox>,
    status_changed: bool,
    /// Those that wait to be called, and how many have been in this tick.
    hooks: VecDeque<(Listener, Hook)>,
    hooks_run: u32,
    /// While a script runs.
    savepoint: Option<Savepoint>,
    /// While the mode is told that this player leaves.
    leaving: Option<PlayerId>,
}

impl World {
    /// Before its first tick. The seed decides all chance in it.
    pub fn new(game: Arc<Game>, seed: u64) -> Self {
        Self::starting_at(game, seed, Tick(0), EntityId(1))
    }

    /// A world whose counters start at the given values.
    pub fn starting_at(game: Arc<Game>, seed: u64, tick: Tick, first_entity: EntityId) -> Self {
        let status = MatchStatus {
            phase: game.secrets.mode.phase(MatchStage::Lobby),
            score_limit: game.secrets.mode.score_limit,
            team_points: vec![0; game.rules.player_teams.into()],
            ..MatchStatus::default()
        };
        let mut rng = Pcg32::seed_from_u64(seed);
        let state = State {
            tick,
            salt: rng.random(),
            rng,
            entities: Entities::starting_at(first_entity),
            status,
            records: UndoMap::default(),
            leavers: UndoMap::default(),
            forfeit_at: None,
            disconnected: Vec::new(),
            ending: None,
            holds_results: false,
            waiting: Vec::new(),
            verdict: None,
            is_verdict_by_time: false,
            is_sudden_death: false,
            mode_moves_players: false,
            stage_since: tick,
            live_since: tick,
            script_state: Arc::default(),
            revivals: Vec::new(),
            room_state: RoomState::default(),
            past_obstacles: Default::default(),
            owned: Default::default(),
            features: FeatureStates::default(),
            tally: Tally::default(),
        };
        Self { game, state, mode: None, vm: None, scratch: Scratch::default() }
    }

    /// Advances one tick, and tells what happened in it.
    ///
    /// Everybody acts before anybody is hit, and everybody is hit before anybody dies, so two
    /// shots of one tick both land.
    pub fn step(&mut self, input: &TickInput) -> &[Notice] {
        self.step_observed(input, &mut |_| {})
    }

    /// As [`World::step`], and calls `ended` after each phase, so that a caller can time them.
    pub fn step_observed(
        &mut self,
        input: &TickInput,
        ended: &mut dyn FnMut(StepPhase),
    ) -> &[Notice] {
        self.scratch.notices.clear();
        self.scratch.noises.clear();
        self.scratch.chained_signals = 0;
        self.scratch.died.clear();
        self.scratch.renewed.clear();
        self.scratch.hooks_run = 0;
        self.vm.iter_mut().for_each(|it| it.begin_tick());
        input.reload.iter().for_each(|reload| self.reload(reload));
        self.add_players(&input.joins);
        self.remove_players(&input.leaves);
        self.apply_directives(&input.directives);
        self.state.tick = self.state.tick.next();
        self.run_revivals();
        ended(StepPhase::Input);
        self.run_commands(input);
        self.deliver_messages(&input.messages);
        ended(StepPhase::Commands);
        self.resolve_signals();
        ended(StepPhase::Signals);
        hooks::step(self, StepPhase::Projectiles);
        ended(StepPhase::Projectiles);
        hooks::step(self, StepPhase::Areas);
        ended(StepPhase::Areas);
        self.settle();
        ended(StepPhase::Settling);
        hooks::step(self, StepPhase::Items);
        self.mark_the_away();
        ended(StepPhase::Items);
        hooks::step(self, StepPhase::Match);
        self.run_match();
        ended(StepPhase::Match);
        self.remove_corpses();
        self.run_entity_steps();
        self.run_plain_entities();
        self.end_owned();
        hooks::step(self, StepPhase::Spawners);
        ended(StepPhase::Spawners);
        self.settle();
        self.follow_parents();
        self.refresh_obstacles();
        hooks::step(self, StepPhase::Settling);
        self.forget_old_hits();
        self.record_positions();
        self.publish_status();
        ended(StepPhase::Settling);
        &self.scratch.notices
    }

    /// Resolves every signal, declares every death and calls every hook, and whatever those set off.
    fn settle(&mut self) {
        let has_news = |it: &Scratch| !it.pending.is_empty() || !it.hooks.is_empty();
        while has_news(&self.scratch) || self.anyone_is_dying() {
            self.resolve_signals();
            self.declare_deaths();
            self.run_hooks();
        }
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

    pub fn tally(&self) -> Tally {
        self.state.tally
    }

    pub(crate) fn emit(&mut self, audience: Audience, event: Event) {
        self.remember(&event);
        self.scratch.notices.push(Notice { audience, event, stopped: None });
    }
}
