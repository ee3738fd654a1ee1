//! What lately happened to each character, kept for inspection.

use std::mem::discriminant;

use gavel_protocol::Event;

use super::World;

/// Kept of each kind, so that a burst of shots does not push out a death.
const MOST_OF_A_KIND: usize = 4;

impl World {
    pub(super) fn remember(&mut self, event: &Event) {
        let parties = match *event {
            Event::AbilityCommitted { who, .. }
            | Event::Revived { who, .. }
            | Event::Collected { who, .. }
            | Event::WeaponTaken { who, .. } => [Some(who), None],
            Event::Damaged { victim, instigator: other, .. }
            | Event::Died { victim, killer: other, .. } => {
                [Some(victim), other.filter(|other| *other != victim)]
            }
            _ => return,
        };
        for party in parties.into_iter().flatten() {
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
