//! Keeps WebSockets from taking the file descriptors that journals and HTTP need.

use std::sync::Once;

use tokio::sync::watch;

/// For the two HTTP listeners when full, and for the server's own files and threads.
const RESERVED: usize = 1024 + 256;
/// A room has its journal open, and the next one for a moment.
const RESERVED_PER_ROOM: usize = 2;

/// All of a server's WebSockets.
pub(crate) struct WebSockets {
    most: usize,
    /// Each socket holds a receiver.
    is_stopping: watch::Sender<bool>,
    pub(super) proxy_warning: Once,
}

/// One socket's place, freed on drop.
pub(super) struct Place(watch::Receiver<bool>);

impl WebSockets {
    /// Raises the process's limit on open files to what `connections` would need, if it may.
    pub fn new(connections: usize, rooms: usize) -> Self {
        let reserved = RESERVED + RESERVED_PER_ROOM * rooms;
        // One that has ended lingers, while another may have its slot.
        let wanted = (2 * connections + reserved) as u64;
        let files = rlimit::increase_nofile_limit(wanted).unwrap_or(1024).min(wanted) as usize;
        let most = files.saturating_sub(reserved).max(files / 4).max(1);
        if most < connections {
            tracing::info!(files, most, "the limit on open files allows only so many WebSockets");
        }
        Self { most, is_stopping: watch::Sender::new(false), proxy_warning: Once::new() }
    }

    pub(super) fn enter(&self) -> Option<Place> {
        let place = Place(self.is_stopping.subscribe());
        (self.is_stopping.receiver_count() <= self.most).then_some(place)
    }

    /// Closes those that no room has closed. Resolves when all have ended.
    pub async fn close(&self) {
        self.is_stopping.send_replace(true);
        self.is_stopping.closed().await;
    }
}

impl Place {
    pub async fn server_stopping(&mut self) {
        let _ = self.0.wait_for(|&it| it).await;
    }
}
