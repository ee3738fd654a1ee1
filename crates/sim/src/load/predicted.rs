//! Decides which of the outcomes that a user does to itself its client can predict.

use super::Names;
use crate::defs::{Anchor, Condition, Input, Location, Outcome, Party, Readers, ValueType};

/// Whether a client knows all that `condition` reads.
pub(super) fn is_known(condition: &Condition, names: &Names) -> bool {
    !condition.reads(&mut |it| is_unknown(it, names))
}

/// Whether the character step can do `outcome`, with no more than a client knows.
pub(super) fn is_predictable(outcome: &Outcome, names: &Names) -> bool {
    let is_own = match outcome {
        Outcome::When(when, _) => is_known(&when.0, names),
        Outcome::Teleport { to, .. } => knows_anchor(to, names),
        Outcome::Pull(it) => knows_anchor(&it.to, names),
        Outcome::Skip(_)
        | Outcome::OnUser
        | Outcome::Apply(_)
        | Outcome::Remove(_)
        | Outcome::Dispel(_)
        | Outcome::Drain { .. }
        | Outcome::Enter(_)
        | Outcome::Impulse { .. }
        | Outcome::Launch(_)
        | Outcome::Dash { .. } => true,
        _ => false,
    };
    is_own && !outcome.reads(&mut |it| is_unknown(it, names))
}

fn knows_anchor(place: &Location, names: &Names) -> bool {
    match place.anchor {
        Anchor::Fixed(_) | Anchor::Body(Party::Instigator, _) => true,
        Anchor::Variable(id) => {
            let def = &names.variables[id];
            def.audience != Readers::Server && def.value_type == ValueType::Position
        }
        Anchor::Body(Party::Target, _) | Anchor::Hit | Anchor::Owned(_) => false,
    }
}

fn is_unknown(input: &Input, names: &Names) -> bool {
    input.is_unknown_to_clients(|id| names.variables[id].audience)
}

/// Whether it is predicted wherever it is written, and so may run before what is written before it.
pub(super) fn goes_first(outcome: &Outcome) -> bool {
    outcome.is_a_jump()
        || matches!(
            outcome,
            Outcome::Apply(_) | Outcome::Enter(_) | Outcome::Impulse { .. } | Outcome::Dash { .. }
        )
}
