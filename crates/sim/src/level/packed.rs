//! A compressed level, as it is sent to clients and cached by them.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use gavel_protocol::stream::LevelHash;

use super::Level;
use crate::{
    DecodeError,
    rules::{pack, unpack},
};

/// A compressed level. Its clones share the bytes, and the level that is built from them.
#[derive(Clone)]
pub struct PackedLevel(Arc<Shared>);

struct Shared {
    hash: LevelHash,
    bytes: Vec<u8>,
    built: OnceLock<Arc<Level>>,
}

impl PackedLevel {
    /// Takes what [`Self::bytes`] gave. Damaged bytes do no harm: no server names their hash.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Shared { hash: LevelHash::of(&bytes), bytes, built: OnceLock::new() }))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    pub fn hash(&self) -> LevelHash {
        self.0.hash
    }

    pub(crate) fn build(&self) -> Result<Arc<Level>, DecodeError> {
        if let Some(level) = self.0.built.get() {
            return Ok(Arc::clone(level));
        }
        let level = unpack("level", self.bytes())?;
        Ok(Arc::clone(self.0.built.get_or_init(|| level)))
    }
}

impl Level {
    /// As clients are sent it.
    pub fn pack(&self) -> PackedLevel {
        PackedLevel::from_bytes(pack(self))
    }
}

impl PartialEq for PackedLevel {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl Eq for PackedLevel {}

impl fmt::Debug for PackedLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PackedLevel({})", self.hash())
    }
}
