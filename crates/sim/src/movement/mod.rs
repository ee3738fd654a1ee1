//! How a character's body moves through a level. The body is an upright, axis-aligned box.
//!
//! State is whole position units. Within a step it is `f64` units, and the step ends by choosing
//! a free point of the grid, so rounding never puts a body inside anything.

mod air_and_water;
mod collider;
mod item;
mod ledge;
mod planes;
mod ride;
mod slide_move;
mod step;

use gavel_protocol::{UNITS_PER_METRE, to_units};
use glam::{DVec3, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::level::Space;
use collider::Collider;
pub(crate) use ledge::{LedgeError, LedgeLimits};
pub(crate) use ride::Ride;

/// The most speed along each axis, in units per second. It bounds the work of a step.
const MAX_SPEED: i32 = 256 * UNITS_PER_METRE as i32;

/// How a kind of character is built and how it moves, in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveParams {
    pub half_width: f32,
    /// The tallest ledge that it walks up, and down without falling.
    pub step_height: f32,
    /// The cosine of the steepest slope that it can stand on.
    pub min_ground_normal_y: f32,
    pub gravity: f32,
    /// How fast it speeds up, turns and stops on the ground.
    pub acceleration: f32,
    /// How fast it steers in the air.
    pub air_acceleration: f32,
    pub jump_speed: f32,
    pub max_fall_speed: f32,
}

/// What a body is asked to do during one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish {
    /// In metres per second. The vertical part is ignored.
    pub velocity: Vec3,
    pub jump: bool,
    /// The height of its posture. Ask [`Body::has_room`] before raising it.
    pub height: f32,
}

/// What happened during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moved {
    pub jumped: bool,
    /// The downward speed at which it met the ground, in metres per second.
    pub landed: Option<f32>,
}

/// Where a character is and how it is moving, in position units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// The middle of its soles.
    pub position: IVec3,
    /// Per second. On the ground it is horizontal, even on a slope.
    pub velocity: IVec3,
    /// How far its last step took it.
    pub displacement: IVec3,
    pub grounded: bool,
}

impl Body {
    /// A body at rest with its feet at `near`, moved clear of what it slightly overlaps and set
    /// down on ground within a step below. `None` if there is no room.
    pub fn place<'a>(
        space: impl Into<Space<'a>>,
        move_params: &MoveParams,
        height: f32,
        near: Vec3,
    ) -> Option<Self> {
        let wanted = near.is_finite().then(|| to_units(near).as_dvec3())?;
        let collider = Collider::new(space, move_params, height, wanted, DVec3::ZERO);
        let free = collider.free_spot(wanted)?;
        let ground = collider.ground_below(free, free.y - wanted.y + collider.snap_depth());
        let position = ground.and_then(|feet| collider.on_grid(feet, free, true));
        Some(Self {
            position: position.unwrap_or(free).as_ivec3(),
            grounded: position.is_some(),
            ..Self::default()
        })
    }

    /// Whether it could be `height` tall where it is.
    pub fn has_room<'a>(
        &self,
        height: f32,
        move_params: &MoveParams,
        space: impl Into<Space<'a>>,
    ) -> bool {
        let feet = self.position.as_dvec3();
        Collider::new(space, move_params, height, feet, DVec3::ZERO).fits(feet)
    }

    /// A body at rest never looks down, so it must be made to when the level changes.
    pub(crate) fn check_footing(&mut self, height: f32, move_params: &MoveParams, space: Space) {
        const SLACK: f32 = 0.03;
        let feet = self.position.as_dvec3();
        let collider = Collider::new(space, move_params, height, feet, DVec3::ZERO);
        if self.velocity == IVec3::ZERO && collider.ground_below(feet, units(SLACK)).is_none() {
            self.grounded = false;
        }
    }

    /// Leaves the ground, upward at no less than `speed` metres a second.
    pub(crate) fn rise_at_least(&mut self, speed: f32) {
        self.velocity.y = self.velocity.y.max(to_units(Vec3::Y * speed).y);
        self.grounded = false;
    }

    /// Adds `velocity`, in metres per second. An upward push lifts it off the ground.
    pub fn push(&mut self, velocity: Vec3) {
        self.velocity = limited(self.velocity.saturating_add(to_units(velocity)));
        self.grounded &= self.velocity.y <= 0;
        if self.grounded {
            self.velocity.y = 0;
        }
    }
}

fn limited(velocity: IVec3) -> IVec3 {
    velocity.clamp(IVec3::splat(-MAX_SPEED), IVec3::splat(MAX_SPEED))
}

fn units(metres: f32) -> f64 {
    f64::from(metres * UNITS_PER_METRE)
}
