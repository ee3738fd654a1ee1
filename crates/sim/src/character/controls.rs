//! Held controls. Each passes its gate on every tick, and a refusal is reported once a hold.

use gavel_protocol::{
    Angle, Blocker, BlockerKind, Buttons, Input, Op, Refusal, Tick, look_direction,
};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Character, Context, Presence, Signal, Traversal, Verdict, verdict};
use crate::{
    Rules,
    defs::{Posture, SPEED, STAMINA, Verb},
    movement::Wish,
};

/// Sprinting and traversal leave this much stamina, so that they never exhaust.
pub(super) const STAMINA_RESERVE: f32 = 1.0;
/// Enough to reach any speed within a tick.
const DASH_ACCELERATION: f32 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dash {
    speed: f32,
    /// Chosen on its first tick.
    heading: Option<Angle>,
    until: Tick,
}

impl Character {
    pub(super) fn look(&mut self, input: Input) {
        if self.is_alive() {
            (self.pawn.yaw, self.pawn.pitch) = (input.yaw, input.pitch.clamped_to_vertical());
        }
        self.pawn.spent.0 &= input.buttons.0;
    }

    pub(super) fn take_stance(&mut self, input: Input, cx: &mut Context) {
        let (was, held) = (self.pawn.stance, |button| input.buttons.contains(button));
        let was_low = was.posture != Posture::Standing;
        let crouching = self.sustain(Verb::Crouch, held(Buttons::CROUCH), was_low, None, cx);
        self.pawn.stance.posture = self.next_posture(crouching, cx);

        let unarmed = (held(Buttons::AIM) && self.held_weapon().is_none())
            .then(|| Blocker::new(BlockerKind::NotOwned, "a weapon in hand"));
        self.pawn.stance.aiming =
            self.sustain(Verb::Aim, held(Buttons::AIM), was.aiming, unarmed, cx);

        let unguarded = (held(Buttons::BLOCK) && self.held_guard(cx.rules).is_none())
            .then(|| Blocker::new(BlockerKind::NotOwned, "a weapon that blocks"));
        self.pawn.stance.blocking =
            self.sustain(Verb::Block, held(Buttons::BLOCK), was.blocking, unguarded, cx);

        if self.pawn.stance != was {
            self.refresh(cx);
        }
    }

    pub(super) fn travel(&mut self, input: Input, cx: &mut Context) {
        let stick = Vec2::new(f32::from(input.right), f32::from(input.forward)) / 127.0;
        let walking = self.admit(Verb::Walk, stick != Vec2::ZERO, None, cx);
        self.pawn.stance.walking = walking;
        self.sprint(walking && input.buttons.contains(Buttons::SPRINT), cx);
        let jump = self.take_jump(input, cx);
        if self.pawn.presence == Presence::Absent
            || self.follow_attachment(cx)
            || self.step_traversal(cx)
        {
            return;
        }

        if let Some(moved) = self.follow_pull(cx) {
            return cx.signals.extend(moved.landed.map(|speed| Signal::Landed { speed }));
        }
        let ahead = look_direction(self.pawn.yaw, Angle::default());
        let stick = if walking { stick.clamp_length_max(1.0) } else { Vec2::ZERO };
        let heading = ahead * stick.y + ahead.cross(Vec3::Y) * stick.x;
        let class = self.class_def(cx.rules);
        let mut move_params = class.move_params;
        let velocity = match self.dash_velocity(if walking { heading } else { ahead }, cx) {
            Some(velocity) => {
                move_params.acceleration = DASH_ACCELERATION;
                move_params.air_acceleration = DASH_ACCELERATION;
                velocity
            }
            None if self.traversal() == Some(Traversal::Slide) => {
                move_params.acceleration = class.agility.slide_friction;
                Vec3::ZERO
            }
            None if !class.gait.air_braking && !self.is_grounded() => {
                self.pawn.body.unbraked(heading, self.speed(cx.rules))
            }
            None => heading * self.speed(cx.rules),
        };
        let mut wish = Wish { velocity, jump, height: self.height(cx.rules) };
        let rising = input.buttons.contains(Buttons::JUMP) && self.may(Verb::Jump.id(), cx);
        self.swim(rising, (&mut wish, &mut move_params), cx);
        let moved = self.move_body(&wish, &move_params, cx);
        if self.is_alive() {
            cx.signals.extend(moved.jumped.then_some(Signal::Jumped));
            cx.signals.extend(moved.landed.map(|speed| Signal::Landed { speed }));
        }
    }

    fn speed(&self, rules: &Rules) -> f32 {
        let (gait, stance) = (&self.class_def(rules).gait, self.pawn.stance);
        let mut speed = match (stance.posture, stance.sprinting) {
            (Posture::Crawling, _) => gait.crawl_speed,
            (Posture::Crouching, _) => gait.crouch_speed,
            (_, true) => gait.sprint_speed,
            (_, false) => gait.walk_speed,
        };
        if stance.aiming || stance.blocking {
            speed = speed.min(gait.braced_speed);
        }
        speed * self.attribute(SPEED, rules) * self.pace(rules)
    }

    fn sprint(&mut self, wanted: bool, cx: &mut Context) {
        let (rules, was) = (cx.rules, self.pawn.stance.sprinting);
        let gait = &self.class_def(rules).gait;
        let cost = gait.sprint_cost / rules.tick_rate.hz() as f32;
        let want = (cost + STAMINA_RESERVE).max(if was { 0.0 } else { gait.sprint_needs });
        let have = self.attribute(STAMINA, rules);
        let tired = (wanted && cost > 0.0 && have < want).then(|| {
            let name = rules.attributes.name(STAMINA);
            Blocker::new(BlockerKind::Cost, name).with_term(name, have, Op::AtLeast, want)
        });
        self.pawn.stance.sprinting = self.sustain(Verb::Sprint, wanted, was, tired, cx)
            && self.spend(&[(STAMINA, cost)], rules).is_ok();
    }

    /// A press in the air waits for the ground, and one press is one jump.
    fn take_jump(&mut self, input: Input, cx: &mut Context) -> bool {
        let pressed =
            input.buttons.contains(Buttons::JUMP) && !self.pawn.spent.contains(Buttons::JUMP);
        let by_button = self.admit(Verb::Jump, pressed, None, cx) && self.is_grounded();
        if by_button {
            self.pawn.spent.set(Buttons::JUMP, true);
        }
        std::mem::take(&mut self.pawn.stance.jumping) || by_button
    }

    pub(crate) fn ask_jump(&mut self, cx: &Context) -> Verdict {
        let mut blockers = self.gate_living(Verb::Jump.id(), cx);
        if self.is_alive() && (!self.is_grounded() || self.pawn.stance.jumping) {
            blockers.push(Blocker::new(BlockerKind::Footing, "the ground"));
        }
        verdict(blockers)?;
        self.pawn.stance.jumping = true;
        Ok(())
    }

    /// Sets the character moving at `speed` for `ticks`, starting with its next move.
    pub(crate) fn dash(&mut self, speed: f32, ticks: u32) {
        self.pawn.dash = Some(Dash { speed, heading: None, until: self.clock.after(ticks) });
    }

    fn dash_velocity(&mut self, heading: Vec3, cx: &Context) -> Option<Vec3> {
        let mut dash = self.pawn.dash.take().filter(|_| self.may(Verb::Walk.id(), cx))?;
        let direction = *dash.heading.get_or_insert(Angle::facing(heading).0);
        // Its last tick is at walking pace, or a dash that ended in the air would fly on.
        if self.clock.has_reached(dash.until) {
            return Some(look_direction(direction, Angle::default()) * self.speed(cx.rules));
        }
        self.pawn.dash = Some(dash);
        Some(look_direction(direction, Angle::default()) * dash.speed)
    }

    pub(crate) fn push(&mut self, velocity: Vec3) {
        self.pawn.body.push(velocity);
    }

    /// [`Self::admit`] for a control that holds a state, and so obeys the transition delay.
    fn sustain(
        &mut self,
        verb: Verb,
        wanted: bool,
        was: bool,
        obstacle: Option<Blocker>,
        cx: &mut Context,
    ) -> bool {
        let entering = wanted && !was;
        let obstacle = obstacle.or_else(|| self.transition_wait(cx.rules).filter(|_| entering));
        let admitted = self.admit(verb, wanted, obstacle, cx);
        if admitted && entering {
            self.note_transition(cx.rules);
        }
        admitted
    }

    /// Whether a held control acts on this tick.
    fn admit(
        &mut self,
        verb: Verb,
        wanted: bool,
        obstacle: Option<Blocker>,
        cx: &mut Context,
    ) -> bool {
        let admitted = wanted && obstacle.is_none() && self.may(verb.id(), cx);
        if self.note_refusal(verb, wanted && !admitted) {
            let mut blockers = self.gate_living(verb.id(), cx);
            blockers.extend(obstacle);
            cx.signals.push(Signal::Refused(None, Refusal::new(verb.name(), blockers)));
        }
        admitted
    }

    /// Notes whether a held control is being refused, and tells if that has just begun.
    pub(crate) fn note_refusal(&mut self, verb: Verb, refused: bool) -> bool {
        let bit = 1 << verb as u8;
        let known = self.pawn.reported & bit != 0;
        self.pawn.reported =
            if refused { self.pawn.reported | bit } else { self.pawn.reported & !bit };
        refused && !known
    }
}
