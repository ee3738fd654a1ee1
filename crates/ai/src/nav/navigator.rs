//! Path following. An ordinary tick only steers at the next corner. The mesh is queried ten times a
//! second, and searched when the path is no longer valid.

use glam::Vec3;

use super::crossing::{Context, Crossing, Progress, predicted_position};
use super::crowd::{Crowd, Danger};
use super::leap::MoveLimits;
use super::mesh::{Ground, NavMesh, NavPoint, UNEVENNESS};
use super::path::{Corner, Path};
use super::plane::{flat_distance, flat_offset};
use super::search::Penalty;
use super::steering::{Status, Steering};
use crate::Senses;

mod planning;
mod recovery;

use recovery::{StuckDetector, slip_past};

/// Seconds between two queries of the mesh.
const QUERY_PERIOD: f32 = 0.1;
/// It has reached a corner, and its goal, within this many metres.
const AT_CORNER: f32 = 0.2;
const AT_GOAL: f32 = 0.35;
/// It takes a turn slowly enough to swing out by no more than this.
const SWING: f32 = 0.2;
/// How far [`Navigator::is_safe_step`] looks, beyond what it takes to stop.
const STEP: f32 = 0.8;

/// Takes one character to where it is told, by ordinary inputs and intents.
#[derive(Debug, Default)]
pub struct Navigator {
    goal: Option<Vec3>,
    /// The goal as it was when the path was made. None if the path is no longer valid.
    planned_for: Option<Vec3>,
    path: Path,
    /// As near to that goal as the path goes.
    end: Vec3,
    /// The link whose switch the path leads to, in place of the goal.
    switch_trip: Option<u32>,
    crossing: Option<Crossing>,
    has_no_way: bool,
    /// Where it was at the last query, if that was on the mesh.
    spot: Option<NavPoint>,
    /// The heading that it takes until the next query, to get round something.
    swerve: Option<Vec3>,
    crouch: bool,
    crowd: Crowd,
    penalties: Vec<Penalty>,
    stuck_detector: StuckDetector,
    /// Seconds.
    until_query: f32,
    until_plan: f32,
    /// The mesh, life and teleport that all this was worked out for.
    context: Option<(u64, gavel_protocol::Life, Option<gavel_protocol::EntityId>)>,
    warps: u8,
}

impl Navigator {
    /// Sets the goal. It may be called on every tick, with a goal that moves.
    pub fn go_to(&mut self, point: Vec3, senses: &Senses) {
        let leeway = (0.2 * point.distance(senses.me.position())).max(2.0);
        if self.goal.is_none_or(|old| old.distance(point) > leeway) {
            self.invalidate_path();
            self.stuck_detector.reset();
        }
        self.goal = point.is_finite().then_some(point);
    }

    /// Gives up the goal. A link that it is on is crossed first.
    pub(crate) fn stop(&mut self) {
        self.goal = None;
        self.invalidate_path();
    }

    /// Whether it is in the middle of a jump, a ride or the like, which no other move should upset.
    pub(crate) fn is_on_link(&self) -> bool {
        self.crossing.is_some()
    }

    /// Notes the bodies and harmful areas in view, to steer round them. Call it some times a second.
    pub fn look_around(&mut self, senses: &Senses) {
        if self.crowd.look(senses) && self.until_plan <= 0.0 {
            self.planned_for = None;
        }
    }

    /// Whether it can go some way in this direction without meeting a wall, a drop, a teleporter, a
    /// jump pad or harm. With no mesh, it can.
    pub(crate) fn is_safe_step(&self, direction: Vec3, senses: &Senses) -> bool {
        let limits = MoveLimits::of_character(senses.me, senses.rules);
        let reach = STEP + limits.speed * limits.speed / (2.0 * limits.acceleration);
        self.is_open(direction, reach, senses)
    }

    /// The same, for `reach` metres.
    pub(crate) fn is_open(&self, direction: Vec3, reach: f32, senses: &Senses) -> bool {
        let Some(mesh) = senses.nav else { return true };
        let at = predicted_position(senses);
        let to = at + direction.with_y(0.0).normalize_or_zero() * reach;
        let is_entered =
            |it: &Danger| it.holds(to) && flat_distance(it.foot, to) < flat_distance(it.foot, at);
        self.find(mesh, at).is_some_and(|spot| mesh.trace(spot, to).is_some())
            && !self.crowd.dangers.iter().any(is_entered)
    }

    /// Call it once for each tick. With no mesh, it heads straight for the goal.
    pub fn steer(&mut self, senses: &Senses) -> Steering {
        let (me, seconds) = (senses.me, senses.rules.tick_rate().seconds(1));
        let (at, limits) = (predicted_position(senses), MoveLimits::of_character(me, senses.rules));
        let Some(mesh) = senses.nav.filter(|_| me.is_alive()) else {
            let way = self.goal.filter(|&it| me.is_alive() && flat_distance(at, it) > AT_GOAL);
            let go =
                |goal| Steering::at(flat_offset(at, goal).normalize() * limits.speed, limits.speed);
            return way.map(go).unwrap_or_default();
        };
        let context = Some((mesh.key, me.life(), me.entity()));
        if self.context != context {
            *self = Self { goal: self.goal, context, warps: me.warps(), ..Self::default() };
        }
        self.until_plan -= seconds;
        self.until_query -= seconds;
        if std::mem::replace(&mut self.warps, me.warps()) != me.warps() && self.crossing.is_none() {
            self.spot = None;
            self.invalidate_path();
        }
        let cx = &Context { senses, mesh, limits, at, seconds };
        if let Some(steering) = self.cross(cx) {
            return steering;
        }
        let Some(goal) = self.goal else { return Steering::default() };
        if self.until_query <= 0.0 {
            self.until_query = QUERY_PERIOD;
            self.query_mesh(goal, cx);
        }
        let steering = self.follow(goal, cx);
        self.stuck_detector.override_steering(Steering { crouch: self.crouch, ..steering }, seconds)
    }

    fn invalidate_path(&mut self) {
        (self.planned_for, self.until_plan, self.until_query) = (None, 0.0, 0.0);
    }

    fn cross(&mut self, cx: &Context) -> Option<Steering> {
        let crossing = self.crossing.as_mut()?;
        let (index, is_switch_trip) = (crossing.link, crossing.is_switch_trip);
        match crossing.step(cx) {
            Progress::Going(steering) => return Some(steering),
            Progress::Done if !is_switch_trip => self.stuck_detector.reset(),
            Progress::Done => self.invalidate_path(),
            setback => {
                self.penalise(index, matches!(setback, Progress::Failed), cx);
                self.invalidate_path();
            }
        }
        (self.crossing, self.spot, self.until_query) = (None, None, 0.0);
        None
    }

    /// The spot that it is on, or just beside.
    fn find(&self, mesh: &NavMesh, at: Vec3) -> Option<NavPoint> {
        let walked = self.spot.and_then(|it| mesh.trace(it, at));
        let walked = walked.filter(|it| (it.at.y - at.y).abs() < UNEVENNESS);
        walked
            .or_else(|| mesh.footing(at, 0.6).filter(|it| !mesh.islands.is_tiny_island(it.polygon)))
    }

    fn query_mesh(&mut self, goal: Vec3, cx: &Context) {
        let Context { senses, mesh, limits, at, .. } = *cx;
        let before = self.spot;
        (self.spot, self.swerve) = (self.find(mesh, at), None);
        let is_trying = !self.has_no_way && self.path.ahead(0).is_some();
        if self.stuck_detector.check(is_trying || self.spot.is_none(), cx) {
            self.planned_for = None;
            self.stuck_detector.break_free(self.spot, cx);
        }
        let Some(spot) = self.spot else {
            if senses.me.is_grounded() {
                self.return_to_mesh(goal, cx);
            }
            return;
        };
        self.maintain_path(spot, goal, cx);
        let Some(next) = self.path.ahead(0) else { return };
        let (heading, distance) = flat_offset(at, next.at).normalize_and_length();
        let is_low = |it: NavPoint| mesh.polygon(it.polygon).ground == Ground::Low;
        let polygon = mesh.polygon(spot.polygon);
        self.crouch = is_low(spot)
            || polygon.portals.iter().any(|it| mesh.polygon(it.to).ground == Ground::Low)
                && mesh.footing(at + heading * distance.min(0.8), 0.01).is_some_and(is_low);

        let is_open = |way: &Vec3| {
            mesh.trace(spot, spot.at + *way * (0.6 + limits.speed * QUERY_PERIOD)).is_some()
        };
        let is_snagged = before
            .is_some_and(|it| flat_distance(it.at, spot.at) < 0.2 * limits.speed * QUERY_PERIOD);
        if is_snagged && let Some(way) = slip_past(spot, heading, cx) {
            self.swerve = Some(way);
        } else if let Some(ways) =
            self.crowd.dangers.iter().find_map(|it| it.ways_round(at, next.at))
        {
            self.swerve = ways.into_iter().find(is_open);
        } else if distance > 1.0 + limits.speed * QUERY_PERIOD {
            let width = 2.0 * senses.class().half_width();
            let aside = self.crowd.sidestep(at, heading, width);
            self.swerve =
                (aside != Vec3::ZERO).then(|| (heading + aside).normalize()).filter(is_open);
        }
    }

    fn follow(&mut self, goal: Vec3, cx: &Context) -> Steering {
        let Context { senses, limits, at, seconds, .. } = *cx;
        let stride = senses.me.velocity().length() * seconds;
        while let Some(corner) = self.path.ahead(0) {
            let (after, (heading, distance)) =
                (self.path.ahead(1), flat_offset(at, corner.at).normalize_and_length());
            let is_last = after.is_none();
            let near =
                if is_last && self.switch_trip.is_none() { AT_GOAL } else { AT_CORNER }.max(stride);
            let is_level = (corner.at.y - at.y).abs() < 2.0 * UNEVENNESS;
            let may_start = corner.link.is_none() || senses.me.is_grounded();
            if distance > near || !is_level || !may_start {
                let spare = speed_squared_at(corner, after, heading, cx);
                let speed = (spare + 1.4 * limits.acceleration * distance).sqrt();
                return Steering::at(self.swerve.unwrap_or(heading) * speed, limits.speed);
            }
            self.path.advance();
            self.swerve = None;
            if let Some(link) = corner.link.or(self.switch_trip.filter(|_| is_last)) {
                self.crossing = Some(Crossing::new(link, corner.link.is_none(), senses));
                return self.cross(cx).unwrap_or(Steering::still(Status::Moving));
            }
            if is_last && self.path.is_partial {
                self.invalidate_path();
            }
        }
        Steering::still(match self.planned_for {
            _ if self.has_no_way => Status::NoWay,
            Some(planned) if planned.distance(goal) < 1.0 => Status::Arrived,
            _ => Status::Moving,
        })
    }
}

/// How fast it may pass a corner that it comes to along `heading`.
fn speed_squared_at(corner: Corner, after: Option<Corner>, heading: Vec3, cx: &Context) -> f32 {
    let Some(after) = after.filter(|_| corner.link.is_none()) else { return 0.0 };
    let bend = 1.0 - heading.dot(flat_offset(corner.at, after.at).normalize_or_zero());
    2.0 * cx.limits.acceleration * SWING / bend.max(0.01)
}
