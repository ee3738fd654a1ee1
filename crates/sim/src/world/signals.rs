//! Acts on what characters signal.

use gavel_protocol::{Actor, Blocker, BlockerKind, Intent, Refusal};

use super::{Audience, World};
use crate::{
    character::{Instigator, Mechanics, Signal},
    defs::{Trigger, Verb},
    features::hooks,
};

/// The most links in one tick of chains of causes, such as an effect that applies an effect. A
/// hit's own effects and triggers are not counted, so that no other chain can shield its target.
const MAX_CHAINED_SIGNALS: u32 = 4096;

pub(super) struct Pending {
    pub who: Instigator,
    pub signal: Signal,
    pub depth: u8,
    pub view_age: f32,
}

impl World {
    pub(super) fn resolve_signals(&mut self) {
        while let Some(Pending { who, signal, depth, view_age }) = self.scratch.pending.pop_front()
        {
            self.scratch.depth = depth.saturating_add(1);
            match signal {
                Signal::Released(_) | Signal::Pulsed { .. } | Signal::Granted(_)
                    if depth > 1 && !self.allow_chained_signal() => {}
                Signal::Landed { speed } => {
                    self.announce(who.actor, signal);
                    self.fall(who, speed);
                    self.fire_trigger(Trigger::Landed, who.actor, None, speed);
                }
                Signal::Drowning => self.drown(who),
                Signal::Released(release) => self.run_release(who, release, view_age),
                Signal::Pulsed { effect, stacks, from, captures } => {
                    self.run_pulse(who, effect, (stacks, captures), from)
                }
                Signal::Granted(ability) => {
                    _ = self.with_character(who.actor, |it, cx| it.start(ability, None, cx))
                }
                Signal::Feature(signal) => hooks::resolve_signal(self, who, signal),
                Signal::Requested(intent) => self.answer(who.actor, intent),
                report => self.announce(who.actor, report),
            }
        }
        self.scratch.depth = 0;
        hooks::signals_resolved(self);
    }

    fn allow_chained_signal(&mut self) -> bool {
        self.scratch.chained_signals += 1;
        let allowed = self.scratch.chained_signals <= MAX_CHAINED_SIGNALS;
        self.state.tally.limits_reached += u64::from(!allowed);
        allowed
    }

    /// Starts the abilities that wait for `trigger`, if `who` is still in that life. True if any did.
    pub(crate) fn fire_trigger(
        &mut self,
        trigger: Trigger,
        who: Actor,
        other: Option<Actor>,
        amount: f32,
    ) -> bool {
        let rules = &self.game.rules;
        let character = self.character_of(who).filter(|it| it.entity() == Some(who.entity));
        character.is_some_and(|it| it.awaits(trigger, rules) && it.has_health(rules))
            && self.with_character(who, |it, cx| {
                it.trigger(trigger, other.map(|it| it.entity), amount, cx)
            }) == Some(true)
    }

    /// The same, and for its owner too, if it has one.
    pub(super) fn fire_for_side(
        &mut self,
        trigger: Trigger,
        by: Instigator,
        other: Actor,
        amount: f32,
    ) {
        let owner = by.owner.and_then(|it| self.as_party(it));
        for who in [by].into_iter().chain(owner) {
            self.fire_trigger(trigger, who.actor, Some(other), amount);
        }
    }

    fn announce(&mut self, who: Actor, signal: Signal) {
        let audience = match signal {
            Signal::Jumped | Signal::Landed { .. } => Audience::Witnesses(who.entity),
            Signal::Started(ability) | Signal::Committed(ability) | Signal::Ended(ability, _)
                if !self.game.rules.abilities[ability].is_instant_shot() =>
            {
                Audience::Witnesses(who.entity)
            }
            _ => Audience::owner(who),
        };
        if let Some(event) = signal.into_event(who) {
            self.emit(audience, event);
        }
    }

    fn answer(&mut self, who: Actor, intent: Intent) {
        let result = match (Verb::of(intent.action).map(Verb::mechanics), who.player) {
            (None, _) => return self.answer_custom(who, intent),
            (Some(Mechanics::Queued(_, queue)), _) => return queue(self, who, intent),
            (Some(Mechanics::Served(_, answer)), _) => answer(self, who, intent),
            (Some(Mechanics::ForPlayer(_, answer)), Some(player)) => answer(self, player, intent),
            (
                Some(Mechanics::ForPlayer(..) | Mechanics::Predicted(_) | Mechanics::NotAnIntent),
                _,
            ) => {
                let name = self.game.rules.actions.name(intent.action);
                Err(vec![Blocker::new(BlockerKind::Unavailable, name)])
            }
        };
        self.reply(who, intent, result);
    }

    pub(crate) fn reply(&mut self, who: Actor, intent: Intent, result: Result<(), Vec<Blocker>>) {
        let action = self.game.rules.actions.name(intent.action);
        let signal = match result {
            Ok(()) => Signal::Accepted(intent.seq),
            Err(blockers) => Signal::Refused(Some(intent.seq), Refusal::new(action, blockers)),
        };
        self.announce(who, signal);
    }
}
