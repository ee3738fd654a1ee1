//! How much faster than a sprint or a jump a character's own abilities could move it.

use gavel_sim::{
    Character, Rules,
    defs::{Outcome, Target},
};

use super::visibility_bounds::MAX_LOOK_AHEAD_SECONDS;

/// The greatest of each value over its abilities. The client predicts these moves, so it can be
/// round a corner before the server knows that it has started.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SpeedBoost {
    dash_speed: f32,
    dash_seconds: f32,
    /// The speeds that a leap adds, level and upward.
    away: f32,
    up: f32,
    /// The upward speed of a second jump, which takes the place of what is left of the first.
    leap: f32,
}

impl SpeedBoost {
    /// Counts the abilities that come off cooldown within the look-ahead.
    pub fn of(character: &Character, rules: &Rules) -> Self {
        let rate = rules.tick_rate();
        let soon = rate.ticks(MAX_LOOK_AHEAD_SECONDS);
        let abilities = character.abilities(rules);
        let outcomes = (abilities.iter())
            .filter(|&&ability| character.cooldown_left(ability, rules) <= soon)
            .flat_map(|&ability| &rules.abilities()[ability].steps)
            .filter(|step| step.target == Target::Own)
            .flat_map(|step| &step.outcomes);
        let mut boost = Self::default();
        let estimate = |it: &gavel_sim::defs::Amount| it.estimate(character, rules);
        for outcome in outcomes {
            match *outcome {
                Outcome::Dash { ref speed, ref duration } => {
                    boost.dash_speed = boost.dash_speed.max(estimate(speed));
                    boost.dash_seconds =
                        boost.dash_seconds.max(rate.seconds(rate.ticks(estimate(duration))));
                }
                Outcome::Impulse { ref away, ref up } => {
                    boost.away = boost.away.max(estimate(away).abs());
                    let most =
                        if up.reads_upward_speed() { &mut boost.leap } else { &mut boost.up };
                    *most = most.max(estimate(up));
                }
                _ => {}
            }
        }
        boost
    }

    /// The extra metres that a dash or a leap covers in `seconds`, compared with moving at `speed`.
    pub fn gain(self, speed: f32, seconds: f32) -> f32 {
        let dashed = (self.dash_speed - speed) * seconds.min(self.dash_seconds);
        dashed.max(self.away * seconds)
    }

    /// How much higher than by a jump it can get in that time.
    pub fn rise(self, gravity: f32, seconds: f32) -> f32 {
        let rising = seconds.min(self.leap / gravity);
        (self.up * seconds).max((self.leap - gravity * rising / 2.0) * rising)
    }
}
