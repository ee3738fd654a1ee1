//! The server's metrics. Each server has its own registry; none is global.

use std::{sync::Arc, time::Duration};

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use gavel_protocol::{BlockerKind, CloseReason};
use metrics::{Counter, Gauge, Histogram, Key, Label, Level, Metadata, Recorder};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};

use crate::{
    core::{CoreStats, ServerCore},
    quic::Admission,
    schedule::Schedule,
};

const METADATA: Metadata = Metadata::new(module_path!(), Level::INFO, None);
const TICK_BUCKETS: [f64; 11] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 1.0];
const UPKEEP_PERIOD: Duration = Duration::from_secs(5);

type Reading = fn(&CoreStats) -> u64;

const CORE_COUNTERS: &[(&str, Reading, &str)] = &[
    ("gavel_joins_total", |s| s.joins, "Players admitted"),
    ("gavel_leaves_total", |s| s.leaves, "Players gone"),
    ("gavel_received_bytes_total", |s| s.bytes_in, "Payload received"),
    ("gavel_sent_bytes_total", |s| s.bytes_out, "Payload sent"),
    ("gavel_datagrams_received_total", |s| s.datagrams_in, "Datagrams that reached the room"),
    ("gavel_datagrams_rate_limited_total", |s| s.rate_limited, "Datagrams over a rate limit"),
    ("gavel_malformed_total", |s| s.malformed, "Datagrams and streams that no honest client sends"),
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

pub(crate) struct AcceptMeters {
    pub accepted: Counter,
    pub failed: Counter,
    pub timed_out: Counter,
    pub server_full: Counter,
    pub address_full: Counter,
    pub datagrams_dropped: Counter,
}

pub(crate) struct LinkMeters {
    pub datagrams_withheld: Counter,
    disconnects: Vec<(CloseReason, Counter)>,
}

pub(crate) struct RoomMeters {
    tick_seconds: Histogram,
    overruns: Counter,
    skipped: Counter,
    players: Gauge,
    bots: Gauge,
    enemies: Gauge,
    connections: Gauge,
    admission: Arc<Admission>,
    core: Vec<(Counter, Reading)>,
    refusals: Vec<(Counter, BlockerKind)>,
}

impl Registry {
    pub fn new() -> Self {
        let builder = PrometheusBuilder::new().set_buckets(&TICK_BUCKETS);
        Self(builder.expect("there are buckets").build_recorder())
    }

    /// Serves `/metrics`.
    pub fn router(&self) -> Router {
        let handle = self.0.handle();
        let kind = [(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];
        Router::new().route("/metrics", get(async move || (kind, handle.render())))
    }

    /// A histogram keeps every sample until it is folded, so this must run if nobody scrapes.
    pub async fn keep_up(&self) {
        loop {
            tokio::time::sleep(UPKEEP_PERIOD).await;
            self.0.handle().run_upkeep();
        }
    }

    pub fn accept_meters(&self) -> AcceptMeters {
        let help = "Connection attempts from a proven address, by how they ended";
        let result =
            |result| self.counter("gavel_handshakes_total", Some(("result", result)), help);
        AcceptMeters {
            accepted: result("accepted"),
            failed: result("failed"),
            timed_out: result("timed_out"),
            server_full: result("server_full"),
            address_full: result("address_full"),
            datagrams_dropped: self.counter(
                "gavel_datagrams_dropped_total",
                None,
                "Datagrams that found their connection's inbox full",
            ),
        }
    }

    pub fn failed_reloads(&self) -> Counter {
        self.counter("gavel_reloads_failed_total", None, "Edits that left the old game running")
    }

    pub fn link_meters(&self) -> LinkMeters {
        let disconnects = CloseReason::ALL.iter().map(|&reason| {
            let label = Some(("reason", reason.key()));
            (reason, self.counter("gavel_disconnects_total", label, "Connections that ended"))
        });
        let help = "Datagrams not sent because the link was congested or gone";
        LinkMeters {
            disconnects: disconnects.collect(),
            datagrams_withheld: self.counter("gavel_datagrams_withheld_total", None, help),
        }
    }

    pub fn room_meters(&self, admission: Arc<Admission>) -> RoomMeters {
        let counter = |name, help| self.counter(name, None, help);
        let refusals = BlockerKind::ALL.iter().map(|&kind| {
            let label = Some(("kind", kind.key()));
            (self.counter("gavel_refusals_total", label, "Refusals, by their first blocker"), kind)
        });
        RoomMeters {
            tick_seconds: self.histogram("gavel_tick_seconds", "The time that a tick took"),
            overruns: counter(
                "gavel_tick_overruns_total",
                "Ticks that ended after the next was due",
            ),
            skipped: counter("gavel_ticks_skipped_total", "Ticks given up after a stall"),
            players: self.gauge("gavel_players", "Connected players in the room"),
            bots: self.gauge("gavel_bots", "Bots that fill empty seats"),
            enemies: self.gauge("gavel_enemies", "Living enemies that have a brain"),
            connections: self.gauge("gavel_connections", "Connections, handshakes included"),
            admission,
            core: CORE_COUNTERS
                .iter()
                .map(|&(name, read, help)| (counter(name, help), read))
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

impl LinkMeters {
    pub fn ended(&self, reason: CloseReason) {
        if let Some((_, counter)) = self.disconnects.iter().find(|(known, _)| *known == reason) {
            counter.increment(1);
        }
    }
}

impl RoomMeters {
    pub fn ticked(&self, took: Duration, schedule: &Schedule, core: &ServerCore) {
        self.tick_seconds.record(took);
        self.overruns.absolute(schedule.overruns());
        self.skipped.absolute(schedule.skipped());
        self.players.set(core.players() as f64);
        self.bots.set(core.world().bots().count() as f64);
        self.enemies.set(core.brains().enemies() as f64);
        self.connections.set(self.admission.connections() as f64);
        let stats = core.stats();
        self.core.iter().for_each(|(counter, read)| counter.absolute(read(stats)));
        self.refusals.iter().for_each(|(counter, kind)| counter.absolute(stats.refusals(*kind)));
    }
}
