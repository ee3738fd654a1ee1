//! Asks the gating table before acting, so that the server seldom has to refuse.

use std::collections::HashMap;

use gavel_protocol::{ActionId, IdSet, StateId, TagId};

use crate::Senses;

/// When this many answers are remembered, all are forgotten.
const MAX_ANSWERS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Gates {
    answers: HashMap<(ActionId, IdSet<StateId>, IdSet<TagId>), bool>,
}

impl Gates {
    /// Whether the character's states and tags allow `action`. A brain does not sense the phase,
    /// so any phase will do.
    pub fn permit(&mut self, action: ActionId, &Senses { rules, me, .. }: &Senses) -> bool {
        if self.answers.len() == MAX_ANSWERS {
            self.answers.clear();
        }
        *self.answers.entry((action, me.states(), me.tags())).or_insert_with(|| {
            let states: Vec<_> = me.states().iter().map(|id| rules.states().name(id)).collect();
            let tags: Vec<_> = me.tags().iter().map(|id| rules.tags().name(id)).collect();
            let action = rules.actions().name(action);
            let mut phases = rules.phases().names();
            phases.any(|phase| matches!(rules.explain(action, &states, phase, &tags), Ok(Ok(()))))
        })
    }
}
