//! What a server needs, to decide who is told of what.

use gavel_protocol::{EntityId, EntityView, PlayerId, SoundKind, TeamId};
use glam::Vec3;

use super::{World, entities::Entity};
use crate::{
    Allegiance, Character,
    character::Instigator,
    defs::{Relevance, Reveal},
    features::hooks,
};

/// An entity, and whose it is.
#[derive(Clone, Debug)]
pub struct Subject {
    pub view: EntityView,
    pub owner: Option<PlayerId>,
    pub team: Option<TeamId>,
    pub relevance: Relevance,
    /// The entity that it is shown with, and never without: a child has no visibility of its own.
    pub shown_with: Option<EntityId>,
    /// Who is shown it, whatever is in the way.
    pub revealed_to: Vec<(Reveal, Allegiance)>,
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
        let owner = view.player.or(entity.owner.and_then(|it| it.side().player));
        let team = view.team.or_else(|| hooks::unshown_team(self, entity));
        // One that is meant for all, a team or its owner stays so.
        let follows = matches!(relevance, Relevance::Sight | Relevance::Distance);
        let parent = view.parent.filter(|_| follows).and_then(|it| self.subject(it));
        let shown_with = parent.map(|it| it.shown_with.unwrap_or(it.view.id));
        let bearer = (!view.effects.is_empty())
            .then(|| self.character_of(self.owner_of_pawn(id)?))
            .flatten();
        let revealed_to = bearer.into_iter().flat_map(|it| self.reveals(it)).collect();
        Some(Subject { view, owner, team, relevance, shown_with, revealed_to })
    }

    fn reveals(&self, bearer: &Character) -> impl Iterator<Item = (Reveal, Allegiance)> {
        bearer.effects().iter().filter_map(|it| {
            Some((
                self.game.rules.effects[it.effect].reveals?,
                it.from.map(Instigator::side).unwrap_or_default(),
            ))
        })
    }

    pub(crate) fn is_invisible_to(&self, character: &Character, by: Instigator) -> bool {
        let is_friend = character.team().is_some() && character.team() == by.team;
        self.is_concealed(character)
            && !is_friend
            && !self.reveals(character).any(|it| is_shown(it, by.side()))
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

impl Subject {
    pub fn is_revealed_to(&self, viewer: Allegiance) -> bool {
        self.revealed_to.iter().any(|&it| is_shown(it, viewer))
    }
}

fn is_shown((reveal, by): (Reveal, Allegiance), viewer: Allegiance) -> bool {
    match reveal {
        Reveal::Instigator => by.player.is_some() && by.player == viewer.player,
        Reveal::Team => by.is_with(viewer),
        Reveal::All => true,
    }
}
