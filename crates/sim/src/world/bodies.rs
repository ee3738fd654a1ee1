//! Entities that fall and lie on the ground as small bodies, and reaching for one.

use gavel_protocol::{Actor, Blocker, BlockerKind, EntityId, Op};
use glam::Vec3;

use super::{entities::Entity, reload::Before};
use crate::{World, character::Hitbox, features::Kind, variant::Variant};

/// Sight is judged from this far above the floor, which would otherwise hide all that lies on it.
const LIFT: Vec3 = Vec3::new(0.0, 0.2, 0.0);

/// How far a character reaches for a kind of thing, and the words of a refusal.
pub(crate) struct Reach {
    pub metres: f32,
    pub noun: &'static str,
    pub missing: fn() -> Blocker,
}

impl Entity {
    /// Where a hand must get to.
    pub fn spot(&self) -> Vec3 {
        self.position() + LIFT
    }
}

impl World {
    /// One tick of falling, sliding and riding props. A child moves only with its parent.
    pub(crate) fn step_as_item(&mut self, id: EntityId) {
        let state = &mut self.state;
        if let Some(entity) = state.entities.get_mut(id).filter(|it| it.parent.is_none()) {
            entity.body.step_as_item(&self.game.rules, &state.room_state, state.tick);
        }
    }

    /// After a reload: moves it clear of the level, and tells whether there was room.
    pub(crate) fn resettle_as_item(&mut self, id: EntityId, before: &Before) -> bool {
        let state = &mut self.state;
        let space = state.room_state.space(&self.game.rules, state.tick);
        let free = state.entities.get_mut(id).filter(|it| it.parent.is_none());
        free.is_none_or(|it| it.body.resettle_as_item(before.world.space(), space))
    }

    /// The entity of the kind `T` that `who` names, or else the nearest: its id and its spot,
    /// with the hitbox of `who`.
    pub(crate) fn within_reach<T: Variant<Kind>>(
        &self,
        who: Actor,
        named: Option<EntityId>,
        reach: Reach,
        is_free: impl Fn(&T) -> bool,
    ) -> Result<(EntityId, Vec3, Hitbox), Blocker> {
        let body = *Hitbox::find(&self.scratch.hitboxes, who.entity).ok_or_else(reach.missing)?;
        let gap = |spot: Vec3| body.nearest_to(spot).distance(spot);
        let is_open = |spot: Vec3| body.is_reachable_from(spot, self.space());
        let free = self.state.entities.all::<T>().filter(|(.., it)| is_free(it));
        let mut spots = free.map(|(id, entity, _)| (id, entity.spot()));
        let found = match named {
            Some(named) => spots.find(|&(id, _)| id == named),
            None => spots
                .filter(|&(_, spot)| gap(spot) <= reach.metres && is_open(spot))
                .min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))),
        };
        let (id, spot) = found.ok_or_else(reach.missing)?;
        // Sight comes first, or the range's terms would give away where a hidden one is.
        if !is_open(spot) {
            return Err(Blocker::new(BlockerKind::Sight, reach.noun));
        }
        if gap(spot) > reach.metres {
            let far = Blocker::new(BlockerKind::Range, reach.noun);
            return Err(far.with_term("distance", gap(spot), Op::AtMost, reach.metres));
        }
        Ok((id, spot, body))
    }
}
