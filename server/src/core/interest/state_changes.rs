//! What one tick did to the state that each client is kept up to date with: props and variables.

use gavel_protocol::{Event, Holder, PropId, VariableId};

#[derive(Debug, Default)]
pub(in crate::core) struct StateChanges {
    pub props: Vec<PropId>,
    pub variables: Vec<(Holder, VariableId)>,
    pub was_reset: bool,
    /// A player's team or pawn may be another, and so may the variables that it can read.
    pub affects_readers: bool,
}

impl StateChanges {
    /// Replaces what it held.
    pub fn fill<'a>(&mut self, events: impl Iterator<Item = &'a Event>) {
        self.props.clear();
        self.variables.clear();
        (self.was_reset, self.affects_readers) = (false, false);
        for event in events {
            if let Event::PropPlayed { prop, .. } = *event {
                self.props.push(prop);
            }
            if let Event::VariableChanged { holder, variable, .. } = *event {
                self.variables.push((holder, variable));
            }
            self.was_reset |= matches!(event, Event::Reset);
            self.affects_readers |= matches!(
                event,
                Event::PlayerUpdated(_)
                    | Event::PlayerLeft { .. }
                    | Event::Spawned { .. }
                    | Event::Revived { .. }
            );
        }
    }
}
