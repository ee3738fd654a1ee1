//! Gavel's client core, its network driver, a model of a bad link and the load test.

pub mod backoff;
#[cfg(feature = "bots")]
pub mod bots;
mod core;
pub mod link;
#[cfg(feature = "quic")]
pub mod quic;
pub mod session;
pub mod view;

pub use gavel_sim::defs::Interaction;

pub use crate::core::{
    AbilityHud, AbilityKind, Bar, Camera, Cast, ClientConfig, ClientCore, ClientStats,
    ClientStatus, CutsceneState, Drawn, DrawnProp, EffectHud, Frame, Hands, Hud, IntentError,
    Prompt, StackHud, Stance, Story, ThingsHud, WeaponHud,
};
