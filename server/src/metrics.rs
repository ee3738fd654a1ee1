//! The server's metrics. Each server has its own registry; none is global.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use gavel_protocol::{BlockerKind, CloseReason};
use gavel_quic::Port;
use metrics::{Counter, Gauge, Histogram, Key, Level, Metadata, Recorder};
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

type Getter = fn(&CoreStats) -> u64;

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
    ("gavel_script_errors_total", |s| s.script_errors, "Calls of scripts that failed"),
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

const HANDSHAKES: &str = "Connection attempts from a proven address, by how they ended";
const HTTP_REFUSALS: &str = "HTTP clients turned away to leave room for others";
const POSTS: &str = "Attempts to post a result, by how they ended";

/// Declares [`Metrics`]: for each field, the metric's name, its help, and any label.
macro_rules! declare_metrics {
    (
        counters { $($counter:ident: $name:expr, $help:expr $(, $key:ident = $value:literal)?;)* }
        gauges { $($gauge:ident: $gauge_name:literal, $gauge_help:literal;)* }
    ) => {
        /// All are registered at the start, because an alert on a counter's rise needs to have seen
        /// it at zero.
        pub(crate) struct Metrics {
            $(pub $counter: Counter,)*
            $(pub $gauge: Gauge,)*
            disconnects: Vec<Counter>,
            registry: Registry,
        }

        impl Metrics {
            pub fn new() -> Arc<Self> {
                let registry = Registry::new();
                Arc::new(Self {
                    $($counter: registry.counter($name, &[$((stringify!($key), $value))?], $help),)*
                    $($gauge: registry.gauge($gauge_name, &[], $gauge_help),)*
                    disconnects: registry.disconnects(),
                    registry,
                })
            }
        }
    };
}

declare_metrics! {
    counters {
        sent_packets: "gavel_udp_sent_packets_total", "UDP packets sent";
        sent_bytes: "gavel_udp_sent_bytes_total", "Their bytes, without IP and UDP headers";
        received_packets: "gavel_udp_received_packets_total", "UDP packets received";
        received_bytes: "gavel_udp_received_bytes_total", "Their bytes, without headers";
        handshakes_accepted: "gavel_handshakes_total", HANDSHAKES, result = "accepted";
        handshakes_failed: "gavel_handshakes_total", HANDSHAKES, result = "failed";
        handshakes_timed_out: "gavel_handshakes_total", HANDSHAKES, result = "timed_out";
        handshakes_deferred: "gavel_handshakes_total", HANDSHAKES, result = "deferred";
        handshakes_forbidden: "gavel_handshakes_total", HANDSHAKES, result = "forbidden";
        server_full: "gavel_handshakes_total", HANDSHAKES, result = "server_full";
        address_full: "gavel_handshakes_total", HANDSHAKES, result = "address_full";
        too_often: "gavel_handshakes_total", HANDSHAKES, result = "too_often";
        malformed: MALFORMED.0, MALFORMED.1;
        datagrams_dropped: "gavel_datagrams_dropped_total",
            "Datagrams that found their connection's inbox full";
        datagrams_withheld: "gavel_datagrams_withheld_total",
            "Datagrams not sent because the link was congested or gone";
        http_evicted: "gavel_http_refusals_total", HTTP_REFUSALS, cause = "evicted";
        http_over_share: "gavel_http_refusals_total", HTTP_REFUSALS, cause = "over_share";
        failed_reloads: "gavel_reloads_failed_total", "Edits that left the old game running";
        room_crashes: "gavel_room_crashes_total", "Rooms that a panic ended";
        restores: "gavel_rooms_restored_total", "Rooms that this start restored";
        failed_restores: "gavel_rooms_set_aside_total", "Rooms that this start could not restore";
        folder_losses: "gavel_data_folder_losses_total", "Times that the data folder was deleted";
        journal_bytes: "gavel_journal_bytes_total", "Written to journals";
        journal_losses: "gavel_journal_records_lost_total", "Left out of journals";
        matches: "gavel_matches_total", "Matches that ended";
        results_unsaved: "gavel_results_unsaved_total", "Results logged for want of a disk";
        posts_delivered: "gavel_webhook_posts_total", POSTS, result = "delivered";
        posts_failed: "gavel_webhook_posts_total", POSTS, result = "failed";
        posts_refused: "gavel_webhook_posts_total", POSTS, result = "refused";
    }
    gauges {
        connections: "gavel_connections", "Connections, handshakes included";
        websockets: "gavel_websocket_connections", "Those of them that are WebSockets";
        journal_alarms: "gavel_journal_alarms", "Rooms whose journal is failing";
        results_unwritten: "gavel_results_unwritten", "Results that wait for the disk";
        results_waiting: "gavel_webhook_waiting", "Results that the webhook has yet to take";
        results_refused: "gavel_webhook_refused", "Results that the webhook refused for good";
    }
}

struct Registry(PrometheusRecorder);

type Labels<'a> = &'a [(&'static str, &'static str)];

#[derive(Debug)]
pub(crate) struct CertificateMetrics {
    pub expiry: Gauge,
    pub unusable: Gauge,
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

impl Metrics {
    /// Serves `/metrics`.
    pub fn router(self: Arc<Self>, port: Arc<Port>) -> Router {
        let render = async move || {
            self.sent_packets.absolute(port.socket.sent.packets.load(Relaxed));
            self.sent_bytes.absolute(port.socket.sent.bytes.load(Relaxed));
            self.received_packets.absolute(port.socket.received.packets.load(Relaxed));
            self.received_bytes.absolute(port.socket.received.bytes.load(Relaxed));
            let text = self.registry.0.handle().render();
            ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
        };
        Router::new().route("/metrics", get(render))
    }

    /// A histogram keeps every sample until it is folded, so this must run if nobody scrapes.
    pub async fn run_upkeep_loop(self: Arc<Self>) {
        loop {
            tokio::time::sleep(UPKEEP_PERIOD).await;
            self.registry.0.handle().run_upkeep();
        }
    }

    pub fn count_disconnect(&self, reason: CloseReason) {
        self.disconnects[reason as usize].increment(1);
    }

    /// `port` is `quic` or `https`.
    pub fn for_certificate(&self, port: &'static str, is_given: bool) -> CertificateMetrics {
        let labels = [("port", port), ("source", if is_given { "given" } else { "generated" })];
        let gauge = |name, help| self.registry.gauge(name, &labels, help);
        CertificateMetrics {
            expiry: gauge("gavel_certificate_expiry_timestamp_seconds", "When it expires"),
            unusable: gauge("gavel_certificate_files_unusable", "1 if its files cannot be used"),
        }
    }

    pub fn for_room(&self) -> RoomMetrics {
        let registry = &self.registry;
        let total = |name, help| RoomCounter(registry.counter(name, &[], help), 0);
        let share = |name, help| RoomGauge(registry.gauge(name, &[], help), 0);
        let core = CORE_COUNTERS.iter().map(|&(name, read, help)| (total(name, help), read));
        let refusals = BlockerKind::ALL.iter().map(|&kind| {
            let (labels, help) = ([("kind", kind.key())], "Refusals, by their first blocker");
            (RoomCounter(registry.counter("gavel_refusals_total", &labels, help), 0), kind)
        });
        RoomMetrics {
            tick_seconds: registry
                .histogram("gavel_tick_seconds", "The time that a room's tick took"),
            overruns: total("gavel_tick_overruns_total", "Ticks that ended after the next was due"),
            skipped: total("gavel_ticks_skipped_total", "Ticks given up after a stall"),
            rooms: share("gavel_rooms", "Open rooms"),
            players: share("gavel_players", "Connected players"),
            absent: share("gavel_players_absent", "Players whose seats are kept for them"),
            bots: share("gavel_bots", "Bots that fill empty seats"),
            enemies: share("gavel_enemies", "Living enemies that have a brain"),
            core: core.collect(),
            refusals: refusals.collect(),
        }
    }
}

impl Registry {
    fn new() -> Self {
        let builder = PrometheusBuilder::new().set_buckets(&TICK_BUCKETS);
        Self(builder.expect("there are buckets").build_recorder())
    }

    /// In the order of [`CloseReason::ALL`].
    fn disconnects(&self) -> Vec<Counter> {
        let counter = |reason: &CloseReason| {
            let labels = [("reason", reason.key())];
            self.counter("gavel_disconnects_total", &labels, "Connections that ended")
        };
        CloseReason::ALL.iter().map(counter).collect()
    }

    fn counter(&self, name: &'static str, labels: Labels, help: &'static str) -> Counter {
        self.0.describe_counter(name.into(), None, help.into());
        self.0.register_counter(&Key::from_parts(name, labels), &METADATA)
    }

    fn gauge(&self, name: &'static str, labels: Labels, help: &'static str) -> Gauge {
        self.0.describe_gauge(name.into(), None, help.into());
        self.0.register_gauge(&Key::from_parts(name, labels), &METADATA)
    }

    fn histogram(&self, name: &'static str, help: &'static str) -> Histogram {
        self.0.describe_histogram(name.into(), None, help.into());
        self.0.register_histogram(&Key::from_name(name), &METADATA)
    }
}

impl RoomMetrics {
    pub fn ticked(&mut self, took: Duration, schedule: &TickSchedule, core: &ServerCore) {
        self.tick_seconds.record(took);
        self.overruns.raise_to(schedule.overruns);
        self.skipped.raise_to(schedule.skipped);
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
