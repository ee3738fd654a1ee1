//! Intents: each passes its gate, and gets exactly one answer.

use gavel_protocol::{
    ActionId, Actor, AttributeId, Blocker, BlockerKind, Intent, MAX_INTENTS_PER_COMMAND, Op,
    PlayerId, Refusal,
};

use super::{Character, Context, Signal};
use crate::{World, defs::Verb};

/// Whether an intent is carried out, or else all that stands in its way.
pub(crate) type Verdict = Result<(), Vec<Blocker>>;

/// The part of a verb that a client can predict. It may complete the intent for the world.
type Check = fn(&mut Character, &mut Intent, &mut Context) -> Verdict;

/// How an intent for a verb is carried out.
#[derive(Clone, Copy)]
pub(crate) enum Mechanics {
    /// It is a held control, a message or a trigger.
    NotAnIntent,
    /// Within the character's step, so that a client predicts it.
    Predicted(fn(&mut Character, Intent, &mut Context) -> Verdict),
    /// The character's step checks it, and the world then answers.
    Served(Check, fn(&mut World, Actor, Intent) -> Verdict),
    /// The same, and only a player can ask.
    ForPlayer(Check, fn(&mut World, PlayerId, Intent) -> Verdict),
    /// The same, and its feature calls [`World::reply`] later in the tick.
    Queued(Check, fn(&mut World, Actor, Intent)),
}

pub(crate) fn verdict(blockers: Vec<Blocker>) -> Verdict {
    if blockers.is_empty() { Ok(()) } else { Err(blockers) }
}

/// For a refusal that has one cause.
pub(crate) fn only<T>(result: Result<T, Blocker>) -> Result<T, Vec<Blocker>> {
    result.map_err(|blocker| vec![blocker])
}

pub(crate) fn refuse<T>(kind: BlockerKind, name: &str) -> Result<T, Vec<Blocker>> {
    Err(vec![Blocker::new(kind, name)])
}

impl Character {
    pub(super) fn run_intents(&mut self, intents: &[Intent], cx: &mut Context) {
        for &intent in intents.iter().take(MAX_INTENTS_PER_COMMAND) {
            let signal = self.attempt(intent, cx).unwrap_or_else(|blockers| {
                let action = cx.rules.actions.name(intent.action);
                Signal::Refused(Some(intent.seq), Refusal::new(action, blockers))
            });
            cx.signals.push(signal);
            self.refresh(cx);
        }
    }

    fn attempt(&mut self, mut intent: Intent, cx: &mut Context) -> Result<Signal, Vec<Blocker>> {
        if intent.is_outdated() {
            return refuse(BlockerKind::Reloaded, &cx.rules.name);
        }
        only(cx.rules.actions.find(intent.action))?;
        if intent.life != self.life {
            let (have, want) = (f32::from(intent.life.0), f32::from(self.life.0));
            let stale = Blocker::new(BlockerKind::Life, "this one");
            return Err(vec![stale.with_term("life", have, Op::Equal, want)]);
        }
        let Some(verb) = Verb::of(intent.action) else {
            return match cx.rules.custom_action(intent.action) {
                Some(def) if def.message.is_some() => Err(self.not_an_intent(intent.action, cx)),
                Some(_) => {
                    verdict(self.gate(intent.action, cx)).map(|()| Signal::Requested(intent))
                }
                None => self.leave_state(intent, cx).map(|()| Signal::Accepted(intent.seq)),
            };
        };
        match verb.mechanics() {
            Mechanics::NotAnIntent => Err(self.not_an_intent(intent.action, cx)),
            Mechanics::Predicted(act) => {
                act(self, intent, cx).map(|()| Signal::Accepted(intent.seq))
            }
            Mechanics::Served(check, _)
            | Mechanics::ForPlayer(check, _)
            | Mechanics::Queued(check, _) => {
                check(self, &mut intent, cx).map(|()| Signal::Requested(intent))
            }
        }
    }

    /// The check of a verb that needs nothing but its gate.
    pub(crate) fn passes_gate(&mut self, intent: &mut Intent, cx: &mut Context) -> Verdict {
        verdict(self.gate(intent.action, cx))
    }

    /// The same, and a living body.
    pub(crate) fn passes_gate_living(&mut self, intent: &mut Intent, cx: &mut Context) -> Verdict {
        verdict(self.gate_living(intent.action, cx))
    }

    /// For a verb that only ends states. With none to end it does nothing, and is no fault.
    pub(crate) fn exit_state(&mut self, intent: Intent, cx: &mut Context) -> Verdict {
        verdict(self.gate(intent.action, cx))?;
        self.exit_by(intent.action, cx.rules);
        Ok(())
    }

    fn not_an_intent(&self, action: ActionId, cx: &Context) -> Vec<Blocker> {
        let name = format!("{} as an intent", cx.rules.actions.name(action));
        let mut blockers = self.gate(action, cx);
        blockers.push(Blocker::new(BlockerKind::Unavailable, name));
        blockers
    }

    /// Pays for an action that the game adds, and ends the states that it is the way out of.
    pub(crate) fn complete_custom(
        &mut self,
        action: ActionId,
        costs: &[(AttributeId, f32)],
        cx: &Context,
    ) {
        // Its handler may have drained what was there to pay with.
        self.spend(costs, cx.rules).ok();
        self.exit_by(action, cx.rules);
        self.refresh(cx);
    }

    /// An action with no mechanics of its own can still be a state's way out.
    fn leave_state(&mut self, intent: Intent, cx: &Context) -> Verdict {
        let mut blockers = self.gate(intent.action, cx);
        if !self.can_exit_by(intent.action, cx.rules) {
            let name = cx.rules.actions.name(intent.action);
            blockers.push(Blocker::new(BlockerKind::Unavailable, name));
        }
        verdict(blockers)?;
        self.exit_by(intent.action, cx.rules);
        Ok(())
    }
}
