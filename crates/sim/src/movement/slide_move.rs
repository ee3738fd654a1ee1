//! The slide move: a short horizontal move along walls, up slopes and over steps.

use glam::DVec3;

use super::collider::{Collider, LIP};
use super::planes::{MAX_BUMPS, Planes};

/// How far a body steps onto a ledge: enough to be more than a lip, even after rounding.
const FOOTHOLD: f64 = 2.5 * LIP;

impl Collider<'_> {
    /// Moves `feet` by the horizontal `motion`, and returns the last walls that were in the way.
    /// Ground lifts the body without slowing it. A steeper slope is a wall, and never lifts it.
    pub fn slide_move(&self, feet: &mut DVec3, motion: DVec3, may_step: bool) -> Planes {
        let mut touching = Planes::default();
        let mut walls = Planes::default();
        let mut gradient = DVec3::ZERO;
        let mut left = 1.0_f64;
        for _ in 0..MAX_BUMPS {
            let level = walls.clip(motion * left);
            if level == DVec3::ZERO {
                break;
            }
            let from = *feet;
            let Some(bump) = self.advance(feet, level.with_y(gradient.dot(level))) else { break };
            left *= 1.0 - bump.fraction;
            touching.leave_behind(*feet - from);

            if self.is_ground(bump.normal) {
                gradient = bump.normal.with_y(0.0) / -bump.normal.y;
            } else if may_step && let Some(top) = self.step_up(*feet, bump.normal) {
                left = (left - (top - *feet).with_y(0.0).length() / motion.length()).max(0.0);
                (*feet, gradient, touching) = (top, DVec3::ZERO, Planes::default());
            } else {
                touching.add(bump.normal);
            }
            walls = touching.as_walls(gradient);
        }
        walls
    }

    /// The ground on top of the face that the body has walked into, if it is within a step.
    fn step_up(&self, feet: DVec3, face: DVec3) -> Option<DVec3> {
        let outward = face.with_y(0.0).try_normalize()?;
        // A kerb's face may lean back. There is no standing on it, so it is crossed in one go.
        let lean = face.y.max(0.0) / face.dot(outward);
        let raised = self.reach(feet, DVec3::Y * (self.step_height + 1.0));
        let land = |rise: f64| {
            let mut top = self.reach(raised, outward * -(rise * lean + FOOTHOLD));
            let bump = self.advance(&mut top, DVec3::Y * (feet.y - raised.y - LIP))?;
            (self.is_ground(bump.normal) && (feet - top).dot(outward) > LIP).then_some(top)
        };
        let top = land(self.step_height)?;
        if lean > 0.0 { land(top.y - feet.y).or(Some(top)) } else { Some(top) }
    }
}
