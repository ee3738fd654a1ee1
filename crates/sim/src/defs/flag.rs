//! Flags: whole numbers that remember what has happened in a match.

use serde::{Deserialize, Serialize};

/// Flags stay within this of 0, where conditions compare them exactly.
pub(crate) const MAX_FLAG: i32 = 1 << 24;

/// A flag or counter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FlagDef {
    /// Each character has its own, and does not share the room's.
    pub(crate) personal: bool,
    /// No client is told its value.
    pub secret: bool,
}
