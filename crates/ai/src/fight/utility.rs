//! Estimates the utility of healing, boosts and items from their definitions. It runs from 0 to 1.

use gavel_protocol::{
    AttributeId, ClassId, EffectId, EntityKind, EntityView, IdSet, PickupId, WeaponId,
};
use gavel_sim::defs::{AbilityDef, HEALTH, Outcome, PickupRules};
use gavel_sim::{Rules, Weapon};

use super::{harm, payload};
use crate::Senses;

/// The worth of a boost, whose real effect a bot cannot judge.
const BOOST: f32 = 0.4;
const CURE: f32 = 0.6;
const NEW_WEAPON: f32 = 0.5;

/// The bot or an ally, as one who might be helped.
#[derive(Clone)]
pub(super) struct Friend {
    is_me: bool,
    is_alive: bool,
    /// The share of its health that it lacks.
    pub wounds: f32,
    effects: IdSet<EffectId>,
    /// A boost would be put to use.
    wants_boost: bool,
    /// A dash would be.
    wants_to_move: bool,
}

impl Friend {
    pub fn me(senses: &Senses, wants_boost: bool, wants_to_move: bool) -> Self {
        let effects = senses.me.effects().iter().map(|it| it.effect).collect();
        let wounds = lack(HEALTH, senses);
        Self { is_me: true, is_alive: true, wounds, effects, wants_boost, wants_to_move }
    }

    /// One who is hurt is taken to be in a fight.
    pub fn ally(view: &EntityView) -> Self {
        let wounds = 1.0 - view.health as f32 / view.max_health.max(1) as f32;
        let (is_alive, wants_boost) = (view.health > 0, wounds > 0.1);
        let effects = view.effects.clone();
        Self { is_me: false, is_alive, wounds, effects, wants_boost, wants_to_move: false }
    }

    /// How much good an ability would do it, used from `distance` away.
    pub fn gain_from(&self, ability: &AbilityDef, distance: f32, senses: &Senses) -> f32 {
        let mut best = 0.0_f32;
        payload::each(ability, senses.rules, &mut |it| {
            let is_covered = if self.is_me { it.affects.own } else { it.affects.allies };
            // What is meant for enemies too is no kindness, unless it mends.
            let friend =
                Self { wants_boost: self.wants_boost && !it.affects.enemies, ..self.clone() };
            if is_covered && it.affects.dead != self.is_alive {
                best = best.max(friend.gain(it.outcomes, senses) * it.chance(distance));
            }
        });
        best
    }

    fn gain(&self, outcomes: &[Outcome], senses: &Senses) -> f32 {
        let boost = if self.wants_boost { BOOST + self.wounds / 4.0 } else { 0.0 };
        let utility = |outcome: &Outcome| match *outcome {
            Outcome::Teleport { ref to, .. } if to.ticks_ago() > 0 && self.is_me => {
                self.wounds * f32::from(self.wants_boost)
            }
            Outcome::Dash { .. }
            | Outcome::Impulse { .. }
            | Outcome::Teleport { .. }
            | Outcome::Pull(_)
                if self.wants_to_move && self.wants_boost =>
            {
                BOOST
            }
            Outcome::Enter(_) | Outcome::Spawn(_) => boost,
            Outcome::Apply(id) if self.effects.contains(id) => 0.0,
            Outcome::Apply(id) => {
                let def = &senses.rules.effects()[id];
                let heals_by = def.outcomes.iter().map(|it| self.healing(it, senses));
                let is_boost = def.outcomes.is_empty() || !def.modifiers.is_empty();
                heals_by.fold(if is_boost { boost } else { 0.0 }, f32::max)
            }
            _ => self.healing(outcome, senses),
        };
        outcomes.iter().map(utility).fold(0.0, f32::max)
    }

    fn healing(&self, outcome: &Outcome, senses: &Senses) -> f32 {
        let Senses { rules, me, .. } = *senses;
        let has = |tags| {
            let mut defs = self.effects.iter().filter_map(|id| rules.effects().get(id));
            defs.any(|def| def.tags.intersects(tags))
        };
        match *outcome {
            Outcome::Revive { .. } if !self.is_alive => 1.0,
            Outcome::Restore { pool: HEALTH, .. } if self.is_alive => self.wounds,
            Outcome::Restore { pool, .. } if self.is_me => lack(pool, senses),
            // An ally's other pools cannot be seen.
            Outcome::Restore { .. } if self.wants_boost => BOOST,
            Outcome::Ammo { .. } if self.is_me => {
                me.weapons().iter().map(|it| emptiness(it, rules)).fold(0.0, f32::max)
            }
            Outcome::Dispel(ref tags) if has(tags) => CURE,
            Outcome::Remove(effect) if self.effects.contains(effect) => CURE,
            _ => 0.0,
        }
    }
}

/// How empty a pool is.
pub(super) fn lack(pool: AttributeId, &Senses { rules, me, .. }: &Senses) -> f32 {
    let most = me.maximum(pool, rules);
    if most > 0.0 { 1.0 - me.attribute(pool, rules) / most } else { 0.0 }
}

/// Rounds for an empty weapon are worth as much as a new one.
fn emptiness(weapon: &Weapon, rules: &Rules) -> f32 {
    let room = f32::from(weapon.room(rules));
    let rounds = f32::from(weapon.magazine().unwrap_or(1)) + f32::from(weapon.reserve());
    NEW_WEAPON * room / (room + rounds).max(1.0)
}

pub(super) fn class_revives(class: ClassId, rules: &Rules) -> bool {
    let mut revives = false;
    for &id in rules.classes().get(class).into_iter().flat_map(|class| &class.abilities) {
        payload::each(&rules.abilities()[id], rules, &mut |it| {
            revives |= it.outcomes.iter().any(|outcome| matches!(outcome, Outcome::Revive { .. }));
        });
    }
    revives
}

/// How an item is taken; none for what is not an item.
pub(super) fn pickup_rules<'r>(item: &EntityView, rules: &'r Rules) -> Option<&'r PickupRules> {
    match item.kind {
        EntityKind::Pickup => rules.pickups().get(PickupId(item.def)).map(|it| &it.pickup_rules),
        EntityKind::Weapon => rules.weapons().get(WeaponId(item.def)).map(|it| &it.pickup_rules),
        EntityKind::Character
        | EntityKind::Projectile
        | EntityKind::Area
        | EntityKind::Object
        | EntityKind::Stack
        | EntityKind::Loose
        | EntityKind::Plain => None,
    }
}

/// Whether an item gives something to fight with, and whether it gives health.
pub(super) fn purpose(item: &EntityView, rules: &Rules) -> (bool, bool) {
    if item.kind == EntityKind::Weapon {
        return (!harm::is_thrown(&rules.weapons()[WeaponId(item.def)], rules), false);
    }
    let restores = |it: &Outcome| matches!(it, Outcome::Restore { pool: HEALTH, .. });
    let heals = |it: &Outcome| match *it {
        Outcome::Apply(effect) => rules.effects()[effect].outcomes.iter().any(restores),
        _ => restores(it),
    };
    let outcomes = &rules.pickups()[PickupId(item.def)].outcomes;
    (outcomes.iter().any(|it| matches!(it, Outcome::Ammo { .. })), outcomes.iter().any(heals))
}

/// What an item on the ground is worth to the bot; none if it could not take it.
pub(super) fn of_item(item: &EntityView, senses: &Senses) -> Option<f32> {
    let Senses { rules, me, .. } = *senses;
    let pickup_rules = pickup_rules(item, rules)?;
    let is_allowed = (pickup_rules.classes.is_empty()
        || pickup_rules.classes.contains(&me.class()))
        && (&pickup_rules.required_tags - me.tags()).is_empty()
        && !pickup_rules.blocked_tags.intersects(me.tags());
    if !is_allowed {
        return None;
    }
    if item.kind == EntityKind::Pickup {
        let outcomes = &rules.pickups()[PickupId(item.def)].outcomes;
        return Some(Friend::me(senses, true, false).gain(outcomes, senses));
    }
    let slot = rules.weapons()[WeaponId(item.def)].slot;
    let peers = me.weapons().iter().filter(|it| rules.weapons()[it.def()].slot == slot);
    match me.weapon(WeaponId(item.def)) {
        Some(own) => Some(emptiness(own, rules)),
        None => (peers.count() < rules.slots()[slot].count.into()).then_some(NEW_WEAPON),
    }
}
