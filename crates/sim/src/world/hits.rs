//! A hit, and its outcomes. Whatever touches a character comes through [`World::apply_hit`].

use std::sync::Arc;

use gavel_protocol::{
    Actor, AttributeId, Cause, Direction, EffectId, EntityId, Event, Surface, Tick, to_units,
};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Audience, World, damage::DamageSource, plain::Plain};
use crate::{
    character::{Change, Instigator},
    defs::{Branches, Captures, HEALTH, HitContext, Input, Outcome, Trigger},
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
    pub captures: Captures,
    /// The size of its cues, unless they give one.
    pub size: Option<f32>,
}

/// Where something was hit.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub at: Vec3,
    /// Points out of the surface, or with none, the way that the user aims.
    pub normal: Vec3,
    pub surface: Option<Surface>,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub origin: Origin,
    /// Names one life: the hit misses any other.
    pub target: Instigator,
    pub distance: f32,
    pub head: bool,
    pub contact: Option<Contact>,
    /// What `target` and `"hit"` mean in a `self` step: whom the ability is aimed at, and where it last hit.
    pub aimed_at: Option<(Option<Instigator>, Option<Vec3>)>,
    pub hops: u8,
    /// What makes it the same as another, and for how many ticks to remember that.
    pub key: Option<(HitKey, u32)>,
}

impl Hit {
    /// A hit that travels no distance, and cannot be repeated by accident.
    pub fn direct(target: Instigator, by: Option<Instigator>, cause: Cause, stacks: u8) -> Self {
        let (from, surrounds, captures, size) = Default::default();
        let origin = Origin { by, cause, from, surrounds, stacks, captures, size };
        Self {
            origin,
            target,
            distance: 0.0,
            head: false,
            contact: None,
            aimed_at: None,
            hops: 0,
            key: None,
        }
    }

    pub fn context(&self) -> HitContext {
        let (&Self { distance, head, hops, .. }, Origin { by, stacks, captures, .. }) =
            (self, self.origin);
        let (target, point) = self.aimed_at.unwrap_or((None, self.contact.map(|it| it.at)));
        HitContext {
            by,
            target: target.or(Some(self.target)),
            point,
            distance,
            head,
            hops,
            stacks,
            captures,
        }
    }
}

/// An activation, and the index of a hit within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HitKey {
    pub source: EntityId,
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
        (stacks, captures): (u8, Captures),
        by: Option<Instigator>,
    ) {
        let game = Arc::clone(&self.game);
        let def = &game.rules.effects[effect];
        if def.chance >= 1.0 || self.state.rng.random::<f32>() < def.chance {
            let mut hit = Hit::direct(on, by, Cause::Effect(effect), stacks);
            hit.origin.captures = captures;
            self.apply_hit(&hit, &def.outcomes);
        }
    }

    /// Does `outcomes` to the target, unless this hit has landed on it before.
    pub(crate) fn apply_hit(&mut self, hit: &Hit, outcomes: &[Outcome]) {
        let now = self.state.tick;
        let Some(recent_hits) = self.recent_hits_on(hit.target.actor) else { return };
        if let Some((key, memory)) = hit.key {
            if recent_hits.iter().any(|recent| recent.key == key) {
                return;
            }
            recent_hits.push(RecentHit { key, forget_at: now.after(memory) });
        }
        let mut branches = Branches { rest: outcomes };
        while let Some((outcome, is_on_user)) = branches.next(|it| self.holds(it, hit.context())) {
            match outcome {
                _ if is_on_user => self.apply_to_user(outcome, hit.context(), hit.origin),
                Outcome::Revive { health } if !self.has_health(hit.target.actor) => {
                    let health = self.amount(health, hit.context());
                    self.ask_revival(hit, health, std::mem::take(&mut branches.rest).to_vec());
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

    /// Its expressions and places still know the target.
    pub(super) fn apply_to_user(&mut self, outcome: &Outcome, context: HitContext, origin: Origin) {
        let Some(user) = origin.by.or(self.scratch.instigator) else { return };
        let HitContext { target, point, distance, head, hops, .. } = context;
        let origin = Origin { from: None, ..origin };
        let (contact, aimed_at) = (None, Some((target, point)));
        let hit = Hit { origin, target: user, distance, head, contact, aimed_at, hops, key: None };
        self.apply_hit(&hit, std::slice::from_ref(outcome));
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
        let (target, context) = (hit.target.actor, hit.context());
        let stacks = f32::from(hit.origin.stacks);
        match *outcome {
            Outcome::Damage(ref damage) => {
                let amount = self.amount(&damage.amount, context);
                self.damage(hit, damage, amount * stacks);
            }
            Outcome::Restore { pool, ref amount } => {
                let amount = self.amount(amount, context);
                self.restore(hit.target, hit.origin, pool, amount * stacks);
            }
            Outcome::Set { pool, ref value } => {
                let value = self.amount(value, context);
                self.set_pool(hit, pool, value);
            }
            Outcome::Ammo { ref magazines } => {
                let magazines = self.amount(magazines, context);
                self.with_character(target, |character, cx| {
                    character.give_ammo(magazines, cx.rules)
                });
            }
            Outcome::Area(area) => {
                if let Some(at) = self.middle_of(target) {
                    hooks::leave_area(self, area, at, context, hit.origin.cause);
                }
            }
            Outcome::Cue { .. } => {
                let Some(at) = self.middle_of(target) else { return };
                let aim = || self.character_of(target).map_or(Vec3::Y, |it| it.aim());
                let (normal, surface) =
                    hit.contact.map_or_else(|| (aim(), None), |it| (it.normal, it.surface));
                self.cue(
                    outcome,
                    (Contact { at, normal, surface }, Some(target)),
                    context,
                    hit.origin,
                );
            }
            Outcome::Spawn(ref summon) => self.spawn_on(hit, summon),
            Outcome::Apply(_)
            | Outcome::Remove(_)
            | Outcome::Dispel(_)
            | Outcome::Drain { .. }
            | Outcome::Enter(_)
            | Outcome::Impulse { .. }
            | Outcome::Launch(_)
            | Outcome::Dash { .. }
            | Outcome::Teleport { .. }
            | Outcome::Pull(_) => self.change_character(outcome, hit),
            _ => {
                let by = hit.origin.by.or(self.scratch.instigator);
                self.apply_to_room(
                    outcome,
                    Some(hit.target),
                    HitContext { by, ..context },
                    hit.origin.cause,
                );
            }
        }
    }

    fn change_character(&mut self, outcome: &Outcome, hit: &Hit) {
        let roll = self.roll(outcome.reads(&mut Input::is_random));
        // What has no place of its own, as an effect, pushes away from whoever is behind it.
        let other = hit.origin.by.filter(|by| !by.is(hit.target));
        let from = hit.origin.from.or_else(|| self.middle_of(other?.actor));
        let mut context = hit.context();
        if matches!(outcome, Outcome::Apply(_)) {
            context.target = Some(hit.target);
        }
        let scope = self.scope(context, roll);
        let change = self
            .character_of(hit.target.actor)
            .and_then(|it| Change::of(outcome, it, from, &scope));
        let Some(change) = change else { return };
        self.with_character(hit.target.actor, |character, cx| {
            character.undergo(change.after_the_move(), cx)
        });
        if matches!(outcome, Outcome::Teleport { .. }) {
            self.refresh_hitboxes();
        }
    }

    /// Sends the cue `outcome`, on a body or at a place.
    pub(super) fn cue(
        &mut self,
        outcome: &Outcome,
        (place, on): (Contact, Option<Actor>),
        context: HitContext,
        origin: Origin,
    ) {
        let Outcome::Cue { cue, ref size } = *outcome else { return };
        let size = size.as_ref().map(|it| self.amount(it, context)).or(origin.size);
        let (at, by) = (to_units(place.at), origin.by.map(Instigator::credited));
        let (direction, surface) = (Some(Direction::of(place.normal)), place.surface);
        let audience = on.map_or(Audience::Around(at), |it| Audience::Witnesses(it.entity));
        self.emit(audience, Event::Cue { cue, at, on, by, direction, surface, size });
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

    pub(super) fn restore(
        &mut self,
        to: Instigator,
        origin: Origin,
        pool: AttributeId,
        amount: f32,
    ) {
        let (who, instigator, cause) =
            (to.actor, origin.by.map(Instigator::credited), origin.cause);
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
            if let Some(healer) = origin.by.filter(|by| pool == HEALTH && !by.is(to)) {
                self.fire_for_side(Trigger::DealtHealing, healer, who, amount);
            }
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
}
