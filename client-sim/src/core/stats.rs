//! A client's counters.

/// Counters that only grow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ClientStats {
    /// Snapshots applied.
    pub snapshots: u64,
    /// Snapshots that were duplicates, or that a newer one had overtaken. They are no fault.
    pub stale_snapshots: u64,
    /// Snapshots that had not come when a later one did: lost, overtaken, or held back by the
    /// server's pacing.
    pub missed_snapshots: u64,
    /// Snapshots refused as malformed.
    pub decode_errors: u64,
    /// Times that the rebuilt view was compared with the server's checksum of it.
    pub state_checks: u64,
    /// Times that they differed.
    pub state_mismatches: u64,
    /// The entities in view, summed over the snapshots applied.
    pub entity_sum: u64,
    /// Datagram and stream bytes received after the welcome.
    pub payload_bytes: u64,
    /// Events pushed out of a full queue before they were polled.
    pub dropped_events: u64,
    /// Hot reloads applied.
    pub reloads: u64,
    /// Times that it got its player back on a new connection.
    pub resumes: u64,
    /// Times that it connected again and found its place gone, so that it is a new player.
    pub rejoins: u64,
    /// Times that it was sent a level, because it did not have it.
    pub levels_downloaded: u64,
    pub commands: u64,
    /// Commands that were run ahead of the server, not counting replays.
    pub predicted_ticks: u64,
    /// Times that the server's answer differed in something predicted. Spawns and teleports are
    /// not counted.
    pub corrections: u64,
}
