//! Things that an inventory holds.

use gavel_protocol::Text;
use serde::{Deserialize, Serialize};

/// A kind of item.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemDef {
    pub name: Text,
    /// How many make one stack.
    pub stack: u16,
}
