//! What plain entities do by themselves: pulse, as a totem does, or go off at a touch, as a mine does.

use std::sync::Arc;

use gavel_protocol::{Actor, Angle, EntityId, SoundKind, look_direction};
use glam::Vec3;

use super::{Cast, Contact, Entity, HitKey, Plain, World};
use crate::{
    character::Instigator,
    defs::{EntityDef, PulseTimer, Pulses},
};

/// The seconds for which a `once` step of an entity with no lifetime remembers whom it hit.
const LONGEST_MEMORY: f32 = 600.0;

impl World {
    pub(super) fn run_entity_steps(&mut self) {
        let (game, now) = (Arc::clone(&self.game), self.state.tick);
        if game.rules.entities.iter().all(|(_, it)| it.steps.is_empty()) {
            return;
        }
        for id in self.state.entities.ids::<Plain>() {
            let Some((_, plain)) = self.state.entities.get_as::<Plain>(id) else { continue };
            let def = &game.rules.entities[plain.def];
            let is_active = !def.steps.is_empty() && plain.destroyed_by.is_none();
            let Some(plain) =
                is_active.then(|| self.state.entities.state_mut::<Plain>(id)).flatten()
            else {
                continue;
            };
            plain.age = plain.age.saturating_add(1);
            if plain.age <= def.delay {
                continue;
            }
            let is_due = def.period.map(|period| {
                let timer = plain.next_pulse.get_or_insert(PulseTimer::due_at(now));
                timer.take(Pulses::through(period, 0.0, game.rules.tick_rate), now, None)
            });
            let Some((entity, plain)) = self.state.entities.get_as::<Plain>(id) else { continue };
            let mut cast = cast_of(id, entity, plain, def);
            // It acts for its owner in whichever life that is now.
            cast.by.actor.entity = self
                .character_of(cast.by.actor)
                .and_then(|it| it.entity())
                .unwrap_or(cast.by.actor.entity);
            cast.span = entity
                .expires_at
                .map_or(game.rules.tick_rate.ticks(LONGEST_MEMORY), |it| now.until(it));
            if is_due.is_none()
                && let Some(victim) = self.toucher(&cast, def)
            {
                cast.target = Some(victim);
                self.make_noise(SoundKind::Blast, id, cast.from);
                self.remove_entity(id);
                self.refresh_obstacles();
                self.refresh_hitboxes();
            } else if is_due != Some(true) {
                continue;
            }
            self.state
                .entities
                .state_mut::<Plain>(id)
                .into_iter()
                .for_each(|it| it.pulses = it.pulses.checked_add(1).unwrap_or(1));
            self.run_steps(&def.steps, &cast);
        }
    }

    /// The first character that sets it off.
    fn toucher(&self, cast: &Cast, def: &EntityDef) -> Option<EntityId> {
        let (reach, space) = (def.touch?, self.space_of(cast));
        let mut near = self.scratch.hitboxes.iter().filter(|it| {
            !it.object
                && it.is_target(def.strikes, cast.by)
                && it.nearest_to(cast.from).distance(cast.from) <= reach
        });
        near.find(|it| it.is_exposed_to(cast.from, space)).map(|it| it.who.actor.entity)
    }
}

/// Its owner is the user of its steps. One that has none is its own.
fn cast_of(id: EntityId, entity: &Entity, plain: &Plain, def: &EntityDef) -> Cast {
    let itself =
        Instigator { actor: Actor { entity: id, player: None }, team: entity.team, owner: None };
    let from = entity.position() + Vec3::Y * (def.size.y / 2.0);
    let (by, direction) =
        (entity.owner.unwrap_or(itself), look_direction(entity.yaw, Angle::default()));
    let burst = Contact { at: from, normal: Vec3::Y, surface: None };
    Cast::burst(
        by,
        (plain.cause, plain.captures),
        (burst, direction),
        HitKey::new(id, 0, plain.pulses),
    )
}
