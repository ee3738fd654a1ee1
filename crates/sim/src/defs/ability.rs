//! Abilities. Firing and reloading a weapon are abilities too, so there is one lifecycle.

use super::Target;
use gavel_protocol::{
    ActionId, AttributeId, Buttons, EffectId, IdSet, ItemId, StateId, TagId, Text, WeaponId,
};
use serde::{Deserialize, Serialize};

use super::{Affects, Amount, Condition, Requirements, Step};

/// Wind-up, commit, channel, recovery.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AbilityDef {
    pub name: Text,
    /// The action whose gate must stay open from start to end.
    pub gate: ActionId,
    /// Asked at the start only.
    pub(crate) requires: Requirements,
    /// Paid at the commit, all or nothing.
    pub costs: Vec<(AttributeId, Amount)>,
    /// Paid at each later pulse of a channel.
    pub(crate) pulse_costs: Vec<(AttributeId, Amount)>,
    pub cooldown: Option<Cooldown>,
    pub windup: u32,
    /// In place of the wind-up and the cooldown, or a weapon's refire, where they are expressions.
    pub(crate) timing: Timing,
    /// Set if the wind-up lasts until the player lets go.
    pub hold: Option<Hold>,
    /// Pressing it uses the ability, and letting go releases or cancels it.
    pub button: Option<Buttons>,
    /// The effect that its commit applies, which puts its recast in its place.
    pub(crate) recast: Option<EffectId>,
    /// Bots use it exactly when this holds, with the enemy that they see as the target.
    pub(crate) bot_when: Option<Condition>,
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
    /// Whether it is a weapon's shot that leaves as the trigger is pulled. Onlookers learn of those
    /// by their traces and projectiles alone, since a gun makes many a second.
    pub(crate) fn is_instant_shot(&self) -> bool {
        let shoots =
            |it: &Step| matches!(it.target, Target::Ray { .. } | Target::Projectile { .. });
        matches!(self.weapon, Some((_, WeaponUse::Attack)))
            && (self.windup, self.channel) == (0, 0)
            && self.hold.is_none()
            && self.timing.windup.is_none()
            && self.steps.iter().any(shoots)
    }

    /// Whether using it is choosing to attack.
    pub fn is_attack(&self) -> bool {
        self.trigger.is_none() && self.steps.iter().any(|step| step.reaches_enemies(self.aimed))
    }
}

/// Times in seconds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub windup: Option<Amount>,
    pub cooldown: Option<Amount>,
    pub refire: Option<Amount>,
}

/// How an ability is charged up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hold {
    /// The ticks after which it is fully charged.
    pub full: u32,
    /// The ticks after which it goes off by itself.
    pub(crate) limit: Option<u32>,
}

/// What starts an ability by itself. Its `character` target is the other party, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Trigger {
    /// As each life begins, and with a cooldown, again whenever that allows.
    Passive,
    Damaged,
    DealtDamage,
    DealtHealing,
    Blocked,
    Killed,
    /// On a hit that would kill. If it starts, its owner is left with 1 health instead.
    Dying,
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
