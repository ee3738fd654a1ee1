//! What one client may know.

use std::sync::{Arc, OnceLock};

use gavel_protocol::{EntityId, EntityView, PlayerId, TeamId, Tick, snapshot::View};
use gavel_sim::{Subject, defs::Relevance};
use glam::Vec3;

use super::{
    bit_set::BitSet,
    hearing::Hearing,
    line_of_sight::EYE,
    scene::Scene,
    sight_tracker::{RANGE_SLACK, SightTracker, ViewerPawn},
};

/// A pawn through which a client sees and hears.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    pub at: Vec3,
    /// Its index among the tick's entities.
    pub pawn: usize,
    pub is_shut_in: bool,
    /// It has just appeared or teleported.
    pub is_new: bool,
}

#[derive(Debug, Default)]
pub(super) struct Viewer {
    /// The last tick in which it was updated.
    pub updated: Tick,
    /// None for a viewer with no pawn.
    pub pawn: Option<ViewerPawn>,
    /// It is shown the spectator delay's view.
    pub is_delayed: bool,
    /// The team whose vision it shares.
    pub team: Option<TeamId>,
    pub eyes: Vec<Eye>,
    pub hearing: Hearing,
    pub tracker: SightTracker,
    /// What it is shown, in order: as indices among the tick's entities, and as ids.
    indices: Vec<u32>,
    pub ids: Vec<EntityId>,
    /// Made only for a tick in which it is sent.
    view: OnceLock<Arc<View>>,
    /// Visible entities that were destroyed in this tick. Their last events are still sent.
    departed: Vec<EntityId>,
}

/// What a team sees, for those who have played in it and now watch.
pub(super) struct TeamView {
    team: TeamId,
    indices: Vec<usize>,
    eyes: Vec<Eye>,
}

impl TeamView {
    /// All that its members are shown, but for what is only for its owner.
    pub fn of<'a>(
        team: TeamId,
        viewers: impl Iterator<Item = &'a Viewer>,
        subjects: &[Subject],
        seen: &mut BitSet,
    ) -> Self {
        let mut team_view = Self { team, indices: Vec::new(), eyes: Vec::new() };
        for member in viewers.filter(|it| it.pawn.is_some_and(|it| it.team == Some(team))) {
            member.indices.iter().for_each(|&index| seen.insert(index as usize));
            team_view.eyes.extend(&member.eyes);
        }
        seen.drain(|index| team_view.indices.push(index));
        // A child is added again with its parent, if that is shown.
        let is_shared = |it: &Subject| it.relevance != Relevance::Owner && it.shown_with.is_none();
        team_view.indices.retain(|&index| is_shared(&subjects[index]));
        team_view
    }
}

impl Viewer {
    /// Begins a tick in which it sees the present.
    pub fn begin(&mut self, tick: Tick, pawn: Option<ViewerPawn>) {
        if pawn.is_none() {
            // They are indices into another tick's entities.
            (self.tracker, self.indices, self.eyes) = Default::default();
        }
        (self.updated, self.pawn, self.is_delayed) = (tick, pawn, false);
    }

    /// For a viewer with no pawn, which is shown a ready-made view.
    pub fn fixed(view: Arc<View>, is_delayed: bool) -> Self {
        let known = if is_delayed { &[] } else { view.entities() };
        let ids = known.iter().map(|it| it.id).collect();
        Self { updated: view.tick(), is_delayed, ids, view: view.into(), ..Self::default() }
    }

    /// `entities` are all those of the tick.
    pub fn view(&self, entities: &[EntityView]) -> &Arc<View> {
        self.view.get_or_init(|| {
            Arc::new(View::new(self.updated, self.shown(entities).cloned().collect()))
        })
    }

    pub fn shown<'a>(
        &'a self,
        entities: &'a [EntityView],
    ) -> impl Iterator<Item = &'a EntityView> + Clone {
        self.indices.iter().map(|&index| &entities[index as usize])
    }

    /// Whether it may know of the entity as it is now.
    pub fn knows(&self, id: EntityId) -> bool {
        self.ids.binary_search(&id).is_ok() || self.departed.contains(&id)
    }

    /// Chooses what it is shown of this tick, once its line of sight is up to date.
    pub fn compose(&mut self, scene: &Scene, me: ViewerPawn, [chosen, nearby]: &mut [BitSet; 2]) {
        let pawn = &scene.bounds[me.pawn];
        let near = (!me.is_shut_in).then_some((&scene.by_distance, scene.range));
        let team = me.team.and_then(|team| Some((scene.by_team.get(&team)?, scene.team_range)));
        for (grid, range) in near.into_iter().chain(team) {
            grid.collect_in_range(pawn.feet, range * RANGE_SLACK, nearby);
            nearby.drain(|index| {
                let it = &scene.entities[index];
                if it.feet.distance_squared(pawn.feet) <= range * range || self.knows(it.id) {
                    chosen.insert(index);
                }
            });
        }
        self.tracker.in_sight().for_each(|index| chosen.insert(index));
        scene
            .revealed
            .iter()
            .for_each(|(index, it)| chosen.insert_if(*index, it.is_revealed_to(me.side())));
        self.show(scene, me.player, chosen);
        let (at, is_new) = (pawn.at_height(EYE), scene.entities[me.pawn].is_new);
        self.team = me.team;
        self.eyes.clear();
        self.eyes.push(Eye { at, pawn: me.pawn, is_shut_in: me.is_shut_in, is_new });
    }

    /// The same, for a spectator.
    pub fn follow(
        &mut self,
        scene: &Scene,
        player: PlayerId,
        team_view: &TeamView,
        chosen: &mut BitSet,
    ) {
        team_view.indices.iter().for_each(|&index| chosen.insert(index));
        self.show(scene, player, chosen);
        self.team = Some(team_view.team);
        self.eyes.clone_from(&team_view.eyes);
    }

    /// Shows what is `chosen`, and what the player always knows.
    fn show(&mut self, scene: &Scene, player: PlayerId, chosen: &mut BitSet) {
        let known = scene.always.iter().copied().chain(scene.owned_by(player));
        known.for_each(|index| chosen.insert(index));
        for &(child, root) in &scene.children {
            chosen.insert_if(child, chosen.contains(root));
        }
        self.departed.clear();
        self.departed.extend(scene.gone.iter().filter(|id| self.ids.binary_search(id).is_ok()));
        self.indices.clear();
        self.ids.clear();
        chosen.drain(|index| {
            self.indices.push(index as u32);
            self.ids.push(scene.entities[index].id);
        });
        self.ids.truncate(gavel_protocol::snapshot::MAX_VIEW_ENTITIES);
        self.view = OnceLock::new();
    }
}
