//! Wall-clock time.

use std::time::SystemTime;

/// Since 1970.
pub(crate) fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
