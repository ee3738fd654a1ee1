//! Estimates damage and threats from definitions.

use gavel_protocol::{EntityKind, WeaponId, to_metres};
use gavel_sim::defs::{AbilityDef, EffectDef, Lifetime, ModifierKind, Outcome, WeaponDef};
use gavel_sim::{Rules, Weapon};
use glam::Vec3;

use super::payload;
use crate::{Senses, nav::hurts};

/// The damage that a slow, a shove or any other hindrance is taken to be worth.
const HINDRANCE: f32 = 8.0;
/// An effect is expected to pulse at most this often before its target dies or is rid of it.
const MAX_PULSES: u32 = 5;
/// The gap that it keeps to its own splash and to harmful areas, in metres.
const MARGIN: f32 = 0.8;
/// Harmful areas farther off than this do not bear on its next steps.
const NEARBY: f32 = 5.0;
/// The distances at which it might choose to fight.
const DISTANCES: [f32; 3] = [1.5, 5.0, 10.0];
/// Being this many metres off is as good as doubling its damage.
const CAUTION: f32 = 15.0;

/// What an ability would do to an enemy.
#[derive(Clone, Copy, Default)]
pub(super) struct Threat {
    /// The damage to expect; none if the user would be caught in it too.
    pub damage: f32,
    /// The best chance that any of it lands.
    pub chance: f32,
    /// Whether it can do anything to an enemy at any distance.
    pub is_hostile: bool,
}

pub(super) fn threat(ability: &AbilityDef, distance: f32, senses: &Senses) -> Threat {
    let (mut threat, mut backfires) = (Threat::default(), false);
    payload::each(ability, senses.rules, &mut |it| {
        // What spreads from the user loses strength all the way; what bursts, only from there.
        let from = if it.projectile.is_some() { it.splash / 3.0 } else { distance };
        let harm = harm(it.outcomes, from, senses);
        if it.affects.enemies && !it.affects.dead && harm > 0.0 {
            let chance = it.chance(distance);
            threat.damage += harm * it.times * chance;
            (threat.chance, threat.is_hostile) = (threat.chance.max(chance), true);
            backfires |= it.is_pointed && it.affects.own && distance < it.splash + MARGIN;
        }
    });
    if backfires { Threat { is_hostile: true, ..Threat::default() } } else { threat }
}

/// What `outcomes` do to an enemy `distance` from their source.
fn harm(outcomes: &[Outcome], distance: f32, senses: &Senses) -> f32 {
    let of = |outcome: &Outcome| match *outcome {
        Outcome::Apply(effect) => {
            let def = &senses.rules.effects()[effect];
            let pulse: f32 = def.outcomes.iter().map(|it| damage(it, 0.0, senses)).sum();
            (pulse * pulses(def) as f32).max(HINDRANCE)
        }
        Outcome::Damage(_) => damage(outcome, distance, senses),
        Outcome::Cue { .. } | Outcome::Area(_) | Outcome::Restore { .. } => 0.0,
        _ if outcome.is_a_jump() => 0.0,
        _ => HINDRANCE,
    };
    outcomes.iter().map(of).sum()
}

fn pulses(effect: &EffectDef) -> u32 {
    match (effect.lifetime, effect.pulses) {
        (Lifetime::Timed(ticks), Some(pulses)) => {
            (ticks / pulses.period.ticks()).clamp(1, MAX_PULSES)
        }
        (_, Some(_)) => MAX_PULSES,
        _ => 1,
    }
}

fn damage(outcome: &Outcome, distance: f32, &Senses { rules, me, .. }: &Senses) -> f32 {
    let Outcome::Damage(damage) = outcome else { return 0.0 };
    damage.amount.estimate(me, rules) * damage.falloff.map_or(1.0, |it| it.at(distance))
}

/// A weapon's damage each second.
pub(super) fn firepower(weapon: WeaponId, distance: f32, senses: &Senses) -> f32 {
    let (rules, def) = (senses.rules, &senses.rules.weapons()[weapon]);
    threat(&rules.abilities()[def.attack], distance, senses).damage
        / def.refire.seconds(rules.tick_rate())
}

/// The distance at which its weapons serve it best; none if it has no weapon to fight with.
pub(super) fn preferred_range(senses: &Senses) -> Option<f32> {
    let merits = usable_weapons(senses).flat_map(|weapon| {
        DISTANCES.map(|at| (firepower(weapon.def(), at, senses) * (1.0 + at / CAUTION), at))
    });
    let natural = natural_attacks(senses).flat_map(|def| {
        DISTANCES.map(|at| (threat(def, at, senses).damage * (1.0 + at / CAUTION), at))
    });
    let best = merits.chain(natural).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
    best.map(|(_, distance)| distance)
}

/// The abilities that a class with no weapons fights with.
pub(super) fn natural_attacks<'a>(senses: &Senses<'a>) -> impl Iterator<Item = &'a AbilityDef> {
    let class = senses.class();
    let own = if class.weapons.is_empty() { &class.abilities[..] } else { &[] };
    let own = own.iter().map(|&id| &senses.rules.abilities()[id]);
    own.filter(|def| def.trigger.is_none() && threat(def, 0.0, senses).is_hostile)
}

/// An attack is not wasted for the sake of what it does besides.
pub(super) fn is_for_friends(ability: &AbilityDef, senses: &Senses) -> bool {
    ability.aimed.is_some_and(|aimed| aimed.who.allies || aimed.who.own)
        || !threat(ability, 0.0, senses).is_hostile
}

/// Those that it can take in hand, and has rounds for.
pub(super) fn usable_weapons<'a>(senses: &Senses<'a>) -> impl Iterator<Item = &'a Weapon> {
    let rules = senses.rules;
    let weapons = senses.me.weapons().iter();
    weapons.filter(move |it| has_rounds(it) && !is_thrown(&rules.weapons()[it.def()], rules))
}

pub(super) fn has_rounds(weapon: &Weapon) -> bool {
    weapon.magazine() != Some(0) || weapon.reserve() > 0
}

pub(super) fn is_thrown(weapon: &WeaponDef, rules: &Rules) -> bool {
    rules.slots()[weapon.slot].thrown
}

/// A circle on the ground to keep out of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Danger {
    pub centre: Vec3,
    radius: f32,
}

impl Danger {
    /// How far within it a point is; negative outside.
    pub fn depth(self, point: Vec3) -> f32 {
        self.radius - (point - self.centre).with_y(0.0).length()
    }
}

/// The areas nearby that could hurt it. A view does not tell whose an area is, only which team's.
pub(super) fn dangers(senses: &Senses) -> impl Iterator<Item = Danger> {
    let areas = senses.entities.iter().filter(|entity| entity.kind == EntityKind::Area);
    areas.filter_map(|area| {
        let (def, at) = (senses.area_affecting(area)?, senses.me.position());
        let danger = Danger { centre: to_metres(area.position), radius: def.radius + MARGIN };
        let is_near = danger.depth(at) > -NEARBY && (at.y - danger.centre.y).abs() <= def.height;
        (is_near && def.outcomes.iter().any(|it| is_bad(it, senses.rules))).then_some(danger)
    })
}

fn is_bad(outcome: &Outcome, rules: &Rules) -> bool {
    let Outcome::Apply(effect) = *outcome else { return hurts(outcome, rules) };
    let weakens = rules.effects()[effect].modifiers.iter().any(|it| match it.kind {
        ModifierKind::Add | ModifierKind::Percent => it.base < 0.0,
        _ => it.scaled.is_none() && it.base < 1.0,
    });
    weakens || hurts(outcome, rules)
}
