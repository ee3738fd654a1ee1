//! What the bots saw, each and all together.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use gavel_protocol::{Actor, Event, PlayerId};
use serde::Serialize;

use crate::{ClientStats, quic::Transport};

/// One bot's figures.
#[derive(Clone, Debug, Default)]
pub(super) struct BotStats {
    pub joined_at: Option<Instant>,
    pub ended_at: Option<Instant>,
    /// Why it never joined, or did not last.
    pub lost: Option<String>,
    pub stats: ClientStats,
    /// Of its last connection.
    pub transport: Option<Transport>,
    kills: u64,
    deaths: u64,
    respawns: u64,
    pickups: u64,
    refusals: u64,
}

/// A bot that panicked still has figures worth reporting.
pub(super) fn lock(counters: &Mutex<BotStats>) -> MutexGuard<'_, BotStats> {
    counters.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BotStats {
    /// Everyone may hear of an event, but only the bot that it happened to counts it.
    pub fn count(&mut self, event: &Event, me: PlayerId) {
        let is_me = |actor: Actor| actor.player == Some(me);
        if let Event::Died { victim, killer, .. } = *event {
            self.deaths += u64::from(is_me(victim));
            self.kills += u64::from(!is_me(victim) && killer.is_some_and(is_me));
        } else if let Event::Spawned { who, respawn: true, .. } = *event {
            self.respawns += u64::from(is_me(who));
        } else if let Event::Collected { who, .. } = *event {
            self.pickups += u64::from(is_me(who));
        } else if let Event::Refused { .. } = event {
            self.refusals += 1;
        }
    }
}

/// Totals over all bots. The field names are the keys of `gavel bots --json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// Bots that joined.
    pub connected: usize,
    /// Bots that never joined.
    pub failed: usize,
    /// Bots that joined, and then lost their connection for good.
    pub dropped: usize,
    /// Bots that got their player back on a new connection, at least once.
    pub resumed: usize,
    /// Times that a bot connected again, and found its place gone.
    pub rejoins: u64,
    pub transports: Transports,
    pub snapshots: u64,
    pub decode_errors: u64,
    pub state_checks: u64,
    pub state_mismatches: u64,
    pub entities_per_snapshot: f64,
    /// Downstream datagram and stream bytes after the join.
    pub payload_bytes_per_client_s: f64,
    pub kills: u64,
    pub deaths: u64,
    pub respawns: u64,
    pub pickups: u64,
    pub refusals: u64,
    pub predicted_ticks: u64,
    /// Times that the server's answer differed from the prediction.
    pub corrections: u64,
    /// Times that a bot was sent a level, because it did not have it.
    pub levels_downloaded: u64,
    /// How many bots failed or dropped for each reason.
    pub reasons: BTreeMap<String, usize>,
}

/// The bots that joined, by what carried their last connection.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Transports {
    pub quic: usize,
    pub websocket: usize,
}

impl Report {
    /// For a run that failed before any bot could try.
    pub fn nobody_joined(count: usize, reason: String) -> Self {
        Self { failed: count, reasons: [(reason, count)].into(), ..Self::default() }
    }

    /// Whether every bot joined, stayed, read every snapshot, and always had the server's view.
    pub fn passed(&self) -> bool {
        self.failed == 0
            && self.dropped == 0
            && self.decode_errors == 0
            && self.state_mismatches == 0
    }

    pub(super) fn sum(all_counters: impl Iterator<Item = BotStats>, now: Instant) -> Self {
        let mut report = Self::default();
        let (mut entities, mut bytes, mut seconds) = (0, 0, 0.0);
        for counters in all_counters {
            if let Some(joined_at) = counters.joined_at {
                report.connected += 1;
                report.transports.quic += usize::from(counters.transport == Some(Transport::Quic));
                report.transports.websocket +=
                    usize::from(counters.transport == Some(Transport::WebSocket));
                seconds += (counters.ended_at.unwrap_or(now) - joined_at).as_secs_f64();
            }
            if let Some(reason) = counters.lost {
                *report.reasons.entry(reason).or_default() += 1;
                match counters.joined_at {
                    Some(_) => report.dropped += 1,
                    None => report.failed += 1,
                }
            }
            report.resumed += usize::from(counters.stats.resumes > 0);
            report.rejoins += counters.stats.rejoins;
            entities += counters.stats.entity_sum;
            bytes += counters.stats.payload_bytes;
            report.snapshots += counters.stats.snapshots;
            report.decode_errors += counters.stats.decode_errors;
            report.state_checks += counters.stats.state_checks;
            report.state_mismatches += counters.stats.state_mismatches;
            report.predicted_ticks += counters.stats.predicted_ticks;
            report.corrections += counters.stats.corrections;
            report.levels_downloaded += counters.stats.levels_downloaded;
            report.kills += counters.kills;
            report.deaths += counters.deaths;
            report.respawns += counters.respawns;
            report.pickups += counters.pickups;
            report.refusals += counters.refusals;
        }
        report.entities_per_snapshot = mean(entities, report.snapshots as f64);
        report.payload_bytes_per_client_s = mean(bytes, seconds);
        report
    }
}

fn mean(total: u64, over: f64) -> f64 {
    if over > 0.0 { total as f64 / over } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use gavel_protocol::{Cause, EntityId, Life, PickupId, WeaponId};

    use super::*;

    #[test]
    fn an_event_that_everyone_hears_is_counted_once() {
        let [a, b] = [0, 1].map(|n| Actor { entity: EntityId(n), player: Some(PlayerId(n)) });
        let cause = Cause::Weapon(WeaponId(0));
        let events = [
            Event::Spawned { who: b, life: Life(1), respawn: false },
            Event::Died { victim: b, killer: Some(a), cause, assists: Vec::new() },
            Event::Died { victim: a, killer: Some(a), cause, assists: Vec::new() },
            Event::Spawned { who: b, life: Life(2), respawn: true },
            Event::Collected { who: b, pickup: PickupId(0) },
        ];
        let all_counters = (0..3).map(|n| {
            let mut counters = BotStats::default();
            events.iter().for_each(|event| counters.count(event, PlayerId(n)));
            counters
        });
        let Report { kills, deaths, respawns, pickups, .. } =
            Report::sum(all_counters, Instant::now());
        assert_eq!([kills, deaths, respawns, pickups], [1, 2, 1, 1]);
    }

    #[test]
    fn the_payload_rate_covers_only_time_spent_in_the_room() {
        let start = Instant::now();
        let at = |seconds| Some(start + Duration::from_secs(seconds));
        let mut stayed = BotStats { joined_at: at(2), ..BotStats::default() };
        stayed.stats.payload_bytes = 1000;
        let failed = BotStats { lost: Some("gone".to_owned()), ..BotStats::default() };
        let dropped = BotStats { joined_at: at(0), ended_at: at(2), ..failed.clone() };

        let report = Report::sum([stayed, failed, dropped].into_iter(), at(10).unwrap());
        assert_eq!((report.connected, report.failed, report.dropped), (2, 1, 1));
        assert_eq!(report.payload_bytes_per_client_s, 100.0);
        assert_eq!(report.reasons["gone"], 2);
    }

    #[test]
    fn a_mismatch_or_a_decode_error_alone_fails_a_run() {
        assert!(!Report { decode_errors: 1, ..Report::default() }.passed());
        assert!(Report::default().passed());
        assert!(!Report { state_mismatches: 1, ..Report::default() }.passed());
    }
}
