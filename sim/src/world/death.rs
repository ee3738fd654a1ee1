//! The one door for death.

use gavel_protocol::Event;

use super::{Audience, World, records::Owner};

impl World {
    pub(super) fn anyone_is_dying(&self) -> bool {
        self.state.records.values().any(|record| record.fatal.is_some())
    }

    /// Each life ends once, credited to the hit that took its last health.
    pub(super) fn declare_deaths(&mut self) {
        let dying = self
            .state
            .records
            .iter_mut()
            .filter_map(|(owner, it)| Some((*owner, it.fatal.take()?)));
        for (owner, blame) in dying.collect::<Vec<(Owner, _)>>() {
            let Some(victim) = self.act(owner, |character, cx| {
                character.die(cx);
                character.as_instigator(cx.player)
            }) else {
                continue;
            };
            let killer = blame.by.map(|by| by.actor);
            self.tell(
                Audience::Everyone,
                Event::Died { victim: victim.actor, killer, cause: blame.cause },
            );
            self.score_death(victim, blame.by);
        }
    }
}
