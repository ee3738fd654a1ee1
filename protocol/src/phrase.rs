//! Words for players.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a player reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    /// What a client looks up to show it in another language.
    pub key: String,
    /// The author's words.
    pub text: String,
}

impl Text {
    /// `key` finds a translation, and `text` is shown where there is none.
    pub fn new(key: impl Into<String>, text: impl Into<String>) -> Self {
        Self { key: key.into(), text: text.into() }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
