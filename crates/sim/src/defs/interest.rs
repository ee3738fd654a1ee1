//! Who is told of what.

use gavel_protocol::{IdSet, TagId};
use serde::{Deserialize, Serialize};

/// A game's `[interest]` section.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Interest {
    /// How far a player is told of things. None for no limit.
    pub range: Option<f32>,
    /// The same, for its own team's things.
    pub team_range: Option<f32>,
    /// A character with any of these is withheld from all but its team.
    pub concealing_tags: IdSet<TagId>,
    /// Whether the level hides what is behind it.
    pub fog: bool,
    /// How far unseen shots and blasts are heard.
    pub earshot: f32,
    /// In ticks.
    pub spectator_delay: u32,
}

/// Which players are told of an entity. Its owner always is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Relevance {
    Always,
    Team,
    Owner,
    /// Its team, and others within range.
    Distance,
    /// Its team, and others within range who could see it.
    Sight,
}
