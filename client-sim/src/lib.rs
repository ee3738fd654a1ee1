//! Gavel's client core, its QUIC driver, a model of a bad link and the load test.

#[cfg(feature = "bots")]
pub mod bots;
mod core;
pub mod link;
#[cfg(feature = "quic")]
pub mod quic;

pub use crate::core::{
    AbilityHud, Bar, Camera, ClientConfig, ClientCore, ClientStats, ClientStatus, CutsceneState,
    Drawn, DrawnProp, EffectHud, Frame, Hud, IntentError, StackHud, Story, ThingsHud,
};
