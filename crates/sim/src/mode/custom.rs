//! A mode with no rules of its own, for a script to give them.

use serde::{Deserialize, Serialize};

use super::{Mode, Settings};

/// Nothing scores, and whoever leads at a limit wins.
#[derive(Serialize, Deserialize)]
pub(super) struct Custom;

impl Mode for Custom {
    fn new(_: &Settings) -> Self {
        Self
    }
}
