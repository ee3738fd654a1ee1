//! The one door for damage.

use gavel_protocol::{Angle, Cause, Event, look_direction};
use serde::{Deserialize, Serialize};

use super::{Audience, World, hits::Hit};
use crate::{
    Character, Rules,
    character::Instigator,
    defs::{Damage, DamageTypeDef, HEALTH, STAMINA},
};

/// Health to be lost, after mitigation. Only this file can make one.
pub(crate) struct Wound(f32);

impl Wound {
    pub fn amount(&self) -> f32 {
        self.0
    }
}

/// Who hurt a character, and by what means.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Blame {
    pub by: Option<Instigator>,
    pub cause: Cause,
}

impl World {
    pub(super) fn damage(&mut self, hit: &Hit, damage: &Damage, amount: f32) {
        let Some(record) = self.state.records.get(&hit.target.actor.into()) else { return };
        let (rules, by, cause) = (&self.game.rules, hit.origin.by, hit.origin.cause);
        let is_safe = rules.damage.safe_phases.contains(self.state.status.phase)
            || rules.damage.invincible_tags.intersects(record.character.tags());
        let dealt = amount * self.strength(hit, damage);
        if is_safe || dealt <= 0.0 || !record.character.has_health(rules) {
            return;
        }

        let kind = damage.kind.map_or(DamageTypeDef::PLAIN, |id| rules.damage_types[id]);
        let Some(record) = self.state.records.get_mut(&hit.target.actor.into()) else { return };
        let wound = Wound(mitigate(&mut record.character, dealt, kind, hit, rules));
        let lost = record.character.suffer(wound, rules);
        if !record.character.has_health(rules) {
            record.fatal = Some(Blame { by, cause });
        }

        let (victim, instigator) = (hit.target.actor, by.map(|by| by.actor));
        let concerned = Audience::Only([victim.player, instigator.and_then(|it| it.player)]);
        self.tell(concerned, Event::Damaged { victim, instigator, cause, amount: lost });
        if let Some(by) = by.filter(|by| damage.leech > 0.0 && !by.is(hit.target))
            && self.record_in_life(by.actor).is_some()
        {
            self.act(by.actor, |character, cx| {
                character.restore(HEALTH, lost * damage.leech, cx.rules);
                character.refresh(cx);
            });
        }
    }

    /// What the attacker's side multiplies the damage by.
    fn strength(&self, hit: &Hit, damage: &Damage) -> f32 {
        let rules = &self.game.rules.damage;
        let relation = match hit.origin.by {
            Some(by) if by.is(hit.target) => rules.self_damage,
            Some(by) if by.is_ally_of(hit.target) => rules.friendly_fire,
            _ => 1.0,
        };
        let power = rules.power.filter(|_| hit.origin.by.is_some());
        relation
            * power.map_or(1.0, |power| self.instigator_attribute(hit.origin.by, power))
            * if hit.head { damage.headshot } else { 1.0 }
            * damage.falloff.map_or(1.0, |falloff| falloff.at(hit.distance))
    }
}

/// What is left for health after the guard, resistance, armour and the shield, in that order.
fn mitigate(
    victim: &mut Character,
    mut amount: f32,
    kind: DamageTypeDef,
    hit: &Hit,
    rules: &Rules,
) -> f32 {
    if kind.blockable {
        amount -= block(victim, amount, hit, rules);
    }
    if let Some(resistance) = kind.resisted_by {
        amount *= (1.0 - victim.attribute(resistance, rules) / 100.0).max(0.0);
    }
    if let Some(armour) = rules.damage.armour.filter(|_| kind.armour) {
        amount *= 100.0 / (100.0 + victim.attribute(armour, rules).max(0.0));
    }
    if let Some(shield) = rules.damage.shield.filter(|_| kind.shield) {
        amount -= victim.drain(shield, amount, rules);
    }
    amount
}

/// A guard stops only what stamina pays for, so a heavy blow breaks it.
fn block(victim: &mut Character, amount: f32, hit: &Hit, rules: &Rules) -> f32 {
    let (Some(guard), Some(from)) = (victim.raised_guard(rules), hit.origin.from) else {
        return 0.0;
    };
    let towards = (from - victim.position()).with_y(0.0).normalize_or_zero();
    if towards.dot(look_direction(victim.yaw(), Angle::default())) < libm::cosf(guard.half_angle) {
        return 0.0;
    }
    let stopped = amount * guard.share;
    if guard.stamina_cost == 0.0 {
        return stopped;
    }
    (victim.drain(STAMINA, stopped * guard.stamina_cost, rules) / guard.stamina_cost).min(stopped)
}
