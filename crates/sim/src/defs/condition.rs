//! Conditions, as loading leaves them: names interned, and every `!` folded into the comparison
//! under it, so that whatever fails can be named.

use gavel_protocol::{Blocker, BlockerKind, Op, PropId, Term, Text};
use serde::{Deserialize, Serialize};

use super::{Expression, Facts, Input, Operand, Scope};

/// Something that holds or does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Condition {
    /// With no parts, true.
    All(Vec<Condition>),
    /// With no parts, false.
    Any(Vec<Condition>),
    /// `name` is the left side as the author wrote it.
    Compare { name: String, have: Expression, op: Op, want: Expression },
}

impl Condition {
    pub fn holds(&self, facts: Facts) -> bool {
        self.holds_in(&facts.into())
    }

    pub fn holds_in(&self, scope: &Scope) -> bool {
        self.evaluate(&|input| scope.read(input))
    }

    pub fn evaluate(&self, read: &dyn Fn(&Input) -> f32) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.evaluate(read)),
            Self::Any(parts) => parts.iter().any(|part| part.evaluate(read)),
            Self::Compare { have, op, want, .. } => {
                op.holds(have.evaluate(read), want.evaluate(read))
            }
        }
    }

    /// Whether any of its inputs is `wanted`.
    pub fn reads(&self, wanted: &mut dyn FnMut(&Input) -> bool) -> bool {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|it| it.reads(wanted)),
            Self::Compare { have, want, .. } => have.reads(wanted) || want.reads(wanted),
        }
    }

    /// The props that it asks after.
    pub fn props(&self) -> Vec<PropId> {
        let mut props = Vec::new();
        self.reads(&mut |input| {
            if let Input::Read(_, Operand::Prop(prop, ..)) = *input {
                props.push(prop);
            }
            false
        });
        props
    }

    /// Adds each comparison that keeps it from holding, but for those of secret variables.
    fn failures(&self, scope: &Scope, terms: &mut Vec<Term>) {
        match self {
            _ if self.holds_in(scope) => {}
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.failures(scope, terms));
            }
            _ if self
                .reads(&mut |it| it.is_secret(|id| scope.user.rules.variables[id].audience)) => {}
            Self::Compare { name, have, op, want } => {
                terms.push(Term::new(name, have.value(scope), *op, want.value(scope)));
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
        self.condition.failures(&facts.into(), &mut terms);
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
