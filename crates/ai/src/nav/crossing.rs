//! Takes a walker over one link, or has it work the switch that a link needs.

use gavel_protocol::{PropId, PropPose, Waypoint, to_metres};
use gavel_sim::Operation;
use gavel_sim::defs::Verb;
use glam::Vec3;

use super::flight::{Control, Flight, Legs, Motion};
use super::link::{Door, Leap, Lift, Link, Switch, Way};
use super::mesh::UNEVENNESS;
use super::plane::{across, span};
use super::steering::{Status, Steering};
use crate::Senses;

/// It gives up after this many seconds in which nothing has played, or this many in all.
const PATIENCE: f32 = 3.0;
const LIFT_PATIENCE: f32 = 6.0;
const MAX_TIME: f32 = 40.0;
/// The seconds between two uses of a switch. A second use may undo the first.
const USE_INTERVAL: f32 = 1.2;
/// What a relay sets off is seen to play within this many seconds of its end.
const HANDOVER: f32 = 0.25;

pub(super) enum Progress {
    Going(Steering),
    Done,
    Failed,
    /// Its switch is elsewhere, and must be worked again.
    Lapsed,
}

#[derive(Debug)]
pub(super) struct Crossing {
    pub link: u32,
    /// It is at the link's remote switch, and not at the link.
    pub is_errand: bool,
    warps: u8,
    flight: Flight,
    time: f32,
    idle: f32,
    next_use: f32,
    is_leaving: bool,
}

impl Link {
    /// The switch that must be gone to before this can be crossed, as things stand.
    pub fn errand(&self, senses: &Senses) -> Option<Switch> {
        let bound_for = |prop| waypoint(prop, senses).segment.to;
        match self.way {
            Way::Door(door @ Door { switch: Some(switch), .. }) if switch.stand.is_some() => {
                (bound_for(door.prop) == door.shut && !door.is_due(senses)).then_some(switch)
            }
            Way::Lift(Lift { prop, board, call: Some(switch), .. }) if switch.stand.is_some() => {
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
    pub fn new(link: u32, is_errand: bool, senses: &Senses) -> Self {
        let (warps, flight) = (senses.me.warps(), Flight::default());
        Self {
            link,
            is_errand,
            warps,
            flight,
            time: 0.0,
            idle: 0.0,
            next_use: 0.0,
            is_leaving: false,
        }
    }

    pub fn step(&mut self, link: &Link, legs: Legs, senses: &Senses) -> Progress {
        let (me, seconds) = (senses.me, senses.rules.tick_rate().seconds(1));
        self.time += seconds;
        self.idle = if me.held_prop().is_some() { 0.0 } else { self.idle + seconds };
        let patience = if matches!(link.way, Way::Lift(_)) { LIFT_PATIENCE } else { PATIENCE };
        match link.way {
            Way::Leap(leap) => self.fly(link, leap, legs, senses),
            _ if self.idle > patience || self.time > MAX_TIME => Progress::Failed,
            _ if self.is_errand => match link.errand(senses) {
                Some(switch) => Progress::Going(self.work(switch, legs, senses)),
                None => Progress::Done,
            },
            Way::Door(door) => self.pass(link, door, legs, senses),
            Way::Lift(lift) => self.ride(link, lift, legs, senses),
        }
    }

    fn fly(&mut self, link: &Link, leap: Leap, legs: Legs, senses: &Senses) -> Progress {
        let (me, seconds) = (senses.me, senses.rules.tick_rate().seconds(1));
        let (at, velocity, has_warped) = (present(senses), me.velocity(), me.warps() != self.warps);
        let body = Motion { at, velocity, is_grounded: me.is_grounded(), has_warped };
        match self.flight.control(link.to.at, leap, body, legs, seconds) {
            Control::Go { velocity, jump } => {
                Progress::Going(Steering { jump, ..Steering::at(velocity, legs.speed) })
            }
            Control::Landed => Progress::Done,
            Control::Missed => Progress::Failed,
        }
    }

    fn pass(&mut self, link: &Link, door: Door, legs: Legs, senses: &Senses) -> Progress {
        let (at, class) = (present(senses), &senses.rules.classes()[senses.me.class()]);
        if span(at, link.to.at) < 0.4 {
            return Progress::Done;
        }
        let knee = class.move_params().step_height;
        let half = Vec3::splat(class.half_width()).with_y((class.height(false) - knee) / 2.0);
        let lift = Vec3::Y * (knee + half.y);
        let hit = senses.space().sweep(half, at + lift, link.to.at.with_y(at.y) + lift);
        if hit.is_none_or(|it| it.prop.is_none()) {
            return Progress::Going(walk_to(link.to.at, legs, senses));
        }
        let course = self.watch(door.prop, senses);
        let is_due = door.is_due(senses);
        if is_due {
            self.idle = 0.0;
        }
        Progress::Going(match door.switch.filter(|_| course.segment.to == door.shut) {
            Some(Switch { stand: Some(_), .. }) if is_due => Steering::still(Status::Waiting),
            Some(Switch { stand: Some(_), .. }) => return Progress::Lapsed,
            Some(switch) => self.work(switch, legs, senses),
            None => Steering::still(Status::Waiting),
        })
    }

    fn ride(&mut self, link: &Link, lift: Lift, legs: Legs, senses: &Senses) -> Progress {
        let (at, course) = (present(senses), self.watch(lift.prop, senses));
        let deck = lift.deck + to_metres(course.pose.offset);
        let is_at = |pose: PropPose| to_metres(course.pose.offset - pose.offset).length() < 0.1;
        let is_over = across(deck, at).abs().cmple(lift.half + 0.2).all();
        let is_aboard = is_over && (at.y - deck.y).abs() < 0.4;
        self.is_leaving |=
            is_aboard && is_at(lift.leave) && (lift.board != lift.leave || span(at, deck) < 0.5);
        if let Some(leap) = lift.leap.filter(|_| self.is_leaving) {
            return self.fly(link, leap, legs, senses);
        }
        let waiting = |to| Steering { status: Status::Waiting, ..walk_to(to, legs, senses) };
        let is_resting = !course.is_travelling();
        Progress::Going(if self.is_leaving {
            match (span(at, link.to.at) < 0.4, (at.y - link.to.at.y).abs() < 2.0 * UNEVENNESS) {
                (_, false) => return Progress::Failed,
                (true, true) => return Progress::Done,
                (false, true) => walk_to(link.to.at, legs, senses),
            }
        } else if is_aboard {
            let is_settled = span(at, deck) < 0.5 || self.next_use > 0.0;
            match lift.send.filter(|_| is_resting && is_settled) {
                Some(switch) => self.work(switch, legs, senses),
                None => waiting(deck),
            }
        } else if (at.y - link.from.at.y).abs() > 2.0 * UNEVENNESS {
            return Progress::Failed;
        } else if is_at(lift.board) {
            self.next_use = 0.0;
            walk_to(deck, legs, senses)
        } else {
            match lift.call.filter(|_| is_resting) {
                Some(Switch { stand: Some(_), .. }) => return Progress::Lapsed,
                Some(switch) => self.work(switch, legs, senses),
                None => waiting(link.from.at),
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

    fn work(&mut self, switch: Switch, legs: Legs, senses: &Senses) -> Steering {
        let is_due = self.time >= self.next_use;
        if is_due {
            self.next_use = self.time + USE_INTERVAL;
        }
        let verb = match switch.how {
            Operation::Use => Verb::Interact,
            Operation::Hold => Verb::Hold,
            _ => return Steering { status: Status::Waiting, ..walk_to(switch.aim, legs, senses) },
        };
        let may = is_due && senses.me.held_prop().is_none() && senses.may(verb.id());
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
pub(super) fn present(&Senses { me, tick, rules, .. }: &Senses) -> Vec3 {
    let age = rules.tick_rate().seconds(me.clock().until(tick).saturating_sub(1));
    me.position() + me.velocity().with_y(0.0) * age.min(0.25)
}

/// Slows so as to stop there.
fn walk_to(point: Vec3, legs: Legs, senses: &Senses) -> Steering {
    let (heading, distance) = across(present(senses), point).normalize_and_length();
    let speed = if distance < 0.1 { 0.0 } else { (legs.acceleration * distance).sqrt() };
    Steering::at(heading * speed, legs.speed)
}
