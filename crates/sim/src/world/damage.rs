//! All damage comes through here.

use gavel_protocol::{Angle, Cause, Direction, Event, look_direction, to_units};
use serde::{Deserialize, Serialize};

use super::{Audience, Record, World, hits::Hit};
use crate::{
    Character, Harm, Hook, Rules,
    character::{CRUMB, Instigator},
    defs::{Damage, DamageTypeDef, HEALTH, STAMINA, Trigger},
};

/// The most attackers remembered for credit; one more forgets the earliest.
const MAX_ATTACKERS: usize = 8;

/// Health to be lost, after mitigation. Only this file can make one.
pub(crate) struct Wound(f32);

impl Wound {
    pub fn amount(&self) -> f32 {
        self.0
    }
}

/// Who hurt a character, and by what means.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct DamageSource {
    pub by: Option<Instigator>,
    pub cause: Cause,
}

impl World {
    pub(super) fn damage(&mut self, hit: &Hit, damage: &Damage, amount: f32) {
        let kind = damage.kind.map_or(DamageTypeDef::PLAIN, |id| self.game.rules.damage_types[id]);
        let lost = self.hurt(hit, amount * self.strength(hit, damage), Some(kind));
        if let Some(by) = hit.origin.by.filter(|by| damage.leech > 0.0 && !by.is(hit.target))
            && self.record_in_life(by.actor).is_some()
        {
            self.restore(by, hit.origin, HEALTH, lost * damage.leech);
        }
    }

    /// Damage that no defence lessens, though the invincible are spared.
    pub(super) fn wound(&mut self, hit: &Hit, amount: f32) {
        self.hurt(hit, amount, None);
    }

    pub(super) fn fall(&mut self, who: Instigator, speed: f32) {
        if let Some(fall) = self.game.rules.damage.fall.filter(|fall| speed > fall.safe_speed) {
            let damage = Damage { kind: fall.kind, ..Damage::default() };
            let hit = Hit::direct(who, None, Cause::Fall, 1);
            self.damage(&hit, &damage, (speed - fall.safe_speed) * fall.per_speed);
        }
    }

    pub(super) fn drown(&mut self, who: Instigator) {
        let amount = self.game.rules.damage.drowning.per_second;
        self.wound(&Hit::direct(who, None, Cause::Drowning, 1), amount);
    }

    /// Takes all health, whatever protects it.
    pub(crate) fn kill(&mut self, who: Instigator, cause: Cause) {
        let game = self.game.clone();
        if let Some(record) =
            self.record_in_life(who.actor).filter(|it| it.character.has_health(&game.rules))
        {
            record.character.suffer(Wound(f32::MAX), &game.rules);
            record.fatal = Some(DamageSource { by: None, cause });
        }
    }

    /// Returns the health lost.
    fn hurt(&mut self, hit: &Hit, dealt: f32, kind: Option<DamageTypeDef>) -> f32 {
        let (game, phase) = (self.game.clone(), self.state.status.phase);
        let (rules, by, cause) = (&game.rules, hit.origin.by, hit.origin.cause);
        let (target, headshot) = (hit.target.actor, hit.head);
        let harm = |amount| Harm {
            victim: target,
            by: by.map(Instigator::credited),
            cause,
            amount,
            headshot,
        };
        let Some(record) = self.record_in_life(target) else {
            return self.hurt_plain(hit, harm(dealt));
        };
        let victim = &record.character;
        if victim.is_invincible(phase, rules) || dealt <= 0.0 || !victim.has_health(rules) {
            return 0.0;
        }

        // After each hook, as it may have done anything to the victim.
        let is_alive = |it: &&mut Record| it.character.has_health(rules);
        let dealt = self.ask_amount(harm(dealt), Hook::Damage);
        let Some(record) = self.record_in_life(target).filter(|it| is_alive(it) && dealt > 0.0)
        else {
            return 0.0;
        };
        let victim = &mut record.character;
        let blocked =
            kind.filter(|kind| kind.blockable).map_or(0.0, |_| block(victim, dealt, hit, rules));
        let mut left = kind.map_or(dealt, |kind| mitigate(victim, dealt - blocked, kind, rules));
        if victim.attribute(HEALTH, rules) - left <= CRUMB {
            left = self.ask_amount(harm(left), Hook::Dying);
            left = self.unless_spared(hit, left);
        }
        let Some(record) = self.record_in_life(target).filter(is_alive) else { return 0.0 };
        let victim = &mut record.character;
        let lost = victim.suffer(Wound(left), rules);
        if !victim.has_health(rules) {
            record.fatal = Some(DamageSource { by, cause });
        }
        self.note_attacker(hit);
        self.with_character(hit.target.actor, |character, cx| character.on_hurt(lost, cx));

        let victim = hit.target.actor;
        self.report_damage(hit, lost, (dealt - left).max(0.0));
        let attacker = by.filter(|by| !by.is(hit.target));
        let other = attacker.map(|by| by.actor);
        if blocked > 0.0 {
            self.fire_trigger(Trigger::Blocked, victim, other, blocked);
        }
        self.fire_trigger(Trigger::Damaged, victim, other, lost);
        if let Some(attacker) = attacker {
            self.fire_for_side(Trigger::DealtDamage, attacker, victim, lost);
        }
        self.with_character(victim, |character, cx| character.refresh(cx));
        lost
    }

    /// What is left of a hit that would kill, once a `dying` ability has had its chance.
    fn unless_spared(&mut self, hit: &Hit, amount: f32) -> f32 {
        let (victim, now) = (hit.target.actor, self.state.tick);
        let Some(record) = self.record(victim) else { return amount };
        let health = record.character.attribute(HEALTH, &self.game.rules);
        let by = hit.origin.by.filter(|by| !by.is(hit.target)).map(|by| by.actor);
        let is_spared = health - amount <= CRUMB
            && (record.spared_at == Some(now)
                || self.fire_trigger(Trigger::Dying, victim, by, amount));
        match self.record_in_life(victim).filter(|_| is_spared) {
            Some(record) => {
                record.spared_at = Some(now);
                (health - 1.0).max(0.0)
            }
            None => amount,
        }
    }

    /// A plain entity has no defences, and starts no trigger.
    fn hurt_plain(&mut self, hit: &Hit, harm: Harm) -> f32 {
        let can_be_hurt = self.entity(harm.victim.entity).is_some_and(|it| it.health > 0);
        let dealt = if can_be_hurt && harm.amount > 0.0 {
            self.ask_amount(harm, Hook::Damage)
        } else {
            0.0
        };
        let source = DamageSource { by: hit.origin.by, cause: hit.origin.cause };
        let lost = -self.change_plain_health(hit.target.actor.entity, -dealt, source);
        if lost > 0.0 {
            self.report_damage(hit, lost, 0.0);
        }
        lost
    }

    fn report_damage(&mut self, hit: &Hit, amount: f32, absorbed: f32) {
        let (victim, instigator) = (hit.target.actor, hit.origin.by.map(Instigator::credited));
        let concerned = Audience::Only([victim.player, instigator.and_then(|it| it.player)]);
        let (cause, headshot) = (hit.origin.cause, hit.head);
        let (at, normal) =
            hit.contact.map(|it| (to_units(it.at), Direction::of(it.normal))).unzip();
        self.emit(
            concerned,
            Event::Damaged { victim, instigator, cause, amount, absorbed, headshot, at, normal },
        );
    }

    /// Remembers an enemy's hit, for the credit of a kill or an assist.
    pub(super) fn note_attacker(&mut self, hit: &Hit) {
        let lapses = self.state.tick.after(self.game.rules.damage.credit_window);
        let enemy = hit.origin.by.filter(|by| !by.is(hit.target) && !by.is_ally_of(hit.target));
        if let (Some(enemy), Some(record)) = (enemy, self.record_in_life(hit.target.actor)) {
            record.attackers.retain(|(known, _)| !known.is(enemy));
            if record.attackers.len() == MAX_ATTACKERS {
                record.attackers.remove(0);
            }
            record.attackers.push((enemy, lapses));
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
        let attacker = hit.origin.by.and_then(|by| self.character_of(by.actor));
        relation
            * rules.power.zip(attacker).map_or(1.0, |(id, it)| it.attribute(id, &self.game.rules))
            * if hit.head { damage.headshot } else { 1.0 }
            * damage.falloff.map_or(1.0, |falloff| falloff.at(hit.distance))
    }
}

/// What is left for health after resistance, armour and the shield, in that order.
fn mitigate(victim: &mut Character, mut amount: f32, kind: DamageTypeDef, rules: &Rules) -> f32 {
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
    let (Some(guard), Some(from)) =
        (victim.raised_guard(rules), hit.origin.from.filter(|_| !hit.origin.surrounds))
    else {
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
