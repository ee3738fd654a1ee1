//! The record of a match. A [`Recorder`] copies each tick of a world, and an [`Encoder`] turns that
//! into bytes, off the tick thread. A [`Reader`] reads them back, and [`verify`] and [`restore`]
//! simulate them again. A [`Replay`] plays them to a client. Nothing here opens a file or reads a
//! clock.

mod digest;
mod encoder;
mod error;
mod frame;
mod reader;
mod record;
mod recorder;
mod replay;
mod resimulate;
mod salvage;
mod stored;
mod v1;

pub use encoder::Encoder;
pub use error::JournalError;
pub use reader::Reader;
pub use record::{
    Checkpoint, CheckpointReason, End, GameData, Header, Record, RecordedEvent, RecoveryState,
    Removal, RoomSpec, Seat, TickRecord,
};
pub use recorder::{Batch, Participants, Recorder};
pub use replay::{Chapter, Replay, ReplayPacket};
pub use resimulate::{Restored, Verified, restore, verify};
pub use salvage::salvage;

/// Changes whenever an earlier release could not read what a later one writes. That includes
/// a change to the protocol's coding of entities, which journals store.
pub const FORMAT_VERSION: u32 = 2;
