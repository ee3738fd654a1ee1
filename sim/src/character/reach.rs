//! Whether a character can get at a prop.

use gavel_protocol::{Blocker, BlockerKind, Op, PropId};

use super::{Character, Context};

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
    pub(super) fn reach_obstacle(&self, prop: PropId, cx: &Context) -> Option<Blocker> {
        let (eye, name) = (self.eye(cx.rules), cx.rules.props.name(prop));
        let placed = cx.situation.placed(prop, self.clock, 0.0, cx.rules);
        let (nearest, reach) = (placed.nearest_to(eye), cx.rules.props[prop].reach);
        let distance = nearest.distance(eye);
        if distance > reach {
            let far = Blocker::new(BlockerKind::Range, name);
            return Some(far.with_term("distance", distance, Op::AtMost, reach));
        }
        let space = self.space(cx).without(prop);
        (placed.pose.hidden || !space.is_clear(eye, nearest.move_towards(eye, CLEARANCE)))
            .then(|| Blocker::new(BlockerKind::Sight, name))
    }
}
