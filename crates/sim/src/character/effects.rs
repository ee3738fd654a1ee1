//! Effects on a character: applying, stacking, pulsing and ending.

use gavel_protocol::{AttributeId, EffectId, Tick};
use serde::{Deserialize, Serialize};

use super::{Character, Context, Instigator, Signal};
use crate::{
    Rules,
    defs::{
        Captures, EffectDef, Lifetime, ModifierKind, Outcome, PulseTimer, Refresh, Scope, Trigger,
    },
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
    captures: Captures,
    pub(crate) from: Option<Instigator>,
}

/// Who applies an effect, and what is worked out as it does.
#[derive(Clone, Copy)]
pub(crate) struct Application {
    from: Option<Instigator>,
    captures: Captures,
    /// In place of its usual length.
    ticks: Option<u32>,
}

impl Application {
    pub fn new(def: &EffectDef, from: Option<Instigator>, scope: &Scope) -> Self {
        let ticks =
            def.duration.as_ref().map(|it| it.ticks(scope, scope.user.rules.tick_rate).max(1));
        Self { from, captures: Captures::take(&def.captures, scope), ticks }
    }

    fn lifetime(&self, def: &EffectDef) -> Lifetime {
        self.ticks.map_or(def.lifetime, Lifetime::Timed)
    }
}

impl ActiveEffect {
    /// What one stack does to `stat`.
    pub(crate) fn modifiers_of(
        &self,
        stat: AttributeId,
        rules: &Rules,
    ) -> impl Iterator<Item = (ModifierKind, f32)> {
        let own = rules.effects[self.effect].modifiers.iter().filter(move |it| it.stat == stat);
        own.map(|it| {
            (it.kind, it.base + it.scaled.map_or(0.0, |(by, slot)| by * self.captures.get(slot)))
        })
    }

    fn renew(&mut self, def: &EffectDef, lifetime: Lifetime, now: Tick) {
        self.stacks = self.stacks.saturating_add(1).min(def.max_stacks);
        if let (Lifetime::Timed(ticks), Some(until)) = (lifetime, self.until) {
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
        application: Application,
        cx: &mut Context,
    ) {
        if !self.accepts(effect, cx.rules) {
            return;
        }
        let (def, now) = (&cx.rules.effects[effect], self.clock);
        let (Application { from, captures, .. }, lifetime) =
            (application, application.lifetime(def));
        let had = (def.abilities().next().is_some()).then(|| self.abilities(cx.rules));
        if let Some(active) = self.effects.iter_mut().find(|active| active.effect == effect) {
            active.renew(def, lifetime, now);
            (active.from, active.captures) = (from, captures);
        } else if def.lifetime != Lifetime::Instant {
            let until = match lifetime {
                Lifetime::Timed(ticks) => Some(now.after(ticks)),
                _ => None,
            };
            let next_pulse = PulseTimer::after(now, def.pulses);
            self.effects.push(ActiveEffect {
                effect,
                stacks: 1,
                until,
                next_pulse,
                captures,
                from,
            });
        }
        if def.pulses.is_none() && !def.outcomes.is_empty() {
            cx.signals.push(Signal::Pulsed { effect, stacks: 1, from, captures });
        }
        self.remove_effects(cx, |id, other| id != effect && other.tags.intersects(&def.immune_to));
        for new in def.abilities().filter(|it| had.as_ref().is_some_and(|had| !had.contains(it))) {
            let def = &cx.rules.abilities[new];
            // One with a cooldown starts by itself. Starting this one here could never end, if it gave itself again.
            if def.trigger == Some(Trigger::Passive) && def.cooldown.is_none() {
                cx.signals.push(Signal::Granted(new));
            }
        }
    }

    pub(super) fn end_spent_effects(&mut self, cx: &mut Context) {
        let is_spent = |it: &&ActiveEffect| {
            cx.rules.effects[it.effect]
                .ends_when
                .as_ref()
                .is_some_and(|it| it.holds(self.facts(cx)))
        };
        let spent: Vec<_> = self.effects.iter().filter(is_spent).map(|it| it.effect).collect();
        if !spent.is_empty() {
            self.remove_effects(cx, |id, _| spent.contains(&id));
        }
    }

    /// Applies an effect of which the character is its own instigator.
    pub(crate) fn apply_own_effect(&mut self, effect: EffectId, cx: &mut Context) {
        self.do_to_self(&Outcome::Apply(effect), cx);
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
                Lifetime::Timed(_) if def.duration.is_some() && active.until.is_some() => {
                    active.until
                }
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
                let ActiveEffect { effect, stacks, from, captures, .. } = *active;
                cx.signals.extend(acts.then_some(Signal::Pulsed {
                    effect,
                    stacks,
                    from,
                    captures,
                }));
            }
            !active.until.is_some_and(|until| now.has_reached(until))
        });
        if self.effects.len() < before {
            self.clamp_pools(cx.rules);
        }
    }
}
