//! Delta-compressed snapshots: each gives a client its view as a difference from one that it has
//! acknowledged.
//!
//! A datagram is the client's own part, padded to a byte; the entity part, which clients with the
//! same baseline and view share; and now and then a checksum.

mod accumulator;
mod aim;
mod delta;
mod fitting;
mod header;
mod owner;
mod receiver;
mod sender;
mod view;

pub use header::{CommandReceipt, Receipt};
pub use receiver::{Applied, SnapshotError, SnapshotReceiver};
pub use sender::{NeverSent, Outgoing, Sent, SharedDeltas, SnapshotSender};
pub use view::View;

/// How many snapshots each end remembers. An older one cannot be a baseline.
pub const HISTORY: usize = 128;

/// The most bytes of one snapshot that tell of the client's private state.
pub const MAX_OWNER_DELTA_BYTES: usize = 920;

/// The most entities in one client's view.
pub const MAX_VIEW_ENTITIES: usize = 16_384;
