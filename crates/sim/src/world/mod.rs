//! The world, and its step.

mod areas;
mod collecting;
mod commands;
mod crowding;
mod custom;
mod damage;
mod death;
mod describe;
mod directives;
mod drops;
mod ending;
mod enemies;
mod flow;
mod history;
mod hits;
mod idle;
mod inspect;
pub mod inspection;
mod inventory;
mod invincibility;
mod items;
mod key_items;
mod lives;
mod loose;
mod menus;
mod notice;
mod participation;
mod pickup_places;
mod projectiles;
mod props;
mod records;
mod referee;
mod reload;
mod reload_places;
mod reload_props;
mod respawn;
mod result;
mod revival;
mod rewind;
mod save;
mod scenes;
mod seats;
mod signals;
mod spawners;
mod stealth;
mod step_phase;
mod stocktaking;
mod story;
mod subjects;
mod targets;
mod teams;
mod tick_input;
mod view;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use gavel_protocol::{Actor, EntityId, Event, Intent, MatchStage, MatchStatus, PlayerId, Tick};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

pub(crate) use collecting::would_help;
pub(crate) use damage::Wound;
pub use describe::Description;
pub(crate) use describe::{Datum, Rounded};
pub use enemies::Npc;
pub use notice::{Audience, Notice, Stop};
pub use participation::{Identity, Vision};
pub use pickup_places::PickupPlace;
pub use referee::Match;
pub use result::{EndCause, MatchOutcome, MatchResult, PlayerResult, TeamResult};
pub use step_phase::StepPhase;
pub use subjects::{Noise, Subject};
pub(crate) use targets::{distance_along, turned};
pub use tick_input::{Directive, Join, TickInput};

use self::{
    areas::Area,
    ending::Ending,
    items::Item,
    loose::Loose,
    participation::Leaver,
    projectiles::Projectile,
    records::{Owner, Record},
    respawn::Waiting,
    signals::Pending,
    spawners::SpawnerState,
};
use crate::{
    Game, RoomState,
    character::{Hitbox, Instigator, Signal},
    mode::AnyMode,
};

/// One room's game. The same game, seed and inputs always give the same world.
pub struct World {
    game: Arc<Game>,
    state: State,
    /// Present during play, and taken out while it is being called.
    mode: Option<Box<dyn AnyMode>>,
    scratch: Scratch,
}

/// All that lasts from one tick to the next, but for the mode.
#[derive(Serialize, Deserialize)]
struct State {
    tick: Tick,
    rng: Pcg32,
    /// For chance that must not disturb `rng`.
    salt: u64,
    next_entity: EntityId,
    ids_have_wrapped: bool,
    status: MatchStatus,
    records: BTreeMap<Owner, Record>,
    leavers: BTreeMap<PlayerId, Leaver>,
    /// While only one side has anybody left: when the others forfeit.
    forfeit_at: Option<Tick>,
    /// The match's people, from when they were all without a connection until one is back.
    disconnected: Vec<PlayerId>,
    ending: Option<Ending>,
    holds_results: bool,
    /// Players with no living pawn, the longest waiting first.
    waiting: Vec<Waiting>,
    scenes: scenes::Scenes,
    /// One for each of the level's spawners.
    spawners: Vec<SpawnerState>,
    /// These three are in the order that they appeared.
    items: Vec<Item>,
    projectiles: VecDeque<Projectile>,
    areas: Vec<Area>,
    loose: Vec<Loose>,
    revivals: Vec<revival::Revival>,
    room_state: RoomState,
    prop_runs: props::Runs,
    tally: Tally,
}

/// Running totals since the world began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
    collected: Vec<u16>,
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
    /// This tick's intents to pick something up.
    reaches: Vec<(Actor, Intent)>,
    /// And those to lift something.
    grabs: Vec<(Actor, Intent)>,
    status_changed: bool,
}

impl World {
    /// Before its first tick. The seed decides all chance in it.
    pub fn new(game: Arc<Game>, seed: u64) -> Self {
        Self::starting_at(game, seed, Tick(0), EntityId(1))
    }

    /// A world whose counters start at the given values.
    pub fn starting_at(game: Arc<Game>, seed: u64, tick: Tick, first_entity: EntityId) -> Self {
        let mut status = MatchStatus::default();
        status.phase = game.secrets.mode.phase(MatchStage::Lobby);
        status.score_limit = game.secrets.mode.score_limit;
        status.team_points = vec![0; game.rules.player_teams.into()];
        let mut rng = Pcg32::seed_from_u64(seed);
        let state = State {
            tick,
            salt: rng.random(),
            rng,
            next_entity: first_entity,
            ids_have_wrapped: false,
            status,
            records: BTreeMap::new(),
            leavers: BTreeMap::new(),
            forfeit_at: None,
            disconnected: Vec::new(),
            ending: None,
            holds_results: false,
            waiting: Vec::new(),
            scenes: Default::default(),
            spawners: Vec::new(),
            items: Vec::new(),
            projectiles: VecDeque::new(),
            areas: Vec::new(),
            loose: Vec::new(),
            revivals: Vec::new(),
            room_state: RoomState::default(),
            prop_runs: props::Runs::default(),
            tally: Tally::default(),
        };
        Self { game, state, mode: None, scratch: Scratch::default() }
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
        self.scratch.collected.clear();
        self.scratch.chained_signals = 0;
        self.scratch.died.clear();
        self.scratch.renewed.clear();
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
        self.fly_projectiles();
        self.run_props();
        ended(StepPhase::Projectiles);
        self.run_areas();
        ended(StepPhase::Areas);
        self.settle();
        ended(StepPhase::Settling);
        self.move_items();
        self.collect_items();
        self.run_loose();
        self.run_menus();
        ended(StepPhase::Items);
        self.run_scenes();
        self.run_match();
        ended(StepPhase::Match);
        self.run_spawners();
        ended(StepPhase::Spawners);
        self.settle();
        self.run_hiding();
        self.forget_old_hits();
        self.record_positions();
        self.publish_status();
        ended(StepPhase::Settling);
        &self.scratch.notices
    }

    /// Resolves every signal and declares every death, and whatever those set off.
    fn settle(&mut self) {
        while !self.scratch.pending.is_empty() || self.anyone_is_dying() {
            self.resolve_signals();
            self.declare_deaths();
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

    fn emit(&mut self, audience: Audience, event: Event) {
        self.remember(&event);
        self.scratch.notices.push(Notice { audience, event, stopped: None });
    }

    /// The next id that nothing has. The counter wraps, and passes over what still lives.
    fn new_entity(&mut self) -> EntityId {
        loop {
            let state = &mut self.state;
            let id = state.next_entity;
            let is_taken = state.ids_have_wrapped
                && (state.records.values().any(|record| record.character.entity() == Some(id))
                    || state.items.iter().any(|item| item.entity == id)
                    || state.loose.iter().any(|object| object.entity == id)
                    || state.projectiles.iter().any(|projectile| projectile.entity == id)
                    || state.areas.iter().any(|area| area.entity == id));
            state.next_entity = EntityId(id.0.wrapping_add(1));
            state.ids_have_wrapped |= state.next_entity < id;
            if !is_taken && id != EntityId::NOBODY {
                return id;
            }
        }
    }
}
