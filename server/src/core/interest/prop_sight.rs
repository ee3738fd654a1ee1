//! Whether a prop could be seen, heard or touched from one place.

use gavel_protocol::{EntityView, look_direction, to_metres};
use gavel_sim::{Presence, World};
use glam::Vec3;

use super::{
    obstacles::{Obstacles, Occluders},
    viewer::Eye,
    visibility_bounds::{MAX_LOOK_AHEAD_SECONDS, VisibilityBounds},
};

/// Keeps a ray's end off a wall or a floor that the prop is flush with, in metres.
const CLEARANCE: f32 = 0.02;
/// The share of the way from its middle at which its edges are looked for, as a frame may hide them.
const INSET: f32 = 0.9;
/// The most lines to other things, through the prop, that one search tries.
const MAX_LINES: usize = 4;
/// A low-discrepancy sequence, which fills a box evenly.
const SCATTER: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);

/// A pawn, or a cutscene's camera.
pub(super) struct PropObserver<'a> {
    eye: Vec3,
    /// With the way that it aims.
    body: Option<(VisibilityBounds<'a>, Vec3)>,
    is_shut_in: bool,
}

impl<'a> PropObserver<'a> {
    pub fn pawn(eye: &Eye, entities: &[EntityView], world: &'a World) -> Self {
        let pawn = &entities[eye.pawn];
        let body = (VisibilityBounds::new(pawn, world), look_direction(pawn.yaw, pawn.pitch));
        Self { eye: eye.at, body: Some(body), is_shut_in: eye.is_shut_in }
    }

    pub fn camera(eye: Vec3) -> Self {
        Self { eye, body: None, is_shut_in: false }
    }

    pub fn hears(&self, prop: &Presence) -> bool {
        prop.heard > 0.0 && self.distance(prop.bounds) < prop.heard
    }

    /// Whether it could come within `reach` of a box during the look-ahead.
    pub fn can_reach(&self, bounds: [Vec3; 2], reach: f32) -> bool {
        let can_reach = |body: &VisibilityBounds| {
            self.distance(bounds) <= reach + body.height + body.max_travel()
        };
        self.body.as_ref().is_some_and(|(body, _)| can_reach(body))
    }

    /// Whether it could see either. `shown` is what its client draws.
    pub fn sees<'e>(
        &self,
        [one, other]: &[Presence; 2],
        shown: impl Iterator<Item = &'e EntityView> + Clone,
        (world, obstacles): (&World, &Obstacles),
        occluders: &mut Occluders,
    ) -> bool {
        let interest = world.game().interest();
        let boxes = one.seen.into_iter().chain(other.seen.filter(|_| other.seen != one.seen));
        let mut boxes =
            boxes.filter(|&it| interest.range.is_none_or(|far| self.distance(it) <= far));
        // Each search tries other points, so that a view through a slit is found in the end.
        let scatter = (SCATTER * f32::from(world.tick().0 as u8)).fract();
        !self.is_shut_in
            && boxes.any(|[min, max]| {
                let bounds = [min - CLEARANCE, max + CLEARANCE];
                !interest.fog || self.search(bounds, scatter, shown.clone(), obstacles, occluders)
            })
    }

    fn search<'e>(
        &self,
        bounds @ [min, max]: [Vec3; 2],
        scatter: Vec3,
        shown: impl Iterator<Item = &'e EntityView>,
        obstacles: &Obstacles,
        occluders: &mut Occluders,
    ) -> bool {
        let finds = |from: Vec3, to: Vec3, occluders: &mut Occluders| {
            obstacles.is_clear(from, entry(from, to, bounds).unwrap_or(to), occluders)
        };
        let (eye, middle, half) = (self.eye, min.midpoint(max), (max - min) * (INSET / 2.0));
        if finds(eye, eye.clamp(min, max), occluders) {
            return true;
        }
        let body = self.body.as_ref().map(|(body, _)| body);
        let reach = body.map(|it| it.reach_bounds(obstacles, MAX_LOOK_AHEAD_SECONDS));
        let eyes = reach.unwrap_or_default().map(|it| eye + it);
        if obstacles.is_fully_occluded(eyes, bounds, occluders) {
            return false;
        }

        let side = (middle - eye).cross(Vec3::Y).normalize_or(Vec3::X);
        let (corner, top) = ((half * side.signum()).with_y(0.0), Vec3::Y * half.y);
        let anywhere = [scatter, 1.0 - scatter].map(|it| min + (max - min) * it);
        let points = [middle, middle + top - corner, middle + top + corner].into_iter();
        // A stale prop must not block the line from the client to what it aims at or is shown.
        let aim = self.body.as_ref().map(|&(_, aim)| eye + aim * (eye.distance(middle) * 2.0));
        let lines = aim.into_iter().chain(shown.map(|it| to_metres(it.position) + Vec3::Y));
        let lines = lines.filter(|&to| entry(eye, to, bounds).is_some()).take(MAX_LINES);
        if points.chain(anywhere).chain(lines).any(|to| finds(eye, to, occluders)) {
            return true;
        }
        body.is_some_and(|body| {
            let reach = body.reach(obstacles, side, MAX_LOOK_AHEAD_SECONDS, body.boost);
            let [left, right] = reach.sideways;
            let offsets = [left, right, reach.upward, reach.onward].into_iter();
            let points = [middle - corner, middle + corner, anywhere[0].with_y(middle.y + half.y)];
            (offsets.filter(|&it| it != Vec3::ZERO))
                .any(|offset| points.iter().any(|&to| finds(eye + offset, to, occluders)))
        })
    }

    fn distance(&self, [min, max]: [Vec3; 2]) -> f32 {
        self.eye.clamp(min, max).distance(self.eye)
    }
}

/// Where the way between two points enters a box, if it does.
fn entry(from: Vec3, to: Vec3, [min, max]: [Vec3; 2]) -> Option<Vec3> {
    let per_metre = (to - from).recip();
    let (low, high) = ((min - from) * per_metre, (max - from) * per_metre);
    let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
    (enters <= leaves.min(1.0)).then(|| from.lerp(to, enters))
}
