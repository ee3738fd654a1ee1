//! A hit, and its outcomes. Whatever touches a character comes through [`World::apply_hit`].

use std::sync::Arc;

use gavel_protocol::{
    Actor, Angle, AttributeId, Cause, EffectId, EntityDefId, EntityId, Event, Tick, look_direction,
    to_metres, to_units,
};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Audience, World, damage::DamageSource, outcomes::Parties, plain::Plain};
use crate::{
    character::Instigator,
    defs::{HEALTH, Magnitude, Outcome},
    features::hooks,
};

/// Who and what is behind a hit.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub by: Option<Instigator>,
    pub cause: Cause,
    /// Where it comes from. An effect, a pickup or what one does to oneself comes from nowhere.
    pub from: Option<Vec3>,
    /// It is all around the target, so no guard faces it.
    pub surrounds: bool,
    pub stacks: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub origin: Origin,
    /// Names one life: the hit misses any other.
    pub target: Instigator,
    pub distance: f32,
    pub head: bool,
    /// What makes it the same as another, and for how many ticks to remember that.
    pub key: Option<(HitKey, u32)>,
}

impl Hit {
    /// A hit that travels no distance, and cannot be repeated by accident.
    pub fn direct(target: Instigator, by: Option<Instigator>, cause: Cause, stacks: u8) -> Self {
        let origin = Origin { by, cause, from: None, surrounds: false, stacks };
        Self { origin, target, distance: 0.0, head: false, key: None }
    }
}

/// An activation, and the index of a hit within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HitKey {
    source: EntityId,
    activation: u16,
    pulse: u16,
    step: u8,
    pellet: u8,
}

impl HitKey {
    pub fn new(source: EntityId, activation: u16, pulse: u16) -> Self {
        Self { source, activation, pulse, step: 0, pellet: 0 }
    }

    /// To a step that hits `once`, every pulse is the same.
    pub fn in_step(self, step: usize, once: bool) -> Self {
        Self { step: step as u8, pulse: if once { 0 } else { self.pulse }, ..self }
    }

    pub fn is_first_pulse(self) -> bool {
        self.pulse == 0
    }

    pub fn of_pellet(self, pellet: u8) -> Self {
        Self { pellet, ..self }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RecentHit {
    key: HitKey,
    forget_at: Tick,
}

impl RecentHit {
    pub fn is_remembered(&self, now: Tick) -> bool {
        !now.has_reached(self.forget_at)
    }
}

impl World {
    pub(super) fn run_pulse(
        &mut self,
        on: Instigator,
        effect: EffectId,
        stacks: u8,
        by: Option<Instigator>,
    ) {
        let game = Arc::clone(&self.game);
        let def = &game.rules.effects[effect];
        if def.chance >= 1.0 || self.state.rng.random::<f32>() < def.chance {
            self.apply_hit(&Hit::direct(on, by, Cause::Effect(effect), stacks), &def.outcomes);
        }
    }

    /// Does `outcomes` to the target, unless this hit has landed on it before.
    pub(crate) fn apply_hit<'a>(
        &mut self,
        hit: &Hit,
        outcomes: impl IntoIterator<Item = &'a Outcome>,
    ) {
        let now = self.state.tick;
        let Some(recent_hits) = self.recent_hits_on(hit.target.actor) else { return };
        if let Some((key, memory)) = hit.key {
            if recent_hits.iter().any(|recent| recent.key == key) {
                return;
            }
            recent_hits.push(RecentHit { key, forget_at: now.after(memory) });
        }
        let mut outcomes = outcomes.into_iter();
        while let Some(outcome) = outcomes.next() {
            match *outcome {
                Outcome::Revive { health } if !self.has_health(hit.target.actor) => {
                    self.ask_revival(hit, health, outcomes.by_ref().cloned().collect());
                }
                _ if self.is_spared(outcome, hit) => {}
                _ => {
                    if self.is_an_attack(outcome, hit) {
                        self.note_attacker(hit);
                    }
                    self.apply_outcome(outcome, hit);
                }
            }
        }
        self.with_character(hit.target.actor, |character, cx| character.refresh(cx));
    }

    /// None if that life, or that plain entity, is no more.
    fn recent_hits_on(&mut self, target: Actor) -> Option<&mut Vec<RecentHit>> {
        match self.state.records.get_mut(&target.into()) {
            Some(it) => {
                (it.character.entity() == Some(target.entity)).then_some(&mut it.recent_hits)
            }
            None => Some(&mut self.state.entities.state_mut::<Plain>(target.entity)?.recent_hits),
        }
    }

    pub(super) fn forget_old_hits(&mut self) {
        for record in self.state.records.values_mut() {
            record.recent_hits.retain(|recent| recent.is_remembered(self.state.tick));
            record.recharges.forget_past(self.state.tick);
            record.attackers.retain(|(_, lapses)| !self.state.tick.has_reached(*lapses));
        }
    }

    fn apply_outcome(&mut self, outcome: &Outcome, hit: &Hit) {
        let target = hit.target.actor;
        match *outcome {
            Outcome::Damage(ref damage) => {
                let amount = self.measure(damage.amount, hit.origin);
                self.damage(hit, damage, amount);
            }
            Outcome::Restore { pool, amount } => {
                let amount = self.measure(amount, hit.origin);
                self.restore(hit.target, hit.origin, pool, amount);
            }
            Outcome::Drain { pool, amount } => {
                let amount = self.measure(amount, hit.origin);
                self.with_character(target, |character, cx| {
                    character.drain(pool, amount, cx.rules)
                });
            }
            Outcome::Remove(effect) => {
                self.with_character(target, |character, cx| {
                    character.remove_effects(cx, |id, _| id == effect)
                });
            }
            Outcome::Dispel(ref tags) => {
                self.with_character(target, |character, cx| {
                    character.remove_effects(cx, |_, it| it.tags.intersects(tags))
                });
            }

            Outcome::Area(area) => {
                if let Some(at) = self.middle_of(target) {
                    hooks::leave_area(self, area, at, hit.origin.by, hit.origin.cause);
                }
            }
            Outcome::Cue(cue) => {
                if let Some(at) = self.middle_of(target) {
                    let cue = Event::Cue { cue, at: to_units(at), on: Some(target) };
                    self.emit(Audience::Witnesses(target.entity), cue);
                }
            }
            Outcome::Set { pool, value } => {
                let value = self.measure(value, Origin { stacks: 1, ..hit.origin });
                self.set_pool(hit, pool, value);
            }
            Outcome::Ammo { magazines } => {
                self.with_character(target, |character, cx| {
                    character.give_ammo(magazines, cx.rules)
                });
            }
            Outcome::Apply(effect) => {
                let (by, scales_with) =
                    (hit.origin.by, self.game.rules.effects[effect].scales_with());
                let scale = scales_with.map_or(0.0, |id| self.instigator_attribute(by, id));
                self.with_character(target, |character, cx| {
                    character.apply_effect(effect, by, scale, cx)
                });
            }
            Outcome::Enter(state) => {
                self.with_character(target, |character, cx| character.enter(state, cx));
            }
            Outcome::Impulse { away, up } => {
                // What has no place of its own, as an effect, pushes away from whoever is behind it.
                let other = hit.origin.by.filter(|by| !by.is(hit.target));
                let from = hit.origin.from.or_else(|| self.middle_of(other?.actor));
                self.with_character(target, |character, _| {
                    let ahead = look_direction(character.yaw(), Angle::default());
                    let way = from.map_or(ahead, |from| (character.position() - from).with_y(0.0));
                    character.push(way.normalize_or_zero() * away + Vec3::Y * up);
                });
            }
            Outcome::Teleport { .. } | Outcome::Launch(_) => {
                self.with_character(target, |character, cx| character.be_moved(outcome, cx));
            }
            Outcome::Dash { speed, ticks } => {
                self.with_character(target, |character, _| character.dash(speed, ticks + 1));
            }
            Outcome::Spawn { entity, attached } => self.spawn_on(hit, entity, attached),
            _ => {
                let instigator = hit.origin.by.or(self.scratch.instigator);
                self.apply_to_room(
                    outcome,
                    Parties { target: Some(hit.target), instigator },
                    hit.origin.cause,
                );
            }
        }
    }

    fn has_health(&self, who: Actor) -> bool {
        self.character_of(who).is_some_and(|it| it.has_health(&self.game.rules))
    }

    fn middle_of(&self, who: Actor) -> Option<Vec3> {
        if let Some((entity, plain)) = self.state.entities.get_as::<Plain>(who.entity) {
            return Some(
                entity.position() + Vec3::Y * (self.game.rules.entities[plain.def].size.y / 2.0),
            );
        }
        Some(self.character_of(who)?.hitbox(who.player, &self.game.rules).centre())
    }

    /// With no instigator, the target owns it.
    fn spawn_on(&mut self, hit: &Hit, def: EntityDefId, attached: bool) {
        let Some(target) = self.entity(hit.target.actor.entity) else { return };
        let owner = hit.origin.by.or(self.scratch.instigator).unwrap_or(hit.target);
        let (place, cause) = ((to_metres(target.position), target.yaw), hit.origin.cause);
        if let Some(id) = self.spawn_plain(def, place, owner, cause).filter(|_| attached) {
            self.api(cause).attach(id, target.id, Vec3::ZERO).ok();
        }
    }

    pub(super) fn restore(
        &mut self,
        to: Instigator,
        origin: Origin,
        pool: AttributeId,
        amount: f32,
    ) {
        let (who, instigator, cause) = (to.actor, origin.by.map(|by| by.actor), origin.cause);
        let gained = self.with_character(who, |character, cx| {
            let gained = character.restore(pool, amount, cx.rules);
            character.refresh(cx);
            gained
        });
        let source = DamageSource { by: origin.by, cause };
        let gained = gained.or_else(|| {
            (pool == HEALTH).then(|| self.change_plain_health(who.entity, amount, source))
        });
        if let Some(amount) = gained.filter(|&gained| gained > 0.0) {
            let concerned = Audience::Only([who.player, instigator.and_then(|it| it.player)]);
            self.emit(concerned, Event::Restored { who, instigator, cause, pool, amount });
        }
    }

    fn set_pool(&mut self, hit: &Hit, pool: AttributeId, value: f32) {
        if let Some((_, plain)) = self.state.entities.get_as::<Plain>(hit.target.actor.entity) {
            return match plain.health - value {
                _ if pool != HEALTH => {}
                excess if excess > 0.0 => self.wound(hit, excess),
                excess => self.restore(hit.target, hit.origin, pool, -excess),
            };
        }
        let excess = self.with_character(hit.target.actor, |character, cx| {
            let excess = character.attribute(pool, cx.rules) - value;
            character.restore(pool, -excess, cx.rules);
            character.drain(pool, excess, cx.rules);
            excess
        });
        if let Some(excess) = excess.filter(|&excess| pool == HEALTH && excess > 0.0) {
            self.wound(hit, excess);
        }
    }

    fn measure(&mut self, magnitude: Magnitude, origin: Origin) -> f32 {
        let mut amount = magnitude.base;
        if magnitude.random > 0.0 {
            amount += magnitude.random * self.state.rng.random::<f32>();
        }
        if let Some(attribute) = magnitude.of {
            amount += magnitude.per_point * self.instigator_attribute(origin.by, attribute);
        }
        amount.max(0.0) * f32::from(origin.stacks)
    }

    /// An instigator who has left counts as having the attribute's default.
    pub(super) fn instigator_attribute(&self, by: Option<Instigator>, id: AttributeId) -> f32 {
        let rules = &self.game.rules;
        let present =
            by.and_then(|by| self.character_of(by.actor)).map(|it| it.attribute(id, rules));
        present.or(rules.attributes[id].default).unwrap_or(0.0)
    }
}
