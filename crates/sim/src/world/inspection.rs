//! What [`World::inspect`](crate::World::inspect) returns. Times are seconds, and lengths metres.

use std::fmt;

use gavel_protocol::{EntityId, Life, PlayerId};
use serde::Serialize;

use super::Rounded;
use crate::Stage;

/// Whom to inspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Player(PlayerId),
    /// The pawn of a player or of nobody, living or dead.
    Entity(EntityId),
}

impl From<PlayerId> for Subject {
    fn from(player: PlayerId) -> Self {
        Self::Player(player)
    }
}

impl From<EntityId> for Subject {
    fn from(entity: EntityId) -> Self {
        Self::Entity(entity)
    }
}

/// Everything about one character, by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Inspection {
    pub name: String,
    /// None for a character that nobody owns.
    pub owner: Option<PlayerId>,
    /// None before a spawn, and while watching.
    pub pawn: Option<EntityId>,
    pub life: Life,
    pub alive: bool,
    pub class: String,
    pub team: Option<String>,
    /// Its feet.
    pub position: [f32; 3],
    pub states: Vec<String>,
    pub tags: Vec<String>,
    pub attributes: Vec<Attribute>,
    pub effects: Vec<Effect>,
    pub abilities: Vec<Ability>,
    /// A weapon's attack and reload are among these.
    pub under_way: Vec<UnderWay>,
    pub weapons: Vec<Weapon>,
    /// Its own, its pawn's, its team's and the room's, where they differ from their defaults.
    pub variables: Vec<Variable>,
    /// Its last few commitments, hits, deaths and pickups, the oldest first.
    pub recent: Vec<Memory>,
    /// The world has no brains, so it is for whoever runs this character's to fill in.
    pub intention: Option<Intention>,
}

/// What a brain is after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Intention {
    pub goal: String,
    /// The actions that are left, the current one first.
    pub plan: Vec<String>,
}

impl Intention {
    pub fn new(goal: String, plan: Vec<String>) -> Self {
        Self { goal, plan }
    }
}

/// One of the subject's attributes, and what makes up its value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attribute {
    pub name: String,
    /// The class's value: a stat before its modifiers, or what a pool starts with.
    pub base: f32,
    pub value: f32,
    /// Only a pool has one.
    pub maximum: Option<f32>,
    pub modifiers: Vec<Modifier>,
}

/// One part of an attribute's value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Modifier {
    pub effect: String,
    /// Its key in the effect's data, such as `add` or `percent`.
    pub kind: &'static str,
    /// For one stack.
    pub amount: f32,
    pub stacks: u8,
}

/// An effect that lasts on the subject.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Effect {
    pub name: String,
    pub stacks: u8,
    /// None for an endless effect.
    pub seconds_left: Option<f32>,
}

/// One of the subject's abilities, and whether it is ready.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ability {
    pub name: String,
    pub charges: u8,
    /// The wait for a charge; 0 if it has one.
    pub cooldown_left: f32,
}

/// An ability that has begun and not ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnderWay {
    pub ability: String,
    pub stage: Stage,
    /// Of this stage.
    pub seconds_left: f32,
}

/// A weapon that the subject carries.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weapon {
    pub name: String,
    pub in_hand: bool,
    /// None for a weapon that needs no ammunition.
    pub magazine: Option<u16>,
    pub reserve: u16,
}

/// A variable, and its value in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

/// Something that lately happened to the subject.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Memory {
    pub seconds_ago: f32,
    pub event: String,
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.class)?;
        self.team.iter().try_for_each(|team| write!(f, " of team {team}"))?;
        match self.owner {
            Some(player) => write!(f, ", player {player}")?,
            None => f.write_str(", owned by nobody")?,
        }
        match self.pawn {
            Some(pawn) => {
                let [x, y, z] = self.position.map(Rounded);
                let health = if self.alive { "alive" } else { "dead" };
                write!(f, ", pawn #{pawn}, life {}, {health} at [{x}, {y}, {z}]", self.life)?;
            }
            None => f.write_str(", no pawn")?,
        }
        let (pools, stats): (Vec<_>, Vec<_>) =
            self.attributes.iter().partition(|it| it.maximum.is_some());
        if let Some(Intention { goal, plan }) = &self.intention {
            row(f, "goal", &[goal])?;
            row(f, "plan", plan)?;
        }
        row(f, "states", &self.states)?;
        row(f, "tags", &self.tags)?;
        row(f, "pools", &pools)?;
        row(f, "stats", &stats)?;
        row(f, "effects", &self.effects)?;
        row(f, "abilities", &self.abilities)?;
        row(f, "under way", &self.under_way)?;
        row(f, "weapons", &self.weapons)?;
        row(f, "variables", &self.variables)?;
        self.recent
            .iter()
            .try_for_each(|it| write!(f, "\n  {:.2} s ago: {}", it.seconds_ago, it.event))
    }
}

/// Writes nothing for no items.
fn row(f: &mut fmt::Formatter<'_>, title: &str, items: &[impl fmt::Display]) -> fmt::Result {
    let Some((first, rest)) = items.split_first() else { return Ok(()) };
    write!(f, "\n  {title}: {first}")?;
    rest.iter().try_for_each(|item| write!(f, ", {item}"))
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, Rounded(self.value))?;
        self.maximum.iter().try_for_each(|&most| write!(f, "/{}", Rounded(most)))?;
        if self.modifiers.is_empty() {
            return Ok(());
        }
        write!(f, " (base {}", Rounded(self.base))?;
        for Modifier { effect, kind, amount, stacks } in &self.modifiers {
            write!(f, "; {kind} {} from {effect} x{stacks}", Rounded(*amount))?;
        }
        f.write_str(")")
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x{}", self.name, self.stacks)?;
        self.seconds_left.iter().try_for_each(|left| write!(f, " ({left:.2} s left)"))
    }
}

impl fmt::Display for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.charges {
            0 => write!(f, "{} (ready in {:.2} s)", self.name, self.cooldown_left),
            1 => f.write_str(&self.name),
            charges => write!(f, "{} ({charges} charges)", self.name),
        }
    }
}

impl fmt::Display for UnderWay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = super::Datum::variant(self.stage);
        write!(f, "{} in {stage} ({:.2} s left)", self.ability, self.seconds_left)
    }
}

impl fmt::Display for Weapon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.magazine.iter().try_for_each(|rounds| write!(f, " {rounds}+{}", self.reserve))?;
        f.write_str(if self.in_hand { " (in hand)" } else { "" })
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}
