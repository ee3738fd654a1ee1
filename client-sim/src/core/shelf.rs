//! One copy of a game's rules for many clients in a process.

use std::sync::{Arc, Mutex, PoisonError};

use gavel_protocol::stream::LevelHash;
use gavel_sim::Rules;

/// Holds the game that was read last. A clone shares it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shelf(Arc<Mutex<Option<Kept>>>);

#[derive(Debug)]
struct Kept {
    level: LevelHash,
    bytes: Vec<u8>,
    rules: Arc<Rules>,
}

impl Shelf {
    /// The rules that these bytes are. `read` is called only if they are not the last ones.
    pub(super) fn rules<E>(
        &self,
        level: LevelHash,
        bytes: &[u8],
        read: impl FnOnce() -> Result<Rules, E>,
    ) -> Result<Arc<Rules>, E> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = kept.as_ref().filter(|it| it.level == level && it.bytes == bytes) {
            return Ok(Arc::clone(&kept.rules));
        }
        let rules = Arc::new(read()?);
        *kept = Some(Kept { level, bytes: bytes.to_vec(), rules: Arc::clone(&rules) });
        Ok(rules)
    }
}
