//! Mantling and vaulting: finds the path onto or over what is in front of a body, and moves the
//! body along it.

use gavel_protocol::UNITS_PER_METRE;
use glam::{DVec3, IVec3, Vec3};

use super::collider::{Collider, LIP};
use super::{Body, Ride, units};
use crate::level::Space;

/// An obstacle is measured to this many times each limit, so that a refusal can say by how much.
const BEYOND: f64 = 3.0;
/// The most places tried along each measure.
const SAMPLES: u32 = 128;

/// What a body can get onto or over, in metres.
#[derive(Clone, Copy)]
pub(crate) struct LedgeLimits {
    pub reach: f32,
    pub height: f32,
    /// With this the body crosses the obstacle; without, it stays on top.
    pub depth: Option<f32>,
    /// Its height on the way.
    pub tucked: f32,
}

/// Why a ledge cannot be crossed, with what was measured in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LedgeError {
    Far(f32),
    High(f32),
    Deep(f32),
    /// The body would not fit on the way, or has nothing to stand on at its end.
    Cramped,
}

impl Ride<'_> {
    /// The crest before the obstacle that is along the level `heading`, and the end of the way.
    pub fn find_ledge_path(
        &self,
        heading: Vec3,
        limits: LedgeLimits,
    ) -> Result<[IVec3; 2], LedgeError> {
        let (feet, heading) = (self.feet.as_dvec3(), heading.as_dvec3());
        let half_width = units(self.move_params.half_width);
        let extent = limits.reach + limits.height + limits.depth.unwrap_or(0.0);
        let span = heading * (units(extent) * BEYOND + half_width * 2.0);
        let collider = |height| Collider::new(self.space(), self.move_params, height, feet, span);
        let foot = collider(self.height).approach(feet, heading, units(limits.reach))?;

        let (tucked, foothold) = (collider(limits.tucked), heading * half_width);
        let (crest, top) = tucked.find_top(feet.y, foot, foothold, units(limits.height))?;
        let end = match limits.depth {
            Some(depth) => {
                let drop = crest.y - (top + feet.y) / 2.0;
                tucked.cross(crest, heading, drop, (half_width * 2.0, units(depth)))?
            }
            None => crest + foothold,
        };
        let on_grid = |point| tucked.on_grid(point, foot, false).ok_or(LedgeError::Cramped);
        Ok([on_grid(crest)?.as_ivec3(), on_grid(end)?.as_ivec3()])
    }

    /// How tall the body could be here, up to `most`.
    pub fn headroom(&self, most: f32) -> f32 {
        let (feet, rise) = (self.feet.as_dvec3(), DVec3::Y * units(most - self.height));
        let collider = Collider::new(self.space(), self.move_params, self.height, feet, rise);
        self.height + metres(collider.reach(feet, rise).y - feet.y)
    }
}

impl Body {
    /// Moves up to `distance` metres towards `goal`, held against gravity. False if it got no
    /// nearer, as when it is there.
    pub(crate) fn move_towards(
        &mut self,
        goal: IVec3,
        distance: f32,
        ride: Ride,
        space: Space,
    ) -> bool {
        let (start, goal) = (self.position.as_dvec3(), goal.as_dvec3());
        let motion = (goal - start).clamp_length_max(units(distance));
        let collider = Collider::new(space, ride.move_params, ride.height, start, motion);
        // Rising first takes it over a step at the obstacle's foot.
        let raised = collider.reach(start, DVec3::Y * motion.y);
        let end = collider.on_grid(collider.reach(raised, motion.with_y(0.0)), start, false);
        let Some(end) = end.filter(|end| end.distance(goal) < start.distance(goal)) else {
            return false;
        };
        let position = end.as_ivec3();
        *self = Self { position, displacement: position - self.position, ..Self::default() };
        true
    }
}

impl Collider<'_> {
    /// The place just short of the first face ahead that is more than a step or a slope.
    fn approach(&self, feet: DVec3, heading: DVec3, reach: f64) -> Result<DVec3, LedgeError> {
        let (lifted, probe) =
            (self.reach(feet, DVec3::Y * (self.step_height + LIP)), reach * BEYOND);
        let face = self.sweep(lifted, heading * probe).filter(|it| !self.is_ground(it.normal));
        let distance = probe * face.map_or(1.0, |face| face.fraction);
        if distance > reach {
            return Err(LedgeError::Far(metres(distance)));
        }
        Ok(lifted + heading * (distance - LIP).max(0.0))
    }

    /// The lowest place above `foot` from which the body can move on by `foothold`, and the level
    /// of the ground that is then below it.
    fn find_top(
        &self,
        floor: f64,
        foot: DVec3,
        foothold: DVec3,
        limit: f64,
    ) -> Result<(DVec3, f64), LedgeError> {
        let rise = DVec3::Y * (floor + limit * BEYOND - foot.y).max(0.0);
        let highest = self.reach(foot, rise);
        let mut heights = shares().map(|share| foot.lerp(highest, share));
        let Some(crest) = heights.find(|&at| self.sweep(at, foothold).is_none()) else {
            let height = highest.y - floor;
            return Err(if height > limit {
                LedgeError::High(metres(height))
            } else {
                LedgeError::Cramped
            });
        };
        let top =
            self.ground_below(crest + foothold, crest.y - foot.y).ok_or(LedgeError::Cramped)?.y;
        if top - floor > limit + LIP {
            return Err(LedgeError::High(metres(top - floor)));
        }
        Ok((crest, top))
    }

    /// The first place beyond the obstacle where the body would fall by `drop`.
    fn cross(
        &self,
        crest: DVec3,
        heading: DVec3,
        drop: f64,
        (width, limit): (f64, f64),
    ) -> Result<DVec3, LedgeError> {
        let (near, far) = (crest + heading * width, crest + heading * (width + limit * BEYOND));
        let free = self.reach(crest, far - crest).distance(crest);
        let mut places = shares().map(|share| near.lerp(far, share));
        let end = places
            .find(|&at| at.distance(crest) > free || self.sweep(at, DVec3::NEG_Y * drop).is_none());
        let end = end.unwrap_or(far);
        // The last place tried was still on top, so that much is surely obstacle.
        let depth = end.distance(near) - limit * BEYOND / f64::from(SAMPLES) - LIP;
        if depth > limit {
            return Err(LedgeError::Deep(metres(end.distance(near))));
        }
        if end.distance(crest) > free { Err(LedgeError::Cramped) } else { Ok(end) }
    }
}

fn shares() -> impl Iterator<Item = f64> {
    (0..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES))
}

fn metres(units: f64) -> f32 {
    units as f32 / UNITS_PER_METRE
}
