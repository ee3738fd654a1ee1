//! A room's counters.

use gavel_protocol::{BlockerKind, CloseReason, Event, PlayerId};

use super::ConnectionId;

/// Counters that only grow. Bytes are payload, without the transport's overhead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoreStats {
    pub ticks: u64,
    pub joins: u64,
    pub leaves: u64,
    /// Times that a player came back to its seat on a new connection.
    pub resumes: u64,
    pub bytes_in: u64,
    pub bytes_out: u64,
    pub datagrams_in: u64,
    /// Datagrams dropped unread, for passing a connection's rate limit.
    pub rate_limited: u64,
    /// Datagrams and streams that no honest client sends.
    pub malformed: u64,
    /// Commands received, each counted once however often it was repeated.
    pub commands: u64,
    /// Of those, the ones that came after their tick, so that the character had to wait.
    pub late_commands: u64,
    /// Commands that never ran, because the world had stopped waiting and filled their tick.
    pub expired_commands: u64,
    /// Commands that claimed an older view than their sender's round trip explains.
    pub clamped_views: u64,
    pub intents: u64,
    pub snapshots: u64,
    /// Snapshots not made because the client's budget was spent.
    pub snapshots_over_budget: u64,
    /// Snapshots not made because the client's link was congested.
    pub snapshots_backed_off: u64,
    /// Times that a client's link was found congested, having been clear.
    pub back_offs: u64,
    /// Whole-view deltas encoded. The fewer per snapshot, the more clients share.
    pub encodings: u64,
    /// Snapshots that did not hold the whole view, or could not be sent at all.
    pub overflows: u64,
    /// Changes that an overflow left for a later snapshot.
    pub deferred_changes: u64,
    /// Entities left out of a tick's view for passing `MAX_VIEW_ENTITIES`.
    pub entities_cut: u64,
    /// Rays cast to find who sees what.
    pub sight_rays: u64,
    /// Times that a player's share of a tick's rays ran out, so that some lines of sight were not
    /// checked.
    pub sight_shortfalls: u64,
    /// Rays cast to find what bots and enemies see.
    pub brain_rays: u64,
    pub events: u64,
    /// Hot reloads applied.
    pub reloads: u64,
    /// Hot reloads refused.
    pub reloads_refused: u64,
    /// The world's [`Tally::limits_reached`](gavel_sim::Tally::limits_reached).
    pub limits_reached: u64,
    /// Calls of scripts that failed.
    pub script_errors: u64,
    refusals: [u64; BlockerKind::ALL.len()],
    closes: [u64; CloseReason::ALL.len()],
}

impl CoreStats {
    /// Refusals whose first blocker was of this kind.
    pub fn refusals(&self, kind: BlockerKind) -> u64 {
        self.refusals[kind as usize]
    }

    /// Connections that the core closed for this reason.
    pub fn closes(&self, reason: CloseReason) -> u64 {
        self.closes[reason as usize]
    }

    pub(super) fn count_event(&mut self, event: &Event) {
        self.events += 1;
        if let Event::Refused { refusal, .. } = event
            && let Some(blocker) = refusal.blockers.first()
        {
            self.refusals[blocker.kind as usize] += 1;
        }
    }

    pub(super) fn count_close(&mut self, reason: CloseReason) {
        self.closes[reason as usize] += 1;
    }
}

/// One player's connection, and all that the core is holding for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SessionInfo {
    pub connection: ConnectionId,
    pub player: PlayerId,
    pub buffered_commands: usize,
    pub buffered_intents: usize,
    pub remembered_snapshots: usize,
    pub backlog_bytes: usize,
    /// Payload since it joined.
    pub bytes_in: u64,
    pub bytes_out: u64,
}
