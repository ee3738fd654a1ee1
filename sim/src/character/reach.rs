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
        let (eye, name) = (self.eye(cx.rules), cx.rules.props.name(prop));
        let nearest = cx.situation.nearest_on(prop, eye, self.clock, cx.rules);
        let distance = nearest.distance(eye);
        if distance > def.reach {
            let far = Blocker::new(BlockerKind::Range, name);
            return vec![far.with_term("distance", distance, Op::AtMost, def.reach)];
        }
        if !cx.rules.level.is_clear(eye, nearest.move_towards(eye, CLEARANCE)) {
            return vec![Blocker::new(BlockerKind::Sight, name)];
        }
        def.requires.blockers(self.facts(cx)).collect()
    }
}
