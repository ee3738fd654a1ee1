//! Line of sight: whether one entity could see another by the time that a snapshot is drawn. The
//! way that the viewer faces does not count, as it can turn at once.

use std::time::Duration;

use glam::Vec3;

use super::{
    obstacles::{Obstacles, Occluders},
    speed_boost::SpeedBoost,
    visibility_bounds::{MAX_LOOK_AHEAD_SECONDS, MAX_SWEEPS, VisibilityBounds},
};

/// The most that one [`full_check`] casts.
pub(super) const MAX_FULL_CHECK_CASTS: usize = 1 + 2 * 18 + 2 * MAX_SWEEPS;

/// Shares of a body's height.
pub(super) const EYE: f32 = 0.9;
const TOP: f32 = 0.99;
const MIDDLE: f32 = 0.5;
const FEET: f32 = 0.1;
/// For the input margin, the wait for a pair's next check, and a few lost snapshots.
const MARGIN_SECONDS: f32 = 0.1;
/// Keeps a body's corner off a wall that it touches.
const INSET: f32 = 0.98;

/// The seconds for which each party may move before the client draws what it is sent now.
#[derive(Clone, Copy, Debug)]
pub(super) struct LookAhead {
    viewer: f32,
    target: f32,
}

impl LookAhead {
    /// The viewer's predicted pawn is a round trip ahead; the target moves while news travels.
    pub fn new(round_trip: Duration, send_rate: u32) -> Self {
        let margin = MARGIN_SECONDS + 1.0 / send_rate as f32;
        let round_trip = round_trip.as_secs_f32().min(MAX_LOOK_AHEAD_SECONDS - margin).max(0.0);
        let ahead = |latency: f32| (latency + margin).min(MAX_LOOK_AHEAD_SECONDS);
        Self { viewer: ahead(round_trip), target: ahead(round_trip / 2.0) }
    }
}

/// One ray, which finds most of what is in sight now.
pub(super) fn quick_check(
    obstacles: &Obstacles,
    viewer: &VisibilityBounds,
    target: &VisibilityBounds,
    occluders: &mut Occluders,
) -> bool {
    obstacles.is_clear(viewer.at_height(EYE), target.at_height(TOP), occluders)
}

/// For what the quick check missed: tests the rest of the body, and where either party could soon
/// be.
pub(super) fn full_check(
    obstacles: &Obstacles,
    viewer: &VisibilityBounds,
    target: &VisibilityBounds,
    ahead: LookAhead,
    occluders: &mut Occluders,
) -> bool {
    // Most hidden pairs have a whole wall between them, which one test shows.
    let eyes = viewer.reach_bounds(obstacles, ahead.viewer).map(|it| viewer.at_height(EYE) + it);
    let [min, max] =
        target.reach_bounds(obstacles, ahead.target).map(|it| target.at_height(TOP) + it);
    let width = Vec3::new(target.half_width, 0.0, target.half_width);
    let body = [(min - width).min(target.at_height(FEET)), max + width];
    if obstacles.is_fully_occluded(eyes, body, occluders) {
        return false;
    }
    // A dash can end past an opening that a sprint stops in, so both are tried.
    let (plain, boosts) = ([SpeedBoost::default(); 2], [viewer.boost, target.boost]);
    let mut finds = |boosts| check_with_boosts(obstacles, viewer, target, ahead, boosts, occluders);
    finds(plain) || boosts != plain && finds(boosts)
}

fn check_with_boosts(
    obstacles: &Obstacles,
    viewer: &VisibilityBounds,
    target: &VisibilityBounds,
    ahead: LookAhead,
    [my_boost, their_boost]: [SpeedBoost; 2],
    occluders: &mut Occluders,
) -> bool {
    let (eye, top) = (viewer.at_height(EYE), target.at_height(TOP));
    let mut any_clear = |from: &[Vec3], to: &[Vec3]| {
        let mut lines = from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to)));
        lines.any(|(from, to)| (from, to) != (eye, top) && obstacles.is_clear(from, to, occluders))
    };
    let side = (top - eye).cross(Vec3::Y).normalize_or(Vec3::X);
    let mine = viewer.reach(obstacles, side, ahead.viewer, my_boost);
    let theirs = target.reach(obstacles, side, ahead.target, their_boost);
    let [left, right] = mine.sideways.map(|offset| eye + offset);
    let (raised, onward) = (eye + mine.upward, eye + mine.onward);
    if any_clear(&[left, right, raised], &[top]) || any_clear(&[onward], &[top + theirs.onward]) {
        return true;
    }
    let corner = side.signum().with_y(0.0) * (target.half_width * INSET);
    let edges = [top + theirs.sideways[0] - corner, top + theirs.sideways[1] + corner];
    let body = [top - corner, top + corner, target.at_height(MIDDLE), target.at_height(FEET)];
    target.spreads() && any_clear(&[left, right, eye], &edges)
        || target.half_width > 0.0 && any_clear(&[eye], &body)
        || theirs.upward != Vec3::ZERO && any_clear(&[eye, raised], &[top + theirs.upward])
        || mine.onward != Vec3::ZERO
            && theirs.onward != Vec3::ZERO
            && (any_clear(&[onward], &[top]) || any_clear(&[eye], &[top + theirs.onward]))
}
