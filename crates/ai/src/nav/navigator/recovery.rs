//! Detects that an agent is stuck, and gets it moving again.

use gavel_protocol::Angle;
use gavel_sim::{Aabb, defs::Verb};
use glam::Vec3;

use super::{Navigator, QUERY_PERIOD};
use crate::motion::ahead;
use crate::nav::crossing::Context;
use crate::nav::mesh::NavPoint;
use crate::nav::plane::{flat_distance, middle};
use crate::nav::steering::{Status, Steering};

/// It is held up if it stays this many seconds within what it could walk in this many.
const HELD_UP: f32 = 0.6;
const HEADWAY: f32 = 0.12;
/// After this many tries it says that it is stuck, until it has come this many metres.
const MAX_TRIES: u16 = 4;
const CLEAR: f32 = 3.0;
/// The seconds of a sidestep.
const SIDESTEP: f32 = 0.3;
/// How far it looks for the mesh, in turn.
const SEARCHES: [f32; 3] = [2.0, 6.0, 18.0];

#[derive(Debug, Default)]
pub(super) struct StuckDetector {
    anchor: Vec3,
    held: f32,
    tries: u16,
    /// Where it was last held up.
    trouble: Vec3,
    sidestep: Vec3,
    sidestepping: f32,
    jump: bool,
}

impl StuckDetector {
    /// Called at each query of the mesh. True when it is time to try something else.
    pub fn check(
        &mut self,
        is_trying: bool,
        &Context { senses, limits, at, .. }: &Context,
    ) -> bool {
        if at.distance(self.trouble) > CLEAR {
            self.tries = 0;
        }
        self.held += QUERY_PERIOD;
        let has_moved = flat_distance(at, self.anchor) > limits.speed * HEADWAY
            || (at.y - self.anchor.y).abs() > 2.0;
        if has_moved || !is_trying || (self.held > HELD_UP && !senses.may(Verb::Walk.id())) {
            (self.anchor, self.held) = (at, 0.0);
        }
        if self.held <= HELD_UP {
            return false;
        }
        (self.held, self.trouble, self.tries) = (0.0, at, self.tries.saturating_add(1));
        true
    }

    pub fn reset(&mut self) {
        self.tries = 0;
    }

    /// Jumps, and from the second try steps aside first: each time another way, and never off a
    /// ledge unless all else has failed.
    pub fn break_free(&mut self, spot: Option<NavPoint>, &Context { senses, mesh, .. }: &Context) {
        /// About 137°, which never comes back to a heading that it has tried.
        const TURN: u16 = 25_033;
        let headings = (0..8).map(|it| {
            ahead(Angle::from(TURN.wrapping_mul(self.tries.wrapping_mul(3).wrapping_add(it))))
        });
        let is_safe =
            |way: &Vec3| spot.is_none_or(|it| mesh.trace(it, it.at + *way * 1.2).is_some());
        let inward = spot.map(|it| (middle(&mesh.polygon(it.polygon).corners) - it.at).with_y(0.0));
        let way = headings.into_iter().find(is_safe).or(inward);
        self.sidestep = way.unwrap_or_default().normalize_or_zero();
        self.sidestepping = if self.tries.is_multiple_of(2) { SIDESTEP } else { 0.0 };
        self.jump = (self.sidestepping == 0.0 || spot.is_none()) && senses.may(Verb::Jump.id());
    }

    /// Overrules a steering while it is breaking free.
    pub fn override_steering(&mut self, mut steering: Steering, seconds: f32) -> Steering {
        steering.jump |= std::mem::take(&mut self.jump);
        if self.sidestepping > 0.0 {
            self.sidestepping -= seconds;
            (steering.heading, steering.pace) = (self.sidestep, 0.5);
        }
        if self.tries >= MAX_TRIES && steering.status == Status::Moving {
            steering.status = Status::Stuck;
        }
        steering
    }
}

/// The way round an edge that catches the body by a little, as the mesh may lie that near to one.
pub(super) fn slip_past(spot: NavPoint, heading: Vec3, cx: &Context) -> Option<Vec3> {
    let Context { senses, mesh, .. } = *cx;
    let (centre, half) = senses.body_above_step();
    let is_free = |from: Vec3, way: Vec3| senses.space().sweep(half, from, from + way).is_none();
    if is_free(centre, heading * 0.1) {
        return None;
    }
    let aside = Vec3::new(-heading.z, 0.0, heading.x);
    let mut offsets = [0.15, -0.15, 0.4, -0.4].into_iter().map(|it| aside * it);
    let offset = offsets.find(|&it| {
        is_free(centre, it)
            && is_free(centre + it, heading * 0.3)
            && mesh.footing(spot.at + it, 0.1).is_some()
    })?;
    Some((offset.normalize() + heading * 0.3).normalize())
}

impl Navigator {
    /// Heads for the nearest harmless part of the mesh that it can see, and failing that the goal.
    pub(super) fn return_to_mesh(
        &mut self,
        goal: Vec3,
        &Context { senses, mesh, limits, .. }: &Context,
    ) {
        if self.planned_for.is_none() && self.path.ahead(0).is_some() && self.until_plan > 0.0 {
            return;
        }
        let (at, eye) = (senses.me.position(), senses.me.eye(senses.rules));
        let rise = limits.jump_height();
        let found = SEARCHES.into_iter().find_map(|reach| {
            let max = at + Vec3::new(reach, rise + reach / 2.0 - 1.0, reach);
            let polygons = mesh.tree.meeting(Aabb { min: at - reach, max });
            let sound =
                polygons.filter(|&it| mesh.is_harmless(it) && !mesh.islands.is_tiny_island(it));
            let mut points: Vec<Vec3> = sound.map(|it| mesh.inset(it, at, 0.4)).collect();
            points.retain(|&it| flat_distance(at, it) > 0.4);
            points.sort_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
            points.into_iter().take(8).find(|&it| senses.space().is_clear(eye, it + Vec3::Y))
        });
        self.path.redirect(found.unwrap_or(goal));
        (self.planned_for, self.switch_trip, self.has_no_way) = (None, None, false);
        self.until_plan = 0.3;
    }
}
