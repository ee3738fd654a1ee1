//! What a navigator asks of a body.

use gavel_protocol::{Buttons, Input, Intent};
use glam::Vec3;

use crate::motion::ahead;

/// How a journey is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    Moving,
    /// For a door or a lift.
    Waiting,
    /// Also when it has nowhere to go.
    #[default]
    Arrived,
    NoWay,
    /// It has tried for some seconds and got nowhere. It goes on trying.
    Stuck,
}

/// How to move on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// Level, and of length 1 or 0.
    pub(crate) heading: Vec3,
    /// The share of walking speed, from 0 to 1.
    pub(crate) pace: f32,
    pub(crate) jump: bool,
    pub(crate) crouch: bool,
    /// The use of a door, a lift or a button.
    pub intent: Option<Intent>,
    pub status: Status,
}

impl Steering {
    pub(super) fn still(status: Status) -> Self {
        Self { status, ..Self::default() }
    }

    /// At full walking speed.
    pub(crate) fn along(heading: Vec3) -> Self {
        Self { heading, pace: 1.0, ..Self::still(Status::Moving) }
    }

    /// For one whose walking speed is `most`.
    pub(super) fn at(velocity: Vec3, most: f32) -> Self {
        let (heading, speed) = velocity.normalize_and_length();
        let heading = if speed > 0.0 { heading } else { Vec3::ZERO };
        let pace = (speed / most.max(f32::MIN_POSITIVE)).min(1.0);
        Self { heading, pace, ..Self::still(Status::Moving) }
    }

    /// `input` with its stick, jump and crouch set to do this, whichever way it looks.
    pub fn press(&self, input: Input) -> Input {
        let (forward, stick) = (ahead(input.yaw), self.heading * self.pace * f32::from(i8::MAX));
        let axis = |along: Vec3| stick.dot(along).round() as i8;
        let mut input = input.moving(axis(forward), axis(forward.cross(Vec3::Y)));
        input.buttons.set(Buttons::JUMP, self.jump);
        input.buttons.set(Buttons::CROUCH, self.crouch);
        input
    }
}
