//! What conditions and expressions can read.

use gavel_protocol::{
    AttributeId, ClassId, EffectId, EntityDefId, ItemId, PhaseId, PlayerId, PropId, PropStateId,
    StateId, TagId, TeamId, Tick, Value, VariableId,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Captures, HEALTH, Input, Party, variable::Readers};
use crate::{Character, PlayerState, RoomState, Rules, World, character::Instigator};

/// How far `aim.distance` looks.
const MAX_AIM: f32 = 2000.0;

/// The room, and one character in it.
#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub rules: &'a Rules,
    pub phase: PhaseId,
    pub now: Tick,
    pub room_state: &'a RoomState,
    /// Whom it is asked of. With nobody, all that a character would have reads as 0.
    pub who: Option<(&'a Character, &'a PlayerState)>,
    pub player: Option<PlayerId>,
}

impl Facts<'_> {
    /// The room's, or that of the character, its pawn or its team.
    pub fn variable(self, variable: VariableId) -> Option<Value> {
        let def = &self.rules.variables[variable];
        let holder = def.on.holder(self.who.map(|(it, _)| it.as_instigator(self.player)));
        holder.and_then(|it| self.room_state.variables.stored(variable, it)).or(def.default)
    }

    /// A deadline reads as the seconds left, and what is no number as 1 if it is set.
    fn number(self, value: Value) -> f32 {
        match value {
            Value::Flag(it) => it.into(),
            Value::Integer(it) => it as f32,
            Value::Number(it) => it,
            Value::Deadline(at) => self.rules.tick_rate.seconds(self.now.until(at)),
            Value::Text(_)
            | Value::Position(_)
            | Value::Player(_)
            | Value::Entity(_)
            | Value::Team(_) => 1.0,
        }
    }

    /// Whether it names the character's player, pawn or team.
    fn is_own(self, value: Value) -> bool {
        let Some((me, _)) = self.who else { return false };
        let own = [
            self.player.map(Value::Player),
            me.entity().map(Value::Entity),
            me.team().map(Value::Team),
        ];
        own.contains(&Some(value))
    }
}

/// The circumstances of a use or a hit.
#[derive(Clone, Copy, Default)]
pub(crate) struct HitContext {
    pub by: Option<Instigator>,
    pub target: Option<Instigator>,
    pub point: Option<Vec3>,
    pub distance: f32,
    pub head: bool,
    /// How many others a chain has hit before.
    pub hops: u8,
    pub stacks: u8,
    pub captures: Captures,
}

/// All that an expression looks at.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub user: Facts<'a>,
    pub target: Option<Facts<'a>>,
    pub hit: HitContext,
    /// Only the server has it.
    pub world: Option<&'a World>,
    /// A random number from 0 to 1, if one is needed.
    pub roll: f32,
}

impl<'a> From<Facts<'a>> for Scope<'a> {
    fn from(user: Facts<'a>) -> Self {
        Self { user, target: None, hit: HitContext::default(), world: None, roll: 0.0 }
    }
}

/// A number. What is true or false is 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Operand {
    Attribute(AttributeId),
    Maximum(AttributeId),
    /// What a pool held so many ticks ago.
    Past(AttributeId, u32),
    Item(ItemId),
    Variable(VariableId),
    /// Whether the variable names the character.
    Mine(VariableId),
    Tag(TagId),
    State(StateId),
    /// Its stacks.
    Effect(EffectId),
    Class(ClassId),
    Team(TeamId),
    Phase(PhaseId),
    Prop(PropId, PropStateId, Progress),
    /// How many of these entities the character owns.
    Owned(EntityDefId),
    UpwardSpeed,
    LevelSpeed,
    /// How far away the wall is that it looks at.
    AimDistance,
    IsUser,
    IsAlly,
    IsEnemy,
    IsAlive,
    IsObject,
    Distance,
    Headshot,
    Hops,
    Stacks,
    Held,
    Amount,
}

/// How far a prop must have come towards a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Progress {
    Heading,
    Arrived,
    Either,
}

impl Input {
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Roll(_))
    }

    /// Whether a client cannot work it out for its own character. `audience` gives each variable's.
    pub fn is_unknown_to_clients(&self, audience: impl Fn(VariableId) -> Readers) -> bool {
        matches!(
            self,
            Self::Roll(_)
                | Self::Read(Party::Target, _)
                | Self::Read(_, Operand::Owned(_) | Operand::Distance)
        ) || self.is_secret(audience)
    }

    pub fn is_secret(&self, audience: impl Fn(VariableId) -> Readers) -> bool {
        matches!(*self, Self::Read(_, Operand::Variable(id) | Operand::Mine(id)) if audience(id) == Readers::Server)
    }
}

impl Operand {
    /// What it is taken to be where it cannot be known.
    pub fn ordinary(self) -> f32 {
        match self {
            Self::Maximum(_) | Self::Past(..) => 100.0,
            Self::Attribute(HEALTH) => 60.0,
            Self::Amount => 20.0,
            Self::Distance | Self::AimDistance => 10.0,
            Self::Attribute(_) | Self::Held | Self::Stacks | Self::IsEnemy | Self::IsAlive => 1.0,
            _ => 0.0,
        }
    }
}

impl Scope<'_> {
    pub fn read(&self, input: &Input) -> f32 {
        match *input {
            Input::Read(party, operand) => self.operand(party, operand),
            Input::Captured(slot, _) => self.hit.captures.get(slot),
            Input::Roll(0) => self.roll,
            Input::Roll(nth) => {
                let bits = xxh3_64_with_seed(&self.roll.to_le_bytes(), nth.into());
                (bits >> 40) as f32 / (1 << 24) as f32
            }
        }
    }

    pub fn character(&self, party: Party) -> Option<&Character> {
        Some(self.facts(party).who?.0)
    }

    pub fn party(&self, party: Party) -> Option<Instigator> {
        let known = match party {
            Party::Instigator => self.hit.by,
            Party::Target => self.hit.target,
        };
        known.or_else(|| Some(self.character(party)?.as_instigator(self.facts(party).player)))
    }

    fn facts(&self, party: Party) -> Facts<'_> {
        match party {
            Party::Instigator => self.user,
            Party::Target => self.target.unwrap_or(Facts { who: None, player: None, ..self.user }),
        }
    }

    /// For a party that is no character: a plain entity has health, and an instigator who is gone
    /// has the defaults.
    fn without_a_character(&self, party: Party, id: AttributeId, is_maximum: bool) -> f32 {
        let Some(world) = self.world else { return 0.0 };
        let plain = self.hit.target.and_then(|it| world.entity(it.actor.entity));
        match (party, plain) {
            (Party::Instigator, _) => self.user.rules.attributes[id].default.unwrap_or(0.0),
            (Party::Target, Some(it)) if id == HEALTH => {
                (if is_maximum { it.max_health } else { it.health }) as f32
            }
            (Party::Target, _) => 0.0,
        }
    }

    fn operand(&self, party: Party, operand: Operand) -> f32 {
        let (facts, hit, character) = (self.facts(party), &self.hit, self.character(party));
        let rules = facts.rules;
        let own = |read: &dyn Fn(&Character) -> f32| character.map_or(0.0, read);
        let related = |is: fn(Instigator, Instigator) -> bool| {
            let pair = self.party(Party::Instigator).zip(self.party(party));
            pair.is_some_and(|(user, other)| is(user, other)).into()
        };
        match (operand, character) {
            (Operand::Attribute(id), Some(it)) => it.attribute(id, rules),
            (Operand::Maximum(id), Some(it)) => it.maximum(id, rules),
            (Operand::Attribute(id), None) => self.without_a_character(party, id, false),
            (Operand::Maximum(id), None) => self.without_a_character(party, id, true),
            (Operand::Past(id, ticks), _) => own(&|it| it.past_pool(id, ticks, rules)),
            (Operand::Item(id), _) => facts.who.map_or(0, |(_, it)| it.count(id)).into(),
            (Operand::Variable(id), _) => {
                self.variable(party, id).map_or(0.0, |it| facts.number(it))
            }
            (Operand::Mine(id), _) => facts.variable(id).is_some_and(|it| facts.is_own(it)).into(),
            (Operand::Tag(id), _) => own(&|it| it.tags().contains(id).into()),
            (Operand::State(id), _) => own(&|it| it.states().contains(id).into()),
            (Operand::Effect(id), _) => own(&|it| {
                it.effects().iter().find(|it| it.effect == id).map_or(0, |it| it.stacks).into()
            }),
            (Operand::Class(id), _) => own(&|it| (it.class() == id).into()),
            (Operand::Team(id), _) => {
                self.party(party).is_some_and(|it| it.team == Some(id)).into()
            }
            (Operand::Phase(id), _) => (facts.phase == id).into(),
            (Operand::Prop(prop, state, progress), _) => {
                facts.room_state.has_come(prop, state, progress, facts.now, rules).into()
            }
            (Operand::Owned(def), _) => {
                let owner = self.world.zip(self.party(party));
                owner.map_or(0, |(world, it)| world.owned_entities(it, def).len()) as f32
            }
            (Operand::UpwardSpeed, _) => own(&|it| it.velocity().y),
            (Operand::LevelSpeed, _) => own(&|it| it.velocity().with_y(0.0).length()),
            (Operand::AimDistance, _) => own(&|it| self.along_aim(party, it, MAX_AIM)),
            (Operand::IsUser, _) => related(Instigator::is),
            (Operand::IsAlly, _) => related(Instigator::is_ally_of),
            (Operand::IsEnemy, _) => related(|a, b| !a.is(b) && !a.is_ally_of(b)),
            (Operand::IsAlive, Some(it)) => it.has_health(rules).into(),
            (Operand::IsAlive, None) => (party == Party::Target
                && self.without_a_character(party, HEALTH, false) > 0.0)
                .into(),
            (Operand::IsObject, _) => character
                .map_or(self.party(party).is_some(), |it| it.class_def(rules).object)
                .into(),
            (Operand::Distance, _) => hit.distance,
            (Operand::Headshot, _) => hit.head.into(),
            (Operand::Hops, _) => hit.hops.into(),
            (Operand::Stacks, _) => hit.stacks.into(),
            (Operand::Held, _) => hit.captures.held,
            (Operand::Amount, _) => hit.captures.amount,
        }
    }

    /// The room's, or that of the party, its pawn or its team.
    pub(super) fn variable(&self, party: Party, id: VariableId) -> Option<Value> {
        let def = &self.user.rules.variables[id];
        let holder = def.on.holder(self.party(party));
        holder.and_then(|it| self.user.room_state.variables.stored(id, it)).or(def.default)
    }

    /// How much of `range` is free in the way that `who` looks.
    pub(super) fn along_aim(&self, party: Party, who: &Character, range: f32) -> f32 {
        let facts = self.facts(party);
        let space = facts.room_state.space(facts.rules, facts.now).for_side(who.side(facts.player));
        let eye = who.eye(facts.rules);
        range * space.ray(eye, eye + who.aim() * range).map_or(1.0, |it| it.fraction)
    }
}
