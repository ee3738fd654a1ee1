//! Keeps levels in a cache folder, so that each is downloaded once.

use gavel_cache::Cache;
use gavel_protocol::stream::MAX_KNOWN_LEVELS;
use gavel_sim::PackedLevel;
use tokio::sync::watch;

const KIND: &str = "levels";

/// The levels that a client need not be sent. Clones share one download.
#[derive(Clone)]
pub struct LevelCache {
    cache: Cache,
    held: watch::Sender<Held>,
}

struct Held {
    levels: Vec<PackedLevel>,
    /// A client has joined, and `levels` is the server's alone.
    is_settled: bool,
}

impl LevelCache {
    pub fn new(cache: Cache) -> Self {
        let kept = cache.recent(KIND).take(MAX_KNOWN_LEVELS).map(PackedLevel::from_bytes);
        let held = watch::Sender::new(Held { levels: kept.collect(), is_settled: false });
        Self { cache, held }
    }

    /// For [`ClientConfig::levels`](crate::ClientConfig::levels).
    pub fn known(&self) -> Vec<PackedLevel> {
        self.held.borrow().levels.clone()
    }

    /// Resolves once some client has the server's level.
    pub async fn fetched(&self) {
        let _ = self.held.subscribe().wait_for(|held| held.is_settled).await;
    }

    /// Stores the level that a client was last sent or told to use.
    pub fn keep(&self, level: &PackedLevel) {
        let is_new = self.held.send_if_modified(|held| {
            let is_new = !held.is_settled || !held.levels.contains(level);
            if is_new {
                *held = Held { levels: vec![level.clone()], is_settled: true };
            }
            is_new
        });
        // One that came from the cache is put again, which makes it the most recent.
        if is_new && let Err(error) = self.cache.put(KIND, level.hash().into(), level.bytes()) {
            tracing::warn!(%error, "cannot keep the level in the cache folder");
        }
    }
}
