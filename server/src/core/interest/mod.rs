//! Interest management: decides which entities and events each client may know of. This is the fog
//! of war.

mod bit_set;
mod event_filter;
mod grid;
mod hearing;
mod line_of_sight;
mod obstacles;
mod perception;
mod perception_context;
mod priority;
mod prop_sight;
mod props;
mod scene;
mod sight_tracker;
mod spectator_delay;
mod speed_boost;
mod state_changes;
mod variables;
mod viewer;
mod visibility_bounds;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc, time::Duration};

use gavel_protocol::{
    Command, EntityId, EntityView, PlayerId, PlayerInfo, SoundKind, TeamId, snapshot::View,
    stream::EventBatch,
};
use gavel_sim::{Askers, Game, Noise, Vision, World};
pub(super) use perception::Perception;
pub(super) use perception_context::PerceptionContext;
pub(super) use priority::weight;
pub(super) use props::KnownProps;
pub(super) use state_changes::StateChanges;
pub(super) use variables::{KnownVariables, Sight, VariableContext};

use self::{
    event_filter::EventFilter,
    line_of_sight::{LookAhead, MAX_FULL_CHECK_CASTS},
    obstacles::Obstacles,
    props::PropContext,
    scene::Scene,
    sight_tracker::{RayAllowance, Scratch, SightTracker, ViewerPawn},
    spectator_delay::SpectatorDelay,
    viewer::{TeamView, Viewer},
};
use super::CoreStats;

/// A prime that varies which player is served first in each tick.
const SCATTER: usize = 7919;
const SHARING_ROUNDS: usize = 3;

/// Keeps each player's view. Only a game that hides something has one.
#[derive(Debug, Default)]
pub(super) struct InterestManager {
    send_rate: u32,
    ray_budget: usize,
    viewers: BTreeMap<PlayerId, Viewer>,
    /// Every entity of the last tick, in order of id.
    entities: Vec<EntityView>,
    /// That tick's blast noises.
    blasts: Vec<Noise>,
    /// For each prop of the game.
    askers: Vec<Askers>,
    delay: SpectatorDelay,
    scratch: Scratch,
}

impl InterestManager {
    pub fn of_game(game: &Game, send_rate: u32, ray_budget: usize) -> Option<Self> {
        game.hides_anything().then(|| Self { send_rate, ray_budget, ..Self::default() })
    }

    /// Call it after each step. Each player comes with its round trip.
    pub fn update(
        &mut self,
        world: &World,
        players: impl Iterator<Item = (PlayerId, Duration)>,
        stats: &mut CoreStats,
    ) {
        let subjects = world.subjects();
        let scene = Scene::new(world, &subjects, &self.entities);
        self.entities.clear();
        self.entities.extend(subjects.iter().map(|it| it.view.clone()));
        self.blasts.clear();
        self.blasts.extend(world.noises().iter().filter(|it| it.kind == SoundKind::Blast));
        let all = View::new(scene.tick, self.entities.clone());
        stats.entities_cut += (subjects.len() - all.entities().len()) as u64;
        self.delay.record(world, all);
        if self.askers.is_empty() {
            self.askers = world.game().rules().prop_askers();
        }

        let (mut delayed, mut public, mut sides) = (None, None, BTreeMap::<_, Vec<_>>::new());
        for (player, round_trip) in players {
            let ahead = LookAhead::new(round_trip, self.send_rate);
            let viewer = self.viewers.entry(player).or_default();
            let Vision::Side(team) = world.vision(player) else {
                let view = delayed.get_or_insert_with(|| Arc::new(self.delay.view(scene.tick)));
                *viewer = Viewer::fixed(Arc::clone(view), true);
                continue;
            };
            let is_spectator = world.info(player).is_some_and(|info| info.spectator);
            if let Some(team) = team.filter(|_| is_spectator) {
                viewer.begin(scene.tick, None);
                sides.entry(team).or_default().push(player);
            } else if let Some(me) = viewer_pawn(world, &scene, (player, team), ahead) {
                viewer.begin(scene.tick, Some(me));
            } else {
                let view = public.get_or_insert_with(|| {
                    let entities =
                        scene.public().into_iter().map(|index| self.entities[index].clone());
                    Arc::new(View::new(scene.tick, entities.collect()))
                });
                *viewer = Viewer::fixed(Arc::clone(view), false);
            }
        }
        // A team's bots, and those of it who have lost their connection, see for its spectators too.
        let is_watched = |it: &&PlayerInfo| it.team.is_some_and(|team| sides.contains_key(&team));
        for info in world.players().filter(is_watched) {
            let viewer = self.viewers.entry(info.id).or_default();
            let ahead = LookAhead::new(Duration::ZERO, self.send_rate);
            if viewer.updated != scene.tick {
                viewer.begin(scene.tick, viewer_pawn(world, &scene, (info.id, info.team), ahead));
            }
        }
        self.viewers.retain(|_, viewer| viewer.updated == scene.tick);

        let mut pawns: Vec<_> =
            self.viewers.values_mut().filter_map(|it| Some((it.pawn?, it))).collect();
        check_sight(&scene, &mut pawns, self.ray_budget, &mut self.scratch);
        stats.sight_rays += scene.obstacles.casts() as u64;
        for (me, viewer) in pawns {
            stats.sight_shortfalls += u64::from(viewer.tracker.ran_out_of_rays);
            viewer.tracker.expire(&scene);
            viewer.compose(&scene, me, &mut self.scratch.sets);
        }
        for (team, spectators) in sides {
            let team_view =
                TeamView::of(team, self.viewers.values(), &subjects, &mut self.scratch.sets[0]);
            for player in spectators {
                let Some(viewer) = self.viewers.get_mut(&player) else { continue };
                viewer.follow(&scene, player, &team_view, &mut self.scratch.sets[0]);
            }
        }
    }

    /// Drops what a disconnected player had in sight.
    pub fn remove_viewer(&mut self, player: PlayerId) {
        self.viewers.remove(&player);
    }

    pub fn of(&self, player: PlayerId) -> Option<&Arc<View>> {
        self.viewers.get(&player).map(|viewer| viewer.view(&self.entities))
    }

    pub fn knows(&self, player: PlayerId, entity: EntityId) -> bool {
        self.viewers.get(&player).is_some_and(|viewer| viewer.knows(entity))
    }

    /// Lists in `selected` the events of this tick that the player is sent. `batch` begins with the
    /// world's notices, and gains the events that are for this player alone.
    pub fn filter_events(
        &mut self,
        (world, player): (&World, PlayerId),
        (props, variables): (&mut KnownProps, &mut KnownVariables),
        changes: &StateChanges,
        batch: &mut EventBatch,
        selected: &mut Vec<usize>,
        stats: &mut CoreStats,
    ) {
        let Some(viewer) = self.viewers.get_mut(&player) else { return };
        let (blasts, obstacles) = (&self.blasts, Obstacles::new(world));
        obstacles.look_as(gavel_sim::Allegiance {
            team: world.info(player).and_then(|it| it.team),
            player: Some(player),
        });
        let mut event_filter =
            EventFilter { world, blasts, player, viewer, obstacles, ran_out_of_rays: false };
        for (index, notice) in world.notices().iter().enumerate() {
            match event_filter.apply(notice) {
                Some(Cow::Borrowed(_)) => selected.push(index),
                Some(Cow::Owned(filtered)) => selected.push(batch.push(&filtered)),
                None => {}
            }
        }
        stats.sight_shortfalls +=
            u64::from(event_filter.ran_out_of_rays && !viewer.tracker.ran_out_of_rays);
        let (truth, changes, sight) = if viewer.is_delayed {
            selected.extend(self.delay.events().iter().map(|event| batch.push(event)));
            (&self.delay.room_state, &self.delay.changes, Sight::Delayed)
        } else {
            (world.room_state(), changes, Sight::Only(&viewer.ids))
        };
        let context = VariableContext { world, player, truth: truth.variables(), changes, sight };
        variables.update(&context, |event| selected.push(batch.push(event)));
        let (entities, askers) = (&self.entities, &self.askers);
        let setting = PropContext { world, player, viewer, entities, askers, truth, changes };
        stats.sight_rays += props.update(&setting, |event| selected.push(batch.push(event))) as u64;

        let (mut hearing, is_unseen) = (viewer.hearing, |it: &Noise| !viewer.knows(it.source));
        let heard = viewer.eyes.iter().find_map(|eye| hearing.listen(world, eye.at, is_unseen));
        selected.extend(heard.map(|event| batch.push(&event)));
        viewer.hearing = hearing;
    }

    /// Replaces a target that the player cannot see with one that does not exist, so that no answer
    /// reveals a hidden entity.
    pub fn hide_unknown_targets(&self, player: PlayerId, command: &mut Command) {
        for target in command.intents.iter_mut().filter_map(|intent| intent.target.as_mut()) {
            if !self.knows(player, *target) {
                *target = EntityId::NOBODY;
            }
        }
    }
}

/// Every quick check runs before any full check, so with too few rays a crowd loses its look-ahead
/// before it loses plain line of sight.
fn check_sight(
    scene: &Scene,
    pawns: &mut [(ViewerPawn, &mut Viewer)],
    budget: usize,
    scratch: &mut Scratch,
) {
    let first = (scene.tick.0 as usize).wrapping_mul(SCATTER) % pawns.len().max(1);
    pawns.rotate_left(first);
    pawns.iter_mut().for_each(|(me, viewer)| viewer.tracker.gather(scene, *me, scratch));
    let quick_check = |it: &mut SightTracker, me: ViewerPawn, allowance| {
        scene.obstacles.look_as(me.side());
        it.quick_check(scene, me, allowance, scratch)
    };
    share_rays(scene, pawns, budget - budget / 4, quick_check);
    share_rays(scene, pawns, budget, |it, me, allowance| {
        scene.obstacles.look_as(me.side());
        it.full_check(scene, me, allowance, scratch)
    });
}

/// Gives each viewer an even share of the casts up to `budget`, and then what is left to those that
/// need more. `spend` returns whether the share was enough.
fn share_rays(
    scene: &Scene,
    pawns: &mut [(ViewerPawn, &mut Viewer)],
    budget: usize,
    mut spend: impl FnMut(&mut SightTracker, ViewerPawn, RayAllowance) -> bool,
) {
    let mut wanting: Vec<_> = pawns.iter_mut().collect();
    for _ in 0..SHARING_ROUNDS {
        let mut unserved = wanting.len();
        wanting.retain_mut(|(me, viewer)| {
            let most = budget - scene.obstacles.casts();
            let allowance = RayAllowance { share: most.div_ceil(unserved), most };
            unserved -= 1;
            !spend(&mut viewer.tracker, *me, allowance)
        });
        if budget - scene.obstacles.casts() < MAX_FULL_CHECK_CASTS {
            break;
        }
    }
    wanting.into_iter().for_each(|(_, viewer)| viewer.tracker.ran_out_of_rays = true);
}

/// A corpse from another team gives no view, or changing sides would be a way to scout.
fn viewer_pawn(
    world: &World,
    scene: &Scene,
    (player, team): (PlayerId, Option<TeamId>),
    ahead: LookAhead,
) -> Option<ViewerPawn> {
    let character = world.character(player)?;
    let pawn = scene.find(character.entity()?)?;
    (character.is_alive() || character.team() == team).then_some(ViewerPawn {
        player,
        team: character.team(),
        pawn,
        ahead,
        is_shut_in: character.is_shut_in(world.game().rules()),
    })
}
