//! Tests a link by simulating a body with the movement code that characters use.

use gavel_protocol::{PropId, Tick, to_metres};
use gavel_sim::{Aabb, Body, RoomState, Space, Wish};
use glam::{IVec3, Vec3};

use super::input::{BakeInput, Touch};
use crate::nav::leap::{Control, LeapController, Motion, MoveLimits};
use crate::nav::link::Leap;
use crate::nav::mesh::UNEVENNESS;
use crate::nav::plane::flat_offset;

/// It moves at this share of the agent's speed, so that a real agent has some to spare.
const EFFORT: f32 = 0.95;
/// A landing may hurt this much, and each point counts as this many metres.
const MAX_FALL_DAMAGE: f32 = 25.0;
const DAMAGE_COST: f32 = 2.0;

pub(super) struct TestBody<'a> {
    input: &'a BakeInput<'a>,
    space: Space<'a>,
    body: Body,
    /// The props that it touched on the last tick.
    touching: Vec<PropId>,
    has_warped: bool,
    is_holding_jump: bool,
    damage: f32,
    pub began_in_harm: bool,
    controller: LeapController,
}

impl<'a> TestBody<'a> {
    /// Standing on the floor that a point of the mesh stands for.
    pub fn new(input: &'a BakeInput, room_state: &'a RoomState, point: Vec3) -> Option<Self> {
        let (space, agent) = (room_state.space(input.rules, Tick::default()), &input.agent);
        let place =
            |lift: f32| Body::place(space, &agent.body, agent.height, point + Vec3::Y * lift);
        let body = [0.0, 0.5, -0.4].into_iter().filter_map(place).find(|it| it.grounded)?;
        Some(Self {
            input,
            space,
            body,
            touching: Vec::new(),
            has_warped: false,
            is_holding_jump: false,
            damage: 0.0,
            began_in_harm: false,
            controller: LeapController::default(),
        })
    }

    fn feet(&self) -> Vec3 {
        to_metres(self.body.position)
    }

    fn control(&mut self, to: Vec3, leap: Leap, limits: MoveLimits) -> Control {
        let (at, velocity) = (self.feet(), to_metres(self.body.velocity));
        let (is_grounded, has_warped) = (self.body.grounded, self.has_warped);
        let body = Motion { at, velocity, is_grounded, has_warped };
        self.controller.control(to, leap, body, limits, self.input.rules.tick_rate().seconds(1))
    }

    /// The cost of a leap, if it gets there unharmed. Only a leap with a trigger may touch any.
    pub fn leap(mut self, to: Vec3, leap: Leap) -> Option<f32> {
        let limits =
            MoveLimits { speed: self.input.agent.limits.speed * EFFORT, ..self.input.agent.limits };
        let seconds = self.input.rules.tick_rate().seconds(1);
        let lowest = self.feet().y.min(to.y) - 2.0;
        let (mut time, mut held) = (0.0, 0);
        loop {
            match self.control(to, leap, limits) {
                Control::Go { velocity, jump } => {
                    self.step(velocity, jump, leap.trigger.is_some())?
                }
                Control::Landed => break,
                Control::Missed => return None,
            }
            time += seconds;
            held = if self.body.displacement == IVec3::ZERO { held + 1 } else { 0 };
            if (leap.trigger.is_none() && self.feet().y < lowest) || held as f32 * seconds > 0.3 {
                return None;
            }
        }
        (self.damage <= MAX_FALL_DAMAGE).then_some(time * limits.speed + self.damage * DAMAGE_COST)
    }

    /// Moves to a trigger, and then releases the controls. Returns where it lands, if it does so
    /// unharmed, and the top of its arc. None if it misses the trigger.
    pub fn coast(mut self, leap: Leap) -> Option<(Option<Vec3>, Vec3)> {
        let (start, mut peak) = (self.feet(), None::<Vec3>);
        loop {
            let (at, control) = (self.feet(), self.control(start, leap, self.input.agent.limits));
            if self.controller.has_fired && peak.is_none_or(|it| at.y > it.y) {
                peak = Some(at);
            }
            let stepped = match control {
                _ if peak.is_some() && self.body.grounded => return Some((Some(at), peak?)),
                Control::Go { .. } if peak.is_some() => self.step(Vec3::ZERO, false, true),
                Control::Go { velocity, jump } => self.step(velocity, jump, true),
                _ => None,
            };
            if stepped.is_none() {
                return Some((None, peak?));
            }
        }
    }

    /// Whether it gets there by walking straight.
    pub fn walks_to(mut self, point: Vec3) -> bool {
        let (speed, rate) =
            (self.input.agent.limits.speed.clamp(1.0, 5.0), self.input.rules.tick_rate());
        for _ in 0..rate.ticks(1.3 * flat_offset(self.feet(), point).length() / speed + 0.3) {
            let (heading, distance) = flat_offset(self.feet(), point).normalize_and_length();
            if distance < 0.2_f32.max(speed * rate.seconds(1)) {
                return (self.feet().y - point.y).abs() < UNEVENNESS;
            }
            if self.step(heading * speed, false, false).is_none() {
                break;
            }
        }
        false
    }

    /// None if it touches what it should not.
    fn step(&mut self, velocity: Vec3, jump: bool, may_trigger: bool) -> Option<()> {
        let BakeInput { rules, agent, zones, zone_tree, .. } = self.input;
        let velocity = match agent.air_braking || self.body.grounded {
            true => velocity,
            false => self.body.unbraked(velocity / agent.limits.speed, agent.limits.speed),
        };
        // One press is one jump.
        let jumps = jump && self.body.grounded && !self.is_holding_jump;
        self.is_holding_jump = jump && (jumps || self.is_holding_jump);
        let (mut wish, mut move_params) =
            (Wish { velocity, jump: jumps, height: agent.height }, agent.body);
        let eye = self.feet() + Vec3::Y * agent.eye_height();
        self.body.swim((&mut wish, &mut move_params), eye, jump, rules.level());
        let moved = self.body.step(&wish, &move_params, self.space, rules.tick_rate());
        self.damage += moved.landed.map_or(0.0, |speed| rules.fall_damage(speed));
        let (feet, before) = (self.feet(), std::mem::take(&mut self.touching));
        for zone in zone_tree.meeting(Aabb::of([feet])).map(|it| &zones[it as usize]) {
            let is_touched =
                || rules.touches_at_rest(zone.prop, agent.half(), feet + Vec3::Y * agent.half().y);
            let Some(touch) = zone.touch.filter(|_| is_touched()) else { continue };
            self.touching.push(zone.prop);
            let acts = !before.contains(&zone.prop)
                || self.input.survey(zone.prop).touch_repeat == Some(1);
            match touch {
                // It may be climbing out of what harms it.
                Touch::Harm if self.began_in_harm => {}
                Touch::Launch(velocity) if may_trigger => {
                    if acts {
                        self.body.velocity = IVec3::ZERO;
                        self.body.push(velocity);
                    }
                }
                Touch::Teleport(feet) if may_trigger => {
                    self.body = Body::place(self.space, &agent.body, agent.height, feet)?;
                    self.has_warped = true;
                    break;
                }
                _ => return None,
            }
        }
        Some(())
    }
}
