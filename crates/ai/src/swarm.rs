//! The benchmark's walker: straight lines, with a new heading every 0.5 to 2 seconds.

use std::f32::consts::FRAC_PI_2;

use gavel_protocol::{Angle, Input};
use rand::Rng;

use crate::Senses;
use crate::motion::{Timer, ahead, any_heading, normal, turned, walking};

/// It turns back this many seconds before the edge, on top of the age of what it knows.
const EDGE_WARNING: f32 = 0.2;
/// The share of the view's turn that carries over to the next tick.
const GAZE_INERTIA: f32 = 0.9;
/// The deviations of what is added to the view's turn each tick, in radians.
const YAW_JITTER: f32 = 0.01;
const PITCH_JITTER: f32 = 0.003;

#[derive(Debug, Default)]
pub(crate) struct Walker {
    heading: Angle,
    next_turn: Timer,
    gaze: Option<Gaze>,
}

impl Walker {
    pub fn looking_around() -> Self {
        Self { gaze: Some(Gaze::default()), ..Self::default() }
    }

    pub fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Input {
        if !senses.me.is_alive() {
            return Input::default();
        }
        if self.next_turn.tick() {
            self.heading = any_heading(rng);
            self.next_turn = Timer::random(0.5..2.0, senses.rules.tick_rate(), rng);
        }
        self.turn_back_at_edge(senses);
        match &mut self.gaze {
            Some(gaze) => walking(gaze.wander(rng), self.heading),
            None => Input::looking(self.heading, Angle::default()).moving(i8::MAX, 0),
        }
    }

    fn turn_back_at_edge(&mut self, &Senses { rules, tick, me, .. }: &Senses) {
        let class = &rules.classes()[me.class()];
        let age = rules.tick_rate().seconds(me.clock().until(tick));
        let margin = class.half_width() + class.gait.walk_speed * (age + EDGE_WARNING);
        let (min, max) = rules.level().bounds();
        let (at, mut way) = (me.position(), ahead(self.heading));
        for axis in [0, 2] {
            let room = if way[axis] > 0.0 { max[axis] - at[axis] } else { at[axis] - min[axis] };
            if room < margin {
                way[axis] = -way[axis];
                self.heading = Angle::facing(way).0;
            }
        }
    }
}

/// A view that drifts as no extrapolation can predict.
#[derive(Debug, Default)]
struct Gaze {
    yaw: Angle,
    pitch: f32,
    yaw_rate: f32,
    pitch_rate: f32,
}

impl Gaze {
    fn wander(&mut self, rng: &mut impl Rng) -> Input {
        self.yaw_rate = GAZE_INERTIA * self.yaw_rate + normal(rng, YAW_JITTER);
        self.pitch_rate = GAZE_INERTIA * self.pitch_rate + normal(rng, PITCH_JITTER);
        // Resting against the limit would make the pitch predictable.
        if (self.pitch + self.pitch_rate).abs() > FRAC_PI_2 {
            self.pitch_rate = -self.pitch_rate;
        }
        self.yaw = turned(self.yaw, self.yaw_rate);
        self.pitch += self.pitch_rate;
        Input::looking(self.yaw, Angle::from_radians(self.pitch))
    }
}
