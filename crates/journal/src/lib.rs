//! The record of a match. A [`Recorder`] follows a world, and an [`Encoder`] turns what it notes
//! into bytes, away from the tick. A [`Reader`] reads them back, and [`verify`] and [`restore`]
//! simulate them again. A [`Replay`] plays them to a client. Nothing here opens a file or reads a
//! clock.

mod encoder;
mod error;
mod frame;
mod reader;
mod record;
mod recorder;
mod reel;
mod rerun;
mod rows;
mod salvage;
mod stored;

pub use encoder::Encoder;
pub use error::JournalError;
pub use reader::Reader;
pub use record::{
    Checkpoint, End, GameData, Header, Lineage, Occasion, Record, Removal, RoomSpec, Seat,
    TickRecord, Told,
};
pub use recorder::{Entry, Recorder, Turnout};
pub use reel::{Cue, Replay, Scene};
pub use rerun::{Restored, Verified, restore, verify};
pub use salvage::salvage;

/// Changes whenever an earlier release could not read what a later one writes.
pub const FORMAT_VERSION: u32 = 1;
