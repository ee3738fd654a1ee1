//! Items on the ground move as small bodies with no input.

use gavel_protocol::{Tick, to_metres};
use glam::{IVec3, Vec3};

use super::{Body, MoveParams, Ride, Wish};
use crate::{RoomState, Rules, Space};

const HEIGHT: f32 = 0.1;
const MOVE_PARAMS: MoveParams = MoveParams {
    half_width: 0.05,
    step_height: 0.02,
    min_ground_normal_y: 0.6,
    gravity: 20.0,
    acceleration: 25.0,
    air_acceleration: 0.0,
    jump_speed: 0.0,
    max_fall_speed: 50.0,
};

impl Body {
    /// An item at rest at `at`, if there is room.
    pub(crate) fn item_at<'a>(space: impl Into<Space<'a>>, at: Vec3) -> Option<Self> {
        Self::place(space, &MOVE_PARAMS, HEIGHT, at)
    }

    /// After a reload has changed `before` to `space`: moves clear, or starts to fall. Tells
    /// whether there was room.
    pub(crate) fn resettle_as_item(&mut self, before: Space, space: Space) -> bool {
        let was_clear = self.has_room(HEIGHT, &MOVE_PARAMS, before);
        if !self.has_room(HEIGHT, &MOVE_PARAMS, if was_clear { space } else { space.level.into() })
        {
            return Self::item_at(space, to_metres(self.position)).map(|it| *self = it).is_some();
        }
        self.check_footing(HEIGHT, &MOVE_PARAMS, space);
        true
    }

    pub(crate) fn step_as_item(&mut self, rules: &Rules, room_state: &RoomState, now: Tick) {
        let start = self.position;
        let ride = Ride {
            move_params: &MOVE_PARAMS,
            height: HEIGHT,
            rules,
            room_state,
            now,
            feet: start,
            side: None,
        };
        self.ride(ride);
        if !self.grounded || self.velocity != IVec3::ZERO {
            let wish = Wish { velocity: Vec3::ZERO, jump: false, height: HEIGHT };
            self.step(&wish, &MOVE_PARAMS, ride.space(), rules.tick_rate);
        }
        self.displacement = self.position - start;
    }
}
