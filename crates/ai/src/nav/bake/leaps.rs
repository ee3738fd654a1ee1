//! Finds the jumps, drops and swims that are worth a link.

use gavel_sim::Aabb;
use glam::Vec3;

use super::Linker;
use super::border::BorderPoint;
use super::test_body::TestBody;
use crate::nav::link::{Leap, Link, Start, Traversal, Trigger};
use crate::nav::mesh::{Ground, NavMesh, NavPoint};
use crate::nav::plane::{flat_distance, flat_offset};

/// The longest leap and the deepest drop that are looked for, in metres.
pub(super) const MAX_SPAN: f32 = 10.0;
pub(super) const MAX_DROP: f32 = 20.0;
/// A leap is wanted if the way without it is this many times as long, and this many metres more.
pub(super) const DETOUR: (f32, f32) = (2.0, 7.0);
/// What the risk of a drop and of a jump is worth, in metres.
const RISKS: [f32; 2] = [1.0, 3.0];
/// How far onto a polygon a leap is aimed.
const FOOTHOLD: f32 = 0.45;
/// From one border point, it considers this many landing points, and gives up after this many
/// failed leaps.
const MAX_CANDIDATES: usize = 32;
const MAX_MISSES: usize = 4;

/// One way to leave the mesh.
#[derive(Clone, Copy)]
pub(super) struct Takeoff<'a> {
    pub edge_point: &'a BorderPoint,
    pub jumps: bool,
    pub trigger: Option<Trigger>,
}

impl<'a> Linker<'a> {
    pub(super) fn link_leaps(&mut self, edge_point: &BorderPoint) {
        let (agent, level, at) = (&self.input.agent, self.input.rules.level(), edge_point.spot.at);
        let depth = self.depth(at);
        let (rise, half_width) = (agent.limits.jump_height() + depth, agent.body.half_width);
        let beyond = at + edge_point.outward * (half_width + FOOTHOLD);
        let is_open = |up: f32| level.is_clear(at + Vec3::Y * up, beyond + Vec3::Y * up);
        if !self.input.room.contains_point(beyond.with_y(self.input.room.min.y))
            || !(is_open(agent.height * 0.9) || is_open(rise + 0.3))
        {
            return;
        }
        let reach = agent.limits.air_time(agent.limits.jump_speed, -3.0).unwrap_or(0.0)
            * agent.limits.speed;
        let reach = Vec3::new(1.0, 0.0, 1.0) * (reach + 1.0).min(MAX_SPAN);
        let region =
            Aabb { min: at - reach - Vec3::Y * MAX_DROP, max: at + reach + Vec3::Y * rise };
        let mut landing_points = landing_points(&self.mesh, region, beyond);
        landing_points.retain(|it| {
            let (heading, distance) = flat_offset(at, it.at).normalize_and_length();
            heading.dot(edge_point.outward) > 0.5
                && distance > half_width
                && distance <= reach.x
                && agent.limits.can_leap(at + Vec3::Y * depth, it.at, true)
        });
        let worth = |mark: &NavPoint| {
            DETOUR.0 * flat_distance(at, mark.at) + DETOUR.1 + (at.y - mark.at.y).abs()
        };
        let Some(limit) = landing_points.iter().map(worth).reduce(f32::max) else { return };
        self.flood(edge_point.spot, limit);
        let (mut tried, mut misses) = (0, 0);
        for mark in landing_points {
            if self.search.cost_to(mark) <= worth(&mark) {
                continue;
            }
            tried += 1;
            if self.may_pass(at, mark.at) {
                let is_apt = |&jumps: &bool| jumps || agent.limits.can_leap(at, mark.at, false);
                let mut ways = [false, true].into_iter().filter(is_apt);
                let takeoff = |jumps| Takeoff { edge_point, jumps, trigger: None };
                match ways.find_map(|jumps| self.attempt(takeoff(jumps), mark)) {
                    Some(link) => {
                        self.mesh.add(link);
                        self.flood(edge_point.spot, limit);
                    }
                    None => misses += 1,
                }
            }
            if tried == MAX_CANDIDATES || misses == MAX_MISSES {
                break;
            }
        }
    }

    /// How far up one can swim from here.
    fn depth(&self, feet: Vec3) -> f32 {
        let heights = (1..=(2.0 * MAX_DROP) as u8).map(|it| f32::from(it) / 2.0);
        let is_wet = |&up: &f32| self.input.rules.level().liquid_at(feet + Vec3::Y * up).is_some();
        heights.take_while(is_wet).last().unwrap_or(0.0)
    }

    /// A quick test that most leaps into a wall or a floor fail.
    pub fn may_pass(&self, from: Vec3, to: Vec3) -> bool {
        let (level, chest) = (self.input.rules.level(), Vec3::Y * self.input.agent.height * 0.7);
        let [start, end] = [from, to].map(|it| it.with_y(from.y.max(to.y)) + chest);
        (level.is_clear(start, end)
            && level.is_clear(end, to + chest)
            && level.is_clear(from + chest, start))
            || level.is_clear(from + chest, to + chest)
    }

    pub(super) fn plan(&self, takeoff: Takeoff, to: Vec3) -> (NavPoint, Leap) {
        let Takeoff { edge_point, jumps, trigger } = takeoff;
        let (limits, at) = (self.input.agent.limits, edge_point.spot.at);
        let aim = trigger.map_or(to, |it| it.aim);
        let (heading, distance) = flat_offset(at, aim).normalize_and_length();
        // Against a ledge it must be off the ground before it meets the wall.
        let is_close = aim.y > at.y + self.input.agent.body.step_height && distance < 1.6;
        let start = match jumps {
            false => Start::Walk,
            true if self.depth(at) > 0.0 => Start::Swim,
            true if is_close => Start::Jump(at - heading * 0.2),
            true => Start::Jump(at + heading * 0.1),
        };
        let time = limits.air_time(limits.jump_speed, aim.y - at.y).unwrap_or(0.0).max(0.1);
        let speed = match start {
            Start::Jump(_) => (1.1 * distance / time).min(limits.speed),
            _ => 0.0,
        };
        let run_up = 0.3 + speed * speed / (2.0 * limits.acceleration);
        (edge_point.back(heading, run_up, &self.mesh), Leap { start, trigger })
    }

    pub(super) fn attempt(&self, takeoff: Takeoff, to: NavPoint) -> Option<Link> {
        let (from, leap) = self.plan(takeoff, to.at);
        let cost = self.test_body(from)?.leap(to.at, leap)? + RISKS[usize::from(takeoff.jumps)];
        let least = if leap.trigger.is_some() { 0.0 } else { from.at.distance(to.at) };
        Some(Link { from, to, cost: cost.max(least), way: Traversal::Leap(leap) })
    }

    pub(super) fn test_body(&self, from: NavPoint) -> Option<TestBody<'a>> {
        let mut body = TestBody::new(self.input, &self.input.closed, from.at)?;
        body.began_in_harm = !self.mesh.is_harmless(from.polygon);
        Some(body)
    }
}

/// A spot a little way onto each harmless polygon in a region, the nearest to `point` first.
pub(super) fn landing_points(mesh: &NavMesh, region: Aabb, point: Vec3) -> Vec<NavPoint> {
    let polygons = mesh
        .tree
        .meeting(region)
        .filter(|&it| matches!(mesh.polygon(it).ground, Ground::Plain | Ground::Submerged));
    let mark = |polygon: u32| {
        let spot = mesh.spot_on(polygon, mesh.inset(polygon, point, FOOTHOLD));
        (flat_distance(point, spot.at) + 0.3 * (point.y - spot.at.y).abs(), spot)
    };
    let mut landing_points: Vec<(f32, NavPoint)> = polygons.map(mark).collect();
    landing_points.sort_by(|a, b| a.0.total_cmp(&b.0));
    landing_points.into_iter().map(|it| it.1).collect()
}
