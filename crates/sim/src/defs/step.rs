//! Steps, from which abilities, weapons and projectiles are put together.

use gavel_protocol::ProjectileId;
use serde::{Deserialize, Serialize};

use super::{Aimed, Amount, Condition, Location, Outcome};

/// Finds targets, and does the same things to each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub target: Target,
    pub affects: Affects,
    /// Asked of each target, or of the user where there is none.
    pub(crate) when: Option<Condition>,
    /// Where it starts, if not from the user's eyes or the burst.
    pub from: Option<Location>,
    /// What it is pointed at, if not the way that the user aims.
    pub towards: Option<Location>,
    /// Cover is no protection from it.
    pub through_walls: bool,
    /// A target is hit once in the whole activation, however many pulses find it.
    pub once: bool,
    pub outcomes: Vec<Outcome>,
    /// How many of the outcomes, from the first, an ability's user does itself, so that clients
    /// predict them.
    pub(crate) predicted: usize,
}

impl Step {
    /// Those that the user does itself, and those that the world does.
    pub(crate) fn split(&self) -> (&[Outcome], &[Outcome]) {
        self.outcomes.split_at(self.predicted.min(self.outcomes.len()))
    }

    /// Whether a hit on the head counts for more, or less, than another.
    pub(crate) fn has_headshot(&self) -> bool {
        self.outcomes.iter().any(|it| matches!(it, Outcome::Damage(it) if it.headshot != 1.0))
    }

    pub(crate) fn reaches_enemies(&self, aimed: Option<Aimed>) -> bool {
        match self.target {
            Target::Own => false,
            Target::Character => aimed.is_some_and(|aimed| aimed.who.enemies),
            Target::Projectile { .. } => true,
            Target::Point { .. } => self.outcomes.iter().any(|it| matches!(it, Outcome::Area(_))),
            _ => self.affects.enemies,
        }
    }
}

/// How a step finds its targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The user.
    Own,
    /// The character that was aimed at, that a projectile struck, or that set off a trigger.
    Character,
    /// The first body on each ray.
    Ray { range: Amount, scatter: Scatter },
    /// Everybody in sight within `range`, and within half of `angle` degrees of the aim.
    Cone { range: Amount, angle: Amount },
    /// The place up to `range` along the aim, short of the level.
    Point { range: Amount },
    /// Launches projectiles, whose own steps do the rest.
    Projectile { projectile: ProjectileId, scatter: Scatter },
    /// Everybody in sight within `radius`.
    Area { radius: Amount },
    /// The `count` nearest characters in sight within `radius` that this use has not hit yet. In a
    /// `chain`, each is sought from the one before.
    Nearest { radius: Amount, count: Amount, chain: bool },
}

/// How many rays or projectiles there are, and how many degrees each may stray.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scatter {
    pub count: Amount,
    pub spread: Amount,
    pub aimed_spread: Amount,
}

impl Scatter {
    pub fn spread(&self, is_aiming: bool) -> &Amount {
        if is_aiming { &self.aimed_spread } else { &self.spread }
    }
}

/// Whom something may touch, by their relation to its user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Affects {
    pub own: bool,
    pub allies: bool,
    pub enemies: bool,
    /// The dead instead of the living.
    pub dead: bool,
}
