//! The one condition language, as loading leaves it: names interned, and every `!` folded into
//! the comparison under it, so that whatever fails can be named.

use gavel_protocol::{
    AttributeId, Blocker, BlockerKind, ClassId, ItemId, Op, PhaseId, PlayerId, PropId, PropStateId,
    StateId, TagId, Term, Text, Tick, Value, VariableId,
};
use serde::{Deserialize, Serialize};

use super::variable::Readers;
use crate::{Character, PlayerState, RoomState, Rules};

/// All that a condition looks at.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Condition {
    /// With no parts, true.
    All(Vec<Condition>),
    /// With no parts, false.
    Any(Vec<Condition>),
    /// `name` is the left side as the author wrote it.
    Compare { name: String, have: Operand, op: Op, want: Operand },
}

/// A number. What is true or false is 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Operand {
    Number(f32),
    Attribute(AttributeId),
    Maximum(AttributeId),
    /// So many hundredths of a pool's maximum.
    Percent(AttributeId, f32),
    Item(ItemId),
    Variable(VariableId),
    /// Whether the variable names the character.
    Mine(VariableId),
    Tag(TagId),
    State(StateId),
    Class(ClassId),
    Phase(PhaseId),
    Prop(PropId, PropStateId, Progress),
}

/// How far a prop must have come towards a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Progress {
    Heading,
    Arrived,
    Either,
}

impl Operand {
    fn value(self, facts: Facts) -> f32 {
        let own = |read: &dyn Fn(&Character) -> f32| facts.who.map_or(0.0, |(it, _)| read(it));
        let player_state = facts.who.map(|(_, player_state)| player_state);
        match self {
            Self::Number(number) => number,
            Self::Attribute(id) => own(&|it| it.attribute(id, facts.rules)),
            Self::Maximum(id) => own(&|it| it.maximum(id, facts.rules)),
            Self::Percent(id, percent) => own(&|it| it.maximum(id, facts.rules) * percent / 100.0),
            Self::Item(id) => player_state.map_or(0, |it| it.count(id)).into(),
            Self::Variable(id) => facts.variable(id).map_or(0.0, |it| facts.number(it)),
            Self::Mine(id) => facts.variable(id).is_some_and(|it| facts.is_own(it)).into(),
            Self::Tag(id) => own(&|it| it.tags().contains(id).into()),
            Self::State(id) => own(&|it| it.states().contains(id).into()),
            Self::Class(id) => own(&|it| (it.class() == id).into()),
            Self::Phase(id) => (facts.phase == id).into(),
            Self::Prop(prop, state, progress) => {
                facts.room_state.has_come(prop, state, progress, facts.now, facts.rules).into()
            }
        }
    }

    fn is_secret(self, rules: &Rules) -> bool {
        matches!(self, Self::Variable(id) | Self::Mine(id) if rules.variables[id].audience == Readers::Server)
    }
}

impl Condition {
    pub fn holds(&self, facts: Facts) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(facts)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(facts)),
            Self::Compare { have, op, want, .. } => op.holds(have.value(facts), want.value(facts)),
        }
    }

    /// The props that it asks after.
    pub fn props(&self) -> Vec<PropId> {
        let prop = |it: &Operand| if let Operand::Prop(prop, ..) = *it { Some(prop) } else { None };
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::props).collect(),
            Self::Compare { have, want, .. } => [have, want].into_iter().filter_map(prop).collect(),
        }
    }

    /// Adds each comparison that keeps it from holding, but for those of secret variables.
    fn failures(&self, facts: Facts, terms: &mut Vec<Term>) {
        match self {
            _ if self.holds(facts) => {}
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.failures(facts, terms));
            }
            Self::Compare { have, want, .. }
                if have.is_secret(facts.rules) || want.is_secret(facts.rules) => {}
            Self::Compare { name, have, op, want } => {
                terms.push(Term::new(name, have.value(facts), *op, want.value(facts)));
            }
        }
    }
}

/// A condition, and what a player who fails it is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Requirement {
    pub condition: Condition,
    /// The condition as it was written.
    pub source: String,
    pub reason: Option<Text>,
    pub badge: Option<Text>,
}

impl Requirement {
    pub fn blocker(&self, facts: Facts) -> Option<Blocker> {
        if self.condition.holds(facts) {
            return None;
        }
        let mut terms = Vec::new();
        self.condition.failures(facts, &mut terms);
        let name = terms.first().map_or("something more", |term| &term.name);
        let mut blocker = Blocker::new(BlockerKind::Condition, name);
        (blocker.reason, blocker.badge) = (self.reason.clone(), self.badge.clone().map(Box::new));
        blocker.terms = terms;
        Some(blocker)
    }
}

/// What a `requires` key asks: all of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Requirements(pub Vec<Requirement>);

impl Requirements {
    pub fn are_met(&self, facts: Facts) -> bool {
        self.0.iter().all(|it| it.condition.holds(facts))
    }

    pub fn blockers(&self, facts: Facts) -> impl Iterator<Item = Blocker> {
        self.0.iter().filter_map(move |it| it.blocker(facts))
    }
}
