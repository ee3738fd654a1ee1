//! What a level's shapes are made of.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

/// Decides what a shape stops, and how it is drawn.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in game data.
    pub fn name(self) -> &'static str {
        self.into()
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
