//! Decides what each client may know.

mod burst;
mod censor;
mod delay;
mod figure;
mod grid;
mod hearing;
mod lookout;
mod obstacles;
mod priority;
mod scene;
mod sight;
mod surroundings;
mod viewer;
mod watch;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc, time::Duration};

use gavel_protocol::{Command, EntityId, Event, PlayerId, snapshot::View};
use gavel_sim::World;
pub(super) use lookout::Lookout;
pub(super) use priority::weight;
pub(super) use surroundings::Surroundings;

use self::{
    censor::Censor,
    delay::Delay,
    scene::Scene,
    sight::{LookAhead, MAX_SEARCH_CASTS},
    viewer::Viewer,
    watch::{Allowance, Onlooker, Watch},
};
use super::CoreStats;

/// A prime that scatters which player is served first in each tick.
const SCATTER: usize = 7919;
const SHARING_ROUNDS: usize = 3;

/// Each player's view, in a game that hides something.
#[derive(Debug)]
pub(super) struct Views {
    send_rate: u32,
    ray_budget: usize,
    viewers: BTreeMap<PlayerId, Viewer>,
    all: Arc<View>,
    delay: Delay,
}

impl Views {
    pub fn new(send_rate: u32, ray_budget: usize) -> Self {
        let (viewers, all, delay) = Default::default();
        Self { send_rate, ray_budget, viewers, all, delay }
    }

    /// Follows a step of the world. Each player comes with its round trip.
    pub fn update(
        &mut self,
        world: &World,
        players: impl Iterator<Item = (PlayerId, Duration)>,
        stats: &mut CoreStats,
    ) {
        let scene = Scene::new(world, &self.all);
        self.all =
            Arc::new(View::new(scene.tick, scene.subjects.iter().map(|it| it.view).collect()));
        stats.entities_cut += (scene.subjects.len() - self.all.entities().len()) as u64;
        self.delay.record(world, Arc::clone(&self.all));
        self.viewers.retain(|&player, _| world.info(player).is_some());

        let (mut delayed, mut public, mut onlookers) = (None, None, Vec::new());
        for (player, round_trip) in players {
            let ahead = LookAhead::new(round_trip, self.send_rate);
            if world.info(player).is_some_and(|info| info.spectator) {
                let view = delayed.get_or_insert_with(|| Arc::new(self.delay.view(scene.tick)));
                self.viewers.insert(player, Viewer::given(Arc::clone(view), true));
            } else if let Some(me) = onlooker(world, &scene, player, ahead) {
                let viewer = self.viewers.remove(&player).filter(|it| !it.is_spectator);
                onlookers.push((me, viewer.unwrap_or_default()));
            } else {
                let view = public.get_or_insert_with(|| {
                    let entities = scene.always.iter().map(|&index| scene.subjects[index].view);
                    Arc::new(View::new(scene.tick, entities.collect()))
                });
                self.viewers.insert(player, Viewer::given(Arc::clone(view), false));
            }
        }
        look(&scene, &mut onlookers, self.ray_budget);
        stats.sight_rays += scene.obstacles.casts() as u64;
        for (me, mut viewer) in onlookers {
            stats.sight_shortfalls += u64::from(viewer.watch.fell_short);
            viewer.compose(&scene, me);
            self.viewers.insert(me.player, viewer);
        }
    }

    /// For a player who is told nothing for a while, and must then see afresh.
    pub fn forget(&mut self, player: PlayerId) {
        self.viewers.remove(&player);
    }

    pub fn of(&self, player: PlayerId) -> Option<&Arc<View>> {
        self.viewers.get(&player).map(|viewer| &viewer.view)
    }

    pub fn knows(&self, player: PlayerId, entity: EntityId) -> bool {
        self.viewers.get(&player).is_some_and(|viewer| viewer.knows(entity))
    }

    /// What the player is told of this tick.
    pub fn events<'a>(
        &'a mut self,
        world: &'a World,
        player: PlayerId,
        stats: &mut CoreStats,
    ) -> Vec<Cow<'a, Event>> {
        let Some(viewer) = self.viewers.get_mut(&player) else { return Vec::new() };
        let mut censor = Censor::new(world, player, viewer);
        let mut events: Vec<_> = world.notices().iter().filter_map(|it| censor.pass(it)).collect();
        stats.sight_shortfalls += u64::from(censor.fell_short);
        if viewer.is_spectator {
            events.extend(self.delay.events().iter().map(Cow::Borrowed));
        } else if let Some(eye) = viewer.eye {
            let mut ears = viewer.ears;
            events.extend(ears.listen(world, eye, |it| !viewer.knows(it.source)).map(Cow::Owned));
            viewer.ears = ears;
        }
        events
    }

    /// Makes a target that the player cannot see one that does not exist, so that no answer tells
    /// the two apart.
    pub fn vet_targets(&self, player: PlayerId, command: &mut Command) {
        for target in command.intents.iter_mut().filter_map(|intent| intent.target.as_mut()) {
            if !self.knows(player, *target) {
                *target = EntityId::NOBODY;
            }
        }
    }
}

/// Everybody's glances go before anybody's searches, so a crowd loses its look-ahead before it
/// loses plain sight.
fn look(scene: &Scene, onlookers: &mut [(Onlooker, Viewer)], budget: usize) {
    let first = (scene.tick.0 as usize).wrapping_mul(SCATTER) % onlookers.len().max(1);
    onlookers.rotate_left(first);
    onlookers.iter_mut().for_each(|(me, viewer)| viewer.watch.gather(scene, *me));
    share_out(scene, onlookers, budget - budget / 4, Watch::glance);
    share_out(scene, onlookers, budget, Watch::search);
    onlookers.iter_mut().for_each(|(_, viewer)| viewer.watch.let_go(scene));
}

/// Gives each an even share of the casts up to `budget`, and then what is left to those who want
/// more. `spend` tells whether the share was enough.
fn share_out(
    scene: &Scene,
    onlookers: &mut [(Onlooker, Viewer)],
    budget: usize,
    spend: fn(&mut Watch, &Scene, Onlooker, Allowance) -> bool,
) {
    let mut wanting: Vec<_> = onlookers.iter_mut().collect();
    for _ in 0..SHARING_ROUNDS {
        let mut unserved = wanting.len();
        wanting.retain_mut(|(me, viewer)| {
            let most = budget - scene.obstacles.casts();
            let allowance = Allowance { share: most.div_ceil(unserved), most };
            unserved -= 1;
            !spend(&mut viewer.watch, scene, *me, allowance)
        });
        if budget - scene.obstacles.casts() < MAX_SEARCH_CASTS {
            break;
        }
    }
    wanting.into_iter().for_each(|(_, viewer)| viewer.watch.fell_short = true);
}

/// A corpse from another team gives no view, or changing sides would be a way to scout.
fn onlooker(world: &World, scene: &Scene, player: PlayerId, ahead: LookAhead) -> Option<Onlooker> {
    let (character, team) = (world.character(player)?, world.info(player)?.team);
    let pawn = scene.find(character.entity()?)?;
    (character.is_alive() || character.team() == team).then_some(Onlooker {
        player,
        team: character.team(),
        pawn,
        ahead,
        is_shut_in: character.is_shut_in(world.game().rules()),
    })
}
