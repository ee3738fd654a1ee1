//! Abilities. Firing and reloading a weapon are abilities too, so there is one lifecycle.

use gavel_protocol::{ActionId, AttributeId, IdSet, ItemId, StateId, TagId, Text, WeaponId};
use serde::{Deserialize, Serialize};

use super::{Affects, Requirements, Step};

/// Wind-up, commit, channel, recovery.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AbilityDef {
    pub name: Text,
    /// The action whose gate must stay open from start to end.
    pub gate: ActionId,
    /// Asked at the start only.
    pub(crate) requires: Requirements,
    /// Paid at the commit, all or nothing.
    pub costs: Vec<(AttributeId, f32)>,
    /// Paid at each later pulse of a channel.
    pub(crate) pulse_costs: Vec<(AttributeId, f32)>,
    pub cooldown: Option<Cooldown>,
    pub windup: u32,
    pub channel: u32,
    /// The channel goes on until cancelled, and its length is a timeout.
    pub sustained: bool,
    /// The steps run at the commit, and then this often during the channel.
    pub interval: Option<super::Pulses>,
    pub(crate) recovery: u32,
    /// The recovery ends early if its weapon is ready, so that rounding it slows no fire.
    pub(crate) recovers_by_refire: bool,
    /// Held from start to end.
    pub states: IdSet<StateId>,
    /// Held from start to end. They also describe the ability, to those that block or cancel it.
    pub tags: IdSet<TagId>,
    /// It cannot start, or go on, while the character has one of these.
    pub blocked_by: IdSet<TagId>,
    /// Starting it cancels running abilities with one of these.
    pub(crate) cancels: IdSet<TagId>,
    /// Set if the intent must name a character.
    pub aimed: Option<Aimed>,
    /// Set if an event starts it, and not an intent.
    pub trigger: Option<Trigger>,
    pub steps: Vec<Step>,
    pub weapon: Option<(WeaponId, WeaponUse)>,
    /// The item whose use it is.
    pub item: Option<ItemId>,
}

impl AbilityDef {
    /// Whether using it is choosing to attack.
    pub fn is_attack(&self) -> bool {
        self.trigger.is_none() && self.steps.iter().any(|step| step.reaches_enemies(self.aimed))
    }
}

/// What starts an ability by itself. Its `character` target is the other party, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Trigger {
    /// As each life begins, and with a cooldown, again whenever that allows.
    Passive,
    Damaged,
    DealtDamage,
    Blocked,
    Killed,
    /// Just before the death.
    Died,
    Landed,
    Collected,
}

/// A timer that starts at the commit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cooldown {
    /// Abilities of one group share their charges.
    pub(crate) group: u16,
    /// The ticks to regain one charge.
    pub ticks: u32,
    /// The same time, unrounded.
    pub(crate) period: super::Period,
    pub charges: u8,
}

/// Which character an ability may be aimed at.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Aimed {
    pub who: Affects,
    pub range: f32,
    pub(crate) needs_sight: bool,
}

/// What an ability does with its weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WeaponUse {
    Attack,
    Reload,
}
