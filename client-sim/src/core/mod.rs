//! A client with no socket and no clock. Every `now` is the time since any one fixed moment.

mod client;
mod clock;
mod game;
mod messages;
mod prediction;
mod present;
mod shelf;
mod stats;
mod story;
mod uplink;

pub use client::{ClientConfig, ClientCore, ClientStatus};
pub use present::{
    AbilityHud, Bar, Camera, Drawn, DrawnProp, EffectHud, Frame, Hud, StackHud, ThingsHud,
};
pub(crate) use shelf::Shelf;
pub use stats::ClientStats;
pub use story::{Screening, Story};
pub use uplink::IntentError;
