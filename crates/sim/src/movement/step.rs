//! One tick of a body's movement.

use gavel_protocol::{TickRate, UNITS_PER_METRE, to_units};
use glam::{DVec3, IVec3};

use super::collider::{Collider, SUBSTEP};
use super::{Body, MoveParams, Moved, Wish, limited, units};
use crate::level::Space;

impl Body {
    /// Moves the body through one tick.
    pub fn step<'a>(
        &mut self,
        wish: &Wish,
        move_params: &MoveParams,
        space: impl Into<Space<'a>>,
        rate: TickRate,
    ) -> Moved {
        let wanted = limited(to_units(wish.velocity.with_y(0.0)));
        if self.grounded && self.velocity == IVec3::ZERO && wanted == IVec3::ZERO && !wish.jump {
            self.displacement = IVec3::ZERO;
            return Moved::default();
        }

        let mut step = Step::begin(self, move_params, rate);
        step.accelerate(wanted.as_dvec3());
        step.jump(wish.jump);
        step.fall();
        let collider = Collider::new(space, move_params, wish.height, step.feet, step.motion);
        if step.depenetrate(&collider) {
            step.travel(&collider);
        }
        step.finish(self)
    }
}

struct Step<'a> {
    move_params: &'a MoveParams,
    hz: f64,
    feet: DVec3,
    velocity: DVec3,
    grounded: bool,
    /// Where this tick would take the body if nothing were in the way.
    motion: DVec3,
    /// The vertical velocity before this tick's gravity.
    climb: f64,
    moved: Moved,
}

impl<'a> Step<'a> {
    fn begin(body: &Body, move_params: &'a MoveParams, rate: TickRate) -> Self {
        Self {
            move_params,
            hz: f64::from(rate.hz()),
            feet: body.position.as_dvec3(),
            velocity: limited(body.velocity).as_dvec3(),
            grounded: body.grounded,
            motion: DVec3::ZERO,
            climb: 0.0,
            moved: Moved::default(),
        }
    }

    /// Letting go of the controls brakes on the ground, but keeps momentum in the air.
    fn accelerate(&mut self, wanted: DVec3) {
        let acceleration = match self.grounded {
            true => self.move_params.acceleration,
            false if wanted == DVec3::ZERO => 0.0,
            false => self.move_params.air_acceleration,
        };
        let change = (units(acceleration) / self.hz).max(0.0);
        let level = self.velocity.with_y(0.0).move_towards(wanted, change).round();
        self.velocity = level.with_y(self.velocity.y);
        // Whole units make steady motion exactly steady, which snapshots extrapolate for free.
        self.motion = (level / self.hz).round();
    }

    fn jump(&mut self, wished: bool) {
        if wished && self.grounded {
            self.velocity.y = on_speed_grid(units(self.move_params.jump_speed));
            self.grounded = false;
            self.moved.jumped = true;
        }
    }

    /// Moving by the mean of the two velocities follows the true arc at any tick rate.
    fn fall(&mut self) {
        if self.grounded {
            self.velocity.y = 0.0;
            return;
        }
        self.climb = self.velocity.y;
        let pulled = self.climb - units(self.move_params.gravity) / self.hz;
        self.velocity.y = on_speed_grid(pulled.max(-units(self.move_params.max_fall_speed)));
        self.motion.y = (self.climb + self.velocity.y) / 2.0 / self.hz;
    }

    /// Steps leave a body free, but it may have been put somewhere or made larger. One that
    /// cannot be nudged free stays where it is.
    fn depenetrate(&mut self, collider: &Collider) -> bool {
        if collider.fits(self.feet) {
            return true;
        }
        let spot = collider.free_spot(self.feet);
        match spot {
            Some(spot) => self.feet = spot,
            None => self.velocity = DVec3::ZERO,
        }
        spot.is_some()
    }

    fn travel(&mut self, collider: &Collider) {
        let start = self.feet;
        if !self.grounded && collider.sweep(start, self.motion).is_none() {
            self.feet += self.motion;
        } else {
            let substeps = (self.motion.length() / SUBSTEP).ceil().max(1.0);
            let unhindered = self.velocity.with_y(0.0);
            self.motion /= substeps;
            for _ in 0..substeps as u32 {
                self.rise(collider);
                self.slide(collider, unhindered);
                self.descend(collider, start.y);
            }
        }
        self.feet = collider.on_grid(self.feet, start, self.grounded).unwrap_or(start);
    }

    /// A ceiling ends the climb.
    fn rise(&mut self, collider: &Collider) {
        if self.motion.y > 0.0 && collider.slide_vertically(&mut self.feet, self.motion.y) {
            self.motion.y = 0.0;
            self.velocity.y = self.velocity.y.min(0.0);
        }
    }

    fn slide(&mut self, collider: &Collider, unhindered: DVec3) {
        let walls = collider.slide_move(&mut self.feet, self.motion.with_y(0.0), self.grounded);
        if !walls.is_empty() {
            self.velocity = walls.clip(unhindered).with_y(self.velocity.y);
        }
    }

    /// Follows the ground down, or falls until there is some.
    fn descend(&mut self, collider: &Collider, start_height: f64) {
        if self.grounded {
            let ground = collider.ground_below(self.feet, collider.snap_depth());
            self.feet = ground.unwrap_or(self.feet);
            self.grounded = ground.is_some();
        } else if self.motion.y < 0.0 && collider.slide_vertically(&mut self.feet, self.motion.y) {
            self.land(start_height - self.feet.y);
        }
    }

    /// The impact speed is that at the moment of contact, not at the end of the tick.
    fn land(&mut self, dropped: f64) {
        let squared = self.climb * self.climb + 2.0 * units(self.move_params.gravity) * dropped;
        let speed = squared.max(0.0).sqrt().min(self.velocity.y.abs());
        self.moved.landed = Some(speed as f32 / UNITS_PER_METRE);
        self.grounded = true;
        self.velocity.y = 0.0;
        self.motion.y = 0.0;
    }

    fn finish(self, body: &mut Body) -> Moved {
        let position = self.feet.as_ivec3();
        *body = Body {
            position,
            velocity: limited(self.velocity.round().as_ivec3()),
            displacement: position.saturating_sub(body.position),
            grounded: self.grounded,
        };
        self.moved
    }
}

fn on_speed_grid(speed: f64) -> f64 {
    f64::from((speed.round() as i32).clamp(-super::MAX_SPEED, super::MAX_SPEED))
}
