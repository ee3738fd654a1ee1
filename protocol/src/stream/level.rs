//! The hash that identifies a level.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;

/// The first half of the SHA-256 of a level's bytes. A client keeps levels from many servers, so
/// none of them must be able to forge another's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LevelHash(pub(super) [u8; 16]);

impl LevelHash {
    /// Of a packed level's bytes.
    pub fn of(level: &[u8]) -> Self {
        let digest = Sha256::digest(level);
        Self(std::array::from_fn(|index| digest[index]))
    }
}

impl From<LevelHash> for u128 {
    fn from(hash: LevelHash) -> Self {
        Self::from_be_bytes(hash.0)
    }
}

/// As 32 hex digits.
impl fmt::Display for LevelHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from(*self))
    }
}
