//! What the perception of all brains shares in one tick. Each part is gathered on first use.

use std::cell::{Cell, OnceCell};

use gavel_protocol::{EntityId, TeamId};
use gavel_sim::{Noise, Subject, World};
use glam::Vec3;

pub(in crate::core) struct PerceptionContext<'a> {
    pub world: &'a World,
    subjects: OnceCell<Vec<Subject>>,
    noises: OnceCell<Vec<(Noise, Option<TeamId>)>>,
    pub rays: Cell<u64>,
}

impl<'a> PerceptionContext<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, subjects: OnceCell::new(), noises: OnceCell::new(), rays: Cell::new(0) }
    }

    /// In order of id.
    pub(super) fn subjects(&self) -> &[Subject] {
        self.subjects.get_or_init(|| self.world.subjects())
    }

    pub(super) fn find(&self, id: EntityId) -> Option<&Subject> {
        let subjects = self.subjects();
        subjects.get(subjects.binary_search_by_key(&id, |it| it.view.id).ok()?)
    }

    /// Each with the team of what made it.
    pub(super) fn noises(&self) -> &[(Noise, Option<TeamId>)] {
        self.noises.get_or_init(|| {
            let noises = self.world.noises().iter();
            noises.map(|&it| (it, self.find(it.source).and_then(|source| source.team))).collect()
        })
    }

    pub(super) fn is_clear(&self, side: gavel_sim::Allegiance, from: Vec3, to: Vec3) -> bool {
        self.rays.update(|rays| rays + 1);
        self.world.space().for_side(side).is_clear(from, to)
    }
}
