//! Finds the links through jump pads and teleporters.

use gavel_sim::Aabb;
use glam::Vec3;

use super::border::{Border, BorderPoint};
use super::input::{Touch, Zone};
use super::leaps::{DETOUR, LeapLinker, MAX_DROP, MAX_SPAN, landing_points};
use crate::nav::link::Trigger;
use crate::nav::mesh::{Ground, NavMesh, NavPoint};
use crate::nav::plane::flat_offset;

/// The most ways into one trigger that are tried, and the most failed leaps from one jump pad.
const MAX_ENTRIES: usize = 24;
const MAX_PAD_MISSES: usize = 24;

impl LeapLinker<'_> {
    pub fn through_triggers(&mut self, mesh: &mut NavMesh, border: &Border) {
        for zone in &self.input.zones {
            match zone.touch {
                Some(Touch::Teleport(_)) => self.through(zone, None, mesh, border),
                Some(Touch::Launch(velocity)) => self.through(zone, Some(velocity), mesh, border),
                _ => {}
            }
        }
    }

    fn through(&mut self, zone: &Zone, launch: Option<Vec3>, mesh: &mut NavMesh, border: &Border) {
        let agent = &self.input.agent;
        let heart = zone.feet.grown(-agent.half().with_y(0.0) - Vec3::new(0.3, 0.1, 0.3));
        let mut region = zone.feet.grown(Vec3::new(2.5, agent.limits.jump_height(), 2.5));
        region.max.y += MAX_DROP / 2.0;
        let (mut taken, mut misses): (Vec<NavPoint>, usize) = (Vec::new(), 0);
        let floor = heart.centre().with_y(heart.min.y + agent.height);
        for edge_point in border.within(region, floor) {
            let at = edge_point.spot.at;
            let aim = heart
                .nearest_to(at)
                .move_towards(heart.centre(), 1.0)
                .with_y(heart.nearest_to(at).y);
            if flat_offset(at, aim).normalize_or_zero().dot(edge_point.outward) < 0.3 {
                continue;
            }
            self.search.flood(mesh, edge_point.spot, DETOUR.1);
            if taken.iter().any(|&it| self.search.cost_to(it) < DETOUR.1) || !self.may_pass(at, aim)
            {
                continue;
            }
            let (trigger, before) = (Some(Trigger { aim, launch }), mesh.links.len());
            for jumps in [false, true] {
                if mesh.links.len() == before {
                    self.beyond(&edge_point, jumps, trigger, mesh);
                }
            }
            match mesh.links.len() > before {
                true => taken.push(edge_point.spot),
                false => misses += 1,
            }
            if taken.len() + misses >= MAX_ENTRIES {
                break;
            }
        }
    }

    /// Links a border point to where a trigger takes it, and to where it can steer from a jump pad.
    fn beyond(
        &mut self,
        edge_point: &BorderPoint,
        jumps: bool,
        trigger: Option<Trigger>,
        mesh: &mut NavMesh,
    ) {
        let (link, leap) = self.plan(edge_point, jumps, trigger, edge_point.spot, mesh);
        let Some((landing, peak)) = self.test_body(link.from, mesh).and_then(|it| it.coast(leap))
        else {
            return;
        };
        let is_harmless = |it: &NavPoint| mesh.polygon(it.polygon).ground != Ground::Harmful;
        let mut all: Vec<NavPoint> =
            landing.and_then(|it| mesh.footing(it, 1.5)).filter(is_harmless).into_iter().collect();
        if trigger.is_some_and(|it| it.launch.is_some()) {
            let reach = Vec3::new(MAX_SPAN, 0.0, MAX_SPAN);
            let region =
                Aabb::of([peak, landing.unwrap_or(peak).with_y(edge_point.spot.at.y + 1.0)])
                    .grown(reach);
            all.extend(
                landing_points(mesh, region, peak).into_iter().filter(|it| it.at.y < peak.y),
            );
        }
        let mut misses = 0;
        let limit = 4.0 * MAX_SPAN + 2.0 * peak.distance(edge_point.spot.at);
        self.search.flood(mesh, edge_point.spot, limit);
        for (place, mark) in all.into_iter().enumerate() {
            let is_wanted = place == 0
                || self.search.cost_to(mark)
                    > DETOUR.0 * mark.at.distance(edge_point.spot.at) + 2.0 * DETOUR.1;
            if !is_wanted || (place > 0 && !self.may_pass(peak, mark.at)) {
                continue;
            }
            match self.attempt(edge_point, jumps, trigger, mark, mesh) {
                Some(link) => {
                    mesh.add(link);
                    self.search.flood(mesh, edge_point.spot, limit);
                }
                None if misses == MAX_PAD_MISSES => break,
                None => misses += 1,
            }
        }
    }
}
