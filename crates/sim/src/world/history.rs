//! What lately happened to each character, kept for inspection.

use std::mem::discriminant;

use gavel_protocol::{Event, Mention};

use super::World;

/// Kept of each kind, so that a burst of shots does not push out a death.
const MOST_OF_A_KIND: usize = 4;
const REMEMBERED: &[&str] =
    &["ability_committed", "revived", "collected", "weapon_taken", "damaged", "died"];

impl World {
    pub(super) fn remember(&mut self, event: &Event) {
        if !event.word().is_some_and(|it| REMEMBERED.contains(&it)) {
            return;
        }
        let mut parties = Vec::new();
        event.visit_mentions(|it| {
            parties.extend(if let Mention::Actor(it) = it { Some(it) } else { None })
        });
        parties.dedup();
        for party in parties {
            let Some(record) = self.state.records.get_mut(&party.into()) else { continue };
            let is_alike = |(_, old): &(_, Event)| discriminant(old) == discriminant(event);
            if record.history.iter().filter(|old| is_alike(old)).count() >= MOST_OF_A_KIND
                && let Some(oldest) = record.history.iter().position(is_alike)
            {
                record.history.remove(oldest);
            }
            record.history.push((self.state.tick, event.clone()));
        }
    }
}
