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
pub struct CarriedObject {
    pub object: LooseId,
    /// The ticks until it is lifted.
    pub lifting: u16,
    /// It is aimed, ready to be thrown.
    pub raised: bool,
}

impl Character {
    /// The loose object in its arms.
    pub fn carried(&self) -> Option<CarriedObject> {
        self.pawn.carried
    }

    /// The share of its speed that its load leaves it.
    pub(super) fn pace(&self, rules: &Rules) -> f32 {
        self.pawn.carried.map_or(1.0, |load| rules.carrying.pace(&rules.loose[load.object]))
    }

    /// Whatever else had its hands ends.
    pub(crate) fn lift(&mut self, object: LooseId, cx: &mut Context) {
        let rules = cx.rules;
        let rivals = carrying_states(rules).iter().map(|state| rules.states[state].excludes);
        let rivals = rivals.fold(IdSet::EMPTY, |all, states| all | states);
        self.end_all(EndReason::Cancelled, cx, |def| def.states.intersects(rivals));
        self.pawn.throwable = None;
        self.pawn.carried =
            Some(CarriedObject { object, lifting: rules.carrying.lift, raised: false });
        self.note_transition(rules);
        self.refresh(cx);
    }

    pub(super) fn may_grab(&self, cx: &Context) -> Result<(), Vec<Blocker>> {
        let mut blockers = self.gate_living(Verb::Grab.id(), cx);
        blockers.extend(self.transition_wait(cx.rules));
        verdict(blockers)
    }

    /// The gate of grabbing must stay open, the load's own states aside.
    pub(super) fn recheck_carried(&mut self, cx: &Context) {
        let Some(mut load) = self.pawn.carried else { return };
        let mut gate_input = self.gate_input(self.facts(cx));
        let own_states = carrying_states(cx.rules);
        // Something else has taken the place of those states in their layer.
        let is_displaced = !own_states.is_empty() && !own_states.intersects(gate_input.states);
        gate_input.states = gate_input.states - own_states;
        let is_kept = !is_displaced && cx.rules.actions[Verb::Grab.id()].permits(gate_input);
        load.lifting = load.lifting.saturating_sub(1);
        load.raised &= self.may(Verb::AimThrowable.id(), cx);
        self.pawn.carried = is_kept.then_some(load);
        self.refresh(cx);
    }

    pub(super) fn drop_carried(&mut self, cx: &Context) -> Result<(), Vec<Blocker>> {
        if self.pawn.carried.is_none() {
            return Err(self.lacking(Verb::Drop, "an object in its arms", cx));
        }
        verdict(self.gate(Verb::Drop.id(), cx))?;
        self.pawn.carried = None;
        Ok(())
    }

    pub(super) fn aim_carried(&mut self, raised: bool, cx: &Context) -> Result<(), Vec<Blocker>> {
        let verb = if raised { Verb::AimThrowable } else { Verb::LowerThrowable };
        verdict(self.gate(verb.id(), cx))?;
        self.pawn.carried = self.pawn.carried.map(|load| CarriedObject { raised, ..load });
        Ok(())
    }

    pub(super) fn throw_carried(&mut self, cx: &mut Context) -> Result<(), Vec<Blocker>> {
        verdict(self.gate(Verb::Throw.id(), cx))?;
        let rules = cx.rules;
        let speed = rules.carrying.throw_speed * self.pace(rules);
        let velocity = look_direction(self.pawn.yaw, self.pawn.pitch) * speed;
        let is_attack = |load: CarriedObject| !rules.loose[load.object].outcomes.is_empty();
        if self.pawn.carried.take().is_some_and(is_attack) {
            self.remove_effects(cx, |_, effect| effect.ends_on_attack);
        }
        cx.signals.push(Signal::Threw { from: self.eye(rules), velocity });
        Ok(())
    }
}

fn carrying_states(rules: &Rules) -> IdSet<StateId> {
    rules.state_rules.of(Fact::Lifting) | rules.state_rules.of(Fact::Carrying)
}
