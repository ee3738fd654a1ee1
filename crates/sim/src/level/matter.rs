//! What a level's shapes are made of.

use serde::{Deserialize, Serialize};

/// Decides what a shape stops, and how it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matter {
    /// Stops bodies, shots and sight.
    #[default]
    Solid,
    /// Solid, and drawn as the sky.
    Sky,
    /// Stops bodies alone, and is not drawn.
    Clip,
    Lava,
    Slime,
    Water,
    /// Drawn, and stops nothing.
    Decor,
    /// Solid, and not drawn.
    Unseen,
}

impl Matter {
    /// Each with its name in game data.
    pub const NAMED: &[(&str, Self)] = &[
        ("solid", Self::Solid),
        ("sky", Self::Sky),
        ("clip", Self::Clip),
        ("lava", Self::Lava),
        ("slime", Self::Slime),
        ("water", Self::Water),
        ("decor", Self::Decor),
        ("unseen", Self::Unseen),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub fn stops_bodies(self) -> bool {
        self.stops_rays() || self == Self::Clip
    }

    /// Whether it stops shots and sight.
    pub(crate) fn stops_rays(self) -> bool {
        matches!(self, Self::Solid | Self::Sky | Self::Unseen)
    }

    /// Whether a body swims in it.
    pub fn is_liquid(self) -> bool {
        matches!(self, Self::Lava | Self::Slime | Self::Water)
    }
}
