//! What a server needs, to decide who is told of what.

use gavel_protocol::{EntityId, EntityView, PlayerId, SoundKind, TeamId};
use glam::Vec3;

use super::{World, entities::Entity};
use crate::{Character, defs::Relevance, features::hooks};

/// An entity, and whose it is.
#[derive(Clone, Debug)]
pub struct Subject {
    pub view: EntityView,
    pub owner: Option<PlayerId>,
    pub team: Option<TeamId>,
    pub relevance: Relevance,
    /// The entity that it is shown with, and never without: a child has no visibility of its own.
    pub shown_with: Option<EntityId>,
}

/// Something loud, which those who cannot see its source may hear.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub kind: SoundKind,
    pub source: EntityId,
    pub at: Vec3,
}

impl World {
    /// Every entity, sorted by id.
    pub fn subjects(&self) -> Vec<Subject> {
        let table = &self.state.entities;
        let mut all = Vec::with_capacity(table.len());
        all.extend(table.iter().filter_map(|(id, entity)| self.subject_of(id, entity)));
        all
    }

    pub(super) fn subject(&self, id: EntityId) -> Option<Subject> {
        self.subject_of(id, self.state.entities.get(id)?)
    }

    fn subject_of(&self, id: EntityId, entity: &Entity) -> Option<Subject> {
        let (view, relevance) = self.view_of(id, entity)?;
        let owner = view.player.or(entity.owner.and_then(|it| it.actor.player));
        let team = view.team.or_else(|| hooks::unshown_team(self, entity));
        // One that is meant for all, a team or its owner stays so.
        let follows = matches!(relevance, Relevance::Sight | Relevance::Distance);
        let parent = view.parent.filter(|_| follows).and_then(|it| self.subject(it));
        let shown_with = parent.map(|it| it.shown_with.unwrap_or(it.view.id));
        Some(Subject { view, owner, team, relevance, shown_with })
    }

    /// Whether it is withheld from its enemies, even in plain sight.
    pub(crate) fn is_concealed(&self, character: &Character) -> bool {
        character.is_hidden() || character.tags().intersects(&self.game.interest().concealing_tags)
    }

    /// The shots, blasts and breaths of the last step.
    pub fn noises(&self) -> &[Noise] {
        &self.scratch.noises
    }

    pub(crate) fn make_noise(&mut self, kind: SoundKind, source: EntityId, at: Vec3) {
        self.scratch.noises.push(Noise { kind, source, at });
    }
}
