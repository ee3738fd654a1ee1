//! Which props a character touches.

use gavel_protocol::PropId;
use glam::IVec3;

use crate::{
    character::{Character, Context, Signal},
    defs::Reaction,
    features::character_hooks::FeatureSignal,
    level::Extent,
};

/// A body touches what is this near, in position units.
pub(crate) const TOUCH_MARGIN: f64 = 16.0;

impl Character {
    /// `came_from` is none for a body that has just been put where it is.
    pub(crate) fn touch_props(&mut self, came_from: Option<IVec3>, cx: &mut Context) {
        let (rules, feet, warps) = (cx.rules, self.pawn.body.position, self.pawn.warps);
        let ride = self.ride_at(self.clock(), cx);
        let touches = |prop: PropId, feet: IVec3, ago: f32| {
            let (half, centre) = ride.box_at(feet);
            ride.room_state.placed(prop, ride.now, ago, rules).overlaps(half + TOUCH_MARGIN, centre)
        };
        let (half, centre) = ride.box_at(feet);
        for prop in rules.prop_index().near(Extent::around(centre, half + TOUCH_MARGIN)) {
            let (def, facts) = (&rules.props[prop], self.facts(cx));
            let Some((index, touch)) = Reaction::choose(&def.reactions.touch, facts) else {
                continue;
            };
            let repeats = touch.repeat.map_or(0, |period| period.repeats_on(ride.now));
            let is_due = self.pawn.warps == warps
                && touches(prop, feet, 0.0)
                && (repeats > 0 || came_from.is_none_or(|before| !touches(prop, before, 1.0)));
            if is_due && def.requires.are_met(facts) && touch.requires.are_met(facts) {
                let touched = Signal::Feature(FeatureSignal::Touched { prop, index });
                cx.signals.extend(std::iter::repeat_n(touched, repeats.max(1) as usize));
                let moves = touch.outcomes.iter().filter(|it| it.moves_at_once(&touch.outcomes));
                moves.for_each(|outcome| self.do_to_self(outcome, cx));
            }
        }
    }
}
