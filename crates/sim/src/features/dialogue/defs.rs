//! Dialogue graphs, which never leave the server.

use gavel_protocol::{NodeId, Text};
use serde::Serialize;

use crate::defs::{Condition, Facts, Outcome, Requirements, Table};

#[derive(Debug, Serialize)]
pub(crate) struct DialogueDef {
    pub start: NodeId,
    pub nodes: Table<NodeId, NodeDef>,
}

/// On arrival its outcomes happen, and then the first jump that holds is taken. With no jump it
/// is shown, or if it has no text the conversation ends.
#[derive(Debug, Serialize)]
pub(crate) struct NodeDef {
    /// Without one, the prop speaks.
    pub speaker: Option<Text>,
    pub text: Option<Text>,
    pub picture: Option<String>,
    /// Stands before every choice that leads here.
    pub guard: Guarded,
    pub outcomes: Vec<Outcome>,
    pub jumps: Vec<Jump>,
    pub choices: Vec<ChoiceDef>,
}

/// What locks a way, and what hides it.
#[derive(Debug, Serialize)]
pub(crate) struct Guarded {
    pub requires: Requirements,
    pub shown_if: Option<Condition>,
}

impl Guarded {
    pub fn is_shown(&self, facts: Facts) -> bool {
        self.shown_if.as_ref().is_none_or(|it| it.holds(facts))
    }
}

/// It passes over its destination's guard.
#[derive(Debug, Serialize)]
pub(crate) struct Jump {
    pub when: Option<Condition>,
    pub to: NodeId,
}

#[derive(Debug, Serialize)]
pub(crate) struct ChoiceDef {
    pub name: String,
    /// These two are its own, or else lent by its destination.
    pub text: Text,
    pub picture: Option<String>,
    pub guard: Guarded,
    pub outcomes: Vec<Outcome>,
    /// With none, it ends the conversation.
    pub to: Option<NodeId>,
}

/// The id by which a client takes the choice of this name.
pub fn choice_id(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}
