//! Tells the datagrams of a room from those of its earlier runs.

use serde::{Deserialize, Serialize};

use crate::bits::{BitReader, BitWriter, Malformed};

/// Counts a room's restarts and a client's reloads, wrapping at 16.
/// Ticks, baselines and sequence numbers mean something
/// only within one epoch, so a datagram of another is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u8")]
pub struct Epoch(u8);

impl Epoch {
    const BITS: u32 = 4;

    #[must_use]
    pub fn next(self) -> Self {
        Self::from(self.0 + 1)
    }

    pub(crate) fn write(self, bits: &mut BitWriter) {
        bits.raw(Self::BITS, self.0.into());
    }

    pub(crate) fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        Ok(Self(bits.raw(Self::BITS)? as u8))
    }
}

impl From<u8> for Epoch {
    fn from(restarts: u8) -> Self {
        Self(restarts % (1 << Self::BITS))
    }
}
