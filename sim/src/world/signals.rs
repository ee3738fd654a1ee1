//! Acts on what characters signal.

use gavel_protocol::{AbilityId, Actor, Blocker, BlockerKind, Event, Intent, Refusal};

use super::{Audience, World};
use crate::{
    character::{Instigator, Signal},
    defs::Verb,
};

/// The longest chain of causes within a tick, such as an effect that applies an effect.
const MAX_DEPTH: u8 = 8;

pub(super) struct Pending {
    pub who: Instigator,
    pub signal: Signal,
    pub depth: u8,
}

impl World {
    pub(super) fn resolve_signals(&mut self) {
        while let Some(Pending { who, signal, depth }) = self.scratch.pending.pop_front() {
            self.scratch.depth = depth.saturating_add(1);
            match signal {
                Signal::Released(_) | Signal::Pulsed { .. } if depth > MAX_DEPTH => {}
                Signal::Released(release) => self.run_release(who, release),
                Signal::Pulsed { effect, stacks, from } => {
                    self.run_pulse(who, effect, stacks, from)
                }
                Signal::Requested(intent) => self.answer(who.actor, intent),
                report => self.announce(who.actor, report),
            }
        }
        self.scratch.depth = 0;
    }

    fn announce(&mut self, who: Actor, signal: Signal) {
        let owner = Audience::owner(who);
        // Others see a weapon's use in its states and its traces, which cost fewer bytes.
        let onlookers = |ability: AbilityId| match self.game.rules.abilities[ability].weapon {
            Some(_) => owner,
            None => Audience::Witnesses(who.entity),
        };
        let (audience, event) = match signal {
            Signal::Accepted(intent) => (owner, Event::Accepted { intent }),
            Signal::Refused(intent, refusal) => (owner, Event::Refused { intent, refusal }),
            Signal::Jumped => (owner, Event::Jumped { who }),
            Signal::Landed { .. } => (owner, Event::Landed { who }),
            Signal::Started(ability) => {
                (onlookers(ability), Event::AbilityStarted { who, ability })
            }
            Signal::Committed(ability) => {
                (onlookers(ability), Event::AbilityCommitted { who, ability })
            }
            Signal::Ended(ability, reason) => {
                (onlookers(ability), Event::AbilityEnded { who, ability, reason })
            }
            Signal::Requested(_) | Signal::Released(_) | Signal::Pulsed { .. } => return,
        };
        self.tell(audience, event);
    }

    fn answer(&mut self, who: Actor, intent: Intent) {
        let result = match (Verb::of(intent.action), who.player) {
            (Some(Verb::Respawn), Some(player)) => self.request_respawn(player),
            _ => {
                let action = self.game.rules.actions.name(intent.action);
                Err(Blocker::new(BlockerKind::Unavailable, action))
            }
        };
        let signal = match result {
            Ok(()) => Signal::Accepted(intent.seq),
            Err(blocker) => {
                let action = self.game.rules.actions.name(intent.action);
                Signal::Refused(Some(intent.seq), Refusal::new(action, vec![blocker]))
            }
        };
        self.announce(who, signal);
    }
}
