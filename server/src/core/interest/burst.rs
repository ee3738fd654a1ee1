//! How much faster than a sprint or a jump a character's own abilities could move it.

use gavel_sim::{
    Character, Rules,
    defs::{Outcome, Target},
};

use super::figure::MAX_LOOK_AHEAD_SECONDS;

/// The most of each, over its abilities. Its client predicts these, so it is round the corner
/// before the server knows that it has set off.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Burst {
    dash_speed: f32,
    dash_seconds: f32,
    /// The speeds that a leap adds, level and upward.
    away: f32,
    pub up: f32,
}

impl Burst {
    /// Of the abilities that are off cooldown within the look-ahead.
    pub fn of(character: &Character, rules: &Rules) -> Self {
        let rate = rules.tick_rate();
        let soon = rate.ticks(MAX_LOOK_AHEAD_SECONDS);
        let outcomes = (character.abilities(rules).iter())
            .filter(|&&ability| character.cooldown_left(ability, rules) <= soon)
            .flat_map(|&ability| &rules.abilities()[ability].steps)
            .filter(|step| step.target == Target::Own)
            .flat_map(|step| &step.outcomes);
        let mut burst = Self::default();
        for outcome in outcomes {
            match *outcome {
                Outcome::Dash { speed, ticks, .. } => {
                    burst.dash_speed = burst.dash_speed.max(speed);
                    burst.dash_seconds = burst.dash_seconds.max(ticks as f32 / rate.hz() as f32);
                }
                Outcome::Impulse { away, up, .. } => {
                    (burst.away, burst.up) = (burst.away.max(away.abs()), burst.up.max(up));
                }
                _ => {}
            }
        }
        burst
    }

    /// The metres that a dash or a leap gains within `seconds` on going at `speed`.
    pub fn gain(self, speed: f32, seconds: f32) -> f32 {
        let dashed = (self.dash_speed - speed) * seconds.min(self.dash_seconds);
        dashed.max(self.away * seconds)
    }
}
