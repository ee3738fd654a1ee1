//! Follows routes. An ordinary tick only aims at the next corner; the mesh is asked on a glance,
//! ten times a second, and searched when the route no longer serves.

use glam::Vec3;

use super::crossing::{Crossing, Progress, present};
use super::crowd::Crowd;
use super::flight::Legs;
use super::mesh::{Ground, NavMesh, Spot, UNEVENNESS};
use super::plane::{across, span};
use super::route::{Corner, Route};
use super::steering::{Status, Steering};
use crate::Senses;

mod planning;
mod recovery;

use planning::Grudges;
use recovery::{Watchdog, slip_past};

/// Seconds between two glances.
const GLANCE: f32 = 0.1;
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
    /// The goal as it was when the route was made. None if the route no longer serves.
    planned_for: Option<Vec3>,
    route: Route,
    /// As near to that goal as the route goes.
    end: Vec3,
    /// The link whose switch the route leads to, in place of the goal.
    errand: Option<u32>,
    crossing: Option<Crossing>,
    has_no_way: bool,
    /// Where it was at the last glance, if that was on the mesh.
    spot: Option<Spot>,
    /// The heading that it takes until the next glance, to get round something.
    swerve: Option<Vec3>,
    crouch: bool,
    crowd: Crowd,
    grudges: Grudges,
    watchdog: Watchdog,
    /// Seconds.
    until_glance: f32,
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
            self.forget_route();
            self.watchdog.forgive();
        }
        self.goal = point.is_finite().then_some(point);
    }

    /// Gives up the goal. A link that it is on is crossed first.
    pub(crate) fn stop(&mut self) {
        self.goal = None;
        self.forget_route();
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

    /// Whether it can go some way in this direction without meeting a wall, a brink, a teleporter,
    /// a jump pad or harm. With no mesh, it can.
    pub(crate) fn is_safe_step(&self, direction: Vec3, senses: &Senses) -> bool {
        let legs = Legs::of_character(senses.me, senses.rules);
        self.is_open(direction, STEP + legs.speed * legs.speed / (2.0 * legs.acceleration), senses)
    }

    /// The same, for `reach` metres.
    pub(crate) fn is_open(&self, direction: Vec3, reach: f32, senses: &Senses) -> bool {
        let Some(mesh) = senses.nav else { return true };
        let at = present(senses);
        let to = at + direction.with_y(0.0).normalize_or_zero() * reach;
        self.find(mesh, at).is_some_and(|spot| mesh.trace(spot, to).is_some())
            && !self
                .crowd
                .dangers
                .iter()
                .any(|it| it.holds(to) && span(it.foot, to) < span(it.foot, at))
    }

    /// Call it once for each tick. With no mesh, it heads straight for the goal.
    pub fn steer(&mut self, senses: &Senses) -> Steering {
        let (me, seconds) = (senses.me, senses.rules.tick_rate().seconds(1));
        let (at, legs) = (present(senses), Legs::of_character(me, senses.rules));
        let Some(mesh) = senses.nav.filter(|_| me.is_alive()) else {
            let way = self.goal.filter(|&it| me.is_alive() && span(at, it) > AT_GOAL);
            let go = |goal| Steering::at(across(at, goal).normalize() * legs.speed, legs.speed);
            return way.map(go).unwrap_or_default();
        };
        let context = Some((mesh.key, me.life(), me.entity()));
        if self.context != context {
            *self = Self { goal: self.goal, context, warps: me.warps(), ..Self::default() };
        }
        self.until_plan -= seconds;
        self.until_glance -= seconds;
        if std::mem::replace(&mut self.warps, me.warps()) != me.warps() && self.crossing.is_none() {
            self.spot = None;
            self.forget_route();
        }
        if let Some(steering) = self.cross(mesh, legs, senses) {
            return steering;
        }
        let Some(goal) = self.goal else { return Steering::default() };
        if self.until_glance <= 0.0 {
            self.until_glance = GLANCE;
            self.glance(mesh, goal, legs, senses);
        }
        let steering = self.follow(mesh, goal, legs, senses);
        self.watchdog.oversee(Steering { crouch: self.crouch, ..steering }, seconds)
    }

    fn forget_route(&mut self) {
        (self.planned_for, self.until_plan, self.until_glance) = (None, 0.0, 0.0);
    }

    fn cross(&mut self, mesh: &NavMesh, legs: Legs, senses: &Senses) -> Option<Steering> {
        let crossing = self.crossing.as_mut()?;
        let (index, is_errand) = (crossing.link, crossing.is_errand);
        match crossing.step(mesh.link(index), legs, senses) {
            Progress::Going(steering) => return Some(steering),
            Progress::Done if !is_errand => self.watchdog.forgive(),
            Progress::Done => self.forget_route(),
            setback => {
                let has_failed = matches!(setback, Progress::Failed);
                self.grudges.note(index, mesh.link(index), has_failed, senses);
                self.forget_route();
            }
        }
        (self.crossing, self.spot, self.until_glance) = (None, None, 0.0);
        None
    }

    /// The spot that it is on, or just beside.
    fn find(&self, mesh: &NavMesh, at: Vec3) -> Option<Spot> {
        let walked = self.spot.and_then(|it| mesh.trace(it, at));
        let walked = walked.filter(|it| (it.at.y - at.y).abs() < UNEVENNESS);
        walked.or_else(|| mesh.footing(at, 0.6).filter(|it| !mesh.islands.is_perch(it.polygon)))
    }

    fn glance(&mut self, mesh: &NavMesh, goal: Vec3, legs: Legs, senses: &Senses) {
        let at = present(senses);
        let before = self.spot;
        (self.spot, self.swerve) = (self.find(mesh, at), None);
        let is_trying = !self.has_no_way && self.route.ahead(0).is_some();
        if self.watchdog.check(at, is_trying || self.spot.is_none(), legs, senses) {
            self.planned_for = None;
            self.watchdog.break_free(self.spot, mesh, senses);
        }
        let Some(spot) = self.spot else {
            if senses.me.is_grounded() {
                self.return_to_mesh(mesh, goal, senses);
            }
            return;
        };
        self.keep_route(mesh, spot, goal, legs, senses);
        let Some(next) = self.route.ahead(0) else { return };
        let (heading, distance) = across(at, next.at).normalize_and_length();
        let is_low = |it: Spot| mesh.polygon(it.polygon).ground == Ground::Low;
        let polygon = mesh.polygon(spot.polygon);
        self.crouch = is_low(spot)
            || polygon.portals.iter().any(|it| mesh.polygon(it.to).ground == Ground::Low)
                && mesh.footing(at + heading * distance.min(0.8), 0.01).is_some_and(is_low);

        let is_open =
            |way: &Vec3| mesh.trace(spot, spot.at + *way * (0.6 + legs.speed * GLANCE)).is_some();
        let is_snagged = before.is_some_and(|it| span(it.at, spot.at) < 0.2 * legs.speed * GLANCE);
        if is_snagged && let Some(way) = slip_past(spot, heading, mesh, senses) {
            self.swerve = Some(way);
        } else if let Some(ways) =
            self.crowd.dangers.iter().find_map(|it| it.ways_round(at, next.at))
        {
            self.swerve = ways.into_iter().find(is_open);
        } else if distance > 1.0 + legs.speed * GLANCE {
            let width = 2.0 * senses.rules.classes()[senses.me.class()].half_width();
            let aside = self.crowd.sidestep(at, heading, width);
            self.swerve =
                (aside != Vec3::ZERO).then(|| (heading + aside).normalize()).filter(is_open);
        }
    }

    fn follow(&mut self, mesh: &NavMesh, goal: Vec3, legs: Legs, senses: &Senses) -> Steering {
        let at = present(senses);
        let stride = senses.me.velocity().length() * senses.rules.tick_rate().seconds(1);
        while let Some(corner) = self.route.ahead(0) {
            let (after, (heading, distance)) =
                (self.route.ahead(1), across(at, corner.at).normalize_and_length());
            let is_last = after.is_none();
            let near =
                if is_last && self.errand.is_none() { AT_GOAL } else { AT_CORNER }.max(stride);
            let is_level = (corner.at.y - at.y).abs() < 2.0 * UNEVENNESS;
            let may_start = corner.link.is_none() || senses.me.is_grounded();
            if distance > near || !is_level || !may_start {
                let spare = speed_squared_at(corner, after, heading, legs);
                let speed = (spare + 1.4 * legs.acceleration * distance).sqrt();
                return Steering::at(self.swerve.unwrap_or(heading) * speed, legs.speed);
            }
            self.route.advance();
            self.swerve = None;
            if let Some(link) = corner.link.or(self.errand.filter(|_| is_last)) {
                self.crossing = Some(Crossing::new(link, corner.link.is_none(), senses));
                return self.cross(mesh, legs, senses).unwrap_or(Steering::still(Status::Moving));
            }
            if is_last && self.route.is_partial {
                self.forget_route();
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
fn speed_squared_at(corner: Corner, after: Option<Corner>, heading: Vec3, legs: Legs) -> f32 {
    let Some(after) = after.filter(|_| corner.link.is_none()) else { return 0.0 };
    let bend = 1.0 - heading.dot(across(corner.at, after.at).normalize_or_zero());
    2.0 * legs.acceleration * SWING / bend.max(0.01)
}
