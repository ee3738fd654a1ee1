//! Events, as things to show and play.

use gavel_protocol::{
    AbilityId, Actor, Cause, Direction, Event, Field, SoundKind, Surface, to_metres,
};
use gavel_sim::{
    Rules,
    defs::{Step, Target, WeaponUse},
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{
    cues,
    looks::{Flight, Form, ProjectileLook, blast_radius, launched, lifts_user},
    meta,
    tone::SceneTone,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Beam {
    Tracer,
    Lightning,
}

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
    /// A held weapon is fully drawn in `seconds`. With none, it is no longer being drawn.
    Drawing {
        who: u32,
        seconds: Option<f32>,
    },
    Reloading {
        who: u32,
    },
    /// `radius` is that of the sphere that the ability reaches.
    Cast {
        who: u32,
        tone: SceneTone,
        radius: Option<f32>,
        /// It pushes its user.
        lifts: bool,
    },
    /// `normal` points out of what stopped the ray, unless that was a body.
    Traced {
        who: u32,
        from: Vec3,
        to: Vec3,
        beam: Beam,
        /// It need not start from its user.
        may_hop: bool,
        normal: Option<Vec3>,
        /// What it met stays where it is, so a mark can be left.
        marks: bool,
    },
    Hurt {
        who: u32,
        by: Option<u32>,
        blocked: bool,
        /// By a hook, whose chain stays on it for a moment.
        hooked: bool,
        at: Option<Vec3>,
        normal: Option<Vec3>,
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
    /// A cue that reaches `radius` around its user.
    Pulsed {
        at: [f32; 3],
        tone: SceneTone,
        radius: f32,
        pulse: cues::Pulse,
    },
    /// The cue of a teleport, which goes `back` to an earlier place or else onward.
    Warped {
        who: u32,
        size: Option<f32>,
        back: bool,
    },
    /// A rope from the eyes, which holds for `seconds`.
    Roped {
        who: u32,
        reach: Vec3,
        seconds: f32,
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
        } else if let Event::AbilityEnded { who, ability, .. } = *event
            && rules.abilities().get(ability).is_some_and(|it| it.hold.and(it.weapon).is_some())
        {
            Self::Drawing { who: id(who), seconds: None }
        } else if let Event::Traced { who, cause, from, to, normal, surface } = *event {
            Self::of_trace((id(who), cause), [from, to].map(to_metres), normal.zip(surface), rules)
        } else if let Event::Damaged {
            victim,
            instigator,
            cause,
            amount,
            absorbed,
            at,
            normal,
            ..
        } = *event
        {
            let (at, normal) = (at.map(to_metres), normal.map(Direction::vector));
            Self::Hurt {
                who: id(victim),
                by: instigator.map(id),
                blocked: absorbed > amount,
                hooked: is_a_hook(cause, rules),
                at,
                normal,
            }
        } else if let Event::Restored { who, pool, .. } = *event {
            Self::Restored { who: id(who), tone: SceneTone::of_attribute(pool, rules) }
        } else if let Some(cue) = cues::happening(event, rules) {
            cue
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
                if let Some(hold) = def.hold.filter(|_| !committed) {
                    let seconds = Some(rules.tick_rate().seconds(hold.full));
                    return Some(Self::Drawing { who, seconds });
                }
                let swings = def.hold.is_none() && Form::of(weapon, rules).swings();
                (swings != committed).then_some(Self::Attacked { who, weapon: weapon.0 })
            }
            None => (committed && def.trigger.is_none()).then(|| Self::Cast {
                who,
                tone: SceneTone::of_steps(&def.steps, rules),
                radius: blast_radius(&def.steps),
                lifts: lifts_user(&def.steps),
            }),
        }
    }

    fn of_trace(
        (who, cause): (u32, Cause),
        [from, to]: [Vec3; 2],
        met: Option<(Direction, Surface)>,
        rules: &Rules,
    ) -> Self {
        let beam = match cause {
            Cause::Ability(it) => meta::word(rules.abilities(), it, "beam"),
            Cause::Weapon(it) => meta::word(rules.weapons(), it, "beam"),
            _ => None,
        };
        let hops = |it: &Step| it.from.is_some() || matches!(it.target, Target::Nearest { .. });
        Self::Traced {
            who,
            from,
            to,
            beam: beam.unwrap_or(Beam::Tracer),
            may_hop: steps_of(cause, rules).iter().any(hops),
            normal: met.filter(|it| it.1 != Surface::Body).map(|it| it.0.vector()),
            marks: met.is_some_and(|it| it.1 == Surface::Level),
        }
    }
}

fn steps_of(cause: Cause, rules: &Rules) -> &[Step] {
    let ability = match cause {
        Cause::Ability(it) => Some(it),
        Cause::Weapon(it) => rules.weapons().get(it).map(|it| it.attack),
        _ => None,
    };
    ability.and_then(|it| rules.abilities().get(it)).map_or(&[], |it| &it.steps)
}

fn is_a_hook(cause: Cause, rules: &Rules) -> bool {
    launched(steps_of(cause, rules)).any(|it| ProjectileLook::of(it, rules).flight == Flight::Hook)
}
