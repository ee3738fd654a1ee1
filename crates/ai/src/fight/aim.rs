//! Aim prediction: leads a moving target, and lobs at a far one.

use gavel_protocol::{EntityView, to_metres};
use gavel_sim::Rules;
use gavel_sim::defs::AbilityDef;
use glam::Vec3;

use super::payload;
use crate::Senses;

/// A target is not expected to keep its course for more seconds than this.
const LONGEST_LEAD: f32 = 0.8;
/// What bounces is thrown this share of the way, and rolls the rest.
const SHORT_THROW: f32 = 0.8;

/// How an ability travels. The default goes straight and arrives at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aim {
    /// The user must look at the target.
    pub is_pointed: bool,
    /// It bursts, so a miss does most at the target's feet.
    at_feet: bool,
    flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug)]
struct Flight {
    speed: f32,
    gravity: f32,
    bounces: bool,
}

impl Aim {
    pub fn of(ability: &AbilityDef, rules: &Rules) -> Self {
        let mut aim = Self::default();
        payload::each(ability, rules, &mut |it| {
            aim.is_pointed |= it.is_pointed;
            aim.at_feet |= it.is_pointed && it.splash > 0.0;
            aim.flight = aim.flight.or(it.projectile.map(|def| Flight {
                speed: def.speed.typical().max(1.0),
                gravity: def.gravity,
                bounces: def.bounce.is_some(),
            }));
        });
        aim
    }

    /// The way to look to hit `target`, which can be seen `height` above its feet.
    pub fn direction(self, target: &EntityView, height: f32, senses: &Senses) -> Vec3 {
        let Senses { rules, me, lag, .. } = *senses;
        let height = if self.at_feet { 0.0 } else { height };
        let way = to_metres(target.position) + Vec3::Y * height - me.eye(rules);
        let Some(Flight { speed, gravity, bounces }) = self.flight else { return way };

        let rate = rules.tick_rate();
        let lead = (way.length() / speed + rate.seconds(lag)).min(LONGEST_LEAD);
        let way = way + to_metres(target.velocity).with_y(0.0) * rate.hz() as f32 * lead;
        let level = way.with_y(0.0) * if bounces { SHORT_THROW } else { 1.0 };
        if gravity == 0.0 {
            return way;
        }
        // The lower of the two arcs; for a target out of range, about the longest.
        let squared = speed * speed;
        let spare = squared * squared
            - gravity * (gravity * level.length_squared() + 2.0 * way.y * squared);
        level.with_y((squared - spare.max(0.0).sqrt()) / gravity)
    }
}
