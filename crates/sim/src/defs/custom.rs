//! Actions that a game adds. Chat is two of them.

use gavel_protocol::{AttributeId, Blocker, BlockerKind, Op};
use serde::{Deserialize, Serialize};

use super::Outcome;

/// What clients know of such an action.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CustomAction {
    /// The ticks in which one use comes back; 0 if there is no limit.
    pub(crate) cooldown: u32,
    pub(crate) charges: u32,
    pub costs: Vec<(AttributeId, f32)>,
    /// Set if it is given as a message, and not as an intent.
    pub message: Option<MessageDef>,
}

/// What a message may hold, and who gets it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MessageDef {
    pub to: Recipients,
    pub(crate) max_bytes: usize,
    /// The body must be UTF-8, and is passed on as one clean line.
    pub(crate) is_text: bool,
}

impl MessageDef {
    pub fn check_length(self, body: &[u8]) -> Result<(), Blocker> {
        if body.len() <= self.max_bytes {
            return Ok(());
        }
        let long = Blocker::new(BlockerKind::Body, "too long");
        Err(long.with_term("bytes", body.len() as f32, Op::AtMost, self.max_bytes as f32))
    }
}

/// Who gets a message, besides its sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Recipients {
    All,
    Team,
    /// No other client: it is for the action's handler.
    Server,
}

/// What such an action does, which only the server knows.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Consequences {
    pub outcomes: Vec<Outcome>,
    pub handler: Option<String>,
    #[serde(skip)]
    pub run: Option<crate::Handler>,
}
