//! A client with no socket and no clock. Every `now` is the time since any one fixed moment.

mod answers;
mod client;
mod clock;
mod input_sender;
mod match_state;
mod messages;
mod prediction;
mod present;
mod shared_rules;
mod stats;
mod story;

pub(crate) use answers::{is_answer, lost_refusal, shedding};
pub use client::{ClientConfig, ClientCore, ClientStatus};
pub use input_sender::IntentError;
pub use present::{
    AbilityHud, AbilityKind, Bar, Camera, Cast, Drawn, DrawnProp, EffectHud, Frame, Hands, Hud,
    Prompt, StackHud, Stance, ThingsHud, WeaponHud,
};
pub(crate) use shared_rules::SharedRules;
pub use stats::ClientStats;
pub use story::{CutsceneState, Story};
