//! The ability lifecycle: wind-up, commit, channel, recovery, and the one way to end.

use gavel_protocol::{Action, Stage};
use std::borrow::Cow;

use gavel_protocol::{
    AbilityId, Blocker, BlockerKind, Buttons, EndReason, EntityId, IdSet, Op, Tick, to_metres,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    Character, Context, Hitbox, MAX_ABILITIES, Release, Signal, Verdict, requirements::displaces,
    verdict,
};
use crate::{
    Rules,
    defs::{AbilityDef, Captures, Cooldown, GateInput, Outcome, Period, PulseTimer, Trigger, Verb},
};

/// The most that a shot can start behind its user, in seconds of movement.
const MAX_CAMERA_LAG: f32 = 0.1;

/// An ability under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activation {
    ability: AbilityId,
    serial: u16,
    stage: Stage,
    until: Tick,
    next_pulse: PulseTimer,
    pulses: u16,
    target: Option<EntityId>,
    /// How its channel ended, if not by running its course.
    cancelled: bool,
    timed_out: bool,
    began: Tick,
    /// The ticks for which it was held. None until it is let go, and if it is not held at all.
    held: Option<u32>,
    /// The control that must stay down, if one started it.
    pub(super) button: Buttons,
    /// The size of the event that triggered it.
    amount: f32,
}

impl Activation {
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// When this stage ends.
    pub fn until(&self) -> Tick {
        self.until
    }

    /// How far it is charged, from 0 to 1, while it is being held.
    pub fn charge(&self, now: Tick, rules: &Rules) -> Option<f32> {
        let hold = rules.abilities[self.ability].hold.filter(|_| self.held.is_none())?;
        Some((self.began.until(now) as f32 / hold.full as f32).min(1.0))
    }

    /// False if it was not being held.
    pub(super) fn let_go(&mut self, now: Tick, rules: &Rules) -> bool {
        let hold = rules.abilities[self.ability].hold.filter(|_| self.held.is_none());
        hold.inspect(|it| self.held = Some(self.began.until(now).min(it.full))).is_some()
    }

    fn captures(&self, now: Tick, rules: &Rules) -> Captures {
        let held = rules.tick_rate.seconds(self.held.unwrap_or(self.began.until(now)));
        Captures { held, amount: self.amount, ..Captures::default() }
    }
}

impl Character {
    /// The abilities that are under way.
    pub fn activations(&self) -> &[Activation] {
        &self.pawn.activations
    }

    /// The newest of them that onlookers can follow. Its times are on the character's own clock.
    pub(crate) fn action(&self, rules: &Rules) -> Option<Action> {
        let is_shown = |def: &AbilityDef| def.trigger.is_none() && !def.is_instant_shot();
        let it = self.activations().iter().rfind(|it| is_shown(&rules.abilities[it.ability]))?;
        let (def, so_far) = (&rules.abilities[it.ability], it.began.until(it.until));
        let ticks = match (it.stage, def.hold.filter(|_| it.held.is_none())) {
            (_, Some(hold)) => hold.full,
            (Stage::WindUp, _) => so_far.saturating_add(def.channel).saturating_add(def.recovery),
            (Stage::Channel, _) => so_far.saturating_add(def.recovery),
            (Stage::Recovery, _) => so_far,
        };
        let (began, ticks) = (it.began.0 as u16, ticks.min(i16::MAX as u32) as u16);
        Some(Action { ability: it.ability, stage: it.stage, began, ticks })
    }

    /// A trigger can give an ability a target that its owner has never seen.
    pub(crate) fn forget_targets(told: &mut Cow<Self>, knows: impl Fn(EntityId) -> bool) {
        for index in 0..told.pawn.activations.len() {
            if told.pawn.activations[index].target.is_some_and(|target| !knows(target)) {
                told.to_mut().pawn.activations[index].target = Some(EntityId::NOBODY);
            }
        }
    }

    /// Gives or takes an ability for the rest of this life.
    pub(crate) fn set_ability(
        &mut self,
        ability: AbilityId,
        has: bool,
        cx: &mut Context,
    ) -> Result<(), Blocker> {
        let (def, mut own) =
            (cx.rules.abilities.find(ability)?, self.own_abilities(cx.rules).into_owned());
        if def.weapon.is_some() || def.item.is_some() {
            return Err(Blocker::new(BlockerKind::Target, "an ability of no weapon or item"));
        }
        if own.contains(&ability) == has {
            return Err(Blocker::new(BlockerKind::NoEffect, cx.rules.abilities.name(ability)));
        }
        if has && own.len() >= MAX_ABILITIES {
            let full = Blocker::new(BlockerKind::NotOwned, "room for another ability");
            let (have, most) = (own.len() as f32, MAX_ABILITIES as f32);
            return Err(full.with_term("abilities", have, Op::Less, most));
        }
        own.retain(|&it| it != ability);
        own.extend(has.then_some(ability));
        self.pawn.abilities = Some(own);
        if !has {
            self.end_all(EndReason::Interrupted, cx, |it| std::ptr::eq(it, def));
        } else if def.trigger == Some(Trigger::Passive) {
            self.start(ability, None, cx).ok();
        }
        Ok(())
    }

    pub(crate) fn use_ability(
        &mut self,
        ability: AbilityId,
        target: Option<EntityId>,
        cx: &mut Context,
    ) -> Verdict {
        let ability = self.in_place_of(ability, cx.rules);
        let is_owned = self.abilities(cx.rules).contains(&ability);
        if is_owned && cx.rules.abilities[ability].trigger.is_none() {
            // Otherwise a client could have a homing shot, or an expression, find whom it cannot see.
            let target = target.filter(|_| cx.rules.abilities[ability].aimed.is_some());
            return self.start(ability, target, cx);
        }
        let mut blockers = self.gate_living(Verb::UseAbility.id(), cx);
        let name = cx.rules.abilities.name(ability);
        blockers.push(match cx.rules.abilities.find(ability) {
            Ok(_) if is_owned => Blocker::new(
                BlockerKind::Unavailable,
                format!("{name} as an intent; it is triggered"),
            ),
            Ok(_) => Blocker::new(BlockerKind::NotOwned, name),
            Err(unknown) => unknown,
        });
        Err(blockers)
    }

    /// What a key that is bound to `ability` does now, which an effect may have changed.
    fn in_place_of(&self, ability: AbilityId, rules: &Rules) -> AbilityId {
        let (own, now) = (self.own_abilities(rules), self.abilities(rules));
        let place = own.iter().position(|&it| it == ability).filter(|_| !now.contains(&ability));
        place.map_or(ability, |it| now[it])
    }

    /// Lets go of an ability that is being held.
    pub(crate) fn release_ability(&mut self, ability: AbilityId, cx: &mut Context) -> Verdict {
        let (rules, now, heir) = (cx.rules, self.clock, self.in_place_of(ability, cx.rules));
        let mut running = self.pawn.activations.iter_mut();
        let found =
            running.position(|it| [ability, heir].contains(&it.ability) && it.let_go(now, rules));
        let nothing =
            || vec![Blocker::new(BlockerKind::NoEffect, "an ability that is not being held")];
        self.advance(found.ok_or_else(nothing)?, cx);
        Ok(())
    }

    /// Starts each ability that waits for `trigger` and can start. Nobody asked, so nobody is
    /// told of a refusal. True if any started.
    pub(crate) fn trigger(
        &mut self,
        trigger: Trigger,
        other: Option<EntityId>,
        amount: f32,
        cx: &mut Context,
    ) -> bool {
        let mut started = false;
        for &ability in self.abilities(cx.rules).iter() {
            if cx.rules.abilities[ability].trigger == Some(trigger)
                && self.is_ready(ability, cx.rules)
            {
                started |= self.start_by(ability, other, (Buttons::NONE, amount), cx).is_ok();
            }
        }
        started
    }

    pub(crate) fn awaits(&self, trigger: Trigger, rules: &Rules) -> bool {
        self.abilities(rules).iter().any(|&it| rules.abilities[it].trigger == Some(trigger))
    }

    /// A passive ability with a cooldown goes off whenever it can.
    pub(super) fn repeat_passives(&mut self, cx: &mut Context) {
        for &ability in self.abilities(cx.rules).iter() {
            let def = &cx.rules.abilities[ability];
            let repeats = def.trigger == Some(Trigger::Passive) && def.cooldown.is_some();
            if repeats && self.may(def.gate, cx) && self.is_ready(ability, cx.rules) {
                self.start(ability, None, cx).ok();
            }
        }
    }

    /// Recovery is part of an ability's price: it cannot be cancelled, and follows a cancelled channel.
    pub(crate) fn cancel_ability(&mut self, ability: AbilityId, cx: &mut Context) -> Verdict {
        let mut blockers = self.gate(Verb::CancelAbility.id(), cx);
        let is_cancellable = |it: &Activation| it.ability == ability && it.stage != Stage::Recovery;
        if !self.pawn.activations.iter().any(is_cancellable) {
            blockers.push(Blocker::new(BlockerKind::NoEffect, cx.rules.abilities.name(ability)));
        }
        verdict(blockers)?;
        self.stop(ability, cx);
        Ok(())
    }

    pub(super) fn stop(&mut self, ability: AbilityId, cx: &mut Context) {
        if self
            .pawn
            .activations
            .iter()
            .any(|it| it.ability == ability && it.stage == Stage::Recovery)
        {
            return;
        }
        let recovery = self.recovery_of(&cx.rules.abilities[ability]);
        let is_committed =
            |it: &&mut Activation| it.ability == ability && it.stage == Stage::Channel;
        match self.pawn.activations.iter_mut().find(is_committed).filter(|_| recovery > 0) {
            Some(it) => {
                (it.stage, it.until, it.cancelled) =
                    (Stage::Recovery, self.clock.after(recovery), true)
            }
            None => self.end(ability, EndReason::Cancelled, cx),
        }
    }

    /// Checks everything and pays nothing; with no wind-up, it commits at once.
    pub(crate) fn start(
        &mut self,
        ability: AbilityId,
        target: Option<EntityId>,
        cx: &mut Context,
    ) -> Verdict {
        let def = &cx.rules.abilities[ability];
        let button = def.button.filter(|_| def.weapon.is_some()).unwrap_or_default();
        self.start_by(ability, target, (button, 0.0), cx)
    }

    /// The same, with the control that holds it, and the amount of its trigger.
    pub(super) fn start_by(
        &mut self,
        ability: AbilityId,
        target: Option<EntityId>,
        (button, amount): (Buttons, f32),
        cx: &mut Context,
    ) -> Verdict {
        verdict(self.obstacles(ability, target, cx))?;
        let (rules, def) = (cx.rules, &cx.rules.abilities[ability]);
        self.end_all(EndReason::Cancelled, cx, |old| displaces(def, old, rules));
        if !def.states.is_empty() {
            self.note_transition(rules);
        }
        self.activations_started = self.activations_started.wrapping_add(1);
        let scope = self.scope(Captures { amount, ..Captures::default() }, cx);
        let windup =
            def.timing.windup.as_ref().map_or(def.windup, |it| it.ticks(&scope, rules.tick_rate));
        self.pawn.activations.push(Activation {
            began: self.clock,
            held: None,
            button,
            amount,
            ability,
            serial: self.activations_started,
            stage: Stage::WindUp,
            until: self.clock.after(windup),
            next_pulse: PulseTimer::due_at(self.clock),
            pulses: 0,
            cancelled: false,
            timed_out: false,
            target: target.or(def.aimed.map(|_| self.pawn.entity)),
        });
        cx.signals.push(Signal::Started(ability));
        self.refresh(cx);
        self.advance(self.pawn.activations.len() - 1, cx);
        Ok(())
    }

    /// Rechecks each ability under way, and moves it on by a tick.
    pub(super) fn continue_abilities(&mut self, cx: &mut Context) {
        let mut index = 0;
        while let Some(&activation) = self.pawn.activations.get(index) {
            let before = self.pawn.activations.len();
            match self.interruption(&activation, cx) {
                Some(reason) => self.end(activation.ability, reason, cx),
                None => self.advance(index, cx),
            }
            index += usize::from(self.pawn.activations.len() == before);
        }
    }

    /// An ability's own states and tags do not count against it.
    fn interruption(&self, activation: &Activation, cx: &Context) -> Option<EndReason> {
        let def = &cx.rules.abilities[activation.ability];
        let gate = &cx.rules.actions[def.gate];
        let own_states = def.states.iter().map(|state| &cx.rules.states[state].brings);
        let gate_input = GateInput {
            states: &(self.states() - IdSet::union(own_states)),
            tags: &self.tags_without(Some(activation.ability), cx),
            ..self.gate_input(self.facts(cx))
        };
        if !gate.permits(gate_input) || def.blocked_by.intersects(gate_input.tags) {
            return Some(EndReason::Interrupted);
        }
        let needs_target = activation.stage != Stage::Recovery;
        (needs_target && self.aim_obstacle(def, activation.target, cx).is_some())
            .then_some(EndReason::TargetLost)
    }

    fn advance(&mut self, index: usize, cx: &mut Context) {
        let mut activation = self.pawn.activations[index];
        match self.run_stages(&mut activation, cx) {
            Some(reason) => self.end(activation.ability, reason, cx),
            None => self.pawn.activations[index] = activation,
        }
    }

    /// Passes through every stage that is due, and tells why the ability ends, if it does.
    fn run_stages(&mut self, it: &mut Activation, cx: &mut Context) -> Option<EndReason> {
        let (def, now) = (&cx.rules.abilities[it.ability], self.clock);
        if def.hold.and_then(|it| it.limit).is_some_and(|limit| it.began.until(now) >= limit) {
            it.let_go(now, cx.rules);
        }
        if it.stage == Stage::WindUp
            && now.has_reached(it.until)
            && it.charge(now, cx.rules).is_none()
        {
            if !self.commit(it, def, cx) {
                return Some(EndReason::CommitFailed);
            }
            (it.stage, it.until) = (Stage::Channel, now.after(def.channel));
            it.next_pulse = PulseTimer::after(now, def.interval);
            self.release(it, def, cx);
        }
        while it.stage == Stage::Channel
            && def.interval.is_some_and(|pulses| it.next_pulse.take(pulses, now, Some(it.until)))
        {
            let price = self.price(&def.pulse_costs, it.captures(now, cx.rules), cx);
            if self.has_round_for(def) && self.spend(&price, cx.rules).is_ok() {
                self.spend_round_for(def);
                self.release(it, def, cx);
            } else {
                (it.stage, it.until) = (Stage::Recovery, now.after(self.recovery_of(def)));
            }
        }
        if it.stage == Stage::Channel && now.has_reached(it.until) {
            it.timed_out = def.sustained;
            (it.stage, it.until) = (Stage::Recovery, now.after(self.recovery_of(def)));
        }
        let reason = match (it.cancelled, it.timed_out) {
            (true, _) => EndReason::Cancelled,
            (_, true) => EndReason::TimedOut,
            _ => EndReason::Completed,
        };
        (it.stage == Stage::Recovery && now.has_reached(it.until)).then_some(reason)
    }

    /// Pays the costs, the charge and the round together, or nothing.
    fn commit(&mut self, it: &Activation, def: &AbilityDef, cx: &mut Context) -> bool {
        let (ability, captures) = (it.ability, it.captures(self.clock, cx.rules));
        let [cooldown, refire] = [&def.timing.cooldown, &def.timing.refire].map(|seconds| {
            Some(Period::new(
                seconds.as_ref()?.value(&self.scope(captures, cx)),
                cx.rules.tick_rate,
            ))
        });
        let paid = self.cooldown_left(ability, cx.rules) == 0
            && self.has_supplies_for(def, cx)
            && self.spend(&self.price(&def.costs, captures, cx), cx.rules).is_ok();
        if paid {
            if let Some(usual) = def.cooldown {
                let period = cooldown.map_or(usual.period, |it| it.max(Period::TICK));
                self.cooldowns.spend(Cooldown { period, ..usual }, self.clock);
            }
            let started = if def.hold.is_some() { self.clock } else { it.began };
            self.commit_weapon(def, (started, refire), cx.rules);
            let is_used_up = |it: &crate::defs::EffectDef| {
                it.ends_on_use && it.abilities().any(|it| it == ability)
            };
            if self.effects.iter().any(|it| is_used_up(&cx.rules.effects[it.effect])) {
                self.remove_effects(cx, |_, it| is_used_up(it));
            }
            def.recast.into_iter().for_each(|effect| self.apply_own_effect(effect, cx));
            if def.is_attack() || lays_a_trap(def, cx.rules) {
                self.remove_effects(cx, |_, effect| effect.ends_on_attack);
            }
            cx.signals.push(Signal::Committed(ability));
        }
        paid
    }

    /// Does to the character itself what a client can predict, and leaves the rest to the world.
    fn release(&mut self, it: &mut Activation, def: &AbilityDef, cx: &mut Context) {
        let captures = it.captures(self.clock, cx.rules);
        let ((yaw, pitch), bloom) = self.take_aim(def, cx.rules);
        let (place, warps) = (cx.signals.len(), self.warps());
        cx.signals.push(Signal::Released(Release {
            ability: it.ability,
            activation: it.serial,
            pulse: it.pulses,
            eye: self.camera(cx),
            yaw,
            pitch,
            aiming: self.pawn.stance.aiming,
            bloom,
            captures,
            target: it.target,
        }));
        let other = it.target.and_then(|it| Hitbox::find(cx.others, it));
        self.do_own_outcomes(def, (it.pulses == 0, captures), other, cx);
        // What follows a teleport starts from where the user is now.
        if let Some(Signal::Released(release)) =
            cx.signals.get_mut(place).filter(|_| self.warps() != warps)
        {
            release.eye = self.eye(cx.rules);
        }
        it.pulses = it.pulses.wrapping_add(1);
    }

    /// Where its player saw from: a client draws between ticks, and may draw fewer frames than there are ticks.
    fn camera(&self, cx: &Context) -> Vec3 {
        let lag = cx.camera_lag.min(MAX_CAMERA_LAG * cx.rules.tick_rate.hz() as f32);
        let eye = self.eye(cx.rules);
        let drawn = eye - to_metres(self.pawn.body.displacement) * lag;
        if drawn == eye || self.space(cx).is_open(eye, drawn) { drawn } else { eye }
    }

    /// The one clean-up, whatever the reason. All that the ability held goes with it.
    fn end(&mut self, ability: AbilityId, reason: EndReason, cx: &mut Context) {
        self.pawn.activations.retain(|it| it.ability != ability);
        self.on_ability_ended(&cx.rules.abilities[ability]);
        cx.signals.push(Signal::Ended(ability, reason));
        self.refresh(cx);
    }

    pub(crate) fn end_all(
        &mut self,
        reason: EndReason,
        cx: &mut Context,
        doomed: impl Fn(&AbilityDef) -> bool,
    ) {
        let abilities = &cx.rules.abilities;
        while let Some(it) = self.pawn.activations.iter().find(|it| doomed(&abilities[it.ability]))
        {
            self.end(it.ability, reason, cx);
        }
    }
}

/// Whether using it is choosing to leave an area that touches enemies, even on oneself.
fn lays_a_trap(def: &AbilityDef, rules: &Rules) -> bool {
    let is_trap =
        |it: &Outcome| matches!(*it, Outcome::Area(id) if rules.areas[id].affects.enemies);
    def.trigger.is_none() && def.steps.iter().flat_map(|step| &step.outcomes).any(is_trap)
}
