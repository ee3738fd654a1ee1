//! Being drawn towards a place, and being put in one.

use gavel_protocol::{Angle, Tick, to_metres, to_units};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Character, Context};
use crate::{
    defs::{self, Scope},
    movement::{Body, MoveParams, Moved, Wish},
};

/// A pull that gains less than this share of its stride has been stopped.
const LEAST_PROGRESS: f32 = 0.2;
/// How many slopes a swept teleport follows.
const SLOPES: usize = 4;
/// How far before what stops it a swept teleport ends.
const STANDOFF: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pull {
    to: IVec3,
    speed: f32,
    stop: f32,
    momentum: f32,
    pub until: Tick,
}

impl Pull {
    /// For a character whose clock says `now`.
    pub fn new(def: &defs::Pull, now: Tick, scope: &Scope) -> Option<Self> {
        let [speed, stop, momentum] =
            [&def.speed, &def.stop, &def.momentum].map(|it| it.value(scope));
        let until = now.after(def.duration.ticks(scope, scope.user.rules.tick_rate)).next();
        Some(Self { to: to_units(def.to.find(scope)?), speed, stop, momentum, until })
    }
}

impl Character {
    /// A tick of movement in place of its own. None if it is not being pulled.
    pub(super) fn follow_pull(&mut self, cx: &mut Context) -> Option<Moved> {
        let (pull, hz) = (self.pawn.pull.take()?, cx.rules.tick_rate.hz() as f32);
        let gap = |it: &Self| it.position().distance(to_metres(pull.to)) - pull.stop;
        let (before, way) = (gap(self), (to_metres(pull.to) - self.position()).normalize_or_zero());
        let stride = (pull.speed / hz).min(before.max(0.0));
        let velocity = way * stride * hz;
        (self.pawn.body.velocity, self.pawn.dash) = (IVec3::ZERO, None);
        self.push(velocity);
        let usual = self.class_def(cx.rules).move_params;
        let move_params = MoveParams {
            gravity: 0.0,
            acceleration: 0.0,
            air_acceleration: 0.0,
            max_fall_speed: pull.speed,
            ..usual
        };
        let wish = Wish { velocity, jump: false, height: self.height(cx.rules) };
        let moved = self.move_body(&wish, &move_params, cx);
        let gained = before - gap(self);
        if stride < before && gained > stride * LEAST_PROGRESS {
            self.pawn.pull = Some(pull);
        } else {
            self.pawn.body.velocity = IVec3::ZERO;
            self.push(way * pull.speed * pull.momentum);
        }
        // Being set down is no fall.
        Some(Moved { landed: moved.landed.map(|_| 0.0), ..moved })
    }

    /// Puts it at `feet` if it fits there and need not sweep, or else as far that way as it can go.
    pub(crate) fn teleport_towards(
        &mut self,
        feet: Vec3,
        yaw: Option<Angle>,
        sweeps: bool,
        cx: &Context,
    ) {
        let (yaw, warps, velocity) =
            (yaw.unwrap_or(self.yaw()), self.warps(), self.pawn.body.velocity);
        if !sweeps {
            self.teleport(feet, yaw, cx);
        }
        if self.warps() == warps
            && let Some(end) = self.swept_to(feet, cx)
        {
            self.teleport(end, yaw, cx);
            // A blink is part of a run.
            self.pawn.body.velocity = velocity.with_y(0);
        }
    }

    /// The sweep leaves out the height of a step, and follows slopes, so that stairs do not stop it.
    fn swept_to(&self, goal: Vec3, cx: &Context) -> Option<Vec3> {
        let (params, space) = (&self.class_def(cx.rules).move_params, self.space(cx));
        let (height, knee) =
            (self.height(cx.rules), params.step_height.min(self.height(cx.rules) / 2.0));
        let half = Vec3::splat(params.half_width).with_y((height - knee) / 2.0);
        let lift = Vec3::Y * (knee + half.y);
        let (mut at, mut left, mut path) = (self.position(), goal - self.position(), Vec::new());
        for _ in 0..SLOPES {
            let hit = space.sweep(half, at + lift, at + lift + left);
            let free = hit.map_or(1.0, |it| (it.fraction - STANDOFF / left.length()).max(0.0));
            path.push((at, left * free));
            at += left * free;
            let Some(slope) = hit.filter(|it| it.normal.y >= params.min_ground_normal_y) else {
                break;
            };
            left = (left * (1.0 - free)).reject_from_normalized(slope.normal);
        }
        let backwards = path.into_iter().rev();
        let spots =
            backwards.flat_map(|(from, way)| [1.0, 0.75, 0.5, 0.25].map(|it| from + way * it));
        let stands = |&feet: &Vec3| {
            Body { position: to_units(feet), ..Body::default() }.has_room(height, params, space)
        };
        spots.flat_map(|it| [it, it + Vec3::Y * knee]).find(stands)
    }
}
