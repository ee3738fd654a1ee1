//! A character's side of conversations, puzzles and trials. It is in one for as long as it holds
//! the state that the scene's `Leave` action ends; the world keeps the rest.

use gavel_protocol::{Blocker, BlockerKind, Ending, IdSet, Intent, PropId};

use crate::{
    Rules,
    character::{Character, Context, Verdict, verdict},
    defs::Verb,
};

/// How far past a prop's reach a scene goes on, so that coming to a halt does not end it.
const SLACK: f32 = 1.0;

impl Character {
    /// The check of starting one at a prop.
    pub(crate) fn may_start_scene(&mut self, intent: &mut Intent, cx: &mut Context) -> Verdict {
        let mut blockers = self.gate_living(intent.action, cx);
        blockers.extend(self.prop_obstacles(PropId(intent.subject), cx));
        blockers.extend(self.transition_wait(cx.rules));
        verdict(blockers)
    }

    pub(crate) fn ask_to_leave_scene(&mut self, intent: &mut Intent, cx: &mut Context) -> Verdict {
        self.exit_state(*intent, cx)
    }

    /// Why it is no longer in the scene that `leave` ends.
    pub(crate) fn absence(&self, leave: Verb, rules: &Rules) -> Option<Ending> {
        if !self.is_alive() {
            return Some(Ending::Died);
        }
        (!self.can_exit_by(leave.id(), rules)).then_some(Ending::Interrupted)
    }

    /// Why what `start` began at `prop` cannot go on. The prop's `requires` was for the start
    /// alone, as the scene's own outcomes may well make it false.
    pub(crate) fn hindrance(
        &self,
        (start, leave): (Verb, Verb),
        prop: PropId,
        cx: &Context,
    ) -> Option<Ending> {
        if let Some(ending) = self.absence(leave, cx.rules) {
            return Some(ending);
        }
        let own = cx.rules.states.iter().filter(|(_, it)| it.exits.contains(&leave.id()));
        if !self.may_but_for(&IdSet::union(own.map(|(_, it)| &it.brings)), start, cx) {
            return Some(Ending::Interrupted);
        }
        let parts_them = |blocker: &Blocker| match blocker.kind {
            BlockerKind::Range => blocker.terms.iter().any(|it| it.have > it.want + SLACK),
            kind => matches!(kind, BlockerKind::Sight | BlockerKind::Unknown),
        };
        self.prop_obstacles(prop, cx).iter().any(parts_them).then_some(Ending::OutOfReach)
    }
}
