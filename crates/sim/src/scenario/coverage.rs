//! Which actions of the gating table some scenarios have put to the test.

use std::collections::BTreeSet;

use gavel_protocol::{BlockerKind, Input, Refusal};
use serde::Serialize;

use crate::defs::Verb;

/// Actions, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// A step gave it or held it, and it was let through.
    pub taken: BTreeSet<String>,
    /// A step expected a refusal, and a gating rule had a part in it.
    pub refused: BTreeSet<String>,
}

impl Coverage {
    pub fn merge(&mut self, other: &Self) {
        self.taken.extend(other.taken.iter().cloned());
        self.refused.extend(other.refused.iter().cloned());
    }

    /// Counts an answer that was as its step expected.
    pub(super) fn count(&mut self, action: &str, refusal: Option<&Refusal>) {
        use BlockerKind::{Condition, MissingState, MissingTag, Phase, State, Tag};
        let is_gate =
            |kind| [State, MissingState, Phase, Tag, MissingTag, Condition].contains(&kind);
        match refusal {
            None => drop(self.taken.insert(action.to_owned())),
            Some(refusal) if refusal.blockers.iter().any(|it| is_gate(it.kind)) => {
                self.refused.insert(refusal.action.clone());
            }
            Some(_) => {}
        }
    }
}

/// The actions that these controls ask for.
pub(super) fn held_actions(input: Input) -> impl Iterator<Item = Verb> {
    let walk = ((input.forward, input.right) != (0, 0)).then_some(Verb::Walk);
    let pressed =
        Verb::CONTROLS.into_iter().filter(move |(button, _)| input.buttons.contains(*button));
    pressed.map(|(_, verb)| verb).chain(walk)
}
