//! Finds the jumps, drops and swims that are worth a link.

use glam::Vec3;

use super::dummy::Dummy;
use super::rim::Brink;
use super::site::Site;
use crate::nav::boxes::Bounds;
use crate::nav::link::{Leap, Link, Start, Trigger, Way};
use crate::nav::mesh::{Ground, NavMesh, Spot};
use crate::nav::plane::{across, middle, span};
use crate::nav::search::Search;

/// The longest leap and the deepest drop that are looked for, in metres.
pub(super) const MAX_SPAN: f32 = 10.0;
pub(super) const MAX_DROP: f32 = 20.0;
/// A leap is wanted if the way without it is this many times as long, and this many metres more.
pub(super) const DETOUR: (f32, f32) = (2.0, 7.0);
/// What the risk of a drop and of a jump is worth, in metres.
const RISKS: [f32; 2] = [1.0, 3.0];
/// How far onto a polygon a leap is aimed.
const FOOTHOLD: f32 = 0.45;
/// From one brink, it looks at this many marks, and gives up after this many failed leaps.
const MAX_LOOKS: usize = 32;
const MAX_MISSES: usize = 4;

pub(super) struct Leaps<'a> {
    pub site: &'a Site<'a>,
    pub search: Search,
}

impl<'a> Leaps<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, search: Search::default() }
    }

    pub fn off(&mut self, brink: &Brink, mesh: &mut NavMesh) {
        let (walker, level, at) = (&self.site.walker, self.site.rules.level(), brink.spot.at);
        let depth = self.depth(at);
        let (rise, half_width) = (walker.legs.jump_height() + depth, walker.body.half_width);
        let beyond = at + brink.outward * (half_width + FOOTHOLD);
        let is_open = |up: f32| level.is_clear(at + Vec3::Y * up, beyond + Vec3::Y * up);
        if !self.site.room.holds(beyond.with_y(self.site.room.min.y))
            || !(is_open(walker.height * 0.9) || is_open(rise + 0.3))
        {
            return;
        }
        let reach =
            walker.legs.air_time(walker.legs.jump_speed, -3.0).unwrap_or(0.0) * walker.legs.speed;
        let reach = Vec3::new(1.0, 0.0, 1.0) * (reach + 1.0).min(MAX_SPAN);
        let region =
            Bounds { min: at - reach - Vec3::Y * MAX_DROP, max: at + reach + Vec3::Y * rise };
        let mut marks = marks(mesh, region, beyond);
        marks.retain(|it| {
            let (heading, distance) = across(at, it.at).normalize_and_length();
            heading.dot(brink.outward) > 0.5
                && distance > half_width
                && distance <= reach.x
                && walker.legs.can_leap(at + Vec3::Y * depth, it.at, true)
        });
        let worth =
            |mark: &Spot| DETOUR.0 * span(at, mark.at) + DETOUR.1 + (at.y - mark.at.y).abs();
        let Some(limit) = marks.iter().map(worth).reduce(f32::max) else { return };
        self.search.flood(mesh, brink.spot, limit);
        let (mut looks, mut misses) = (0, 0);
        for mark in marks {
            if self.search.cost_to(mark) <= worth(&mark) {
                continue;
            }
            looks += 1;
            if self.may_pass(at, mark.at) {
                let is_apt = |&jumps: &bool| jumps || walker.legs.can_leap(at, mark.at, false);
                let jumps = [false, true].into_iter().filter(is_apt);
                match jumps
                    .into_iter()
                    .find_map(|jumps| self.attempt(brink, jumps, None, mark, mesh))
                {
                    Some(link) => {
                        mesh.add(link);
                        self.search.flood(mesh, brink.spot, limit);
                    }
                    None => misses += 1,
                }
            }
            if looks == MAX_LOOKS || misses == MAX_MISSES {
                break;
            }
        }
    }

    /// How far up one can swim from here.
    fn depth(&self, feet: Vec3) -> f32 {
        let heights = (1..=(2.0 * MAX_DROP) as u8).map(|it| f32::from(it) / 2.0);
        let is_wet = |&up: &f32| self.site.rules.level().liquid_at(feet + Vec3::Y * up).is_some();
        heights.take_while(is_wet).last().unwrap_or(0.0)
    }

    /// A quick test that most leaps into a wall or a floor fail.
    pub fn may_pass(&self, from: Vec3, to: Vec3) -> bool {
        let (level, chest) = (self.site.rules.level(), Vec3::Y * self.site.walker.height * 0.7);
        let [start, end] = [from, to].map(|it| it.with_y(from.y.max(to.y)) + chest);
        (level.is_clear(start, end)
            && level.is_clear(end, to + chest)
            && level.is_clear(from + chest, start))
            || level.is_clear(from + chest, to + chest)
    }

    pub fn plan(
        &self,
        brink: &Brink,
        jumps: bool,
        trigger: Option<Trigger>,
        to: Spot,
        mesh: &NavMesh,
    ) -> (Link, Leap) {
        let (legs, at) = (self.site.walker.legs, brink.spot.at);
        let aim = trigger.map_or(to.at, |it| it.aim);
        let (heading, distance) = across(at, aim).normalize_and_length();
        // Against a ledge it must be off the ground before it meets the wall.
        let is_close = aim.y > at.y + self.site.walker.body.step_height && distance < 1.6;
        let start = match jumps {
            false => Start::Walk,
            true if self.depth(at) > 0.0 => Start::Swim,
            true if is_close => Start::Jump(at - heading * 0.2),
            true => Start::Jump(at + heading * 0.1),
        };
        let time = legs.air_time(legs.jump_speed, aim.y - at.y).unwrap_or(0.0).max(0.1);
        let speed = match start {
            Start::Jump(_) => (1.1 * distance / time).min(legs.speed),
            _ => 0.0,
        };
        let from = brink.back(heading, 0.3 + speed * speed / (2.0 * legs.acceleration), mesh);
        let leap = Leap { start, trigger };
        (Link { from, to, cost: 0.0, way: Way::Leap(leap) }, leap)
    }

    pub fn attempt(
        &self,
        brink: &Brink,
        jumps: bool,
        trigger: Option<Trigger>,
        to: Spot,
        mesh: &NavMesh,
    ) -> Option<Link> {
        let (link, leap) = self.plan(brink, jumps, trigger, to, mesh);
        let cost = self.dummy(link.from, mesh)?.leap(to.at, leap)? + RISKS[usize::from(jumps)];
        let least = if trigger.is_some() { 0.0 } else { link.from.at.distance(to.at) };
        Some(Link { cost: cost.max(least), ..link })
    }

    pub fn dummy(&self, from: Spot, mesh: &NavMesh) -> Option<Dummy<'a>> {
        let dummy = Dummy::new(self.site, &self.site.closed, from.at)?;
        Some(dummy.bearing_harm(mesh.polygon(from.polygon).ground == Ground::Harmful))
    }
}

/// A spot a little way onto each harmless polygon in a region, the nearest to `point` first.
pub(super) fn marks(mesh: &NavMesh, region: Bounds, point: Vec3) -> Vec<Spot> {
    let polygons = mesh
        .tree
        .meeting(region)
        .filter(|&it| matches!(mesh.polygon(it).ground, Ground::Plain | Ground::Submerged));
    let mark = |polygon: u32| {
        let near = mesh.spot_on(polygon, point).at;
        let spot = mesh
            .spot_on(polygon, near.move_towards(middle(&mesh.polygon(polygon).corners), FOOTHOLD));
        (span(point, spot.at) + 0.3 * (point.y - spot.at.y).abs(), spot)
    };
    let mut marks: Vec<(f32, Spot)> = polygons.map(mark).collect();
    marks.sort_by(|a, b| a.0.total_cmp(&b.0));
    marks.into_iter().map(|it| it.1).collect()
}
