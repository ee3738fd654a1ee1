//! What can be told of a prop before a match begins, for those who plan routes.

use gavel_protocol::{DefId, PropId, PropPose, PropStateId};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::touch::TOUCH_MARGIN;
use crate::{
    Rules,
    defs::{Base, Course, Mark, Outcome, Play, Reaction},
    level::{Extent, in_units},
    movers::{Placed, in_metres},
};

/// A chain of props that set each other off is followed through this many plays.
const MAX_PLAYS: usize = 64;

/// Where a prop can be and what it can do, whatever its conditions. Lengths are metres.
#[derive(Clone, Debug, Serialize)]
pub struct Survey {
    /// Its states that have a fixed pose. The first is how it begins a match.
    pub stops: Vec<PropStop>,
    /// The box around each of its solids, as it begins.
    pub parts: Vec<(Vec3, Vec3)>,
    /// Its surface as it begins, anticlockwise from outside.
    pub triangles: Vec<[Vec3; 3]>,
    /// It plays with nobody's help.
    pub autoplays: bool,
    /// All that a touch may bring about.
    pub touch: Vec<Outcome>,
    /// A touch acts again after this many ticks.
    pub touch_repeat: Option<u32>,
    /// The states to which it sends itself and other props, directly or through others.
    pub sends: Vec<(Operation, PropId, PropStateId)>,
}

/// One pose of a prop, and the box around it there.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PropStop {
    pub state: Option<PropStateId>,
    pub pose: PropPose,
    pub min: Vec3,
    pub max: Vec3,
}

/// How a character sets a prop off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Touch,
    Use,
    Hold,
}

impl Rules {
    /// What can be known of a prop before it is played.
    pub fn survey(&self, prop: PropId) -> Survey {
        let def = &self.props[prop];
        let (mechanism, reactions) = (&def.mechanism, &def.reactions);
        let stop = |state, pose| {
            let (min, max) = corners(Placed::new(prop, pose, self).extent());
            PropStop { state, pose, min, max }
        };
        let first = (!mechanism.states.is_empty()).then_some(PropStateId(0));
        let others = (0..).zip(&mechanism.states).skip(1).filter(|(_, it)| it.base == Base::Zero);
        let others = others.map(|(id, it)| stop(Some(PropStateId(id)), it.pose));
        let placed = Placed::new(prop, mechanism.rest(), self);
        let at = placed.transform();
        let set_down = |point: Vec3| at.position + at.rotation * (at.scale * point);
        let ways = [
            (Operation::Touch, &reactions.touch),
            (Operation::Use, &reactions.instant),
            (Operation::Hold, &reactions.held),
        ];
        let sends = ways.into_iter().flat_map(|(how, reactions)| {
            self.sent_by(reactions).into_iter().map(move |(prop, state)| (how, prop, state))
        });
        Survey {
            stops: std::iter::once(stop(first, mechanism.rest())).chain(others).collect(),
            parts: placed.solids(|_| true).map(|solid| corners(solid.extent())).collect(),
            triangles: def.shape.triangles().map(|it| it.map(set_down)).collect(),
            autoplays: mechanism.autoplay.is_some(),
            touch: reactions.touch.iter().flat_map(|it| it.outcomes.clone()).collect(),
            touch_repeat: reactions.touch.first().and_then(|it| Some(it.repeat?.ticks())),
            sends: sends.collect(),
        }
    }

    /// Whether a body's box touches a prop that is as it begins.
    pub fn touches_at_rest(&self, prop: PropId, half_extents: Vec3, centre: Vec3) -> bool {
        Placed::new(prop, self.props[prop].mechanism.rest(), self)
            .overlaps(in_units(half_extents) + TOUCH_MARGIN, in_units(centre))
    }

    /// The damage of landing at this speed, before any defence.
    pub fn fall_damage(&self, speed: f32) -> f32 {
        self.damage.fall.map_or(0.0, |fall| (speed - fall.safe_speed).max(0.0) * fall.per_speed)
    }

    /// The first state of each play that these reactions can lead to.
    fn sent_by(&self, reactions: &[Reaction]) -> Vec<(PropId, PropStateId)> {
        let mut plays: Vec<(PropId, Play)> = Vec::new();
        let note = |plays: &mut Vec<(PropId, Play)>, outcomes: &[Outcome]| {
            for outcome in outcomes {
                if let Outcome::Play { prop, play } = *outcome
                    && plays.len() < MAX_PLAYS
                    && !plays.contains(&(prop, play))
                {
                    plays.push((prop, play));
                }
            }
        };
        reactions.iter().for_each(|it| note(&mut plays, &it.outcomes));
        let (mut sent, mut next) = (Vec::new(), 0);
        while let Some(&(prop, Play(course))) = plays.get(next) {
            next += 1;
            let mechanism = &self.props[prop].mechanism;
            let marks: Vec<Mark> = match course {
                Course::To(mark) => vec![mark],
                Course::Action(it) => mechanism.actions[it].iter().map(|key| key.to).collect(),
            };
            for (place, mark) in marks.into_iter().enumerate() {
                for (id, state) in (0..).map(PropStateId).zip(&mechanism.states) {
                    let is_zero = mark == Mark::Zero && id.index() == 0;
                    if mark == Mark::State(id) || mark == Mark::Next || is_zero {
                        sent.extend((place == 0).then_some((prop, id)));
                        note(&mut plays, &state.outcomes);
                    }
                }
            }
        }
        sent
    }
}

pub(super) fn corners(extent: Extent) -> (Vec3, Vec3) {
    (in_metres(extent.min), in_metres(extent.max))
}
