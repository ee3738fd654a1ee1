//! Loads steps and their targets.

use gavel_protocol::ProjectileId;

use super::{Bearer, Delivery, Names, locations::location, outcomes, predicted};
use crate::{
    data::{Fields, Value},
    defs::{Affects, Aimed, Amount, Anchor, Outcome, Party, Scatter, Step, Target, Trigger},
};

type TargetReader = fn(&Fields, &Names) -> Target;

const TARGETS: &[(&str, TargetReader)] = &[
    ("self", |_, _| Target::Own),
    ("character", |_, _| Target::Character),
    ("ray", |fields, names| Target::Ray {
        scatter: scatter(fields, names),
        range: reach(fields, "range", names),
    }),
    ("cone", |fields, names| Target::Cone {
        range: reach(fields, "range", names),
        angle: names.on_hit().amount(fields.need("angle")).unwrap_or_default(),
    }),
    ("area", |fields, names| Target::Area { radius: reach(fields, "radius", names) }),
    ("nearest", |fields, names| Target::Nearest {
        radius: reach(fields, "radius", names),
        count: names.on_hit().amount_or_default(fields.get("count")),
        chain: fields.flag("chain"),
    }),
    ("point", |fields, names| Target::Point {
        range: names.on_hit().amount(fields.get("range")).unwrap_or_default(),
    }),
    ("projectile", |fields, names| {
        let scatter = scatter(fields, names);
        let projectile =
            fields.need("projectile").id(&names.projectiles).unwrap_or(UNKNOWN_PROJECTILE);
        Target::Projectile { projectile, scatter }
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

    fn delivery(self, target: &Target, affects: Affects) -> Delivery {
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
                | Target::Area { radius: range }
                | Target::Nearest { radius: range, .. },
                _,
            ) => hit(Delivery::attack(affects), range.most()),
            _ => hit(Delivery { has_attacker: true, ..Delivery::default() }, f32::MAX),
        }
    }
}

pub(crate) fn load(list: Value, runner: Runner, names: &Names) -> Vec<Step> {
    let mut all = Vec::new();
    for entry in list.list() {
        all.extend(step(entry.fields(), runner, &all, names));
    }
    all
}

fn step(fields: Fields, runner: Runner, earlier: &[Step], names: &Names) -> Option<Step> {
    let kind = fields.get("target");
    let Some(read) = kind.choice(TARGETS) else {
        outcomes::load(fields.get("outcomes"), names);
        fields.abandon();
        return None;
    };
    let target = read(&fields, names);
    let is_volume =
        matches!(target, Target::Cone { .. } | Target::Area { .. } | Target::Nearest { .. });
    let searches = matches!(target, Target::Ray { .. }) || is_volume;
    let affects =
        if searches { affects_or_foes(fields.get("affects"), names) } else { Affects::default() };
    let mut entries = match target {
        Target::Projectile { .. } => Vec::new(),
        _ => outcomes::entries(fields.need("outcomes"), runner.delivery(&target, affects), names),
    };
    let when = names.on_hit().condition(fields.get("when"));
    // What follows a revival is for the next life.
    let may_predict = matches!((&target, runner), (Target::Own, Runner::Ability(..)))
        && when.as_ref().is_none_or(|it| predicted::is_known(it, names))
        && !entries.iter().flatten().any(|it| matches!(it, Outcome::Revive { .. }));
    let is_cue = |it: &Outcome| matches!(it, Outcome::Cue { .. });
    let mut is_first =
        earlier.iter().all(|it| it.target == Target::Own && it.split().1.iter().all(is_cue));
    let is_predicted = |entry: &mut Vec<Outcome>| {
        let is_predicted = may_predict
            && entry.iter().all(|it| {
                predicted::is_predictable(it, names) && (is_first || predicted::goes_first(it))
            });
        is_first &= is_predicted || entry.iter().all(is_cue);
        is_predicted
    };
    let mut outcomes: Vec<_> = entries.extract_if(.., is_predicted).flatten().collect();
    let predicted = outcomes.len();
    outcomes.extend(entries.into_iter().flatten());
    let needs_a_body = |(index, outcome): (usize, &Outcome)| {
        let is_placed =
            matches!(outcome, Outcome::Area(_) | Outcome::Cue { .. } | Outcome::Despawn(_))
                || matches!(outcome, Outcome::Spawn(it) if !it.attached);
        let is_on_user = outcomes[..index].last() == Some(&Outcome::OnUser);
        !(is_placed || is_on_user || outcome.is_a_jump() || outcome.needs_no_pawn())
    };
    match (&target, runner) {
        (Target::Character, Runner::Ability(None, None)) => kind.error(
            "there is no character to target: give the ability `aim = { at = [...], range = ... }`",
        ),
        (Target::Point { .. }, _) if outcomes.iter().enumerate().any(needs_a_body) => {
            kind.error("a point takes only outcomes that need no body, such as `area`, `cue` and unattached `spawn`; use target = \"area\" to reach characters");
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
    let has_origin = !matches!(target, Target::Own | Target::Character);
    let from = has_origin.then(|| location(fields.get("from"), names)).flatten();
    let is_pointed = matches!(
        target,
        Target::Ray { .. } | Target::Cone { .. } | Target::Point { .. } | Target::Projectile { .. }
    );
    let towards = is_pointed.then(|| location(fields.get("towards"), names)).flatten();
    if let (Target::Own, Runner::Ability(aimed, trigger)) = (&target, runner) {
        let mut anchors = outcomes.iter().filter_map(Outcome::destination).map(|it| it.anchor);
        match anchors.find(|it| matches!(it, Anchor::Hit | Anchor::Body(Party::Target, 0))) {
        Some(Anchor::Hit) if earlier.is_empty() => kind.warn("there is no \"hit\" yet: put a `ray` or a `point` step before this one"),
        Some(Anchor::Body(..)) if aimed.is_none() && trigger.is_none() => kind.warn("\"target\" is the user here: give the ability `aim`, or use `on = \"user\"` in a step that hits"),
        _ => {}
    }
    }
    let through_walls = is_volume && fields.flag("through_walls");
    Some(Step {
        target,
        affects,
        when,
        from,
        towards,
        through_walls,
        once: fields.flag("once"),
        outcomes,
        predicted,
    })
}

/// How many, how far they stray, and how far while aiming.
fn scatter(fields: &Fields, names: &Names) -> Scatter {
    let [count, spread] =
        ["count", "spread"].map(|key| names.on_hit().amount_or_default(fields.get(key)));
    let aimed_spread = names.on_hit().amount(fields.get("aimed_spread")).unwrap_or(spread.clone());
    Scatter { count, spread, aimed_spread }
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

fn reach(fields: &Fields, key: &'static str, names: &Names) -> Amount {
    names.on_hit().amount(fields.need(key).at_least(0.01)).unwrap_or(1.0.into())
}

pub(crate) fn affects(list: Value) -> Affects {
    let given: Vec<&str> = list.list().filter_map(Value::keyword).collect();
    let [own, allies, enemies, dead] =
        ["self", "allies", "enemies", "dead"].map(|who| given.contains(&who));
    if list.is_present() && !(own || allies || enemies) {
        let key = list.key();
        list.error(format_args!("{key:?} must include \"self\", \"allies\" or \"enemies\""));
    }
    Affects { own, allies, enemies, dead }
}
