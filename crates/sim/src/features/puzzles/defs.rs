//! A lock that opens to a sequence of symbols.

use gavel_protocol::Text;
use serde::Serialize;

use crate::defs::Outcome;

#[derive(Debug, Serialize)]
pub(crate) struct PuzzleDef {
    pub text: Text,
    pub picture: Option<String>,
    /// Each by its name.
    pub symbols: Vec<(String, Text)>,
    pub length: u8,
    pub answer: u32,
    /// So many wrong guesses, by anybody, lock it for `lockout` ticks.
    pub tries: u8,
    pub lockout: u32,
    pub success: Vec<Outcome>,
    pub failure: Vec<Outcome>,
}
