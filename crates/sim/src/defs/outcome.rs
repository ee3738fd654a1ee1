//! Outcomes: the changes that data can make to the world.

use gavel_protocol::{
    Angle, AreaId, AttributeId, CueId, CutsceneId, DamageTypeId, EffectId, GameEventId, IdSet,
    ItemId, JournalId, PropId, ScriptId, StateId, TagId, TrialId, VariableId,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    Amount, Condition, Location, Play, Prefab,
    variable::{Party, ValueSource},
};

/// Something done to a target. A list of them is flat, so that one pass sees all that it may do:
/// its branches are jumps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// Unless this holds, so many of the next are passed over.
    When(When, u16),
    /// So many of the next are passed over.
    Skip(u16),
    /// The next is done to the instigator.
    OnUser,
    Damage(Damage),
    Restore {
        pool: AttributeId,
        amount: Amount,
    },
    /// Takes from a pool other than health.
    Drain {
        pool: AttributeId,
        amount: Amount,
    },
    /// Restores or takes away until the pool holds `value`.
    Set {
        pool: AttributeId,
        value: Amount,
    },
    /// Gives each carried weapon this many magazines' worth of rounds.
    Ammo {
        magazines: Amount,
    },
    Apply(EffectId),
    Remove(EffectId),
    /// Removes every effect that has one of these tags.
    Dispel(IdSet<TagId>),
    /// Gives a dead player a new life where it lies, with this share of its health.
    Revive {
        health: Amount,
    },
    /// Leaves a lasting area on the ground below the target.
    Area(AreaId),
    Cue {
        cue: CueId,
        size: Option<Amount>,
    },
    /// Puts the target in a trial.
    Trial(TrialId),
    /// Has the whole room watch a cutscene.
    Cutscene(CutsceneId),
    /// Ends the match, once any cutscene is over.
    EndMatch {
        won: bool,
    },
    /// Puts the target in a state until that state's exit.
    Enter(StateId),
    /// Adds to the target's velocity: `away` from the source, level, and `up`.
    Impulse {
        away: Amount,
        up: Amount,
    },
    /// Moves the target at `speed` the way it is walking, or else facing.
    Dash {
        speed: Amount,
        duration: Amount,
    },
    /// Puts the target there. With no `yaw`, it faces as it did.
    Teleport {
        to: Location,
        /// It goes only as far as the straight way there is free.
        sweeps: bool,
        yaw: Option<Angle>,
    },
    Pull(Box<Pull>),
    /// Replaces the target's velocity.
    Launch(Vec3),
    Play {
        prop: PropId,
        play: Play,
    },
    SetVariable {
        variable: VariableId,
        of: Party,
        value: ValueSource,
    },
    AddToVariable {
        variable: VariableId,
        of: Party,
        amount: ValueSource,
    },
    /// One of the game's own events, about that party. The values are in the order of its fields.
    Emit {
        event: GameEventId,
        of: Party,
        values: Vec<ValueSource>,
    },
    Spawn(Box<Summon>),
    /// Removes all of these that the instigator owns.
    Despawn(Prefab),
    Give {
        item: ItemId,
        count: Amount,
    },
    Take {
        item: ItemId,
        count: Amount,
    },
    /// Writes an entry in the target's journal, once.
    Journal(JournalId),
    /// Has a function of a script called, later in the tick.
    Call(ScriptId),
}

impl Outcome {
    pub(crate) fn needs_no_pawn(&self) -> bool {
        matches!(
            self,
            Self::SetVariable { .. }
                | Self::AddToVariable { .. }
                | Self::Emit { .. }
                | Self::Call(_)
        )
    }

    /// Whether any input is `wanted`, of an outcome that changes only a character.
    pub(crate) fn reads(&self, wanted: &mut dyn FnMut(&super::Input) -> bool) -> bool {
        let (amounts, place): (&[&Amount], _) = match self {
            Self::Drain { amount, .. } => (&[amount], None),
            Self::Impulse { away, up } => (&[away, up], None),
            Self::Dash { speed, duration } => (&[speed, duration], None),
            Self::Teleport { to, .. } => (&[], Some(to)),
            Self::Pull(it) => (&[&it.speed, &it.duration, &it.stop, &it.momentum], Some(&it.to)),
            _ => return false,
        };
        amounts.iter().any(|it| it.reads(wanted)) || place.is_some_and(|it| it.reads(wanted))
    }

    /// Where it moves its target to.
    pub(crate) fn destination(&self) -> Option<&Location> {
        match self {
            Self::Teleport { to, .. } => Some(to),
            Self::Pull(it) => Some(&it.to),
            _ => None,
        }
    }

    /// Whether it only steers the list that it is in.
    pub fn is_a_jump(&self) -> bool {
        matches!(self, Self::When(..) | Self::Skip(_) | Self::OnUser)
    }

    /// Whether the character step does this one of `all` on touching a prop, so that clients predict it.
    pub(crate) fn moves_at_once(&self, all: &[Self]) -> bool {
        let is_fixed =
            matches!(self, Self::Teleport { to, sweeps: false, .. } if to.fixed().is_some());
        (is_fixed || matches!(self, Self::Launch(_))) && !all.iter().any(Self::is_a_jump)
    }
}

/// Damage, before mitigation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    pub amount: Amount,
    pub(crate) kind: Option<DamageTypeId>,
    /// Multiplies a hit on the head.
    pub(crate) headshot: f32,
    pub falloff: Option<Falloff>,
    /// The share of the health taken that the instigator regains.
    pub leech: f32,
}

/// Full damage up to `start`, shrinking evenly to `share` of it at `end` and beyond.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Falloff {
    pub start: f32,
    pub end: f32,
    pub(crate) share: f32,
}

impl Falloff {
    /// The share of the damage that is left at `distance`.
    pub fn at(self, distance: f32) -> f32 {
        let along = ((distance - self.start) / (self.end - self.start)).clamp(0.0, 1.0);
        1.0 + (self.share - 1.0) * along
    }
}

/// Draws the target towards a place, through the air and along walls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    pub to: Location,
    pub speed: Amount,
    /// It ends after this many seconds, if the target has neither arrived nor been stopped.
    pub(crate) duration: Amount,
    /// How far short of the place it ends.
    pub(crate) stop: Amount,
    /// The share of its speed that the target keeps afterwards.
    pub(crate) momentum: Amount,
}

/// Makes a plain entity or a character, which the instigator owns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summon {
    pub prefab: Prefab,
    /// Otherwise where the target is.
    pub(crate) at: Option<Location>,
    /// It is attached to the target.
    pub attached: bool,
    /// It is put on the ground below its place.
    pub(crate) falls: bool,
    pub lifetime: Option<Amount>,
    pub(crate) health: Option<Amount>,
    /// The owner's oldest is removed to keep within it.
    pub cap: Option<Amount>,
    pub dies_with_owner: bool,
}

/// The condition of a branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct When(pub(crate) Condition);

/// Goes through a list of outcomes, by its branches.
pub(crate) struct Branches<'a> {
    pub rest: &'a [Outcome],
}

impl<'a> Branches<'a> {
    /// The next outcome that is due, and whether it is done to the user instead of the target.
    pub fn next(
        &mut self,
        mut holds: impl FnMut(&Condition) -> bool,
    ) -> Option<(&'a Outcome, bool)> {
        let mut is_on_user = false;
        loop {
            let outcome = self.rest.split_off_first()?;
            let skipped = match *outcome {
                Outcome::When(ref when, count) => {
                    if holds(&when.0) {
                        0
                    } else {
                        count
                    }
                }
                Outcome::Skip(count) => count,
                Outcome::OnUser => {
                    is_on_user = true;
                    0
                }
                _ => return Some((outcome, is_on_user)),
            };
            self.rest = self.rest.get(usize::from(skipped)..).unwrap_or_default();
        }
    }
}
