//! Takes an agent across one off-mesh link, or has it use the switch that a link needs.

use gavel_protocol::{PropId, PropPose, Waypoint, to_metres};
use gavel_sim::Operation;
use gavel_sim::defs::Verb;
use glam::Vec3;

use super::leap::{Control, LeapController, Motion, MoveLimits};
use super::link::{Door, Leap, Lift, Link, Switch, Traversal};
use super::mesh::{NavMesh, UNEVENNESS};
use super::plane::{flat_distance, flat_offset};
use super::steering::{Status, Steering};
use crate::Senses;

/// It gives up after this many seconds in which nothing has played, or this many in all.
const IDLE_TIMEOUT: f32 = 3.0;
const LIFT_IDLE_TIMEOUT: f32 = 6.0;
const MAX_TIME: f32 = 40.0;
/// The seconds between two uses of a switch. A second use may undo the first.
const USE_INTERVAL: f32 = 1.2;
/// What a relay sets off is seen to play within this many seconds of its end.
const HANDOVER: f32 = 0.25;

/// What a navigator works with on one tick.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub senses: &'a Senses<'a>,
    pub mesh: &'a NavMesh,
    pub limits: MoveLimits,
    /// Its [`predicted_position`].
    pub at: Vec3,
    /// The length of a tick.
    pub seconds: f32,
}

impl Context<'_> {
    /// Slows so as to stop there.
    fn walk_to(&self, point: Vec3) -> Steering {
        let (heading, distance) = flat_offset(self.at, point).normalize_and_length();
        let speed = if distance < 0.1 { 0.0 } else { (self.limits.acceleration * distance).sqrt() };
        Steering::at(heading * speed, self.limits.speed)
    }

    fn wait_at(&self, point: Vec3) -> Steering {
        Steering { status: Status::Waiting, ..self.walk_to(point) }
    }
}

pub(super) enum Progress {
    Going(Steering),
    Done,
    Failed,
    /// Its switch is elsewhere, and must be worked again.
    Lapsed,
}

#[derive(Debug, Default)]
pub(super) struct Crossing {
    pub link: u32,
    /// It is at the link's remote switch, and not at the link.
    pub is_switch_trip: bool,
    warps: u8,
    controller: LeapController,
    time: f32,
    idle: f32,
    next_use: f32,
    is_leaving: bool,
}

impl Link {
    /// The switch that must be gone to before this can be crossed, as things stand.
    pub fn switch_trip(&self, senses: &Senses) -> Option<Switch> {
        let bound_for = |prop| waypoint(prop, senses).segment.to;
        match self.way {
            Traversal::Door(door @ Door { switch: Some(switch), .. }) if switch.stand.is_some() => {
                (bound_for(door.prop) == door.shut && !door.is_due(senses)).then_some(switch)
            }
            Traversal::Lift(Lift { prop, board, call: Some(switch), .. })
                if switch.stand.is_some() =>
            {
                (bound_for(prop) != board).then_some(switch)
            }
            _ => None,
        }
    }
}

impl Door {
    /// Whether a signal to open may be on its way.
    fn is_due(&self, senses: &Senses) -> bool {
        let grace = senses.rules.tick_rate().ticks(HANDOVER);
        self.relays.iter().flatten().any(|&it| is_playing(waypoint(it, senses), grace))
    }
}

impl Crossing {
    pub fn new(link: u32, is_switch_trip: bool, senses: &Senses) -> Self {
        Self { link, is_switch_trip, warps: senses.me.warps(), ..Self::default() }
    }

    pub fn step(&mut self, cx: &Context) -> Progress {
        let link = cx.mesh.link(self.link);
        self.time += cx.seconds;
        self.idle = if cx.senses.me.held_prop().is_some() { 0.0 } else { self.idle + cx.seconds };
        let timeout =
            if matches!(link.way, Traversal::Lift(_)) { LIFT_IDLE_TIMEOUT } else { IDLE_TIMEOUT };
        match link.way {
            Traversal::Leap(leap) => self.fly(link, leap, cx),
            _ if self.idle > timeout || self.time > MAX_TIME => Progress::Failed,
            _ if self.is_switch_trip => match link.switch_trip(cx.senses) {
                Some(switch) => Progress::Going(self.work(switch, cx)),
                None => Progress::Done,
            },
            Traversal::Door(door) => self.pass(link, door, cx),
            Traversal::Lift(lift) => self.ride(link, lift, cx),
        }
    }

    fn fly(&mut self, link: &Link, leap: Leap, cx: &Context) -> Progress {
        let Context { senses: Senses { me, .. }, limits, at, seconds, .. } = *cx;
        let (velocity, has_warped) = (me.velocity(), me.warps() != self.warps);
        let body = Motion { at, velocity, is_grounded: me.is_grounded(), has_warped };
        match self.controller.control(link.to.at, leap, body, limits, seconds) {
            Control::Go { velocity, jump } => {
                Progress::Going(Steering { jump, ..Steering::at(velocity, limits.speed) })
            }
            Control::Landed => Progress::Done,
            Control::Missed => Progress::Failed,
        }
    }

    fn pass(&mut self, link: &Link, door: Door, cx: &Context) -> Progress {
        let (at, senses, class) = (cx.at, cx.senses, cx.senses.class());
        if flat_distance(at, link.to.at) < 0.4 {
            return Progress::Done;
        }
        let knee = class.move_params().step_height;
        let half = Vec3::splat(class.half_width()).with_y((class.height(false) - knee) / 2.0);
        let lift = Vec3::Y * (knee + half.y);
        let hit = senses.space().sweep(half, at + lift, link.to.at.with_y(at.y) + lift);
        if hit.is_none_or(|it| it.prop.is_none()) {
            return Progress::Going(cx.walk_to(link.to.at));
        }
        let course = self.watch(door.prop, senses);
        let is_due = door.is_due(senses);
        if is_due {
            self.idle = 0.0;
        }
        Progress::Going(match door.switch.filter(|_| course.segment.to == door.shut) {
            Some(Switch { stand: Some(_), .. }) if is_due => Steering::still(Status::Waiting),
            Some(Switch { stand: Some(_), .. }) => return Progress::Lapsed,
            Some(switch) => self.work(switch, cx),
            None => Steering::still(Status::Waiting),
        })
    }

    fn ride(&mut self, link: &Link, lift: Lift, cx: &Context) -> Progress {
        let (at, course) = (cx.at, self.watch(lift.prop, cx.senses));
        let deck = lift.deck + to_metres(course.pose.offset);
        let is_at = |pose: PropPose| to_metres(course.pose.offset - pose.offset).length() < 0.1;
        let is_over = flat_offset(deck, at).abs().cmple(lift.half + 0.2).all();
        let is_aboard = is_over && (at.y - deck.y).abs() < 0.4;
        self.is_leaving |= is_aboard
            && is_at(lift.leave)
            && (lift.board != lift.leave || flat_distance(at, deck) < 0.5);
        if let Some(leap) = lift.leap.filter(|_| self.is_leaving) {
            return self.fly(link, leap, cx);
        }
        let is_resting = !course.is_travelling();
        Progress::Going(if self.is_leaving {
            let is_level = (at.y - link.to.at.y).abs() < 2.0 * UNEVENNESS;
            if !is_level {
                return Progress::Failed;
            } else if flat_distance(at, link.to.at) < 0.4 {
                return Progress::Done;
            }
            cx.walk_to(link.to.at)
        } else if is_aboard {
            let is_settled = flat_distance(at, deck) < 0.5 || self.next_use > 0.0;
            match lift.send.filter(|_| is_resting && is_settled) {
                Some(switch) => self.work(switch, cx),
                None => cx.wait_at(deck),
            }
        } else if (at.y - link.from.at.y).abs() > 2.0 * UNEVENNESS {
            return Progress::Failed;
        } else if is_at(lift.board) {
            self.next_use = 0.0;
            cx.walk_to(deck)
        } else {
            match lift.call.filter(|_| is_resting) {
                Some(Switch { stand: Some(_), .. }) => return Progress::Lapsed,
                Some(switch) => self.work(switch, cx),
                None => cx.wait_at(link.from.at),
            }
        })
    }

    fn watch(&mut self, prop: PropId, senses: &Senses) -> Waypoint {
        let course = waypoint(prop, senses);
        if is_playing(course, 0) {
            self.idle = 0.0;
        }
        course
    }

    fn work(&mut self, switch: Switch, cx: &Context) -> Steering {
        let is_due = self.time >= self.next_use;
        if is_due {
            self.next_use = self.time + USE_INTERVAL;
        }
        let verb = match switch.how {
            Operation::Use => Verb::Interact,
            Operation::Hold => Verb::Hold,
            Operation::Touch => return cx.wait_at(switch.aim),
        };
        let may = is_due && cx.senses.me.held_prop().is_none() && cx.senses.may(verb.id());
        let intent = may.then(|| verb.intent().with_subject(switch.prop.0));
        Steering { intent, ..Steering::still(Status::Waiting) }
    }
}

fn waypoint(prop: PropId, senses: &Senses) -> Waypoint {
    senses.room_state.waypoint(prop, senses.me.clock(), 0.0, senses.rules)
}

/// A prop that pauses in the middle of its course is still playing, as is one that ended within
/// `grace` ticks.
fn is_playing(course: Waypoint, grace: u32) -> bool {
    let length = f64::from(course.segment.travel) + f64::from(course.segment.wait);
    length > 0.0 && course.into < length + f64::from(grace)
}

/// Where its feet will be when this tick's input takes effect.
pub(super) fn predicted_position(&Senses { me, tick, rules, .. }: &Senses) -> Vec3 {
    let age = rules.tick_rate().seconds(me.clock().until(tick).saturating_sub(1));
    me.position() + me.velocity().with_y(0.0) * age.min(0.25)
}
