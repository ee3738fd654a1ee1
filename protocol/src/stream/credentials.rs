//! The credentials in a hello. Neither shows in a `Debug` form, so neither reaches a log.

use std::{fmt, str::FromStr};

use hex::FromHex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A server takes no longer token.
pub const MAX_TOKEN_BYTES: usize = 3072;
/// No room has a longer name.
pub const MAX_ROOM_BYTES: usize = 64;

/// A JWT from the studio's backend.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinToken(String);

impl JoinToken {
    /// Space around it is no part of it. One that is too long is cut a byte past the limit, for
    /// the server to refuse in words.
    pub fn new(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').trim();
        Self(text[..text.ceil_char_boundary(MAX_TOKEN_BYTES + 1)].to_owned())
    }

    /// The token itself, which must stay out of logs.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

/// A client that shows it again gets the same player back. The client generates it, and a server
/// keeps only its hash.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResumeSecret([u8; 32]);

impl ResumeSecret {
    /// The bytes must come from the system's secure generator.
    pub fn new(random: [u8; 32]) -> Self {
        Self(random)
    }

    /// The secret itself, as 64 hex digits for [`str::parse`]. It must stay out of logs.
    pub fn expose(&self) -> String {
        hex::encode(self.0)
    }

    /// What a server keeps in its place.
    pub fn hash(&self) -> [u8; 32] {
        Sha256::digest(self.0).into()
    }
}

impl FromStr for ResumeSecret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        FromHex::from_hex(text.trim()).map(Self).map_err(|_| "a resume secret is 64 hex digits")
    }
}

impl fmt::Debug for JoinToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JoinToken")
    }
}

impl fmt::Debug for ResumeSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ResumeSecret")
    }
}
