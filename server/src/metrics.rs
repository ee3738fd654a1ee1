//! The server's metrics. Each server has its own registry; none is global.

use std::{sync::Arc, time::Duration};

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use gavel_protocol::{BlockerKind, CloseReason};
use gavel_quic::{Port, Socket};
use metrics::{Counter, Gauge, Histogram, Key, Label, Level, Metadata, Recorder};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};

use crate::{
    core::{CoreStats, ServerCore},
    schedule::TickSchedule,
};

const METADATA: Metadata = Metadata::new(module_path!(), Level::INFO, None);
/// Close together, so that a quantile can be read off.
const TICK_BUCKETS: [f64; 37] = [
    0.00005, 0.0001, 0.00015, 0.0002, 0.00025, 0.00035, 0.0005, 0.00065, 0.0008, 0.001, 0.00125,
    0.0016, 0.002, 0.0025, 0.003, 0.004, 0.005, 0.0065, 0.008, 0.01, 0.012, 0.014, 0.016, 0.02,
    0.025, 0.033, 0.04, 0.05, 0.065, 0.08, 0.1, 0.125, 0.16, 0.25, 0.4, 0.65, 1.0,
];
const UPKEEP_PERIOD: Duration = Duration::from_secs(5);

const MALFORMED: (&str, &str) =
    ("gavel_malformed_total", "Datagrams and streams that no honest client sends");

type Getter<Of = CoreStats> = fn(&Of) -> u64;

const SOCKET_COUNTERS: [(&str, Getter<Socket>, &str); 4] = [
    ("gavel_udp_sent_packets_total", |s| s.sent().packets, "UDP packets sent"),
    ("gavel_udp_sent_bytes_total", |s| s.sent().bytes, "Their bytes, without IP and UDP headers"),
    ("gavel_udp_received_packets_total", |s| s.received().packets, "UDP packets received"),
    ("gavel_udp_received_bytes_total", |s| s.received().bytes, "Their bytes, without headers"),
];

const CORE_COUNTERS: &[(&str, Getter, &str)] = &[
    ("gavel_joins_total", |s| s.joins, "Players admitted"),
    ("gavel_leaves_total", |s| s.leaves, "Players gone"),
    ("gavel_resumes_total", |s| s.resumes, "Players who came back to their seats"),
    ("gavel_received_bytes_total", |s| s.bytes_in, "Payload received"),
    ("gavel_sent_bytes_total", |s| s.bytes_out, "Payload sent"),
    ("gavel_datagrams_received_total", |s| s.datagrams_in, "Datagrams that reached the room"),
    ("gavel_datagrams_rate_limited_total", |s| s.rate_limited, "Datagrams over a rate limit"),
    (MALFORMED.0, |s| s.malformed, MALFORMED.1),
    ("gavel_commands_total", |s| s.commands, "Commands received, without repeats"),
    ("gavel_commands_late_total", |s| s.late_commands, "Commands that came after their tick"),
    ("gavel_commands_expired_total", |s| s.expired_commands, "Commands too late to run"),
    ("gavel_views_clamped_total", |s| s.clamped_views, "Commands that claimed too old a view"),
    ("gavel_intents_total", |s| s.intents, "Intents received"),
    ("gavel_events_total", |s| s.events, "Events in the world"),
    ("gavel_world_limits_reached_total", |s| s.limits_reached, "Run-time bounds of the game met"),
    ("gavel_reloads_total", |s| s.reloads, "Times that the game was reloaded"),
    ("gavel_snapshots_total", |s| s.snapshots, "Snapshots made"),
    ("gavel_snapshots_over_budget_total", |s| s.snapshots_over_budget, "Skipped: budget spent"),
    ("gavel_snapshots_backed_off_total", |s| s.snapshots_backed_off, "Skipped: link congested"),
    ("gavel_back_offs_total", |s| s.back_offs, "Times that a link was found congested"),
    ("gavel_snapshot_encodings_total", |s| s.encodings, "Deltas encoded, which snapshots share"),
    ("gavel_snapshot_overflows_total", |s| s.overflows, "Snapshots without the whole view"),
    ("gavel_deferred_changes_total", |s| s.deferred_changes, "Changes left for a later snapshot"),
    ("gavel_sight_rays_total", |s| s.sight_rays, "Rays cast to find who sees what"),
    ("gavel_sight_shortfalls_total", |s| s.sight_shortfalls, "Views that ran out of rays"),
    ("gavel_brain_rays_total", |s| s.brain_rays, "Rays cast for bots' and enemies' views"),
    ("gavel_entities_cut_total", |s| s.entities_cut, "Entities past the limit of a view"),
];

pub(crate) struct Registry(PrometheusRecorder);

pub(crate) struct AcceptMetrics {
    pub accepted: Counter,
    pub failed: Counter,
    pub timed_out: Counter,
    pub server_full: Counter,
    pub address_full: Counter,
    pub too_often: Counter,
    pub deferred: Counter,
    pub datagrams_dropped: Counter,
    malformed: Counter,
    links: ConnectionMetrics,
}

#[derive(Clone)]
pub(crate) struct HttpMetrics {
    pub evicted: Counter,
    pub over_share: Counter,
}

#[derive(Debug)]
pub(crate) struct CertificateMetrics {
    pub expiry: Gauge,
    pub unusable: Gauge,
}

pub(crate) struct ConnectionMetrics {
    pub datagrams_withheld: Counter,
    disconnects: Vec<(CloseReason, Counter)>,
}

/// One room's share of the server's totals.
pub(crate) struct RoomMetrics {
    tick_seconds: Histogram,
    overruns: RoomCounter,
    skipped: RoomCounter,
    rooms: RoomGauge,
    players: RoomGauge,
    absent: RoomGauge,
    bots: RoomGauge,
    enemies: RoomGauge,
    core: Vec<(RoomCounter, Getter)>,
    refusals: Vec<(RoomCounter, BlockerKind)>,
}

#[derive(Clone)]
pub(crate) struct JournalMetrics {
    pub bytes: Counter,
    pub lost: Counter,
    pub alarms: Gauge,
}

#[derive(Clone)]
pub(crate) struct ResultMetrics {
    pub matches: Counter,
    pub unsaved: Counter,
    pub delivered: Counter,
    pub failed: Counter,
    pub refusals: Counter,
    pub unwritten: Gauge,
    pub waiting: Gauge,
    pub refused: Gauge,
}

/// A counter, and how much of it is one room's.
struct RoomCounter(Counter, u64);

/// A gauge, and how much of it is one room's. That is taken off when the room ends.
struct RoomGauge(Gauge, usize);

impl RoomCounter {
    fn raise_to(&mut self, value: u64) {
        if value > self.1 {
            self.0.increment(value - std::mem::replace(&mut self.1, value));
        }
    }
}

impl RoomGauge {
    fn set(&mut self, value: usize) {
        if value != self.1 {
            self.0.increment(value as f64 - std::mem::replace(&mut self.1, value) as f64);
        }
    }
}

impl Drop for RoomGauge {
    fn drop(&mut self) {
        self.set(0);
    }
}

impl Registry {
    pub fn new() -> Self {
        let builder = PrometheusBuilder::new().set_buckets(&TICK_BUCKETS);
        let registry = Self(builder.expect("there are buckets").build_recorder());
        // An alert on a counter's rise needs to have seen it at zero.
        drop([registry.room_crashes(), registry.restores(), registry.failed_restores()]);
        registry
    }

    /// Serves `/metrics`.
    pub fn router(&self, port: Arc<Port>) -> Router {
        let handle = self.0.handle();
        let counters =
            SOCKET_COUNTERS.map(|(name, read, help)| (self.counter(name, None, help), read));
        let render = async move || {
            counters.iter().for_each(|(counter, read)| counter.absolute(read(port.socket())));
            ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], handle.render())
        };
        Router::new().route("/metrics", get(render))
    }

    /// A histogram keeps every sample until it is folded, so this must run if nobody scrapes.
    pub async fn run_upkeep_loop(&self) {
        loop {
            tokio::time::sleep(UPKEEP_PERIOD).await;
            self.0.handle().run_upkeep();
        }
    }

    pub fn accept_metrics(&self) -> AcceptMetrics {
        let help = "Connection attempts from a proven address, by how they ended";
        let result =
            |result| self.counter("gavel_handshakes_total", Some(("result", result)), help);
        AcceptMetrics {
            accepted: result("accepted"),
            failed: result("failed"),
            timed_out: result("timed_out"),
            server_full: result("server_full"),
            address_full: result("address_full"),
            too_often: result("too_often"),
            deferred: result("deferred"),
            malformed: self.counter(MALFORMED.0, None, MALFORMED.1),
            links: self.connection_metrics(),
            datagrams_dropped: self.counter(
                "gavel_datagrams_dropped_total",
                None,
                "Datagrams that found their connection's inbox full",
            ),
        }
    }

    pub fn http_metrics(&self) -> HttpMetrics {
        let help = "HTTP clients turned away to leave room for others";
        let cause = |cause| self.counter("gavel_http_refusals_total", Some(("cause", cause)), help);
        HttpMetrics { evicted: cause("evicted"), over_share: cause("over_share") }
    }

    /// `port` is `quic` or `https`.
    pub fn certificate_metrics(&self, port: &'static str, is_given: bool) -> CertificateMetrics {
        let labels = [("port", port), ("source", if is_given { "given" } else { "generated" })];
        let gauge = |name: &'static str, help: &'static str| {
            self.0.describe_gauge(name.into(), None, help.into());
            self.0.register_gauge(&Key::from_parts(name, &labels), &METADATA)
        };
        CertificateMetrics {
            expiry: gauge("gavel_certificate_expiry_timestamp_seconds", "When it expires"),
            unusable: gauge("gavel_certificate_files_unusable", "1 if its files cannot be used"),
        }
    }

    pub fn failed_reloads(&self) -> Counter {
        self.counter("gavel_reloads_failed_total", None, "Edits that left the old game running")
    }

    pub fn connection_metrics(&self) -> ConnectionMetrics {
        let disconnects = CloseReason::ALL.iter().map(|&reason| {
            let label = Some(("reason", reason.key()));
            (reason, self.counter("gavel_disconnects_total", label, "Connections that ended"))
        });
        let help = "Datagrams not sent because the link was congested or gone";
        ConnectionMetrics {
            disconnects: disconnects.collect(),
            datagrams_withheld: self.counter("gavel_datagrams_withheld_total", None, help),
        }
    }

    pub fn connections(&self) -> Gauge {
        self.gauge("gavel_connections", "Connections, handshakes included")
    }

    pub fn room_crashes(&self) -> Counter {
        self.counter("gavel_room_crashes_total", None, "Rooms that a panic ended")
    }

    pub fn restores(&self) -> Counter {
        self.counter("gavel_rooms_restored_total", None, "Rooms that this start restored")
    }

    pub fn failed_restores(&self) -> Counter {
        self.counter("gavel_rooms_set_aside_total", None, "Rooms that this start could not restore")
    }

    pub fn data_folder_losses(&self) -> Counter {
        self.counter(
            "gavel_data_folder_losses_total",
            None,
            "Times that the data folder was deleted",
        )
    }

    pub fn journal_metrics(&self) -> JournalMetrics {
        JournalMetrics {
            bytes: self.counter("gavel_journal_bytes_total", None, "Written to journals"),
            lost: self.counter("gavel_journal_records_lost_total", None, "Left out of journals"),
            alarms: self.gauge("gavel_journal_alarms", "Rooms whose journal is failing"),
        }
    }

    pub fn result_metrics(&self) -> ResultMetrics {
        let help = "Attempts to post a result, by how they ended";
        let post =
            |result| self.counter("gavel_webhook_posts_total", Some(("result", result)), help);
        ResultMetrics {
            matches: self.counter("gavel_matches_total", None, "Matches that ended"),
            unsaved: self.counter(
                "gavel_results_unsaved_total",
                None,
                "Results logged for want of a disk",
            ),
            delivered: post("delivered"),
            failed: post("failed"),
            refusals: post("refused"),
            unwritten: self.gauge("gavel_results_unwritten", "Results that wait for the disk"),
            refused: self
                .gauge("gavel_webhook_refused", "Results that the webhook refused for good"),
            waiting: self
                .gauge("gavel_webhook_waiting", "Results that the webhook has yet to take"),
        }
    }

    pub fn room_metrics(&self) -> RoomMetrics {
        let total = |name, help| RoomCounter(self.counter(name, None, help), 0);
        let share = |name, help| RoomGauge(self.gauge(name, help), 0);
        let refusals = BlockerKind::ALL.iter().map(|&kind| {
            let (label, help) = (Some(("kind", kind.key())), "Refusals, by their first blocker");
            (RoomCounter(self.counter("gavel_refusals_total", label, help), 0), kind)
        });
        RoomMetrics {
            tick_seconds: self.histogram("gavel_tick_seconds", "The time that a room's tick took"),
            overruns: total("gavel_tick_overruns_total", "Ticks that ended after the next was due"),
            skipped: total("gavel_ticks_skipped_total", "Ticks given up after a stall"),
            rooms: share("gavel_rooms", "Open rooms"),
            players: share("gavel_players", "Connected players"),
            absent: share("gavel_players_absent", "Players whose seats are kept for them"),
            bots: share("gavel_bots", "Bots that fill empty seats"),
            enemies: share("gavel_enemies", "Living enemies that have a brain"),
            core: CORE_COUNTERS
                .iter()
                .map(|&(name, read, help)| (total(name, help), read))
                .collect(),
            refusals: refusals.collect(),
        }
    }

    fn counter(
        &self,
        name: &'static str,
        label: Option<(&'static str, &'static str)>,
        help: &'static str,
    ) -> Counter {
        self.0.describe_counter(name.into(), None, help.into());
        let labels: Vec<Label> = label.iter().map(Label::from).collect();
        self.0.register_counter(&Key::from_parts(name, labels), &METADATA)
    }

    fn gauge(&self, name: &'static str, help: &'static str) -> Gauge {
        self.0.describe_gauge(name.into(), None, help.into());
        self.0.register_gauge(&Key::from_name(name), &METADATA)
    }

    fn histogram(&self, name: &'static str, help: &'static str) -> Histogram {
        self.0.describe_histogram(name.into(), None, help.into());
        self.0.register_histogram(&Key::from_name(name), &METADATA)
    }
}

impl ConnectionMetrics {
    pub fn ended(&self, reason: CloseReason) {
        if let Some((_, counter)) = self.disconnects.iter().find(|(known, _)| *known == reason) {
            counter.increment(1);
        }
    }
}

impl AcceptMetrics {
    pub fn turned_away(&self, reason: CloseReason) {
        self.malformed.increment(u64::from(reason == CloseReason::Malformed));
        self.links.ended(reason);
    }
}

impl RoomMetrics {
    pub fn ticked(&mut self, took: Duration, schedule: &TickSchedule, core: &ServerCore) {
        self.tick_seconds.record(took);
        self.overruns.raise_to(schedule.overruns());
        self.skipped.raise_to(schedule.skipped());
        self.rooms.set(1);
        self.players.set(core.players());
        self.absent.set(core.seats().len() - core.players());
        self.bots.set(core.world().bots().count());
        self.enemies.set(core.brains().enemies());
        let stats = core.stats();
        self.core.iter_mut().for_each(|(total, read)| total.raise_to(read(stats)));
        self.refusals.iter_mut().for_each(|(total, kind)| total.raise_to(stats.refusals(*kind)));
    }
}
