//! Abilities that are bound to a held control, such as jump or aim.

use gavel_protocol::{Buttons, Input, Refusal};
use serde::{Deserialize, Serialize};

use super::{Character, Context, Signal};
use crate::Rules;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bindings {
    /// The bound buttons that were down on the last tick.
    down: Buttons,
    /// Those that an ability has taken, which do nothing else until they are let go.
    taken: Buttons,
}

impl Character {
    /// What stays down while no commands come. Standing up unasked could raise a hidden head into
    /// view, and letting go would loose a drawn bow.
    pub(crate) fn buttons_to_keep(&self, rules: &Rules) -> Buttons {
        let crouch = if self.is_crouched() { Buttons::CROUCH } else { Buttons::NONE };
        let charging =
            self.activations().iter().filter(|it| it.charge(self.clock, rules).is_some());
        charging.fold(crouch, |all, it| all | it.button)
    }

    /// Releases what a button held, and cancels what it kept going.
    pub(super) fn let_go_of_buttons(&mut self, input: Input, cx: &mut Context) {
        self.pawn.bindings.taken.0 &= input.buttons.0;
        while let Some(it) =
            self.pawn.activations.iter_mut().find(|it| !input.buttons.contains(it.button))
        {
            let ability = it.ability();
            it.button = Buttons::NONE;
            if !it.let_go(self.clock, cx.rules) && cx.rules.abilities[ability].sustained {
                self.stop(ability, cx);
            }
        }
    }

    /// Gives the input without the buttons that abilities have taken.
    pub(super) fn press_buttons(&mut self, mut input: Input, cx: &mut Context) -> Input {
        let (rules, was_down) = (cx.rules, std::mem::take(&mut self.pawn.bindings.down));
        if input.buttons == Buttons::NONE || !self.is_alive() {
            return input;
        }
        for &ability in self.abilities(rules).iter() {
            let def = &rules.abilities[ability];
            let Some(button) = def.button.filter(|&it| input.buttons.contains(it)) else {
                continue;
            };
            self.pawn.bindings.down.set(button, true);
            // One that lasts while the button is down needs no fresh press, as a jetpack follows a jump.
            let is_pressed = def.sustained || !was_down.contains(button);
            if is_pressed
                && !self.pawn.bindings.taken.contains(button)
                && def.requires.are_met(self.facts(cx))
            {
                self.pawn.bindings.taken.set(button, true);
                if let Err(blockers) = self.start_by(ability, None, (button, 0.0), cx) {
                    let refusal = Refusal::new(rules.actions.name(def.gate), blockers);
                    cx.signals.push(Signal::Refused(None, refusal));
                }
            }
        }
        input.buttons.set(self.pawn.bindings.taken, false);
        input
    }
}
