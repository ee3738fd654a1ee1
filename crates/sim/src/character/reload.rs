//! Fits a character to a reloaded game. Its ids are the new game's already; what is left is all
//! that it holds by position, and all that a definition bounds.

use gavel_protocol::{AbilityId, EffectId, EndReason, IdSet};
use glam::Vec3;

use super::{Character, Context};
use crate::{PlayerState, Renames, RoomState, Rules, Weapon, movement::Body};

/// A body in a wall looks for room in steps of this many metres, and so many of them.
const NUDGE: f32 = 0.5;
const NUDGES: u8 = 4;

/// The game that a character was of until now.
pub(crate) struct BeforeReload<'a> {
    pub rules: &'a Rules,
    pub room_state: &'a RoomState,
    pub renames: &'a Renames,
    pub player_state: &'a PlayerState,
    pub character: &'a Character,
}

impl Character {
    /// Gives up, and returns, the weapons that its slots no longer hold.
    pub(crate) fn migrate(&mut self, former: &BeforeReload, cx: &mut Context) -> Vec<Weapon> {
        let rules = cx.rules;
        // First, as nearly everything else reads a pool.
        self.migrate_pools(former.rules, rules);
        self.cooldowns.regroup(former, rules, self.clock);
        self.migrate_effects(rules);
        self.migrate_entered(rules);
        let surplus = self.migrate_features(former, cx);

        let granted = former.character.abilities(former.rules);
        let was_granted = |id| granted.iter().any(|&old| former.renames.id(old) == Some(id));
        let is_lost = |&id: &AbilityId| match rules.abilities[id].weapon {
            Some((weapon, _)) => self.weapon(weapon).is_none(),
            None => was_granted(id) && !self.abilities(rules).contains(&id),
        };
        let under_way = self.activations().iter().map(|it| it.ability());
        for lost in under_way.filter(is_lost).collect::<Vec<_>>() {
            let lost = &rules.abilities[lost];
            self.end_all(EndReason::Interrupted, cx, |def| std::ptr::eq(def, lost));
        }
        self.migrate_granted_effects(former, cx);
        surplus
    }

    /// Nothing else would ever end an effect that its class or its equipment no longer grants.
    fn migrate_granted_effects(&mut self, former: &BeforeReload, cx: &mut Context) {
        let had = former.character.granted_effects(former.player_state, former.rules);
        let had = former.renames.carry(&had).unwrap_or_default();
        let has = self.granted_effects(cx.player_state, cx.rules);
        self.remove_effects(cx, |effect, _| had.contains(effect) && !has.contains(effect));
        (has - had).iter().for_each(|effect| self.apply_own_effect(effect, cx));
    }

    fn granted_effects(&self, own: &PlayerState, rules: &Rules) -> IdSet<EffectId> {
        let worn = own.equipment(rules).flat_map(|(_, worn)| &worn.effects);
        worn.chain(&self.class_def(rules).effects).copied().collect()
    }

    /// Moves a pawn that is now in something solid to room nearby, and tells whether it is clear.
    pub(crate) fn get_clear(&mut self, former: &BeforeReload, cx: &Context) -> bool {
        if self.entity().is_none() || self.occupies().is_some() {
            return true;
        }
        let (move_params, height) = (&self.class_def(cx.rules).move_params, self.height(cx.rules));
        let space = self.space(cx);
        // A prop that had moved into it before is no doing of the reload's.
        let solids = if former.was_pinned() { space.level.into() } else { space };
        if self.pawn.body.has_room(height, move_params, solids) {
            self.pawn.body.check_footing(height, move_params, space);
            self.refresh(cx);
            return true;
        }
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y];
        let offsets = (0..=NUDGES).flat_map(|far| sides.map(|it| it * f32::from(far) * NUDGE));
        let mut spots = offsets.map(|offset| self.position() + offset);
        let spot = spots.find(|&it| Body::place(space, move_params, height, it).is_some());
        spot.inspect(|&feet| self.teleport(feet, self.yaw(), cx)).is_some()
    }
}

impl BeforeReload<'_> {
    fn was_pinned(&self) -> bool {
        let (was, rules) = (self.character, self.rules);
        let (move_params, space) =
            (&was.class_def(rules).move_params, self.room_state.space(rules, was.clock));
        was.occupies().is_none() && !was.pawn.body.has_room(was.height(rules), move_params, space)
    }
}
