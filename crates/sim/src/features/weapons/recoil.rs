//! Recoil and bloom. Both follow one count of shots, which clients predict.

use gavel_protocol::{Angle, WeaponId};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::defs::Recoil;
use crate::{
    Character, Rules,
    defs::{AbilityDef, WeaponUse},
};

/// The shots fired lately with one weapon. The count falls again while that could fire, and does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ShotString {
    shots: f32,
    weapon: Option<WeaponId>,
}

impl Recoil {
    /// The count past which nothing gets worse.
    fn most_shots(&self) -> f32 {
        let blooms = if self.bloom > 0.0 { self.max_bloom / self.bloom } else { 0.0 };
        blooms.max(self.pattern.len() as f32)
    }

    fn kick(&self, shots: f32) -> Vec2 {
        let after = |shots: usize| {
            shots.min(self.pattern.len()).checked_sub(1).map_or(Vec2::ZERO, |it| self.pattern[it])
        };
        after(shots as usize).lerp(after(shots as usize + 1), shots.fract())
    }
}

impl Character {
    fn recoil_now<'r>(&self, rules: &'r Rules) -> Option<(&'r Recoil, f32)> {
        let ShotString { shots, weapon } = self.pawn.loadout.string;
        let held = weapon.filter(|&it| self.held() == Some(it))?;
        Some((&rules.weapons.get(held)?.recoil, shots))
    }

    /// Where the next shot goes, for a player who looks that way.
    pub fn with_recoil(&self, (yaw, pitch): (Angle, Angle), rules: &Rules) -> (Angle, Angle) {
        let Some((recoil, shots)) = self.recoil_now(rules) else { return (yaw, pitch) };
        let [right, up] =
            recoil.kick(shots).to_array().map(|it| Angle::from_radians(it.to_radians()).steps());
        let pitch = Angle::from_steps(pitch.steps() + up).clamped_to_vertical();
        (Angle::from_steps(yaw.steps() - right), pitch)
    }

    /// The degrees of spread that firing has added to the weapon in hand.
    pub fn bloom(&self, rules: &Rules) -> f32 {
        self.recoil_now(rules).map_or(0.0, |(it, shots)| (it.bloom * shots).min(it.max_bloom))
    }

    /// The aim and the bloom of one pulse of `ability`, which is counted if it is a shot.
    pub(crate) fn take_aim(
        &mut self,
        ability: &AbilityDef,
        rules: &Rules,
    ) -> ((Angle, Angle), f32) {
        let aim = self.with_recoil((self.yaw(), self.pitch()), rules);
        let Some((weapon, WeaponUse::Attack)) =
            ability.weapon.filter(|it| self.held() == Some(it.0))
        else {
            return (aim, 0.0);
        };
        let (bloom, before) = (self.bloom(rules), self.recoil_now(rules).map_or(0.0, |it| it.1));
        let shots = (before + 1.0).min(rules.weapons[weapon].recoil.most_shots());
        self.pawn.loadout.string = ShotString { shots, weapon: (shots > 0.0).then_some(weapon) };
        (aim, bloom)
    }

    /// Call it once the trigger has had its turn.
    pub(crate) fn settle_recoil(&mut self, rules: &Rules) {
        let is_cycling = self.held_weapon().is_some_and(|it| it.ready_at.is_some());
        let left = self.recoil_now(rules).map_or(0.0, |(it, shots)| {
            if is_cycling { shots } else { shots - it.most_shots() / it.settle as f32 }
        });
        let string = &mut self.pawn.loadout.string;
        *string =
            if left > 0.0 { ShotString { shots: left, ..*string } } else { ShotString::default() };
    }
}
