//! The callback through which a server loads games' files.

use std::{error::Error, fmt, sync::Arc};

use gavel_journal::RoomSpec;
use gavel_sim::{Loaded, Source};

type LoadResult = Result<(Loaded, Option<Source>), Box<dyn Error + Send + Sync>>;
type Load = dyn Fn(&RoomSpec) -> LoadResult + Send + Sync;

/// Reads a room's game, and gives what it loaded as and, if it got that far, what it was loaded
/// from. It may take seconds, and is never called on a room's thread.
#[derive(Clone)]
pub struct GameLoader(Arc<Load>);

impl GameLoader {
    /// `load` reads a room's game. It may block.
    pub fn new(load: impl Fn(&RoomSpec) -> LoadResult + Send + Sync + 'static) -> Self {
        Self(Arc::new(load))
    }

    pub(crate) fn load(&self, room: &RoomSpec) -> LoadResult {
        self.0(room)
    }
}

impl fmt::Debug for GameLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GameLoader")
    }
}
