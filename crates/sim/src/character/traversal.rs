//! Vaulting, climbing and sliding. The body is tucked to a crouch through each.

use gavel_protocol::{Angle, Blocker, BlockerKind, Op, look_direction, to_metres, to_units};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::{Character, Context, Verdict, controls::STAMINA_RESERVE, verdict};
use crate::{
    Rules,
    defs::{Posture, SPEED, STAMINA, Verb},
    movement::{LedgeError, LedgeLimits},
};

/// A move that carries the body by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Traversal {
    Vault,
    Climb,
    Slide,
}

impl Traversal {
    pub(super) fn verb(self) -> Verb {
        match self {
            Self::Vault => Verb::Vault,
            Self::Climb => Verb::Climb,
            Self::Slide => Verb::Slide,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Maneuver {
    /// The body's own velocity is all that there is to it.
    Slide,
    /// It makes for `next`, and then for `end`.
    Mantle { vaults: bool, next: IVec3, end: IVec3 },
}

impl Maneuver {
    pub fn kind(self) -> Traversal {
        match self {
            Self::Slide => Traversal::Slide,
            Self::Mantle { vaults: true, .. } => Traversal::Vault,
            Self::Mantle { vaults: false, .. } => Traversal::Climb,
        }
    }
}

impl Character {
    /// The vault, climb or slide that is under way.
    pub fn traversal(&self) -> Option<Traversal> {
        self.pawn.maneuver.map(Maneuver::kind)
    }

    pub(crate) fn traverse(&mut self, kind: Traversal, cx: &Context) -> Verdict {
        let (rules, agility) = (cx.rules, &self.class_def(cx.rules).agility);
        let mut blockers = self.move_obstacles(kind.verb(), cx);
        if self.posture() == Posture::Crawling {
            blockers.push(Blocker::new(BlockerKind::Footing, "to be on its feet"));
        }
        let (cost, plan) = match kind {
            Traversal::Vault => (agility.vault_cost, self.plan_traversal(true, cx)),
            Traversal::Climb => (agility.climb_cost, self.plan_traversal(false, cx)),
            Traversal::Slide => (agility.slide_cost, self.plan_slide(rules)),
        };
        if cost > 0.0 {
            blockers.extend(self.shortfalls(&[(STAMINA, cost + STAMINA_RESERVE)], rules));
        }
        let maneuver = plan.map_err(|blocker| blockers.push(blocker)).ok();
        verdict(blockers)?;
        self.spend(&[(STAMINA, cost)], rules)?;

        let launch = agility.slide_speed * self.attribute(SPEED, rules);
        let slide = to_units(self.velocity().normalize_or_zero() * launch);
        let (pawn, slides) = (&mut self.pawn, kind == Traversal::Slide);
        (pawn.body.velocity, pawn.body.grounded) =
            (if slides { slide } else { IVec3::ZERO }, slides);
        (pawn.maneuver, pawn.dash, pawn.stance.posture) = (maneuver, None, Posture::Crouching);
        self.note_transition(rules);
        Ok(())
    }

    fn plan_slide(&self, rules: &Rules) -> Result<Maneuver, Blocker> {
        let have = self.velocity().with_y(0.0).length();
        let want = self.class_def(rules).agility.slide_needs;
        let slow = Blocker::new(BlockerKind::Footing, "a run-up");
        if have < want {
            return Err(slow.with_term("speed", have, Op::AtLeast, want));
        }
        Ok(Maneuver::Slide)
    }

    fn plan_traversal(&self, vaults: bool, cx: &Context) -> Result<Maneuver, Blocker> {
        let class = self.class_def(cx.rules);
        let agility = &class.agility;
        let limits = LedgeLimits {
            reach: agility.ledge_reach,
            height: if vaults { agility.vault_height } else { agility.climb_height },
            depth: vaults.then_some(agility.vault_depth),
            tucked: class.gait.crouch_height,
        };
        let heading = look_direction(self.pawn.yaw, Angle::default());
        let way = self.last_ride(cx).find_ledge_path(heading, limits);
        let what = if vaults { "something to vault" } else { "something to climb" };
        let too = |kind, term: &str, have, want| {
            Blocker::new(kind, what).with_term(term, have, Op::AtMost, want)
        };
        way.map(|[next, end]| Maneuver::Mantle { vaults, next, end }).map_err(|no| match no {
            LedgeError::Far(have) => too(BlockerKind::Range, "distance", have, limits.reach),
            LedgeError::High(have) => too(BlockerKind::Footing, "height", have, limits.height),
            LedgeError::Deep(have) => too(BlockerKind::Footing, "depth", have, agility.vault_depth),
            LedgeError::Cramped => Blocker::new(BlockerKind::Footing, "room to get across"),
        })
    }

    /// Ends a traversal that has met a blocker, run out, or been pushed off its way.
    pub(super) fn recheck_traversal(&mut self, cx: &Context) {
        let Some(maneuver) = self.pawn.maneuver else { return };
        let goes_on = match maneuver {
            Maneuver::Slide => {
                let slowest = self.class_def(cx.rules).gait.crouch_speed;
                self.is_grounded() && self.velocity().length() > slowest
            }
            Maneuver::Mantle { .. } => self.pawn.body.velocity == IVec3::ZERO,
        };
        if !goes_on || !self.may_go_on(maneuver.kind().verb(), cx) {
            self.pawn.maneuver = None;
            self.refresh(cx);
        }
    }

    /// Moves the body along its vault or climb. False if it is free to move as usual.
    pub(super) fn step_traversal(&mut self, cx: &mut Context) -> bool {
        let Some(Maneuver::Mantle { vaults, next, end }) = self.pawn.maneuver else {
            return false;
        };
        let (rules, class) = (cx.rules, self.class_def(cx.rules));
        let speed = if vaults { class.agility.vault_speed } else { class.agility.climb_speed };
        let stride = speed * self.attribute(SPEED, rules) / rules.tick_rate.hz() as f32;
        let (ride, space) = (self.ride_at(self.clock, cx), self.space(cx));
        let (start, body) = (ride.feet, &mut self.pawn.body);
        if body.move_towards(next, stride, ride, space) {
            let next = if body.position == next { end } else { next };
            self.pawn.maneuver = Some(Maneuver::Mantle { vaults, next, end });
            self.pawn.dash = None;
            self.touch_props(Some(start), cx);
            return true;
        }
        // A vault runs on, and drops off the far side.
        if vaults && body.position == end {
            let onward = to_metres(body.displacement).with_y(0.0).normalize_or_zero();
            body.push(onward * speed.min(class.gait.crouch_speed));
        }
        self.pawn.maneuver = None;
        false
    }
}
