//! Whether a character can get at a prop.

use gavel_protocol::{Blocker, BlockerKind, Op, PropId};

use crate::character::{Character, Context};

/// Sight is judged to this far short of a prop, which may be set into a wall.
const CLEARANCE: f32 = 0.05;

impl Character {
    /// All that stands between it and using `prop`, which may have come from a client.
    pub(crate) fn prop_obstacles(&self, prop: PropId, cx: &Context) -> Vec<Blocker> {
        let Some(def) = cx.rules.props.get(prop) else {
            return vec![Blocker::new(BlockerKind::Unknown, format!("prop {prop}"))];
        };
        match self.reach_obstacle(prop, cx) {
            Some(obstacle) => vec![obstacle],
            None => def.requires.blockers(self.facts(cx)).collect(),
        }
    }

    /// Whether it is too far away, or out of sight.
    pub(crate) fn reach_obstacle(&self, prop: PropId, cx: &Context) -> Option<Blocker> {
        let (eye, name) = (self.eye(cx.rules), cx.rules.props.name(prop));
        let placed = cx.room_state.placed(prop, self.clock(), 0.0, cx.rules);
        let (nearest, reach) = (placed.nearest_to(eye), cx.rules.props[prop].reach);
        let distance = nearest.distance(eye);
        let space = self.space(cx).without(prop);
        let is_seen =
            !placed.pose.hidden && space.is_open(eye, nearest.move_towards(eye, CLEARANCE));
        let far = || Blocker::new(BlockerKind::Range, name);
        match (distance > reach, is_seen) {
            (true, true) => Some(far().with_term("distance", distance, Op::AtMost, reach)),
            // The distance would tell that a prop out of sight has moved.
            (true, false) => Some(far()),
            (false, true) => None,
            (false, false) => Some(Blocker::new(BlockerKind::Sight, name)),
        }
    }
}
