//! Why a journal cannot be used.

use std::io;

use gavel_protocol::Tick;
use gavel_sim::SIM_VERSION;

use crate::FORMAT_VERSION;

/// Why a journal cannot be read, or does not simulate as it was recorded.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Gavel journal")]
    NotAJournal,
    #[error("it is of journal format {0}, and this Gavel reads up to {FORMAT_VERSION}")]
    LaterFormat(u32),
    #[error("it is cut short before its first checkpoint")]
    NoCheckpoint,
    #[error("nobody played in it")]
    NeverPlayed,
    #[error("record {record}, at byte {offset}, is damaged: {cause}")]
    Damaged { record: u64, offset: u64, cause: String },
    #[error(
        "it was recorded by simulation version {0}, and this is {SIM_VERSION}, which can read it \
         but not simulate it again"
    )]
    OtherSimulation(u32),
    #[error("it was recorded with other built-in actions, so it can be read but not simulated")]
    OtherVerbs,
    #[error("its game does not load: {0}")]
    Game(String),
    #[error("its checkpoint of tick {} cannot be used: {cause}", tick.0)]
    Checkpoint { tick: Tick, cause: String },
    #[error("tick {} is the first that differs: {what}", tick.0)]
    Differs { tick: Tick, what: &'static str },
}
