//! Admin actions on a room. Each becomes part of a step's input.

use gavel_protocol::{Close, CloseReason, PlayerId};
use gavel_sim::{Directive, UnknownName};

use super::ServerCore;

impl ServerCore {
    /// Removes a player on the next tick, and tells it why. False if there is no such player.
    pub fn kick(&mut self, player: PlayerId, reason: &str) -> bool {
        self.remove(player, Close::new(CloseReason::Kicked, reason))
    }

    /// As [`Self::kick`], with any permanent close reason. A disconnected player loses its seat.
    pub(crate) fn remove(&mut self, player: PlayerId, close: Close) -> bool {
        let is_person = self.seats.taken.contains_key(&player);
        let is_bot = self.world.info(player).is_some_and(|it| it.bot);
        match self.connection_of(player) {
            Some(connection) => self.close(connection, close),
            None if is_bot => self.next_input.leaves.push(player),
            None => {
                self.record_removal(player, &close);
                self.free_seat(player);
            }
        }
        is_person || is_bot
    }

    /// Changes the phase on the next tick, until the match's next stage. A pending reload goes
    /// first, and cancels the change if its game has no such phase.
    pub(crate) fn set_phase(&mut self, name: &str) -> Result<(), UnknownName> {
        self.world.game().rules().find_phase(name)?;
        self.next_phase = Some(name.to_owned());
        Ok(())
    }

    /// Only for a step with no reload, whose ids are known to be the running game's.
    pub(super) fn apply_phase_change(&mut self) {
        let phases = self.world.game().rules().phases();
        let phase = self.next_phase.take().and_then(|name| phases.id(&name));
        self.next_input.directives.extend(phase.map(Directive::SetPhase));
    }
}
