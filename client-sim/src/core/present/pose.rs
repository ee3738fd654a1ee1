//! How a body is to be posed, whatever a game calls its states.

use gavel_protocol::{AbilityId, ClassId, EntityView};
use gavel_sim::{Rules, defs::Posture};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Standing,
    Crouching,
    Prone,
    Seated,
    Airborne,
    Sliding,
    Climbing,
    Stunned,
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Hands {
    Ready,
    Aiming,
    Blocking,
    Throwing,
    Reloading,
    Casting,
    Reaching,
    Carrying,
}

impl Stance {
    pub fn of(state: &EntityView, rules: &Rules) -> Self {
        let bearing = rules.animation_state(state);
        match rules.posture_of(state) {
            _ if state.health == 0 => Self::Dead,
            _ if bearing.scrambling => Self::Climbing,
            _ if bearing.sliding => Self::Sliding,
            Posture::Crawling => Self::Prone,
            Posture::Sitting => Self::Seated,
            Posture::Crouching => Self::Crouching,
            _ if bearing.stunned => Self::Stunned,
            _ if bearing.airborne => Self::Airborne,
            Posture::Standing => Self::Standing,
        }
    }
}

impl Hands {
    pub fn of(state: &EntityView, is_carrying: bool, rules: &Rules) -> Self {
        let bearing = rules.animation_state(state);
        let is_doing = |it: AbilityId| rules.abilities()[it].states.intersects(&state.states);
        let reload = state.weapon.and_then(|it| rules.weapons().get(it)?.reload);
        let class = rules.classes().get(ClassId(state.def));
        let mut thrown = rules.weapons().iter().filter(|(_, def)| rules.slots()[def.slot].thrown);
        let mut uses = rules.items().iter().filter_map(|(_, def)| def.usage.as_ref());
        if is_carrying {
            Self::Carrying
        } else if bearing.blocking {
            Self::Blocking
        } else if reload.is_some_and(is_doing) {
            Self::Reloading
        } else if bearing.aiming_throwable || thrown.any(|(_, def)| is_doing(def.attack)) {
            Self::Throwing
        } else if class.is_some_and(|it| it.abilities.iter().copied().any(is_doing)) {
            Self::Casting
        } else if bearing.reaching || uses.any(|it| is_doing(it.ability)) {
            Self::Reaching
        } else if bearing.aiming {
            Self::Aiming
        } else {
            Self::Ready
        }
    }
}
