//! Each entity is one thing that the game defines, and no body is in a wall.

use std::collections::BTreeMap;

use gavel_protocol::{ClassId, DefId, EntityId, EntityKind, EntityView};
use gavel_sim::{Body, Rules};

use super::Step;
use crate::{Check, require};

#[derive(Default)]
pub(super) struct Entities {
    /// Every entity seen since definitions were last renumbered, and what it was.
    known: BTreeMap<EntityId, (EntityKind, u16)>,
}

impl Entities {
    pub fn check(&mut self, step @ Step { world, input, .. }: &Step) -> Check {
        let rules = world.game().rules();
        require!(step.views().is_sorted_by(|a, b| a.id < b.id), "two entities share an id");
        if input.reload.is_some() {
            self.known.clear();
        }
        for it in step.views() {
            let was = *self.known.entry(it.id).or_insert((it.kind, it.def));
            require!(was == (it.kind, it.def), "what was {was:?} has become {it:?}");
            require!(is_defined(it, rules), "the game does not define {it:?}");
            let character = it.player.and_then(|player| world.character(player));
            let is_attached = character.is_some_and(|it| it.occupies().is_some());
            require!(it.health == 0 || is_attached || has_room(it, rules), "{it:?} is in a wall");
        }
        Ok(())
    }
}

fn is_defined(entity: &EntityView, rules: &Rules) -> bool {
    let defined = match entity.kind {
        EntityKind::Character | EntityKind::Object => rules.classes().len(),
        EntityKind::Pickup => rules.pickups().len(),
        EntityKind::Weapon => rules.weapons().len(),
        EntityKind::Projectile => rules.projectiles().len(),
        EntityKind::Area => rules.areas().len(),
        EntityKind::Stack => rules.items().len(),
        EntityKind::Loose => rules.loose().len(),
        EntityKind::Plain => rules.entities().len(),
    };
    usize::from(entity.def) < defined
        && entity.team.is_none_or(|it| it.index() < rules.teams().len())
}

fn has_room(entity: &EntityView, rules: &Rules) -> bool {
    let Some(size) = rules.body_size(entity) else { return true };
    let body = Body { position: entity.position, ..Body::default() };
    body.has_room(size.y, rules.classes()[ClassId(entity.def)].move_params(), rules.level())
}
