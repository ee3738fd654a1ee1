//! The outcomes that change only a character. Its own step does those of its abilities, so that
//! clients predict them, and the world does the rest through the same calls.

use gavel_protocol::{Angle, AttributeId, EffectId, IdSet, StateId, TagId, Tick, look_direction};
use glam::{IVec3, Vec3};

use super::{Application, Character, Context, Hitbox, Instigator, pull::Pull};
use crate::defs::{AbilityDef, Branches, Captures, Outcome, Party, Scope, Trigger};

/// An outcome, with its amounts and places worked out.
pub(crate) enum Change<'a> {
    Apply(EffectId, Application),
    Remove(EffectId),
    Dispel(&'a IdSet<TagId>),
    Drain(AttributeId, f32),
    Enter(StateId),
    Push(Vec3),
    Launch(Vec3),
    Dash { speed: f32, ticks: u32 },
    Teleport { feet: Vec3, yaw: Option<Angle>, sweeps: bool },
    Pull(Pull),
}

impl<'a> Change<'a> {
    /// `from` is where a push comes from. None for another kind of outcome, or one whose place is missing.
    pub fn of(
        outcome: &'a Outcome,
        to: &Character,
        from: Option<Vec3>,
        scope: &Scope,
    ) -> Option<Self> {
        let rules = scope.user.rules;
        Some(match *outcome {
            Outcome::Apply(effect) => {
                let by = scope.party(Party::Instigator);
                Self::Apply(effect, Application::new(&rules.effects[effect], by, scope))
            }
            Outcome::Remove(effect) => Self::Remove(effect),
            Outcome::Dispel(ref tags) => Self::Dispel(tags),
            Outcome::Drain { pool, ref amount } => {
                Self::Drain(pool, amount.value(scope) * f32::from(scope.hit.stacks))
            }
            Outcome::Enter(state) => Self::Enter(state),
            Outcome::Impulse { ref away, ref up } => {
                let ahead = look_direction(to.yaw(), Angle::default());
                let way = from
                    .map_or(ahead, |from| (to.position() - from).with_y(0.0).normalize_or_zero());
                Self::Push(way * away.value(scope) + Vec3::Y * up.value(scope))
            }
            Outcome::Launch(velocity) => Self::Launch(velocity),
            Outcome::Dash { ref speed, ref duration } => Self::Dash {
                speed: speed.value(scope),
                ticks: duration.ticks(scope, rules.tick_rate),
            },
            Outcome::Teleport { to: ref place, sweeps, yaw } => {
                Self::Teleport { feet: place.find(scope)?, yaw, sweeps }
            }
            Outcome::Pull(ref def) => Self::Pull(Pull::new(def, to.clock(), scope)?),
            _ => return None,
        })
    }

    /// The same, for a character that has made this tick's move already.
    pub fn after_the_move(self) -> Self {
        match self {
            Self::Dash { speed, ticks } => Self::Dash { speed, ticks: ticks + 1 },
            Self::Pull(mut pull) => {
                pull.until = Tick::next(pull.until);
                Self::Pull(pull)
            }
            other => other,
        }
    }
}

impl Character {
    pub(crate) fn undergo(&mut self, change: Change, cx: &mut Context) {
        match change {
            Change::Apply(effect, application) => self.apply_effect(effect, application, cx),
            Change::Remove(effect) => self.remove_effects(cx, |id, _| id == effect),
            Change::Dispel(tags) => self.remove_effects(cx, |_, it| it.tags.intersects(tags)),
            Change::Drain(pool, amount) => _ = self.drain(pool, amount, cx.rules),
            Change::Enter(state) => self.enter(state, cx),
            Change::Push(velocity) => self.push(velocity),
            Change::Launch(velocity) => {
                (self.pawn.body.velocity, self.pawn.dash, self.pawn.pull) =
                    (IVec3::ZERO, None, None);
                self.push(velocity);
            }
            Change::Dash { speed, ticks } => self.dash(speed, ticks),
            Change::Teleport { feet, yaw, sweeps } => self.teleport_towards(feet, yaw, sweeps, cx),
            Change::Pull(pull) => self.pawn.pull = self.is_alive().then_some(pull),
        }
    }

    /// For an outcome of no ability, such as a prop's or a class's.
    pub(crate) fn do_to_self(&mut self, outcome: &Outcome, cx: &mut Context) {
        if let Some(change) = Change::of(outcome, self, None, &self.scope(Captures::default(), cx))
        {
            self.undergo(change, cx);
        }
    }

    /// `other` is the other party to a trigger.
    pub(super) fn do_own_outcomes(
        &mut self,
        def: &AbilityDef,
        (is_first_pulse, captures): (bool, Captures),
        other: Option<&Hitbox>,
        cx: &mut Context,
    ) {
        // One who is downed and bleeds to death was killed by whoever downed it.
        let culprit: Option<Instigator> =
            other.filter(|_| def.trigger == Some(Trigger::Dying)).map(|it| it.who);
        for step in def.steps.iter().filter(|it| it.predicted > 0 && (!it.once || is_first_pulse)) {
            if step.when.as_ref().is_some_and(|it| !it.holds_in(&self.scope(captures, cx))) {
                continue;
            }
            let mut branches = Branches { rest: step.split().0 };
            while let Some((outcome, _)) =
                branches.next(|it| it.holds_in(&self.scope(captures, cx)))
            {
                let mut scope = self.scope(captures, cx);
                scope.hit.by = culprit.filter(|_| matches!(outcome, Outcome::Apply(_)));
                if let Some(change) = Change::of(outcome, self, None, &scope) {
                    self.undergo(change, cx);
                }
            }
        }
    }
}
