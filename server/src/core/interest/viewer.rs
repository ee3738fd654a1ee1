//! What one client may know.

use std::sync::Arc;

use gavel_protocol::{EntityId, snapshot::View};
use glam::Vec3;

use super::{
    grid::Grid,
    hearing::Ears,
    scene::Scene,
    sight::EYE,
    watch::{Onlooker, RANGE_SLACK, Watch},
};

#[derive(Debug, Default)]
pub(super) struct Viewer {
    pub view: Arc<View>,
    /// Its view is of the past.
    pub is_spectator: bool,
    /// None without a pawn.
    pub eye: Option<Vec3>,
    pub is_shut_in: bool,
    pub ears: Ears,
    /// What was in view until it ceased to be, in this tick. Its last events are still told.
    departed: Vec<EntityId>,
    pub watch: Watch,
}

impl Viewer {
    /// For one with no eyes in the world.
    pub fn given(view: Arc<View>, is_spectator: bool) -> Self {
        Self { view, is_spectator, ..Self::default() }
    }

    /// Whether it may know of the entity as it is now.
    pub fn knows(&self, id: EntityId) -> bool {
        !self.is_spectator && (self.view.get(id).is_some() || self.departed.contains(&id))
    }

    /// Makes its view of this tick, once its watch is up to date.
    pub fn compose(&mut self, scene: &Scene, me: Onlooker) {
        let pawn = &scene.figures[me.pawn];
        let mut chosen = scene.always.clone();
        let mut choose_within = |grid: &Grid, range: f32| {
            let near = grid.around(pawn.feet, range * RANGE_SLACK).filter(|&(index, squared)| {
                squared <= range * range || self.knows(scene.subjects[index].view.id)
            });
            chosen.extend(near.map(|(index, _)| index));
        };
        if !me.is_shut_in {
            choose_within(&scene.by_distance, scene.range);
        }
        if let Some(team) = me.team.and_then(|team| scene.by_team.get(&team)) {
            choose_within(team, scene.team_range);
        }
        chosen.extend(scene.by_owner.get(&me.player).into_iter().flatten());
        chosen.extend(self.watch.in_sight());
        chosen.sort_unstable();
        chosen.dedup();

        let view =
            View::new(scene.tick, chosen.iter().map(|&it| scene.subjects[it].view).collect());
        let before = self.view.entities().iter().map(|entity| entity.id);
        self.departed = before.filter(|&id| scene.find(id).is_none()).collect();
        self.is_shut_in = me.is_shut_in;
        (self.view, self.eye) = (Arc::new(view), Some(pawn.at_height(EYE)));
    }
}
