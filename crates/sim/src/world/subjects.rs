//! What a server needs, to decide who is told of what.

use gavel_protocol::{EntityId, EntityView, PlayerId, SoundKind, TeamId};
use glam::Vec3;

use super::{World, items::Collectible};
use crate::{Character, defs::Relevance};

/// An entity, and whose it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Subject {
    pub view: EntityView,
    pub owner: Option<PlayerId>,
    pub team: Option<TeamId>,
    pub relevance: Relevance,
}

impl Subject {
    pub(super) fn new(view: EntityView, owner: Option<PlayerId>, relevance: Relevance) -> Self {
        Self { view, owner, team: view.team, relevance }
    }
}

/// Something loud, which those who cannot see its source may hear.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Noise {
    pub kind: SoundKind,
    pub source: EntityId,
    pub at: Vec3,
}

impl World {
    /// Every entity, sorted by id.
    pub fn subjects(&self) -> Vec<Subject> {
        let (rules, spawners) = (&self.game.rules, &self.game.secrets.places.spawners);
        let characters = self.state.records.iter().filter_map(|(owner, record)| {
            let view = record.character.view(owner.player(), rules)?;
            let relevance = match record.character.class_def(rules).relevance {
                Relevance::Owner => Relevance::Owner,
                _ if self.is_concealed(&record.character) => Relevance::Team,
                relevance => relevance,
            };
            Some(Subject::new(view, view.player, relevance))
        });
        let items = self.state.items.iter().map(|item| match item.thing {
            Collectible::Pickup { pickup, home } => Subject {
                team: home.and_then(|home| spawners.get(usize::from(home))?.team),
                ..Subject::new(item.view(), None, rules.pickups[pickup].relevance)
            },
            Collectible::Weapon(_) | Collectible::Stack { .. } => {
                Subject::new(item.view(), None, Relevance::Sight)
            }
        });
        let loose = self.state.loose.iter().filter_map(|it| it.view());
        let items = items.chain(loose.map(|view| Subject::new(view, None, Relevance::Sight)));
        let projectiles = self.state.projectiles.iter().map(|it| it.subject(rules));
        let areas = self.state.areas.iter().map(|it| it.subject(rules));
        let mut all: Vec<_> = characters.chain(items).chain(projectiles).chain(areas).collect();
        all.sort_unstable_by_key(|subject| subject.view.id);
        all
    }

    /// Whether it is withheld from its enemies, even in plain sight.
    pub(super) fn is_concealed(&self, character: &Character) -> bool {
        character.is_hidden() || character.tags().intersects(self.game.interest().concealing_tags)
    }

    /// The shots, blasts and breaths of the last step.
    pub fn noises(&self) -> &[Noise] {
        &self.scratch.noises
    }

    pub(super) fn make_noise(&mut self, kind: SoundKind, source: EntityId, at: Vec3) {
        self.scratch.noises.push(Noise { kind, source, at });
    }
}
