//! Shares one download of a level among all bots, and keeps it in the cache folder.

use std::time::Duration;

use gavel_cache::Cache;
use gavel_protocol::stream::MAX_KNOWN_LEVELS;
use gavel_sim::PackedLevel;
use tokio::{sync::watch, time::timeout};

const KIND: &str = "levels";
/// The longest that the others wait for the first bot's download.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) struct SharedLevels {
    cache: Cache,
    held: watch::Sender<Held>,
}

struct Held {
    levels: Vec<PackedLevel>,
    /// A bot has joined, and `levels` is the server's alone.
    is_settled: bool,
}

impl SharedLevels {
    pub fn new(cache: Cache) -> Self {
        let kept = cache.recent(KIND).take(MAX_KNOWN_LEVELS).map(PackedLevel::from_bytes);
        let held = watch::Sender::new(Held { levels: kept.collect(), is_settled: false });
        Self { cache, held }
    }

    pub fn known(&self) -> Vec<PackedLevel> {
        self.held.borrow().levels.clone()
    }

    /// Resolves once some bot has the server's level, or that has taken too long.
    pub async fn fetched(&self) {
        let _ =
            timeout(DOWNLOAD_TIMEOUT, self.held.subscribe().wait_for(|held| held.is_settled)).await;
    }

    /// Stores the level that a bot has just been sent or told to use.
    pub fn keep(&self, level: &PackedLevel) {
        let is_new = self.held.send_if_modified(|held| {
            let is_new = !held.is_settled || !held.levels.contains(level);
            *held = Held { levels: vec![level.clone()], is_settled: true };
            is_new
        });
        // One that came from the cache is put again, which makes it the most recent.
        if is_new && let Err(error) = self.cache.put(KIND, level.hash().into(), level.bytes()) {
            tracing::warn!(%error, "cannot keep the level in the cache folder");
        }
    }
}
