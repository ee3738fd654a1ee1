//! Calls the hooks of the mode and of scripts.

use gavel_protocol::{EntityId, ScriptId};

use super::World;
use crate::{Answer, Harm, Hook, features::hooks};

/// The most waiting hooks that a tick calls, as each may cause the next.
const MAX_HOOKS: u32 = 16_384;
/// A larger answer counts as this, so that no multiplier can make it infinite.
const MAX_AMOUNT: f32 = 1e12;

/// Whose hook is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Listener {
    /// Its Rust first, and then its script. It hears nothing outside play.
    Mode,
    Script(ScriptId),
}

impl World {
    /// Calls a hook now.
    pub(crate) fn ask(&mut self, listener: Listener, hook: &Hook) -> Answer {
        let script = match listener {
            Listener::Script(script) => Some(script),
            Listener::Mode => match self.with_mode(|mode, game| mode.on_hook(game, hook)) {
                Some(Answer::Pass) => self.game.secrets.scripts.of_mode,
                answer => return answer.unwrap_or_default(),
            },
        };
        script.map_or(Answer::Pass, |script| hooks::call_script(self, script, hook))
    }

    /// Has a hook called once the world is between two changes.
    pub(crate) fn notify(&mut self, listener: Listener, hook: Hook) {
        self.scratch.hooks.push_back((listener, hook));
    }

    pub(super) fn run_hooks(&mut self) {
        while let Some((listener, hook)) = self.scratch.hooks.pop_front() {
            self.scratch.hooks_run += 1;
            if self.scratch.hooks_run > MAX_HOOKS {
                self.note_limit(1);
            } else {
                self.ask(listener, &hook);
            }
        }
    }

    /// The entity's own script, if it has one, and then the mode.
    pub(crate) fn listeners_of(&self, entity: EntityId) -> impl Iterator<Item = Listener> + use<> {
        let own = hooks::script_of(self, entity).filter(|&it| Some(it) != self.mode_script());
        own.map(Listener::Script).into_iter().chain([Listener::Mode])
    }

    fn mode_script(&self) -> Option<ScriptId> {
        self.game.secrets.scripts.of_mode
    }

    /// The amount that is left when each listener has had its say.
    pub(super) fn ask_amount(&mut self, mut harm: Harm, hook: fn(Harm) -> Hook) -> f32 {
        // Or whether a hook hears of a script's damage would depend on whose it is.
        if self.is_in_a_script() {
            return harm.amount;
        }
        for listener in self.listeners_of(harm.victim.entity) {
            if let Answer::Amount(amount) = self.ask(listener, &hook(harm)) {
                harm.amount = if amount > 0.0 { amount.min(MAX_AMOUNT) } else { return 0.0 };
            }
        }
        harm.amount
    }
}
