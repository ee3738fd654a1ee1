//! Loads steps and their targets.

use super::{Names, outcomes};
use crate::{
    data::{Fields, Value},
    defs::{Affects, Step, Target},
};

const MAX_STEPS: usize = 16;
const MAX_PELLETS: u8 = 32;
/// The longest range or radius, in metres.
pub(super) const MAX_REACH: f32 = 2000.0;

type TargetReader = fn(&Fields) -> Target;

const TARGETS: &[(&str, TargetReader)] = &[
    ("self", |_| Target::Own),
    ("character", |_| Target::Character),
    ("ray", |fields| {
        let spread = fields.get("spread").radians(0.0..=90.0).unwrap_or(0.0);
        Target::Ray {
            range: reach(fields, "range"),
            count: fields.get("count").integer(1..=MAX_PELLETS).unwrap_or(1),
            spread,
            aimed_spread: fields.get("aimed_spread").radians(0.0..=90.0).unwrap_or(spread),
        }
    }),
    ("cone", |fields| Target::Cone {
        range: reach(fields, "range"),
        half_angle: fields.need("angle").radians(0.0..=360.0).unwrap_or(0.0) / 2.0,
    }),
    ("area", |fields| Target::Area { radius: reach(fields, "radius") }),
];

/// `is_aimed` tells whether there is a character for a step to target.
pub(super) fn load(list: Value, is_aimed: bool, names: &Names) -> Vec<Step> {
    list.at_most(MAX_STEPS)
        .list()
        .filter_map(|entry| step(entry.fields(), is_aimed, names))
        .collect()
}

fn step(fields: Fields, is_aimed: bool, names: &Names) -> Option<Step> {
    let outcomes = outcomes::load(fields.need("outcomes"), names);
    let kind = fields.need("target");
    let Some(read) = kind.choice(TARGETS) else {
        fields.abandon();
        return None;
    };
    let target = read(&fields);
    if target == Target::Character && !is_aimed {
        kind.error(
            "there is no character to target: give the ability `aim = { at = [...], range = ... }`",
        );
    }
    let searches = !matches!(target, Target::Own | Target::Character);
    let foes =
        Affects { enemies: true, allies: names.damage.friendly_fire > 0.0, ..Affects::default() };
    let chosen = searches.then(|| fields.get("affects")).filter(|list| list.is_present());
    Some(Step {
        target,
        affects: chosen.map_or(foes, affects),
        once: fields.get("once").flag().unwrap_or(false),
        outcomes,
    })
}

pub(super) fn reach(fields: &Fields, key: &'static str) -> f32 {
    fields.need(key).number(0.01..=MAX_REACH).unwrap_or(1.0)
}

pub(super) fn affects(list: Value) -> Affects {
    const WHO: [&str; 4] = ["self", "allies", "enemies", "dead"];
    let options = WHO.map(|who| (who, who));
    let given: Vec<&str> = list.list().filter_map(|who| who.choice(&options)).collect();
    let [own, allies, enemies, dead] = WHO.map(|who| given.contains(&who));
    if list.is_present() && !(own || allies || enemies) {
        list.error(format_args!(
            "{:?} must include \"self\", \"allies\" or \"enemies\"",
            list.key()
        ));
    }
    Affects { own, allies, enemies, dead }
}
