//! Decides what each client may know.

mod burst;
mod delay;
mod event_filter;
mod figure;
mod grid;
mod hearing;
mod lookout;
mod marks;
mod obstacles;
mod priority;
mod prop_sight;
mod props;
mod scene;
mod sight;
mod surroundings;
mod viewer;
mod watch;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc, time::Duration};

use gavel_protocol::{
    Command, EntityId, EntityView, Event, PlayerId, PlayerInfo, SoundKind, TeamId, snapshot::View,
    stream::EventBatch,
};
use gavel_sim::{Askers, Audience, Noise, Vision, World};
pub(super) use lookout::Lookout;
pub(super) use priority::weight;
pub(super) use props::KnownProps;
pub(super) use surroundings::Surroundings;

use self::{
    delay::Delay,
    event_filter::EventFilter,
    props::{PropChanges, Setting},
    scene::Scene,
    sight::{LookAhead, MAX_SEARCH_CASTS},
    viewer::{Side, Viewer},
    watch::{Allowance, Onlooker, Scratch, Watch},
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
    /// All those of the last tick, in order of id.
    entities: Vec<EntityView>,
    /// That tick's noises of this kind.
    blasts: Vec<Noise>,
    /// What that tick did to props.
    prop_changes: PropChanges,
    /// For each prop of the game.
    askers: Vec<Askers>,
    delay: Delay,
    scratch: Scratch,
}

impl Views {
    pub fn new(send_rate: u32, ray_budget: usize) -> Self {
        let (viewers, entities, blasts, delay, scratch) = Default::default();
        let (prop_changes, askers) = Default::default();
        Self {
            send_rate,
            ray_budget,
            viewers,
            entities,
            blasts,
            prop_changes,
            askers,
            delay,
            scratch,
        }
    }

    /// Follows a step of the world. Each player comes with its round trip.
    pub fn update(
        &mut self,
        world: &World,
        players: impl Iterator<Item = (PlayerId, Duration)>,
        stats: &mut CoreStats,
    ) {
        let subjects = world.subjects();
        let scene = Scene::new(world, &subjects, &self.entities);
        self.entities.clear();
        self.entities.extend(subjects.iter().map(|it| it.view));
        self.blasts.clear();
        self.blasts.extend(world.noises().iter().filter(|it| it.kind == SoundKind::Blast));
        let all = View::new(scene.tick, self.entities.clone());
        stats.entities_cut += (subjects.len() - all.entities().len()) as u64;
        self.delay.record(world, all);
        let public = world.notices().iter().filter(|it| it.audience == Audience::Everyone);
        self.prop_changes = PropChanges::of(public.map(|it| &it.event));
        if self.askers.is_empty() {
            self.askers = world.game().rules().prop_askers();
        }

        let (mut delayed, mut public, mut sides) = (None, None, BTreeMap::<_, Vec<_>>::new());
        for (player, round_trip) in players {
            let (ahead, viewer) = (
                LookAhead::new(round_trip, self.send_rate),
                self.viewers.entry(player).or_default(),
            );
            let Vision::Side(team) = world.vision(player) else {
                let view = delayed.get_or_insert_with(|| Arc::new(self.delay.view(scene.tick)));
                *viewer = Viewer::given(Arc::clone(view), true);
                continue;
            };
            let is_spectator = world.info(player).is_some_and(|info| info.spectator);
            if let Some(team) = team.filter(|_| is_spectator) {
                viewer.begin(scene.tick, None);
                sides.entry(team).or_default().push(player);
            } else if let Some(me) = onlooker(world, &scene, (player, team), ahead) {
                viewer.begin(scene.tick, Some(me));
            } else {
                let view = public.get_or_insert_with(|| {
                    let entities = scene.always.iter().map(|&index| self.entities[index]);
                    Arc::new(View::new(scene.tick, entities.collect()))
                });
                *viewer = Viewer::given(Arc::clone(view), false);
            }
        }
        // A team's bots, and those of it who have lost their connection, see for its spectators too.
        let is_watched = |it: &&PlayerInfo| it.team.is_some_and(|team| sides.contains_key(&team));
        for info in world.players().filter(is_watched) {
            let viewer = self.viewers.entry(info.id).or_default();
            let ahead = LookAhead::new(Duration::ZERO, self.send_rate);
            if viewer.updated != scene.tick {
                viewer.begin(scene.tick, onlooker(world, &scene, (info.id, info.team), ahead));
            }
        }
        self.viewers.retain(|_, viewer| viewer.updated == scene.tick);

        let mut onlookers: Vec<_> =
            self.viewers.values_mut().filter_map(|it| Some((it.onlooker?, it))).collect();
        look(&scene, &mut onlookers, self.ray_budget, &mut self.scratch);
        stats.sight_rays += scene.obstacles.casts() as u64;
        for (me, viewer) in onlookers {
            stats.sight_shortfalls += u64::from(viewer.watch.fell_short);
            viewer.watch.let_go(&scene);
            viewer.compose(&scene, me, &mut self.scratch.marks);
        }
        for (team, spectators) in sides {
            let side = Side::of(team, self.viewers.values(), &subjects, &mut self.scratch.marks[0]);
            for player in spectators {
                let Some(viewer) = self.viewers.get_mut(&player) else { continue };
                viewer.follow(&scene, player, &side, &mut self.scratch.marks[0]);
            }
        }
    }

    /// For a player who is told nothing for a while, and must then see afresh.
    pub fn forget(&mut self, player: PlayerId) {
        self.viewers.remove(&player);
    }

    pub fn of(&self, player: PlayerId) -> Option<&Arc<View>> {
        self.viewers.get(&player).map(|viewer| viewer.view(&self.entities))
    }

    pub fn knows(&self, player: PlayerId, entity: EntityId) -> bool {
        self.viewers.get(&player).is_some_and(|viewer| viewer.knows(entity))
    }

    /// Lists in `told` what the player is told of this tick. `batch` begins with the world's
    /// notices, and is given what is for this player alone.
    pub fn choose_events(
        &mut self,
        (world, player): (&World, PlayerId),
        props: &mut KnownProps,
        batch: &mut EventBatch,
        told: &mut Vec<usize>,
        stats: &mut CoreStats,
    ) {
        let Some(viewer) = self.viewers.get_mut(&player) else { return };
        let mut event_filter = EventFilter::new(world, &self.blasts, player, viewer);
        for (index, notice) in world.notices().iter().enumerate() {
            if notice.event == Event::Reset {
                *props = KnownProps::default();
            }
            match event_filter.pass(notice) {
                Some(Cow::Borrowed(_)) => told.push(index),
                Some(Cow::Owned(filtered)) => told.push(batch.push(&filtered)),
                None => {}
            }
        }
        stats.sight_shortfalls += u64::from(event_filter.fell_short && !viewer.watch.fell_short);
        let (truth, changes) = if viewer.is_delayed {
            told.extend(self.delay.events().iter().map(|event| batch.push(event)));
            (&self.delay.room_state, &self.delay.changes)
        } else {
            (world.room_state(), &self.prop_changes)
        };
        let (entities, askers) = (&self.entities, &self.askers);
        let setting = Setting { world, player, viewer, entities, askers, truth, changes };
        stats.sight_rays += props.update(&setting, |event| told.push(batch.push(event))) as u64;

        let (mut ears, is_unseen) = (viewer.ears, |it: &Noise| !viewer.knows(it.source));
        let heard = viewer.eyes.iter().find_map(|eye| ears.listen(world, eye.at, is_unseen));
        told.extend(heard.map(|event| batch.push(&event)));
        viewer.ears = ears;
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
fn look(
    scene: &Scene,
    onlookers: &mut [(Onlooker, &mut Viewer)],
    budget: usize,
    scratch: &mut Scratch,
) {
    let first = (scene.tick.0 as usize).wrapping_mul(SCATTER) % onlookers.len().max(1);
    onlookers.rotate_left(first);
    onlookers.iter_mut().for_each(|(me, viewer)| viewer.watch.gather(scene, *me, scratch));
    let glance = |it: &mut Watch, me, allowance| it.glance(scene, me, allowance, scratch);
    share_out(scene, onlookers, budget - budget / 4, glance);
    share_out(scene, onlookers, budget, |it, me, allowance| {
        it.search(scene, me, allowance, scratch)
    });
}

/// Gives each an even share of the casts up to `budget`, and then what is left to those who want
/// more. `spend` tells whether the share was enough.
fn share_out(
    scene: &Scene,
    onlookers: &mut [(Onlooker, &mut Viewer)],
    budget: usize,
    mut spend: impl FnMut(&mut Watch, Onlooker, Allowance) -> bool,
) {
    let mut wanting: Vec<_> = onlookers.iter_mut().collect();
    for _ in 0..SHARING_ROUNDS {
        let mut unserved = wanting.len();
        wanting.retain_mut(|(me, viewer)| {
            let most = budget - scene.obstacles.casts();
            let allowance = Allowance { share: most.div_ceil(unserved), most };
            unserved -= 1;
            !spend(&mut viewer.watch, *me, allowance)
        });
        if budget - scene.obstacles.casts() < MAX_SEARCH_CASTS {
            break;
        }
    }
    wanting.into_iter().for_each(|(_, viewer)| viewer.watch.fell_short = true);
}

/// A corpse from another team gives no view, or changing sides would be a way to scout.
fn onlooker(
    world: &World,
    scene: &Scene,
    (player, team): (PlayerId, Option<TeamId>),
    ahead: LookAhead,
) -> Option<Onlooker> {
    let character = world.character(player)?;
    let pawn = scene.find(character.entity()?)?;
    (character.is_alive() || character.team() == team).then_some(Onlooker {
        player,
        team: character.team(),
        pawn,
        ahead,
        is_shut_in: character.is_shut_in(world.game().rules()),
    })
}
