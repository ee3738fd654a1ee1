//! A character in a liquid: it sinks slowly, rises while it holds jump, and drowns.

use super::{Character, Context, Signal};
use crate::movement::{MoveParams, Wish};

impl Character {
    /// Changes how this tick's move is made, if it is in a liquid. `rising` is whether it holds
    /// a jump that it is allowed.
    pub(super) fn swim(
        &mut self,
        rising: bool,
        motion: (&mut Wish, &mut MoveParams),
        cx: &mut Context,
    ) {
        let eye = self.eye(cx.rules);
        let is_under = self.pawn.body.swim(motion, eye, rising, &cx.rules.level) && self.is_alive();
        self.pawn.submerged = if is_under { self.pawn.submerged.saturating_add(1) } else { 0 };
        let breathless = self.pawn.submerged.checked_sub(cx.rules.damage.drowning.after);
        if is_under && breathless.is_some_and(|it| it.is_multiple_of(cx.rules.tick_rate.hz())) {
            cx.signals.push(Signal::Drowning);
        }
    }
}
