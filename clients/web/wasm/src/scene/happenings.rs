//! Events, as things to show and play.

use gavel_protocol::{AbilityId, Actor, CueId, Event, Field, SoundKind, to_metres};
use gavel_sim::{
    Rules,
    defs::{Outcome, Step, WeaponUse},
};
use serde::Serialize;
use tsify::Tsify;

use super::{
    looks::{Form, blast_radius},
    tone::SceneTone,
};

/// How near the end of a ray a wall must be, in metres, to have stopped it.
const WALL_MARGIN: f32 = 0.05;

/// `who` is an entity, which may be out of view.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Happening {
    /// Any event with no case of its own, by the name that scenarios give it.
    Other {
        name: &'static str,
        who: u32,
    },
    /// A swing as it begins, and any other attack as it is released.
    Attacked {
        who: u32,
        weapon: u16,
    },
    Reloading {
        who: u32,
    },
    /// `radius` is that of the sphere that the ability reaches.
    Cast {
        who: u32,
        tone: SceneTone,
        radius: Option<f32>,
    },
    /// `wall` points out of the surface that stopped the ray.
    Traced {
        who: u32,
        from: [f32; 3],
        to: [f32; 3],
        wall: Option<[f32; 3]>,
    },
    Hurt {
        who: u32,
        by: Option<u32>,
        blocked: bool,
    },
    Restored {
        who: u32,
        tone: SceneTone,
    },
    Exploded {
        at: [f32; 3],
        tone: SceneTone,
        radius: f32,
    },
    Flared {
        at: [f32; 3],
        tone: SceneTone,
    },
    Heard {
        at: [f32; 3],
        noise: SoundKind,
    },
    Refused,
}

impl Happening {
    pub fn of(event: &Event, rules: &Rules) -> Option<Self> {
        let id = |actor: Actor| actor.entity.0;
        Some(if let Event::AbilityStarted { who, ability } = *event {
            Self::of_use(id(who), ability, false, rules)?
        } else if let Event::AbilityCommitted { who, ability } = *event {
            Self::of_use(id(who), ability, true, rules)?
        } else if let Event::Traced { who, from, to, .. } = *event {
            let (from, to) = (to_metres(from), to_metres(to));
            let margin = (to - from).normalize_or_zero() * WALL_MARGIN;
            let wall = rules.level().ray(to - margin, to + margin).map(|it| it.normal.into());
            Self::Traced { who: id(who), from: from.into(), to: to.into(), wall }
        } else if let Event::Damaged { victim, instigator, amount, absorbed, .. } = *event {
            Self::Hurt { who: id(victim), by: instigator.map(id), blocked: absorbed > amount }
        } else if let Event::Restored { who, pool, .. } = *event {
            Self::Restored { who: id(who), tone: SceneTone::of_attribute(pool, rules) }
        } else if let Event::Cue { cue, at, .. } = *event {
            Self::of_cue(cue, to_metres(at).into(), rules)
        } else if let Event::Heard { kind, near } = *event {
            Self::Heard { at: to_metres(near).into(), noise: kind }
        } else if let Event::Refused { intent: Some(_), .. } = event {
            // Only of an intent: a held control is refused for as long as it is held.
            Self::Refused
        } else {
            let mut who = 0;
            event.visit_fields(|key, field| {
                if let ("who", Field::Actor(actor)) = (key, field) {
                    who = id(actor);
                }
            });
            Self::Other { name: event.word()?, who }
        })
    }

    fn of_use(who: u32, ability: AbilityId, committed: bool, rules: &Rules) -> Option<Self> {
        let def = rules.abilities().get(ability)?;
        match def.weapon {
            Some((_, WeaponUse::Reload)) => (!committed).then_some(Self::Reloading { who }),
            Some((weapon, _)) => {
                let swings =
                    matches!(Form::of(weapon, rules), Form::Polearm | Form::Blade | Form::Club);
                (swings != committed).then_some(Self::Attacked { who, weapon: weapon.0 })
            }
            None => (committed && def.trigger.is_none()).then(|| Self::Cast {
                who,
                tone: SceneTone::of_steps(&def.steps, rules),
                radius: blast_radius(&def.steps),
            }),
        }
    }

    /// A cue is only a name, so it is shown by what comes with it.
    fn of_cue(cue: CueId, at: [f32; 3], rules: &Rules) -> Self {
        let has_cue = |steps: &&Vec<Step>| {
            steps.iter().any(|it| {
                it.outcomes
                    .iter()
                    .any(|it| matches!(*it, Outcome::Cue { cue: it, .. } if it == cue))
            })
        };
        let flying = rules.projectiles().iter().map(|(_, def)| &def.steps).find(has_cue);
        let cast = || rules.abilities().iter().map(|(_, def)| &def.steps).find(has_cue);
        let tone = flying
            .or_else(cast)
            .map_or(SceneTone::Power, |steps| SceneTone::of_steps(steps, rules));
        match flying.and_then(|steps| blast_radius(steps)) {
            Some(radius) => Self::Exploded { at, tone, radius },
            None => Self::Flared { at, tone },
        }
    }
}
