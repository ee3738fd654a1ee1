//! Finds the jumps, drops, jump pads and teleporters that are worth a link.

use glam::Vec3;

use super::dummy::Dummy;
use super::rim::{Brink, Rim};
use super::site::{Site, Touch, Zone};
use crate::nav::boxes::Bounds;
use crate::nav::link::{Leap, Link, Trigger, Way};
use crate::nav::mesh::{Ground, NavMesh, Spot};
use crate::nav::plane::{across, middle, span};
use crate::nav::search::Search;

/// The longest leap and the deepest drop that are looked for, in metres.
const MAX_SPAN: f32 = 8.0;
const MAX_DROP: f32 = 20.0;
/// A leap is wanted if the way without it is this many times as long, and this many metres more.
const DETOUR: (f32, f32) = (2.0, 7.0);
/// What the risk of a drop and of a jump is worth, in metres.
const RISKS: [f32; 2] = [1.0, 3.0];
/// How far onto a polygon a leap is aimed.
const FOOTHOLD: f32 = 0.45;
/// From one brink, it looks at this many marks, and gives up after this many failed leaps.
const MAX_LOOKS: usize = 32;
const MAX_MISSES: usize = 4;
/// The same, for the ways into one trigger and the marks beyond one jump pad.
const MAX_ENTRIES: usize = 24;
const MAX_PAD_MISSES: usize = 24;

pub(super) struct Leaps<'a> {
    site: &'a Site<'a>,
    search: Search,
}

impl<'a> Leaps<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, search: Search::default() }
    }

    pub fn off(&mut self, brink: &Brink, mesh: &mut NavMesh) {
        let (walker, level, at) = (&self.site.walker, self.site.rules.level(), brink.spot.at);
        let (rise, half_width) = (walker.legs.jump_height(), walker.body.half_width);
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
                && walker.legs.can_leap(at, it.at, true)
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
                let jumps =
                    [false, true].into_iter().filter(|&it| walker.legs.can_leap(at, mark.at, it));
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

    /// A quick test that most leaps into a wall or a floor fail.
    fn may_pass(&self, from: Vec3, to: Vec3) -> bool {
        let (level, chest) = (self.site.rules.level(), Vec3::Y * self.site.walker.height * 0.7);
        let [start, end] = [from, to].map(|it| it.with_y(from.y.max(to.y)) + chest);
        (level.is_clear(start, end)
            && level.is_clear(end, to + chest)
            && level.is_clear(from + chest, start))
            || level.is_clear(from + chest, to + chest)
    }

    fn plan(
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
        let takeoff = jumps.then(|| at + heading * if is_close { -0.2 } else { 0.05 });
        let time = legs.air_time(legs.jump_speed, aim.y - at.y).unwrap_or(0.0).max(0.1);
        let speed = if jumps { (1.1 * distance / time).min(legs.speed) } else { 0.0 };
        let from = brink.back(heading, 0.3 + speed * speed / (2.0 * legs.acceleration), mesh);
        let leap = Leap { takeoff, trigger };
        (Link { from, to, cost: 0.0, way: Way::Leap(leap) }, leap)
    }

    fn attempt(
        &self,
        brink: &Brink,
        jumps: bool,
        trigger: Option<Trigger>,
        to: Spot,
        mesh: &NavMesh,
    ) -> Option<Link> {
        let (link, leap) = self.plan(brink, jumps, trigger, to, mesh);
        let cost = self.dummy(link.from, mesh)?.leap(&link, leap)? + RISKS[usize::from(jumps)];
        let least = if trigger.is_some() { 0.0 } else { link.from.at.distance(to.at) };
        Some(Link { cost: cost.max(least), ..link })
    }

    fn dummy(&self, from: Spot, mesh: &NavMesh) -> Option<Dummy<'a>> {
        let dummy = Dummy::new(self.site, &self.site.closed, from.at)?;
        Some(dummy.bearing_harm(mesh.polygon(from.polygon).ground == Ground::Harmful))
    }

    pub fn through_triggers(&mut self, mesh: &mut NavMesh, rim: &Rim) {
        for zone in &self.site.zones {
            match zone.touch {
                Some(Touch::Teleport(_)) => self.through(zone, None, mesh, rim),
                Some(Touch::Launch(velocity)) => self.through(zone, Some(velocity), mesh, rim),
                _ => {}
            }
        }
    }

    fn through(&mut self, zone: &Zone, launch: Option<Vec3>, mesh: &mut NavMesh, rim: &Rim) {
        let walker = &self.site.walker;
        let heart = zone.feet.grown(-walker.half().with_y(0.0) - Vec3::new(0.3, 0.1, 0.3));
        let mut region = zone.feet.grown(Vec3::new(2.5, walker.legs.jump_height(), 2.5));
        region.max.y += MAX_DROP / 2.0;
        let (mut taken, mut misses): (Vec<Spot>, usize) = (Vec::new(), 0);
        let floor = heart.centre().with_y(heart.min.y + walker.height);
        for brink in rim.within(region, floor) {
            let at = brink.spot.at;
            let aim = heart
                .nearest_to(at)
                .move_towards(heart.centre(), 1.0)
                .with_y(heart.nearest_to(at).y);
            if across(at, aim).normalize_or_zero().dot(brink.outward) < 0.3 {
                continue;
            }
            self.search.flood(mesh, brink.spot, DETOUR.1);
            if taken.iter().any(|&it| self.search.cost_to(it) < DETOUR.1) || !self.may_pass(at, aim)
            {
                continue;
            }
            let (trigger, before) = (Some(Trigger { aim, launch }), mesh.links.len());
            for jumps in [false, true] {
                if mesh.links.len() == before {
                    self.beyond(&brink, jumps, trigger, mesh);
                }
            }
            match mesh.links.len() > before {
                true => taken.push(brink.spot),
                false => misses += 1,
            }
            if taken.len() + misses >= MAX_ENTRIES {
                break;
            }
        }
    }

    /// Links a brink to where a trigger takes it, and to where it can steer from a jump pad.
    fn beyond(&mut self, brink: &Brink, jumps: bool, trigger: Option<Trigger>, mesh: &mut NavMesh) {
        let (link, leap) = self.plan(brink, jumps, trigger, brink.spot, mesh);
        let Some((landing, peak)) =
            self.dummy(link.from, mesh).and_then(|it| it.coast(&link, leap))
        else {
            return;
        };
        let is_harmless = |it: &Spot| mesh.polygon(it.polygon).ground != Ground::Harmful;
        let mut all: Vec<Spot> =
            landing.and_then(|it| mesh.footing(it, 1.5)).filter(is_harmless).into_iter().collect();
        if trigger.is_some_and(|it| it.launch.is_some()) {
            let reach = Vec3::new(MAX_SPAN, 0.0, MAX_SPAN);
            let region = Bounds::of([peak, landing.unwrap_or(peak).with_y(brink.spot.at.y + 1.0)])
                .grown(reach);
            all.extend(marks(mesh, region, peak).into_iter().filter(|it| it.at.y < peak.y));
        }
        let mut misses = 0;
        let limit = 4.0 * MAX_SPAN + 2.0 * peak.distance(brink.spot.at);
        self.search.flood(mesh, brink.spot, limit);
        for (place, mark) in all.into_iter().enumerate() {
            let is_wanted = place == 0
                || self.search.cost_to(mark)
                    > DETOUR.0 * mark.at.distance(brink.spot.at) + 2.0 * DETOUR.1;
            if !is_wanted || (place > 0 && !self.may_pass(peak, mark.at)) {
                continue;
            }
            match self.attempt(brink, jumps, trigger, mark, mesh) {
                Some(link) => {
                    mesh.add(link);
                    self.search.flood(mesh, brink.spot, limit);
                }
                None if misses == MAX_PAD_MISSES => break,
                None => misses += 1,
            }
        }
    }
}

/// A spot a little way onto each harmless polygon in a region, the nearest to `point` first.
fn marks(mesh: &NavMesh, region: Bounds, point: Vec3) -> Vec<Spot> {
    let polygons = mesh.tree.meeting(region).filter(|&it| mesh.polygon(it).ground == Ground::Plain);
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
