//! The controls of one character in a running scenario.

use std::collections::VecDeque;

use gavel_protocol::{Angle, Input, Life};
use glam::Vec3;

use super::{
    orders::{Ask, Gaze},
    refusals::Refused,
};
use crate::{Character, Rules};

#[derive(Default)]
pub(super) struct Puppet<'s> {
    pub held: Input,
    /// No tick has yet answered `held`.
    pub is_newly_held: bool,
    /// Without one it looks as it did.
    pub gaze: Option<Gaze>,
    /// The life that the gaze and the held controls belong to.
    pub life: Life,
    /// Where the next tick teleports it.
    pub bound_for: Option<Vec3>,
    /// Intents not yet sent, each with its line.
    pub asks: VecDeque<(usize, &'s Ask)>,
    /// The refusal that its held controls must meet in the next tick.
    pub due_refusal: Option<(usize, &'s Refused)>,
}

impl Puppet<'_> {
    /// A new life begins with nothing held.
    pub fn follow(&mut self, character: &Character) {
        if self.life != character.life() {
            (self.life, self.held, self.gaze) = (character.life(), Input::default(), None);
        }
    }

    /// The point at `share` of its height, as the next tick begins.
    pub fn point(&self, character: &Character, share: f32, rules: &Rules) -> Vec3 {
        let height = character.height(rules);
        self.bound_for.unwrap_or(character.position()) + Vec3::Y * height * share
    }

    /// `locate` gives the point at a share of the height of another of the cast.
    pub fn input(
        &self,
        character: &Character,
        rules: &Rules,
        locate: impl Fn(usize, f32) -> Option<Vec3>,
    ) -> Input {
        let eye = character.eye(rules) - character.position() + self.point(character, 0.0, rules);
        let towards = |point: Vec3| Angle::facing(point - eye);
        let angles = self.gaze.and_then(|gaze| match gaze {
            Gaze::Level(yaw) => Some((yaw, Angle::default())),
            Gaze::Point(point) => Some(towards(point)),
            Gaze::Body(other) => locate(other, 0.5).map(towards),
            Gaze::Head(other) => locate(other, 0.9).map(towards),
        });
        let mut input = self.held;
        (input.yaw, input.pitch) = angles.unwrap_or((character.yaw(), character.pitch()));
        input
    }
}
