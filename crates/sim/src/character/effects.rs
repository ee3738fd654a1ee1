//! Effects on a character: applying, stacking, pulsing and ending.

use gavel_protocol::{AttributeId, EffectId, Tick};
use serde::{Deserialize, Serialize};

use super::{Character, Context, Instigator, Signal};
use crate::{
    Rules,
    defs::{EffectDef, Lifetime, ModifierKind, Outcome, PulseTimer, Refresh},
};

/// An effect that is on a character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveEffect {
    pub effect: EffectId,
    pub stacks: u8,
    /// None for an endless effect.
    pub until: Option<Tick>,
    next_pulse: PulseTimer,
    /// The instigator's attribute that the modifiers scale with, as it was when applied.
    scale: f32,
    pub(super) from: Option<Instigator>,
}

impl ActiveEffect {
    /// What one stack does to `stat`.
    pub(crate) fn modifiers_of(
        &self,
        stat: AttributeId,
        rules: &Rules,
    ) -> impl Iterator<Item = (ModifierKind, f32)> {
        let own = rules.effects[self.effect].modifiers.iter().filter(move |it| it.stat == stat);
        own.map(|it| (it.kind, it.amount.base + it.amount.per_point * self.scale))
    }

    fn renew(&mut self, def: &EffectDef, now: Tick) {
        self.stacks = self.stacks.saturating_add(1).min(def.max_stacks);
        if let (Lifetime::Timed(ticks), Some(until)) = (def.lifetime, self.until) {
            let longest = longest(ticks, def);
            self.until = Some(match def.refresh {
                Refresh::Restart => now.after(ticks),
                Refresh::Extend => now.after((now.until(until) + ticks).min(longest)),
                Refresh::Keep => until,
            });
        }
    }
}

/// The most ticks that renewing an effect of this duration can leave.
fn longest(ticks: u32, def: &EffectDef) -> u32 {
    ticks.saturating_mul(u32::from(def.max_stacks.max(2))).min(1 << 30)
}

impl Character {
    /// Its effects, the oldest first.
    pub fn effects(&self) -> &[ActiveEffect] {
        &self.effects
    }

    /// Whether the effect would take hold: not on the immune, nor on the dead unless it survives
    /// death.
    pub(crate) fn accepts(&self, effect: EffectId, rules: &Rules) -> bool {
        let def = &rules.effects[effect];
        let immune =
            |active: &ActiveEffect| rules.effects[active.effect].immune_to.intersects(&def.tags);
        let outlasts = def.survives_death && def.lifetime != Lifetime::Instant;
        (self.has_health(rules) || (outlasts && self.entity().is_some()))
            && !self.effects.iter().any(immune)
    }

    pub(crate) fn apply_effect(
        &mut self,
        effect: EffectId,
        from: Option<Instigator>,
        scale: f32,
        cx: &mut Context,
    ) {
        if !self.accepts(effect, cx.rules) {
            return;
        }
        let (def, now) = (&cx.rules.effects[effect], self.clock);
        if let Some(active) = self.effects.iter_mut().find(|active| active.effect == effect) {
            active.renew(def, now);
            (active.from, active.scale) = (from, scale);
        } else if def.lifetime != Lifetime::Instant {
            let until = match def.lifetime {
                Lifetime::Timed(ticks) => Some(now.after(ticks)),
                _ => None,
            };
            let next_pulse = PulseTimer::after(now, def.pulses);
            self.effects.push(ActiveEffect { effect, stacks: 1, until, next_pulse, scale, from });
        }
        if def.pulses.is_none() && !def.outcomes.is_empty() {
            cx.signals.push(Signal::Pulsed { effect, stacks: 1, from });
        }
        self.remove_effects(cx, |id, other| id != effect && other.tags.intersects(&def.immune_to));
    }

    /// Applies an effect of which the character is its own instigator.
    pub(crate) fn apply_own_effect(&mut self, effect: EffectId, cx: &mut Context) {
        let scales_with = cx.rules.effects[effect].scales_with();
        let scale = scales_with.map_or(0.0, |id| self.attribute(id, cx.rules));
        self.apply_effect(effect, Some(self.as_instigator(cx.player)), scale, cx);
    }

    pub(crate) fn remove_effects(
        &mut self,
        cx: &mut Context,
        doomed: impl Fn(EffectId, &EffectDef) -> bool,
    ) {
        self.effects.retain(|active| !doomed(active.effect, &cx.rules.effects[active.effect]));
        self.clamp_pools(cx.rules);
        self.refresh(cx);
    }

    /// Keeps each effect within what a reloaded game allows.
    pub(super) fn migrate_effects(&mut self, rules: &Rules) {
        let (now, alive) = (self.clock, self.is_alive());
        self.effects.retain_mut(|active| {
            let def = &rules.effects[active.effect];
            active.stacks = active.stacks.min(def.max_stacks);
            active.until = match def.lifetime {
                Lifetime::Timed(ticks) => {
                    let most =
                        if def.refresh == Refresh::Extend { longest(ticks, def) } else { ticks };
                    Some(now.at_most(active.until, most))
                }
                _ => None,
            };
            if let Some(pulses) = def.pulses {
                active.next_pulse.migrate(pulses.period, now);
            }
            def.lifetime != Lifetime::Instant && (alive || def.survives_death)
        });
    }

    /// A pulse that falls on an effect's last tick still happens. On the dead, only an effect that
    /// revives has pulses.
    pub(super) fn run_effects(&mut self, cx: &mut Context) {
        let (now, alive, before) = (self.clock, self.is_alive(), self.effects.len());
        self.effects.retain_mut(|active| {
            let def = &cx.rules.effects[active.effect];
            let acts = alive || def.outcomes.iter().any(|it| matches!(it, Outcome::Revive { .. }));
            while def.pulses.is_some_and(|it| active.next_pulse.take(it, now, active.until)) {
                let ActiveEffect { effect, stacks, from, .. } = *active;
                cx.signals.extend(acts.then_some(Signal::Pulsed { effect, stacks, from }));
            }
            !active.until.is_some_and(|until| now.has_reached(until))
        });
        if self.effects.len() < before {
            self.clamp_pools(cx.rules);
        }
    }
}
