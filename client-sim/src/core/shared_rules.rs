//! One copy of a game's rules for many clients in a process.

use std::sync::{Arc, Mutex, PoisonError};

use gavel_protocol::stream::LevelHash;
use gavel_sim::Rules;

/// Holds the game that was read last. A clone shares it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedRules(Arc<Mutex<Option<Cached>>>);

#[derive(Debug)]
struct Cached {
    level: LevelHash,
    bytes: Vec<u8>,
    rules: Arc<Rules>,
}

impl SharedRules {
    /// The rules that these bytes are. `read` is called only if they are not the last ones.
    pub(super) fn rules<E>(
        &self,
        level: LevelHash,
        bytes: &[u8],
        read: impl FnOnce() -> Result<Rules, E>,
    ) -> Result<Arc<Rules>, E> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = cached.as_ref().filter(|it| it.level == level && it.bytes == bytes) {
            return Ok(Arc::clone(&cached.rules));
        }
        let rules = Arc::new(read()?);
        *cached = Some(Cached { level, bytes: bytes.to_vec(), rules: Arc::clone(&rules) });
        Ok(rules)
    }
}
