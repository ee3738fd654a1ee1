//! Loads steps and their targets.

use gavel_protocol::ProjectileId;

use super::{Bearer, Delivery, Names, outcomes};
use crate::{
    data::{Fields, Value},
    defs::{Affects, Aimed, Outcome, Step, Target, Trigger},
};

type TargetReader = fn(&Fields, &Names) -> Target;

const TARGETS: &[(&str, TargetReader)] = &[
    ("self", |_, _| Target::Own),
    ("character", |_, _| Target::Character),
    ("ray", |fields, _| {
        let (count, spread, aimed_spread) = scatter(fields);
        Target::Ray { range: reach(fields, "range"), count, spread, aimed_spread }
    }),
    ("cone", |fields, _| Target::Cone {
        range: reach(fields, "range"),
        half_angle: fields.need("angle").radians().unwrap_or(0.0) / 2.0,
    }),
    ("area", |fields, _| Target::Area { radius: reach(fields, "radius") }),
    ("point", |fields, _| Target::Point {
        range: fields.get("range").number().unwrap_or_default(),
    }),
    ("projectile", |fields, names| {
        let (count, spread, aimed_spread) = scatter(fields);
        let projectile =
            fields.need("projectile").id(&names.projectiles).unwrap_or(UNKNOWN_PROJECTILE);
        Target::Projectile { projectile, count, spread, aimed_spread }
    }),
];

/// Stands in for a name that is already reported, and leads nowhere in the check for cycles.
const UNKNOWN_PROJECTILE: ProjectileId = ProjectileId(u16::MAX);

/// What runs a list of steps.
#[derive(Clone, Copy)]
pub(crate) enum Runner {
    Ability(Option<Aimed>, Option<Trigger>),
    /// One that bursts on these.
    Projectile(Affects),
}

impl Runner {
    pub const WEAPON: Self = Self::Ability(None, None);

    fn delivery(self, target: Target, affects: Affects) -> Delivery {
        let hit = |to: Delivery, reach| Delivery { reach: Some(reach), finds_heads: true, ..to };
        match (target, self) {
            (Target::Own, Self::Projectile(_)) => {
                Delivery { reach: Some(f32::MAX), ..Delivery::default() }
            }
            (Target::Own, Self::Ability(_, Some(Trigger::Died))) => Delivery::to(Bearer::Dead),
            (Target::Own, _) => Delivery::to(Bearer::Living),
            (Target::Character, Self::Projectile(strikes)) if strikes != Affects::default() => {
                hit(Delivery::attack(strikes), f32::MAX)
            }
            (Target::Character, Self::Ability(None, Some(Trigger::Killed))) => {
                hit(Delivery { has_attacker: true, ..Delivery::to(Bearer::Dead) }, f32::MAX)
            }
            (Target::Character, Self::Ability(Some(aim), _)) => {
                hit(Delivery::attack(aim.who), aim.range)
            }
            (
                Target::Ray { range, .. }
                | Target::Cone { range, .. }
                | Target::Area { radius: range },
                _,
            ) => hit(Delivery::attack(affects), range),
            _ => hit(Delivery { has_attacker: true, ..Delivery::default() }, f32::MAX),
        }
    }
}

pub(crate) fn load(list: Value, runner: Runner, names: &Names) -> Vec<Step> {
    list.list().filter_map(|entry| step(entry.fields(), runner, names)).collect()
}

fn step(fields: Fields, runner: Runner, names: &Names) -> Option<Step> {
    let kind = fields.get("target");
    let Some(read) = kind.choice(TARGETS) else {
        outcomes::load(fields.get("outcomes"), names);
        fields.abandon();
        return None;
    };
    let target = read(&fields, names);
    let searches = matches!(target, Target::Ray { .. } | Target::Cone { .. } | Target::Area { .. });
    let affects =
        if searches { affects_or_foes(fields.get("affects"), names) } else { Affects::default() };
    let outcomes = match target {
        Target::Projectile { .. } => Vec::new(),
        _ => outcomes::delivered(fields.need("outcomes"), runner.delivery(target, affects), names),
    };
    let needs_a_body = |outcome: &Outcome| {
        !matches!(
            outcome,
            Outcome::Area(_) | Outcome::Cue(_) | Outcome::Spawn { attached: false, .. }
        )
    };
    match (target, runner) {
        (Target::Character, Runner::Ability(None, None)) => kind.error(
            "there is no character to target: give the ability `aim = { at = [...], range = ... }`",
        ),
        (Target::Point { .. }, _) if outcomes.iter().any(needs_a_body) => {
            kind.error("a point takes only `area`, `cue` and unattached `spawn` outcomes; use target = \"area\" to reach characters");
        }
        (
            Target::Character,
            Runner::Ability(None, Some(Trigger::Passive | Trigger::Landed | Trigger::Collected)),
        ) => {
            kind.warn_unused("this trigger has no other party; use \"self\" or \"area\"");
        }
        (Target::Character, Runner::Projectile(strikes)) if !strikes.allies && !strikes.enemies => {
            kind.warn_unused("the projectile `strikes` nobody; use \"area\"");
        }
        (Target::Ray { .. }, _) if affects.own && !affects.allies && !affects.enemies => {
            fields.get("affects").warn_unused("a ray never strikes its owner");
        }
        _ => {}
    }
    Some(Step { target, affects, once: fields.flag("once"), outcomes })
}

/// How many, how far they stray, and how far while aiming.
fn scatter(fields: &Fields) -> (u8, f32, f32) {
    let spread = fields.radians("spread");
    let aimed_spread = fields.get("aimed_spread").radians().unwrap_or(spread);
    (fields.integer("count"), spread, aimed_spread)
}

/// Those listed; by default enemies, and allies too in a game with friendly fire.
pub(crate) fn affects_or_foes(list: Value, names: &Names) -> Affects {
    let allies = names.damage.friendly_fire > 0.0;
    if list.is_present() {
        affects(list)
    } else {
        Affects { enemies: true, allies, ..Affects::default() }
    }
}

fn reach(fields: &Fields, key: &'static str) -> f32 {
    fields.need(key).at_least(0.01).number().unwrap_or(1.0)
}

pub(super) fn affects(list: Value) -> Affects {
    let given: Vec<&str> = list.list().filter_map(Value::keyword).collect();
    let [own, allies, enemies, dead] =
        ["self", "allies", "enemies", "dead"].map(|who| given.contains(&who));
    if list.is_present() && !(own || allies || enemies) {
        let key = list.key();
        list.error(format_args!("{key:?} must include \"self\", \"allies\" or \"enemies\""));
    }
    Affects { own, allies, enemies, dead }
}
