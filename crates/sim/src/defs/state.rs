//! Character states, and what holds them.

use gavel_protocol::{ActionId, IdSet, StateId};
use serde::{Deserialize, Serialize};

/// A state that a character can hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateDef {
    pub layer: String,
    /// The other states of its layer, if that is exclusive.
    pub(crate) excludes: IdSet<StateId>,
    /// Itself, and every state that is held along with it.
    pub(crate) brings: IdSet<StateId>,
    /// The actions that end it, once entered.
    pub exits: Vec<ActionId>,
    /// The ticks after which it ends, once entered.
    pub(crate) duration: Option<u32>,
}

/// Something true of a character, to which data may tie a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Fact {
    Dead,
    Walking,
    Sprinting,
    Crouched,
    Crawling,
    Sitting,
    Vaulting,
    Climbing,
    Sliding,
    Hiding,
    Peeking,
    HoldingBreath,
    Airborne,
    Aiming,
    AimingThrowable,
    Blocking,
    UsingProp,
    Lifting,
    Carrying,
    Injured,
    Exhausted,
}

impl Fact {
    pub const COUNT: usize = Self::Exhausted as usize + 1;
}

/// When states are held without anybody entering them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StateRules {
    pub by_fact: [IdSet<StateId>; Fact::COUNT],
    pub by_phase: Vec<IdSet<StateId>>,
    /// These put a character off its seat, or out of its hiding place.
    pub ousting: IdSet<StateId>,
    /// The share of maximum health below which a character is injured.
    pub injured_below: f32,
    /// The share of maximum stamina at which exhaustion ends.
    pub exhausted_until: f32,
    /// The least ticks between two states entered by choice.
    pub transition_delay: u32,
}

impl StateRules {
    pub fn of(&self, fact: Fact) -> &IdSet<StateId> {
        &self.by_fact[fact as usize]
    }
}
