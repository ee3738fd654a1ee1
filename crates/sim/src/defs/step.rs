//! The small parts from which abilities, effects and pickups are put together.

use gavel_protocol::{
    Angle, AreaId, AttributeId, CueId, CutsceneId, DamageTypeId, EffectId, EntityDefId,
    GameEventId, IdSet, ItemId, JournalId, ProjectileId, PropId, ScriptId, StateId, TagId, TrialId,
    Value, VariableId,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    Aimed, Play,
    variable::{Party, ValueSource},
};

/// Finds targets, and does the same things to each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub target: Target,
    pub affects: Affects,
    /// A target is hit once in the whole activation, however many pulses find it.
    pub once: bool,
    pub outcomes: Vec<Outcome>,
}

impl Step {
    /// Whether an ability's user does this step's predicted outcomes itself. What follows a
    /// revival is for the next life.
    pub(crate) fn is_predicted(&self) -> bool {
        self.target == Target::Own
            && !self.outcomes.iter().any(|it| matches!(it, Outcome::Revive { .. }))
    }

    /// Whether a hit on the head counts for more, or less, than another.
    pub(crate) fn has_headshot(&self) -> bool {
        self.outcomes.iter().any(|it| matches!(it, Outcome::Damage(it) if it.headshot != 1.0))
    }

    pub(crate) fn reaches_enemies(&self, aimed: Option<Aimed>) -> bool {
        match self.target {
            Target::Own => false,
            Target::Character => aimed.is_some_and(|aimed| aimed.who.enemies),
            Target::Projectile { .. } => true,
            Target::Point { .. } => self.outcomes.iter().any(|it| matches!(it, Outcome::Area(_))),
            _ => self.affects.enemies,
        }
    }
}

/// How a step finds its targets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The user.
    Own,
    /// The character that was aimed at, that a projectile struck, or that set off a trigger.
    Character,
    /// The first body on each of `count` rays, which stray by up to `spread`.
    Ray { range: f32, count: u8, spread: f32, aimed_spread: f32 },
    /// Everybody in sight within `range`, and within `half_angle` of the aim.
    Cone { range: f32, half_angle: f32 },
    /// The place up to `range` along the aim, short of the level. It takes only areas, cues and spawns.
    Point { range: f32 },
    /// Launches `count` projectiles, whose own steps do the rest.
    Projectile { projectile: ProjectileId, count: u8, spread: f32, aimed_spread: f32 },
    /// Everybody in sight within `radius`.
    Area { radius: f32 },
}

/// Whom something may touch, by their relation to its user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Affects {
    pub own: bool,
    pub allies: bool,
    pub enemies: bool,
    /// The dead instead of the living.
    pub dead: bool,
}

/// Something done to a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Damage(Damage),
    Restore {
        pool: AttributeId,
        amount: Magnitude,
    },
    /// Takes from a pool other than health.
    Drain {
        pool: AttributeId,
        amount: Magnitude,
    },
    /// Restores or takes away until the pool holds `value`.
    Set {
        pool: AttributeId,
        value: Magnitude,
    },
    /// Gives each carried weapon this many magazines' worth of rounds.
    Ammo {
        magazines: f32,
    },
    Apply(EffectId),
    Remove(EffectId),
    /// Removes every effect that has one of these tags.
    Dispel(IdSet<TagId>),
    /// Gives a dead player a new life where it lies, with this share of its health.
    Revive {
        health: f32,
    },
    /// Leaves a lasting area on the ground below the target.
    Area(AreaId),
    Cue(CueId),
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
        away: f32,
        up: f32,
    },
    /// Moves the target at `speed` the way it is walking, or else facing.
    Dash {
        speed: f32,
        ticks: u32,
    },
    /// Puts the target there, if it fits. With no `yaw`, it faces as it did.
    Teleport {
        feet: Vec3,
        yaw: Option<Angle>,
    },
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
        amount: Value,
    },
    /// One of the game's own events, about that party. The values are in the order of its fields.
    Emit {
        event: GameEventId,
        of: Party,
        values: Vec<ValueSource>,
    },
    /// Makes a plain entity where the target is, which the instigator owns.
    Spawn {
        entity: EntityDefId,
        /// It is attached to the target.
        attached: bool,
    },
    Give {
        item: ItemId,
        count: u16,
    },
    Take {
        item: ItemId,
        count: u16,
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

    /// Whether the character step does this on touching a prop, so that clients predict it.
    pub(crate) fn moves_at_once(&self) -> bool {
        matches!(self, Self::Teleport { .. } | Self::Launch(_))
    }

    /// Whether the character step does this to its own character, so that clients predict it.
    pub(crate) fn is_predicted(&self) -> bool {
        matches!(self, Self::Apply(_) | Self::Enter(_) | Self::Impulse { .. } | Self::Dash { .. })
    }
}

/// Damage, before mitigation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    pub amount: Magnitude,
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

/// `base`, plus a random part up to `random`, plus `per_point` times an attribute of the instigator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Magnitude {
    pub base: f32,
    pub random: f32,
    pub per_point: f32,
    pub of: Option<AttributeId>,
}
