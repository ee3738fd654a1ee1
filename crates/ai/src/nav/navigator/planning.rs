//! Decides when to search for a path, and penalises links that have failed.

use glam::Vec3;

use super::Navigator;
use crate::Senses;
use crate::nav::crossing::Context;
use crate::nav::link::Traversal;
use crate::nav::mesh::{NavPoint, UNEVENNESS};
use crate::nav::plane::flat_distance;
use crate::nav::search::{ExtraCosts, Penalty};

/// The least seconds between two searches for one goal, and after one that found no way.
const PLAN_INTERVAL: f32 = 0.4;
const NO_WAY_INTERVAL: f32 = 1.5;
/// It goes up to this far off the mesh for a goal that lies against a wall.
const LAST_STEP: f32 = 0.7;
/// A switch may be behind a door whose switch is behind another, this deep.
const MAX_SWITCH_TRIPS: usize = 3;
const MAX_PENALTIES: usize = 16;
/// The seconds for which a failure counts against a link, and its cost in metres.
const PENALTY_SECONDS: f32 = 20.0;
const PENALTY: f32 = 25.0;
/// After this many, the link is not tried at all.
const MAX_FAILURES: f32 = 3.0;

impl Navigator {
    /// A door or a lift that does not answer is shut at once.
    pub(super) fn penalise(&mut self, link: u32, has_failed: bool, cx: &Context) {
        let before: f32 =
            self.penalties.iter().filter(|it| it.link == link).map(|it| it.cost).sum();
        let is_locked = has_failed && !matches!(cx.mesh.link(link).way, Traversal::Leap(_));
        let is_hopeless = is_locked || before >= (MAX_FAILURES - 1.0) * PENALTY;
        if self.penalties.len() == MAX_PENALTIES {
            self.penalties.remove(0);
        }
        let cost = if is_hopeless { f32::INFINITY } else { PENALTY };
        self.penalties.push(Penalty { link, cost, since: cx.senses.tick });
    }

    /// Cuts a corner that it need not go to, and searches again if the path is no longer valid.
    pub(super) fn maintain_path(&mut self, spot: NavPoint, goal: Vec3, cx: &Context) {
        let Context { senses, mesh, .. } = *cx;
        let is_safe = |to: Vec3| !self.crowd.dangers.iter().any(|it| it.is_between(spot.at, to));
        let mut serves = self
            .planned_for
            .is_some_and(|old| old.distance(goal) <= (0.15 * goal.distance(spot.at)).max(0.3));
        match (self.path.ahead(0), self.path.ahead(1)) {
            // Near a corner, the straight way past it would scrape the wall.
            (Some(next), Some(after))
                if next.link.is_none()
                    && flat_distance(spot.at, next.at) > 2.0
                    && is_safe(after.at)
                    && mesh.is_straight(spot, after.at) =>
            {
                self.path.advance();
            }
            (Some(next), _) => {
                // A corner may lie a little off the mesh.
                let short = next.at.move_towards(spot.at, LAST_STEP);
                let is_astray = flat_distance(spot.at, next.at) > LAST_STEP
                    && self.until_plan < -1.0
                    && !mesh.is_straight(spot, short);
                let is_below = flat_distance(spot.at, next.at) < 1.0
                    && (next.at.y - spot.at.y).abs() > 2.0 * UNEVENNESS;
                serves &= !is_astray && !is_below;
            }
            (None, _) => {
                serves &= !self.has_no_way && flat_distance(senses.me.position(), self.end) < 1.0
            }
        }
        if !serves && self.until_plan <= 0.0 {
            self.has_no_way = !self.plan(spot, goal, cx);
            self.until_plan = if self.has_no_way { NO_WAY_INTERVAL } else { PLAN_INTERVAL };
            self.planned_for = Some(goal);
        }
    }

    fn plan(&mut self, from: NavPoint, goal: Vec3, cx: &Context) -> bool {
        let Context { senses, mesh, limits, .. } = *cx;
        let memory = senses.rules.tick_rate().ticks(PENALTY_SECONDS) as i32;
        let has_expired = |it: &&Penalty| !(0..memory).contains(&senses.tick.since(it.since));
        self.penalties.drain(..self.penalties.iter().take_while(has_expired).count());
        self.path.clear();
        self.switch_trip = None;
        let (penalties, dangers) = (&self.penalties, &self.crowd.dangers);
        let costs = ExtraCosts { penalties, dangers, limits: Some(limits) };
        let mut point = goal;
        for _ in 0..=MAX_SWITCH_TRIPS {
            let Some(to) = mesh.locate(point) else { break };
            if !self.path.plan(mesh, from, to, &costs) {
                return false;
            }
            let switch_trip = |link: u32| Some((link, mesh.link(link).switch_trip(senses)?.stand?));
            if let Some((link, stand)) = self.path.links().find_map(switch_trip) {
                (self.switch_trip, point) = (Some(link), stand);
                continue;
            }
            let is_at_hand =
                flat_distance(to.at, point) < LAST_STEP && (to.at.y - point.y).abs() < UNEVENNESS;
            self.end = to.at;
            if is_at_hand && !self.path.is_partial && mesh.is_harmless(to.polygon) {
                self.end = within_reach(to.at, point, senses);
                self.path.move_end(self.end);
            }
            return true;
        }
        self.path.clear();
        false
    }
}

/// As far from `from` towards `to` as the body can go, if there is ground there.
fn within_reach(from: Vec3, to: Vec3, senses: &Senses) -> Vec3 {
    if flat_distance(from, to) < 0.05 {
        return from;
    }
    let class = senses.class();
    let half = Vec3::splat(class.half_width()).with_y(0.1);
    let (waist, to) = (Vec3::Y * class.height(true) * 0.8, to.with_y(from.y));
    let free = senses.space().sweep(half, from + waist, to + waist).map_or(1.0, |it| it.fraction);
    let end = from.lerp(to, free);
    if senses.space().is_clear(end + waist, end - waist) { from } else { end }
}
