//! Breaks an ability down into what it delivers, to whom, and how far away.

use gavel_sim::Rules;
use gavel_sim::defs::{AbilityDef, Affects, Outcome, ProjectileDef, Step, Target};

/// How far it takes its own aim to stray, in radians, whatever its skill.
const AIM_ERROR: f32 = 0.03;
/// How far from a body's middle a shot still hits it, in metres.
const BODY: f32 = 0.5;
/// How fast a target strays from where it was expected, in metres a second.
const DODGE: f32 = 2.0;
/// Nobody is expected to stay in an area or a channel for more seconds than this.
const EXPOSURE: f32 = 2.0;
/// Projectiles that launch projectiles are followed this deep.
const MAX_DEPTH: u8 = 2;

/// Some outcomes, and the way that they get to a target.
#[derive(Clone, Copy, Default)]
pub(super) struct Payload<'r> {
    pub outcomes: &'r [Outcome],
    pub affects: Affects,
    pub reach: f32,
    /// How many times it can land on one target.
    pub times: f32,
    /// The radius that it covers where it lands.
    pub splash: f32,
    /// The user must look at the target.
    pub is_pointed: bool,
    /// How far it strays, in radians, if it can miss.
    spread: Option<f32>,
    pub projectile: Option<&'r ProjectileDef>,
}

impl Payload<'_> {
    /// The probability that it lands on a target so far away.
    pub fn chance(&self, distance: f32) -> f32 {
        if distance > self.reach {
            return 0.0;
        }
        let flight = self
            .projectile
            .filter(|it| it.homing.is_none())
            .map_or(0.0, |it| distance / it.speed.typical().max(1.0));
        self.spread.map_or(1.0, |spread| {
            let miss = distance * libm::hypotf(spread, AIM_ERROR) + flight * DODGE;
            ((BODY + self.splash) / miss).min(1.0)
        })
    }
}

/// Calls `visit` with each thing that the ability delivers.
pub(super) fn each<'r>(
    ability: &'r AbilityDef,
    rules: &'r Rules,
    visit: &mut dyn FnMut(Payload<'r>),
) {
    let pulses =
        ability.interval.map_or(1.0, |it| repeats(ability.channel, it.period.ticks(), rules));
    let rush = if ability.interval.is_some() { dash_length(ability, rules) } else { 0.0 };
    for step in &ability.steps {
        let mut carrier =
            Payload { times: if step.once { 1.0 } else { pulses }, ..Payload::default() };
        match (&step.target, ability.aimed) {
            (Target::Character, Some(aimed)) => {
                (carrier.affects, carrier.reach) = (aimed.who, aimed.range);
            }
            (Target::Own, _) => {}
            _ => carrier.reach = rush,
        }
        unpack(step, carrier, 0, rules, visit);
    }
}

/// `carrier` is what has brought the step to where it runs.
fn unpack<'r>(
    step: &'r Step,
    carrier: Payload<'r>,
    depth: u8,
    rules: &'r Rules,
    visit: &mut dyn FnMut(Payload<'r>),
) {
    let mut it = Payload { outcomes: &step.outcomes, affects: step.affects, ..carrier };
    match step.target {
        Target::Own => {
            it = Payload { outcomes: it.outcomes, times: it.times, ..Payload::default() };
            it.affects.own = true;
        }
        Target::Character => it.affects = carrier.affects,
        Target::Ray { ref range, ref scatter } => {
            (it.reach, it.times) = (it.reach + range.typical(), it.times * scatter.count.typical());
            (it.spread, it.is_pointed, it.affects.own) =
                (Some(scatter.spread.typical().to_radians()), true, false);
        }
        Target::Cone { ref range, .. } | Target::Point { ref range } => {
            it.reach += range.typical();
            it.is_pointed |= range.typical() > 0.0;
        }
        Target::Area { ref radius } => {
            (it.reach, it.splash) = (it.reach + radius.typical(), radius.typical())
        }
        Target::Nearest { ref radius, .. } => it.reach += radius.typical(),
        Target::Projectile { projectile, ref scatter } if depth < MAX_DEPTH => {
            let def = &rules.projectiles()[projectile];
            if it.projectile.is_none() {
                (it.projectile, it.reach) = (Some(def), range_of(def, rules));
            }
            (it.affects, it.times) = (def.strikes, it.times * scatter.count.typical());
            (it.spread, it.is_pointed, it.affects.own) =
                (Some(scatter.spread.typical().to_radians()), true, false);
            def.steps.iter().for_each(|step| unpack(step, it, depth + 1, rules, visit));
        }
        Target::Projectile { .. } => return,
    }
    // What it makes is for its user's good, wherever it is put.
    if it.outcomes.iter().any(|it| matches!(it, Outcome::Spawn(_))) && !it.affects.enemies {
        it.affects.own = true;
    }
    visit(it);
    for outcome in &step.outcomes {
        if let Outcome::Area(area) = *outcome {
            let def = &rules.areas()[area];
            visit(Payload {
                outcomes: &def.outcomes,
                affects: def.affects,
                reach: it.reach.max(def.radius),
                times: repeats(def.duration, def.pulses.period.ticks(), rules),
                splash: def.radius,
                ..it
            });
        }
    }
}

fn repeats(ticks: u32, every: u32, rules: &Rules) -> f32 {
    (1 + ticks.min(rules.tick_rate().ticks(EXPOSURE)) / every.max(1)) as f32
}

/// How far it can be thrown on level ground, with some to spare.
fn range_of(def: &ProjectileDef, rules: &Rules) -> f32 {
    let speed = def.speed.typical();
    let straight = speed * rules.tick_rate().seconds(def.lifetime);
    let lobbed = speed * speed / def.gravity.max(f32::EPSILON);
    straight.min(lobbed) * 0.8
}

pub(super) fn dash_length(ability: &AbilityDef, rules: &Rules) -> f32 {
    let own = ability.steps.iter().filter(|step| step.target == Target::Own);
    let length = |outcome: &Outcome| match *outcome {
        Outcome::Dash { ref speed, ref duration } => {
            speed.typical() * rules.tick_rate().seconds(rules.tick_rate().ticks(duration.typical()))
        }
        Outcome::Teleport { ref to, .. } => to.offsets.iter().map(|(_, it)| it.typical()).sum(),
        _ => 0.0,
    };
    own.flat_map(|step| &step.outcomes).map(length).sum()
}
