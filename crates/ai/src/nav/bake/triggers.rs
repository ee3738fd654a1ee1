//! Finds the links through jump pads and teleporters.

use gavel_sim::Aabb;
use glam::Vec3;

use super::Linker;
use super::input::{Touch, Zone};
use super::leaps::{DETOUR, MAX_DROP, MAX_SPAN, Takeoff, landing_points};
use crate::nav::link::Trigger;
use crate::nav::mesh::NavPoint;
use crate::nav::plane::flat_offset;

/// The most ways into one trigger that are tried, and the most failed leaps from one jump pad.
const MAX_ENTRIES: usize = 24;
const MAX_PAD_MISSES: usize = 24;

impl Linker<'_> {
    pub fn link_triggers(&mut self) {
        for zone in &self.input.zones {
            match zone.touch {
                Some(Touch::Teleport(_)) => self.through(zone, None),
                Some(Touch::Launch(velocity)) => self.through(zone, Some(velocity)),
                Some(Touch::Harm) | None => {}
            }
        }
    }

    fn through(&mut self, zone: &Zone, launch: Option<Vec3>) {
        let agent = &self.input.agent;
        let heart = zone.feet.grown(-agent.half().with_y(0.0) - Vec3::new(0.3, 0.1, 0.3));
        let mut region = zone.feet.grown(Vec3::new(2.5, agent.limits.jump_height(), 2.5));
        region.max.y += MAX_DROP / 2.0;
        let (mut taken, mut misses): (Vec<NavPoint>, usize) = (Vec::new(), 0);
        let floor = heart.centre().with_y(heart.min.y + agent.height);
        for edge_point in &self.border.within(region, floor) {
            let at = edge_point.spot.at;
            let nearest = heart.nearest_to(at);
            let aim = nearest.move_towards(heart.centre(), 1.0).with_y(nearest.y);
            if flat_offset(at, aim).normalize_or_zero().dot(edge_point.outward) < 0.3 {
                continue;
            }
            self.flood(edge_point.spot, DETOUR.1);
            if taken.iter().any(|&it| self.search.cost_to(it) < DETOUR.1) || !self.may_pass(at, aim)
            {
                continue;
            }
            let trigger = Some(Trigger { aim, launch });
            let mut takeoffs =
                [false, true].into_iter().map(|jumps| Takeoff { edge_point, jumps, trigger });
            match takeoffs.any(|it| self.beyond(it)) {
                true => taken.push(edge_point.spot),
                false => misses += 1,
            }
            if taken.len() + misses >= MAX_ENTRIES {
                break;
            }
        }
    }

    /// Links a border point to where a trigger takes it, and to where it can steer from a jump pad.
    /// Tells whether it added any link.
    fn beyond(&mut self, takeoff: Takeoff) -> bool {
        let (spot, mesh, before) = (takeoff.edge_point.spot, &self.mesh, self.mesh.links.len());
        let (from, leap) = self.plan(takeoff, spot.at);
        let Some((landing, peak)) = self.test_body(from).and_then(|it| it.coast(leap)) else {
            return false;
        };
        let footing = landing.and_then(|it| mesh.footing(it, 1.5));
        let mut all = Vec::from_iter(footing.filter(|it| mesh.is_harmless(it.polygon)));
        if leap.trigger.is_some_and(|it| it.launch.is_some()) {
            let low = landing.unwrap_or(peak).with_y(spot.at.y + 1.0);
            let region = Aabb::of([peak, low]).grown(Vec3::new(MAX_SPAN, 0.0, MAX_SPAN));
            all.extend(landing_points(mesh, region, peak).iter().filter(|it| it.at.y < peak.y));
        }
        let mut misses = 0;
        let limit = 4.0 * MAX_SPAN + 2.0 * peak.distance(spot.at);
        self.flood(spot, limit);
        for (place, mark) in all.into_iter().enumerate() {
            let is_wanted = place == 0
                || self.search.cost_to(mark)
                    > DETOUR.0 * mark.at.distance(spot.at) + 2.0 * DETOUR.1;
            if !is_wanted || (place > 0 && !self.may_pass(peak, mark.at)) {
                continue;
            }
            match self.attempt(takeoff, mark) {
                Some(link) => {
                    self.mesh.add(link);
                    self.flood(spot, limit);
                }
                None if misses == MAX_PAD_MISSES => break,
                None => misses += 1,
            }
        }
        self.mesh.links.len() > before
    }
}
