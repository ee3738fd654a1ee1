//! The loose object in a character's arms. The world hands it over, and takes it back as soon as
//! the character no longer has it, whatever the reason.

use gavel_protocol::{Blocker, EndReason, IdSet, LooseId, StateId, look_direction};
use serde::{Deserialize, Serialize};

use super::{Character, Context, Signal, intents::verdict};
use crate::{
    Rules,
    defs::{Fact, Verb},
};

/// What a character carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Load {
    pub object: LooseId,
    /// The ticks until it is lifted.
    pub lifting: u16,
    /// It is aimed, ready to be thrown.
    pub raised: bool,
}

impl Character {
    /// The loose object in its arms.
    pub fn load(&self) -> Option<Load> {
        self.pawn.load
    }

    /// The share of its speed that its load leaves it.
    pub(super) fn pace(&self, rules: &Rules) -> f32 {
        self.pawn.load.map_or(1.0, |load| rules.carrying.pace(&rules.loose[load.object]))
    }

    /// Whatever else had its hands ends.
    pub(crate) fn lift(&mut self, object: LooseId, cx: &mut Context) {
        let rules = cx.rules;
        let rivals = carrying_states(rules).iter().map(|state| rules.states[state].excludes);
        let rivals = rivals.fold(IdSet::EMPTY, |all, states| all | states);
        self.end_all(EndReason::Cancelled, cx, |def| def.states.intersects(rivals));
        self.pawn.throwable = None;
        self.pawn.load = Some(Load { object, lifting: rules.carrying.lift, raised: false });
        self.note_transition(rules);
        self.refresh(cx);
    }

    pub(super) fn may_grab(&self, cx: &Context) -> Result<(), Vec<Blocker>> {
        let mut blockers = self.bodily_gate(Verb::Grab.id(), cx);
        blockers.extend(self.transition_wait(cx.rules));
        verdict(blockers)
    }

    /// The gate of grabbing must stay open, the load's own states aside.
    pub(super) fn bear_load(&mut self, cx: &Context) {
        let Some(mut load) = self.pawn.load else { return };
        let mut standing = self.standing(self.facts(cx));
        let own_states = carrying_states(cx.rules);
        // Something else has taken the place of those states in their layer.
        let is_displaced = !own_states.is_empty() && !own_states.intersects(standing.states);
        standing.states = standing.states - own_states;
        let is_kept = !is_displaced && cx.rules.actions[Verb::Grab.id()].permits(standing);
        load.lifting = load.lifting.saturating_sub(1);
        load.raised &= self.may(Verb::AimThrowable.id(), cx);
        self.pawn.load = is_kept.then_some(load);
        self.refresh(cx);
    }

    pub(super) fn drop_load(&mut self, cx: &Context) -> Result<(), Vec<Blocker>> {
        if self.pawn.load.is_none() {
            return Err(self.lacking(Verb::Drop, "an object in its arms", cx));
        }
        verdict(self.gate(Verb::Drop.id(), cx))?;
        self.pawn.load = None;
        Ok(())
    }

    pub(super) fn aim_load(&mut self, raised: bool, cx: &Context) -> Result<(), Vec<Blocker>> {
        let verb = if raised { Verb::AimThrowable } else { Verb::LowerThrowable };
        verdict(self.gate(verb.id(), cx))?;
        self.pawn.load = self.pawn.load.map(|load| Load { raised, ..load });
        Ok(())
    }

    pub(super) fn throw_load(&mut self, cx: &mut Context) -> Result<(), Vec<Blocker>> {
        verdict(self.gate(Verb::Throw.id(), cx))?;
        let rules = cx.rules;
        let speed = rules.carrying.throw_speed * self.pace(rules);
        let velocity = look_direction(self.pawn.yaw, self.pawn.pitch) * speed;
        let is_attack = |load: Load| !rules.loose[load.object].outcomes.is_empty();
        if self.pawn.load.take().is_some_and(is_attack) {
            self.remove_effects(cx, |_, effect| effect.ends_on_attack);
        }
        cx.signals.push(Signal::Threw { from: self.eye(rules), velocity });
        Ok(())
    }
}

fn carrying_states(rules: &Rules) -> IdSet<StateId> {
    rules.state_rules.of(Fact::Lifting) | rules.state_rules.of(Fact::Carrying)
}
