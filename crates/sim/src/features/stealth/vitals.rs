//! Heart rate and breath.

use gavel_protocol::{Blocker, BlockerKind, Op};
use serde::{Deserialize, Serialize};

use crate::{
    Cover, Rules,
    character::{Character, Context, Signal},
    defs::{Fact, HEALTH, STAMINA},
    features::character_hooks::FeatureSignal,
};

/// The heart rate moves this often, and not on every tick, so that few snapshots carry it.
const BEAT_SECONDS: f32 = 0.25;

/// All zero for a calm character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vitals {
    /// Beats a minute above rest.
    arousal: f32,
    /// The share of a full breath that is used up.
    spent_breath: f32,
    /// An enemy is near its hiding place. Only the world can tell.
    threatened: bool,
}

impl Character {
    fn vitals(&self) -> Vitals {
        self.pawn.parts.get().unwrap_or_default()
    }

    fn change_vitals(&mut self, change: impl FnOnce(&mut Vitals)) {
        let (before, mut vitals) = (self.vitals(), self.vitals());
        change(&mut vitals);
        if vitals != before {
            self.pawn.parts.set(Some(vitals).filter(|it| *it != Vitals::default()));
        }
    }

    /// In beats a minute; 0 unless it lives.
    pub fn heart_rate(&self, rules: &Rules) -> f32 {
        if self.is_alive() { rules.heart.rest + self.vitals().arousal } else { 0.0 }
    }

    /// The share of a full breath that it has left to hold.
    pub fn breath(&self) -> f32 {
        1.0 - self.vitals().spent_breath
    }

    pub(crate) fn feel_threat(&mut self, threatened: bool) {
        self.change_vitals(|it| it.threatened = threatened);
    }

    /// A hit has cost it `lost` health, which may be none.
    pub(crate) fn startle(&mut self, lost: f32, cx: &Context) {
        let heart = &cx.rules.heart;
        let rise = heart.damage * lost / self.maximum(HEALTH, cx.rules).max(1.0);
        self.change_vitals(|it| it.arousal = (it.arousal + rise).min(heart.max - heart.rest));
    }

    pub(crate) fn migrate_vitals(&mut self, rules: &Rules) {
        self.change_vitals(|it| it.arousal = it.arousal.min(rules.heart.max - rules.heart.rest));
    }

    pub(crate) fn want_of_breath(&self, rules: &Rules) -> Option<Blocker> {
        let (have, want) = (self.breath(), rules.breath.needs);
        (have < want).then(|| {
            Blocker::new(BlockerKind::Cost, "breath").with_term("breath", have, Op::AtLeast, want)
        })
    }

    pub(crate) fn run_vitals(&mut self, cx: &mut Context) {
        if self.is_alive() {
            self.panic_at_the_top(cx);
            self.beat(cx.rules);
            self.breathe(cx);
        }
    }

    /// A panic spends the fright, so that one does not follow another.
    fn panic_at_the_top(&mut self, cx: &Context) {
        let (heart, vitals) = (&cx.rules.heart, self.vitals());
        if let Some(panic) = heart.panic.filter(|_| vitals.arousal >= heart.max - heart.rest) {
            self.change_vitals(|it| it.arousal = heart.strained - heart.rest);
            self.enter(panic, cx);
        }
    }

    fn beat(&mut self, rules: &Rules) {
        let hides = self.cover().is_some();
        self.change_vitals(|it| it.threatened &= hides);
        let (heart, vitals, pawn) = (&rules.heart, self.vitals(), &self.pawn);
        let (goal, rise) = if vitals.threatened {
            (heart.max, heart.danger)
        } else if pawn.stance.sprinting || pawn.maneuver.is_some() {
            (heart.strained, heart.exertion)
        } else if pawn.states.intersects(rules.state_rules.of(Fact::Injured)) {
            (heart.strained, heart.danger)
        } else {
            (heart.rest, 0.0)
        };
        let goal = goal - heart.rest;
        let period = rules.tick_rate.ticks(BEAT_SECONDS).max(1);
        if !self.clock().0.is_multiple_of(period) {
            return;
        }
        let (seconds, now) = (rules.tick_rate.seconds(period), vitals.arousal);
        let arousal = goal.max(now - heart.recovery * seconds).min(now + rise * seconds);
        self.change_vitals(|it| it.arousal = arousal);
    }

    fn breathe(&mut self, cx: &mut Context) {
        let (rules, tick) = (cx.rules, cx.rules.tick_rate.seconds(1));
        let (breath, racing) = (&rules.breath, rules.heart.share(self.heart_rate(rules)));
        let holds = self.cover() == Some(Cover::HoldingBreath);
        let lasts = breath.hold + (breath.hold_racing - breath.hold) * racing;
        let change = if holds { tick / lasts } else { -tick / breath.recovery };
        self.change_vitals(|it| it.spent_breath = (it.spent_breath + change).clamp(0.0, 1.0));
        if holds && self.vitals().spent_breath == 1.0 {
            self.drain(STAMINA, f32::MAX, rules);
            self.set_cover(Cover::Breathing, cx);
            cx.signals.push(Signal::Feature(FeatureSignal::Gasped));
        }
    }
}
