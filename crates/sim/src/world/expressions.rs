//! Works out expressions, conditions and places on the server.

use glam::Vec3;
use rand::Rng;

use super::World;
use crate::defs::{Amount, Captures, Condition, Expression, HitContext, Input, Location, Scope};

impl World {
    pub(crate) fn scope(&self, hit: HitContext, roll: f32) -> Scope<'_> {
        let (user, target) = (
            self.facts(hit.by.map(|it| it.actor)),
            hit.target.map(|it| self.facts(Some(it.actor))),
        );
        Scope { user, target, hit, world: Some(self), roll }
    }

    /// It draws only if that is needed, so that what is not random leaves the seed alone.
    pub(super) fn roll(&mut self, is_needed: bool) -> f32 {
        if is_needed { self.state.rng.random() } else { 0.0 }
    }

    pub(crate) fn amount(&mut self, amount: &Amount, hit: HitContext) -> f32 {
        amount.fixed().unwrap_or_else(|| {
            let roll = self.roll(amount.reads(&mut Input::is_random));
            amount.value(&self.scope(hit, roll))
        })
    }

    pub(crate) fn holds(&mut self, condition: &Condition, hit: HitContext) -> bool {
        let roll = self.roll(condition.reads(&mut Input::is_random));
        condition.holds_in(&self.scope(hit, roll))
    }

    pub(crate) fn locate(&mut self, place: &Location, hit: HitContext) -> Option<Vec3> {
        let roll = self.roll(place.reads(&mut Input::is_random));
        place.find(&self.scope(hit, roll))
    }

    pub(crate) fn capture(&mut self, wanted: &[Expression], hit: HitContext) -> Captures {
        let roll = self.roll(wanted.iter().any(|it| it.reads(&mut Input::is_random)));
        Captures::take(wanted, &self.scope(hit, roll))
    }
}
