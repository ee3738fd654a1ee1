//! Weapons and loot leaving a character. A weapon is in one place at a time: a pool, the world
//! or a character. These are the only moves to and from a pool.

use gavel_protocol::{Actor, Angle, Blocker, BlockerKind, Event, WeaponId, look_direction};
use glam::Vec3;
use rand::Rng;

use super::{Audience, World, items::Collectible, records::Owner};
use crate::{
    Weapon,
    defs::{DropPolicy, WeaponDef},
};

/// How fast things spill from the dead, in metres a second.
const SPILL_SPEED: f32 = 2.0;

impl World {
    /// A new weapon, full: the only way that one is reset.
    pub(super) fn issue_weapon(&mut self, id: WeaponId, home: Option<u16>) -> Weapon {
        self.state.tally.weapons_issued += 1;
        Weapon::new(id, home, &self.game.rules)
    }

    pub(super) fn return_weapon(&mut self, weapon: Weapon) {
        self.state.tally.weapons_returned += 1;
        self.release_to_spawner(weapon.home);
    }

    /// Sends each of a character's weapons to its fate.
    pub(super) fn release_weapons(
        &mut self,
        owner: Owner,
        fate: impl Fn(&WeaponDef) -> DropPolicy,
    ) {
        let game = self.game.clone();
        let fate = |weapon: &Weapon| fate(&game.rules.weapons[weapon.def()]);
        let shed = self.with_character(owner, |character, cx| {
            character.give_up_all(cx, |it| fate(it) != DropPolicy::Keep)
        });
        for weapon in shed.unwrap_or_default() {
            match fate(&weapon) {
                DropPolicy::Drop => self.spill(owner, Collectible::Weapon(weapon)),
                _ => self.return_weapon(weapon),
            }
        }
    }

    pub(super) fn drop_loot(&mut self, owner: Owner) {
        let game = self.game.clone();
        let Some(class) = self.character_of(owner).map(|it| it.class()) else { return };
        for loot in &game.secrets.loot[class] {
            if self.state.rng.random::<f32>() < loot.chance {
                self.spill(owner, Collectible::Pickup { pickup: loot.pickup, home: None });
            }
        }
    }

    /// Throws a carried weapon ahead.
    pub(super) fn discard(&mut self, who: Actor, id: WeaponId) -> Result<(), Blocker> {
        if self.record_in_life(who).is_none_or(|it| it.character.weapon(id).is_none()) {
            return Err(Blocker::new(BlockerKind::NotOwned, self.game.rules.weapons.name(id)));
        }
        self.throw_away(who, id, self.game.secrets.drops.throw_speed);
        Ok(())
    }

    pub(super) fn throw_away(&mut self, who: Actor, id: WeaponId, speed: f32) {
        let thrown = self.with_character(who, |character, cx| {
            Some((character.give_up(id, cx)?, character.yaw()))
        });
        if let Some((weapon, yaw)) = thrown.flatten() {
            self.let_fall(who.into(), Collectible::Weapon(weapon), yaw, speed);
        }
    }

    fn spill(&mut self, owner: Owner, thing: Collectible) {
        let yaw = Angle::from(self.state.rng.random::<u16>());
        self.let_fall(owner, thing, yaw, SPILL_SPEED);
    }

    pub(super) fn let_fall(&mut self, owner: Owner, thing: Collectible, yaw: Angle, speed: f32) {
        let Some(character) = self.character_of(owner).filter(|it| it.entity().is_some()) else {
            return self.dispose(thing);
        };
        let body = character.hitbox(owner.player(), &self.game.rules);
        if let Collectible::Weapon(weapon) = &thing {
            let (who, weapon) = (body.who.actor, weapon.def());
            self.emit(Audience::Witnesses(who.entity), Event::WeaponDropped { who, weapon });
        }
        let velocity = (look_direction(yaw, Angle::default()) + Vec3::Y * 0.5) * speed;
        self.drop_item(thing, body.centre(), velocity, body.who.actor.entity);
    }
}
