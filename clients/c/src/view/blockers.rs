//! Why something is refused or locked. Events, the prompt and choices share these lists.

use gavel_protocol::Blocker;
use gavel_sim::Rules;

use super::View;
use crate::{
    memory::growable,
    values::{GavelRange, GavelString, GavelText},
};

/// One thing that stands in an action's way.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelBlocker {
    pub size: u32,
    /// Such as "state", "cost" or "condition". docs/designer/gating.md lists them.
    pub kind: GavelString,
    /// The state, attribute or other thing at fault.
    pub name: GavelString,
    /// What to tell the player.
    pub sentence: GavelText,
    /// The author's short label, if any.
    pub badge: GavelText,
    /// For `gavel_get_term`.
    pub terms: GavelRange,
}

/// A comparison that failed: `have op want` is false.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelTerm {
    pub size: u32,
    pub have: f32,
    pub want: f32,
    /// "<", "<=", "==", "!=", ">=" or ">".
    pub op: GavelString,
    pub name: GavelString,
    /// What players call `name`, if it is one of the game's definitions.
    pub title: GavelText,
}
growable!(GavelBlocker, GavelTerm);

impl View {
    pub(super) fn add_blockers(&mut self, blockers: &[Blocker], rules: &Rules) -> GavelRange {
        let (first, strings) = (self.blockers.len() as u32, &mut self.strings);
        for blocker in blockers {
            self.blockers.push(GavelBlocker {
                size: 0,
                kind: strings.keep(blocker.kind.key()),
                name: strings.keep(&blocker.name),
                sentence: strings.text(&blocker.sentence()),
                badge: strings.optional(blocker.badge.as_deref()),
                terms: GavelRange {
                    first: self.terms.len() as u32,
                    count: blocker.terms.len() as u32,
                },
            });
            self.terms.extend(blocker.terms.iter().map(|term| GavelTerm {
                size: 0,
                have: term.have,
                want: term.want,
                op: strings.word(term.op),
                name: strings.keep(&term.name),
                title: strings.optional(rules.term_label(&term.name).as_ref()),
            }));
        }
        GavelRange { first, count: blockers.len() as u32 }
    }
}
