//! One run of one server and its bots, each a process of its own on loopback.

use std::{fmt, net::SocketAddr, path::Path, time::Duration};

use serde::Deserialize;
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    Workload,
    children::{Child, gavel},
    metrics::Metrics,
    report::{Detail, Row},
};
use crate::{failure::Failure, loopback};

/// For a start, for all bots to join, and for them to leave.
const TIMEOUT: Duration = Duration::from_secs(90);
/// After so long with no newcomer, no more are expected.
const LAST_JOIN: Duration = Duration::from_secs(4);
const MEMORY_PERIOD: Duration = Duration::from_millis(250);
/// The bots play on for so long, so that none leaves within the window.
const MARGIN: Duration = Duration::from_secs(2);
const MIB: f64 = (1 << 20) as f64;

pub(super) struct Trial<'a> {
    pub workload: Workload,
    pub players: usize,
    pub rooms: usize,
    pub warm_up: Duration,
    pub window: Duration,
    pub serve_flags: &'a [String],
}

/// The server's log line of that name.
#[derive(Deserialize)]
struct Listening {
    quic: SocketAddr,
    admin_http: SocketAddr,
    cert_sha256: String,
}

impl Trial<'_> {
    pub async fn run(&self) -> Result<Row, Failure> {
        let folder = tempfile::tempdir()?;
        let (mut server, at) = self.start_server(folder.path()).await?;
        let mut bots = self.start_bots(&at, folder.path())?;
        let fetch = || Metrics::fetch(at.admin_http);
        let (wanted, mut seen) = ((self.players * self.rooms) as f64, (0.0, Instant::now()));
        // An overloaded server does not seat them all, and is measured with those that it did.
        let have_joined = |_: &mut Child| {
            let players = fetch().ok()?.get("players");
            seen = if players > seen.0 { (players, Instant::now()) } else { seen };
            (players >= wanted || players > 0.0 && seen.1.elapsed() > LAST_JOIN).then_some(())
        };
        bots.wait_until(TIMEOUT, have_joined).await?;
        sleep(self.warm_up).await;

        let (before, began) = (fetch()?, Instant::now());
        let clients = before.get("players");
        let (server_before, bots_before) = (server.usage()?, bots.usage()?);
        let mut resident_bytes = 0;
        while began.elapsed() < self.window {
            sleep_until((began + self.window).min(Instant::now() + MEMORY_PERIOD)).await;
            resident_bytes = server.usage()?.resident_bytes.max(resident_bytes);
        }
        let (change, seconds) = (fetch()?.since(&before), began.elapsed().as_secs_f64());
        let cpu = (server.usage()?.cpu - server_before.cpu).as_secs_f64();
        let bots_cpu = (bots.usage()?.cpu - bots_before.cpu).as_secs_f64();
        let bots_passed = bots.wait_for_exit(TIMEOUT).await?.success();

        let (ticks, skipped) =
            (change.get("tick_seconds_count"), change.get("ticks_skipped_total"));
        let per_client_s = |name| change.get(name) / clients / seconds;
        let percent = |name, of: f64| 100.0 * change.get(name) / of;
        let detail = Detail {
            joined: clients as usize,
            udp_bytes_per_client_s: per_client_s("udp_sent_bytes_total"),
            packets_per_client_s: per_client_s("udp_sent_packets_total"),
            upstream_udp_bytes_per_client_s: per_client_s("udp_received_bytes_total"),
            snapshots_per_client_s: per_client_s("snapshots_total"),
            tick_p50_ms: change.tick_quantile(0.5) * 1000.0,
            tick_p99_ms: change.tick_quantile(0.99) * 1000.0,
            on_time_percent: 100.0 * (ticks - change.get("tick_overruns_total"))
                / (ticks + skipped),
            late_commands_percent: percent("commands_late_total", change.get("commands_total")),
            short_of_rays_percent: percent(
                "sight_shortfalls_total",
                ticks * clients / self.rooms as f64,
            ),
            server_cores: cpu / seconds,
            bots_cores: bots_cpu / seconds,
            bots_passed,
        };
        Ok(Row {
            payload_bytes_per_client_s: Some(per_client_s("sent_bytes_total")),
            tick_hz: Some(ticks / seconds / self.rooms as f64),
            resident_mib: Some(resident_bytes as f64 / MIB),
            detail: Some(detail),
            ..Row::new("gavel", self, cpu * 1000.0 / ticks)
        })
    }

    async fn start_server(&self, folder: &Path) -> Result<(Child, Listening), Failure> {
        let mut serve = gavel("serve")?;
        serve
            .args(["--game", self.game(), "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"])
            .args(["--max-players", &self.players.to_string()])
            .args(["--max-rooms", &self.rooms.to_string()])
            .args(["--log-format", "json", "--log-level", "info", "--data-dir"])
            .arg(folder)
            .args(self.serve_flags);
        if self.workload == Workload::Field {
            // A variable, so that a flag can override it.
            serve.env("GAVEL_SEND_RATE", "30");
        }
        let mut server = Child::start("the server", &mut serve, folder)?;
        let listening =
            |it: &mut Child| it.log().lines().find_map(|it| serde_json::from_str(it).ok());
        let at: Listening = server.wait_until(TIMEOUT, listening).await?;
        for _ in 1..self.rooms {
            let token = std::fs::read_to_string(folder.join(crate::admin::TOKEN_FILE))?;
            let url = format!("http://{}/admin/rooms", at.admin_http);
            let request = loopback::agent().post(url);
            let request = request.header("Authorization", format!("Bearer {}", token.trim()));
            request.send(r#"{"listed": true}"#)?;
        }
        Ok((server, at))
    }

    fn start_bots(&self, at: &Listening, folder: &Path) -> Result<Child, Failure> {
        let behavior = match self.workload {
            Workload::Swarm | Workload::SwarmAim => self.workload.name(),
            Workload::Arena | Workload::Field => "fight",
        };
        let mut bots = gavel("bots")?;
        bots.args(["--connect", &at.quic.to_string(), "--cert-hash", &at.cert_sha256])
            .args(["--count", &(self.players * self.rooms).to_string(), "--behavior", behavior])
            .args(["--duration", &(self.warm_up + self.window + MARGIN).as_secs().to_string()]);
        Child::start("the bots", &mut bots, folder)
    }

    fn game(&self) -> &'static str {
        if self.workload == Workload::SwarmAim { "swarm" } else { self.workload.name() }
    }
}

impl Workload {
    pub fn name(self) -> &'static str {
        match self {
            Self::Swarm => "swarm",
            Self::SwarmAim => "swarm-aim",
            Self::Arena => "arena",
            Self::Field => "field",
        }
    }
}

impl fmt::Display for Trial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} × {} players", self.workload.name(), self.rooms, self.players)
    }
}
