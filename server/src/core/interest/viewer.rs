//! What one client may know.

use std::sync::{Arc, OnceLock};

use gavel_protocol::{EntityId, EntityView, PlayerId, TeamId, Tick, snapshot::View};
use gavel_sim::{Subject, defs::Relevance};
use glam::Vec3;

use super::{
    hearing::Ears,
    marks::Marks,
    scene::Scene,
    sight::EYE,
    watch::{Onlooker, RANGE_SLACK, Watch},
};

/// A pawn that a client sees and hears by.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    pub at: Vec3,
    /// Its place among the tick's entities.
    pub pawn: usize,
    pub is_shut_in: bool,
    /// It has just appeared or teleported.
    pub is_new: bool,
}

#[derive(Debug, Default)]
pub(super) struct Viewer {
    /// The last tick for which it was there.
    pub updated: Tick,
    /// None for one with no eyes in the world.
    pub onlooker: Option<Onlooker>,
    /// Its view is of the past.
    pub is_delayed: bool,
    /// The one that it sees for.
    pub team: Option<TeamId>,
    pub eyes: Vec<Eye>,
    pub ears: Ears,
    pub watch: Watch,
    /// What it is shown, in order: as places among the tick's entities, and as ids.
    places: Vec<u32>,
    ids: Vec<EntityId>,
    /// Made only for a tick in which it is sent.
    view: OnceLock<Arc<View>>,
    /// What was in view until it ceased to be, in this tick. Its last events are still told.
    departed: Vec<EntityId>,
}

/// What a team sees, for those who have played in it and now watch.
pub(super) struct Side {
    team: TeamId,
    places: Vec<usize>,
    eyes: Vec<Eye>,
}

impl Side {
    /// All that its members are shown, but for what is only for its owner.
    pub fn of<'a>(
        team: TeamId,
        viewers: impl Iterator<Item = &'a Viewer>,
        subjects: &[Subject],
        seen: &mut Marks,
    ) -> Self {
        let mut side = Self { team, places: Vec::new(), eyes: Vec::new() };
        for member in viewers.filter(|it| it.onlooker.is_some_and(|it| it.team == Some(team))) {
            member.places.iter().for_each(|&place| seen.mark(place as usize));
            side.eyes.extend(&member.eyes);
        }
        seen.drain(|place| side.places.push(place));
        side.places.retain(|&place| subjects[place].relevance != Relevance::Owner);
        side
    }
}

impl Viewer {
    /// Begins a tick in which it sees the present.
    pub fn begin(&mut self, tick: Tick, onlooker: Option<Onlooker>) {
        if onlooker.is_none() {
            // They are places in another tick's entities.
            (self.watch, self.places, self.eyes) = Default::default();
        }
        (self.updated, self.onlooker, self.is_delayed) = (tick, onlooker, false);
    }

    /// For one with no eyes in the world.
    pub fn given(view: Arc<View>, is_delayed: bool) -> Self {
        let known = if is_delayed { &[] } else { view.entities() };
        let ids = known.iter().map(|it| it.id).collect();
        Self { updated: view.tick(), is_delayed, ids, view: view.into(), ..Self::default() }
    }

    /// `entities` are all those of the tick.
    pub fn view(&self, entities: &[EntityView]) -> &Arc<View> {
        self.view.get_or_init(|| {
            Arc::new(View::new(self.updated, self.shown(entities).copied().collect()))
        })
    }

    pub fn shown<'a>(
        &'a self,
        entities: &'a [EntityView],
    ) -> impl Iterator<Item = &'a EntityView> + Clone {
        self.places.iter().map(|&place| &entities[place as usize])
    }

    /// Whether it may know of the entity as it is now.
    pub fn knows(&self, id: EntityId) -> bool {
        self.ids.binary_search(&id).is_ok() || self.departed.contains(&id)
    }

    /// Chooses what it is shown of this tick, once its watch is up to date.
    pub fn compose(&mut self, scene: &Scene, me: Onlooker, [chosen, nearby]: &mut [Marks; 2]) {
        let pawn = &scene.figures[me.pawn];
        let near = (!me.is_shut_in).then_some((&scene.by_distance, scene.range));
        let team = me.team.and_then(|team| Some((scene.by_team.get(&team)?, scene.team_range)));
        for (grid, range) in near.into_iter().chain(team) {
            grid.mark_around(pawn.feet, range * RANGE_SLACK, nearby);
            nearby.drain(|index| {
                let it = &scene.outlines[index];
                if it.feet.distance_squared(pawn.feet) <= range * range || self.knows(it.id) {
                    chosen.mark(index);
                }
            });
        }
        self.watch.in_sight().for_each(|index| chosen.mark(index));
        self.show(scene, me.player, chosen);
        let (at, is_new) = (pawn.at_height(EYE), scene.outlines[me.pawn].is_new);
        self.team = me.team;
        self.eyes.clear();
        self.eyes.push(Eye { at, pawn: me.pawn, is_shut_in: me.is_shut_in, is_new });
    }

    /// The same, for a spectator.
    pub fn follow(&mut self, scene: &Scene, player: PlayerId, side: &Side, chosen: &mut Marks) {
        side.places.iter().for_each(|&place| chosen.mark(place));
        self.show(scene, player, chosen);
        self.team = Some(side.team);
        self.eyes.clone_from(&side.eyes);
    }

    /// Shows what is `chosen`, and what the player always knows.
    fn show(&mut self, scene: &Scene, player: PlayerId, chosen: &mut Marks) {
        let known = scene.always.iter().copied().chain(scene.owned_by(player));
        known.for_each(|index| chosen.mark(index));
        self.departed.clear();
        self.departed.extend(scene.gone.iter().filter(|id| self.ids.binary_search(id).is_ok()));
        self.places.clear();
        self.ids.clear();
        chosen.drain(|index| {
            self.places.push(index as u32);
            self.ids.push(scene.outlines[index].id);
        });
        self.ids.truncate(gavel_protocol::snapshot::MAX_VIEW_ENTITIES);
        self.view = OnceLock::new();
    }
}
