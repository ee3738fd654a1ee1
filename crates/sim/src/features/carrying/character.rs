//! The loose object in a character's arms. The world hands it over, and takes it back as soon as
//! the character no longer has it, whatever the reason.

use gavel_protocol::{EndReason, IdSet, Intent, LooseId, StateId, look_direction};
use serde::{Deserialize, Serialize};

use crate::{
    Rules,
    character::{Character, Context, Signal, Verdict, verdict},
    defs::{Fact, Verb},
    features::character_hooks::FeatureSignal,
};

/// What a character carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CarriedObject {
    pub object: LooseId,
    /// The ticks until it is lifted.
    pub lifting: u16,
    /// It is aimed, ready to be thrown.
    pub raised: bool,
}

impl CarriedObject {
    pub(crate) fn facts(self) -> [Option<Fact>; 2] {
        let held = if self.lifting > 0 { Fact::Lifting } else { Fact::Carrying };
        [Some(held), self.raised.then_some(Fact::AimingThrowable)]
    }
}

impl Character {
    /// The loose object in its arms.
    pub fn carried(&self) -> Option<CarriedObject> {
        self.pawn.parts.get()
    }

    /// The share of its speed that its load leaves it.
    pub(crate) fn pace(&self, rules: &Rules) -> f32 {
        self.carried().map_or(1.0, |carried| rules.carrying.pace(&rules.loose[carried.object]))
    }

    /// Whatever else had its hands ends.
    pub(crate) fn lift(&mut self, object: LooseId, cx: &mut Context) {
        let rules = cx.rules;
        let rivals =
            IdSet::union(carrying_states(rules).iter().map(|it| &rules.states[it].excludes));
        self.end_all(EndReason::Cancelled, cx, |def| def.states.intersects(&rivals));
        self.lower_any_throwable();
        let lifting = rules.carrying.lift;
        self.pawn.parts.set(Some(CarriedObject { object, lifting, raised: false }));
        self.note_transition(rules);
        self.refresh(cx);
    }

    pub(super) fn lose_carried(&mut self, cx: &Context) {
        self.pawn.parts.take::<CarriedObject>();
        self.refresh(cx);
    }

    pub(crate) fn may_grab(&mut self, _: &mut Intent, cx: &mut Context) -> Verdict {
        let mut blockers = self.gate_living(Verb::Grab.id(), cx);
        blockers.extend(self.transition_wait(cx.rules));
        verdict(blockers)
    }

    /// The gate of grabbing must stay open, the load's own states aside.
    pub(crate) fn recheck_carried(&mut self, cx: &Context) {
        let Some(mut carried) = self.carried() else { return };
        let own_states = carrying_states(cx.rules);
        // Something else has taken the place of those states in their layer.
        let is_displaced = !own_states.is_empty() && !own_states.intersects(self.states());
        let is_kept = !is_displaced && self.may_but_for(&own_states, Verb::Grab, cx);
        carried.lifting = carried.lifting.saturating_sub(1);
        carried.raised &= self.may(Verb::AimThrowable.id(), cx);
        self.pawn.parts.set(is_kept.then_some(carried));
        self.refresh(cx);
    }

    pub(crate) fn drop_carried(&mut self, cx: &Context) -> Verdict {
        if self.carried().is_none() {
            return Err(self.lacking(Verb::Drop, "an object in its arms", cx));
        }
        verdict(self.gate(Verb::Drop.id(), cx))?;
        self.pawn.parts.take::<CarriedObject>();
        Ok(())
    }

    fn aim_carried(&mut self, intent: Intent, raised: bool, cx: &Context) -> Verdict {
        verdict(self.gate(intent.action, cx))?;
        self.pawn.parts.set(self.carried().map(|carried| CarriedObject { raised, ..carried }));
        Ok(())
    }
}

/// What is in the arms comes before a throwable weapon, here and in the next two.
pub(crate) fn aim(me: &mut Character, intent: Intent, cx: &mut Context) -> Verdict {
    match me.carried() {
        Some(_) => me.aim_carried(intent, true, cx),
        None => me.aim_throwable(usize::from(intent.subject), cx),
    }
}

pub(crate) fn lower(me: &mut Character, intent: Intent, cx: &mut Context) -> Verdict {
    match me.carried() {
        Some(_) => me.aim_carried(intent, false, cx),
        None => me.lower_throwable(cx),
    }
}

pub(crate) fn let_fly(me: &mut Character, intent: Intent, cx: &mut Context) -> Verdict {
    let (Some(carried), rules) = (me.carried(), cx.rules) else { return me.throw(cx) };
    verdict(me.gate(intent.action, cx))?;
    let speed = rules.carrying.throw_speed * me.pace(rules);
    let velocity = look_direction(me.pawn.yaw, me.pawn.pitch) * speed;
    me.pawn.parts.take::<CarriedObject>();
    if !rules.loose[carried.object].outcomes.is_empty() {
        me.remove_effects(cx, |_, effect| effect.ends_on_attack);
    }
    cx.signals.push(Signal::Feature(FeatureSignal::Threw { from: me.eye(rules), velocity }));
    Ok(())
}

fn carrying_states(rules: &Rules) -> IdSet<StateId> {
    rules.state_rules.of(Fact::Lifting) | rules.state_rules.of(Fact::Carrying)
}
