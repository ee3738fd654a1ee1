//! A cue is only a name, so it is shown by the steps that it comes with.

use gavel_protocol::{CueId, Event, to_metres};
use gavel_sim::{
    Rules,
    defs::{Outcome, Step},
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{
    happenings::Happening,
    looks::{blast_radius, outcomes},
    meta,
    tone::SceneTone,
};

/// How long a rope that pulls nobody shows.
const SLACK_ROPE_SECONDS: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Pulse {
    Scan,
    Storm,
    Wave,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Rope,
}

/// None for any other kind of event.
pub fn happening(event: &Event, rules: &Rules) -> Option<Happening> {
    let Event::Cue { cue, at, on, by, direction, size, .. } = *event else { return None };
    let (steps, bursts) = source(cue, rules);
    let (at, tone) = (to_metres(at).into(), SceneTone::of_steps(steps, rules));
    let who = on.or(by).map(|it| it.entity.0);
    let teleport = outcomes(steps).find_map(|it| match it {
        Outcome::Teleport { to, .. } => Some(to),
        _ => None,
    });
    // A cue on each of an area's targets has that area's size too.
    let is_central = on.is_none_or(|on| by.is_some_and(|by| by.entity == on.entity));
    Some(
        if let Some(Shape::Rope) = meta::shape(rules.cues(), cue)
            && let (Some(who), Some(direction), Some(length)) = (who, direction, size)
        {
            Happening::Roped {
                who,
                reach: direction.vector() * length,
                seconds: pull_time(steps, length),
            }
        } else if let Some(usual) = blast_radius(steps).filter(|_| bursts) {
            Happening::Exploded { at, tone, radius: size.unwrap_or(usual) }
        } else if let (Some(to), Some(who)) = (teleport, who) {
            Happening::Warped { who, size, back: to.ticks_ago() > 0 }
        } else if let Some(radius) = size.filter(|_| is_central) {
            Happening::Pulsed { at, tone, radius, pulse: pulse(steps, tone, rules) }
        } else {
            Happening::Flared { at, tone }
        },
    )
}

/// The first steps that have the cue, and whether they go off away from their user.
fn source(cue: CueId, rules: &Rules) -> (&[Step], bool) {
    let flying = rules.projectiles().iter().map(|(_, def)| (&def.steps[..], true));
    let placed = rules.entities().iter().map(|(_, def)| (&def.steps[..], true));
    let cast = rules.abilities().iter().map(|(_, def)| (&def.steps[..], false));
    let is_it = |it: &Outcome| matches!(*it, Outcome::Cue { cue: it, .. } if it == cue);
    flying.chain(placed).chain(cast).find(|it| outcomes(it.0).any(is_it)).unwrap_or_default()
}

fn pull_time(steps: &[Step], length: f32) -> f32 {
    let time = outcomes(steps).find_map(|it| match it {
        Outcome::Pull(pull) => Some(length / pull.speed.typical().max(1.0)),
        _ => None,
    });
    time.unwrap_or(SLACK_ROPE_SECONDS)
}

fn pulse(steps: &[Step], tone: SceneTone, rules: &Rules) -> Pulse {
    let reveals =
        |it: &Outcome| matches!(*it, Outcome::Apply(it) if rules.effects()[it].reveals.is_some());
    match tone {
        _ if outcomes(steps).any(reveals) => Pulse::Scan,
        SceneTone::Harm => Pulse::Storm,
        _ => Pulse::Wave,
    }
}
