//! A benchmark's figures. The field names are the keys of `gavel bench --json`.

use std::fmt;

use serde::Serialize;

use super::{Workload, trial::Trial};

#[derive(Serialize)]
pub(super) struct Report {
    pub rows: Vec<Row>,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Row {
    pub program: String,
    pub workload: Workload,
    pub rooms: usize,
    pub players: usize,
    /// All the server's threads, over each room's ticks.
    pub cpu_ms_per_tick: f64,
    /// The least and the most of all runs.
    pub cpu_ms_range: [f64; 2],
    /// In another program's row: Gavel's CPU over this one's.
    pub gavel_cpu_ratio: Option<f64>,
    pub payload_bytes_per_client_s: Option<f64>,
    pub tick_hz: Option<f64>,
    pub resident_mib: Option<f64>,
    #[serde(flatten)]
    pub detail: Option<Detail>,
}

/// What is known of Gavel alone.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Detail {
    pub joined: usize,
    pub udp_bytes_per_client_s: f64,
    pub packets_per_client_s: f64,
    pub upstream_udp_bytes_per_client_s: f64,
    pub snapshots_per_client_s: f64,
    pub tick_p50_ms: f64,
    pub tick_p99_ms: f64,
    pub on_time_percent: f64,
    pub late_commands_percent: f64,
    pub short_of_rays_percent: f64,
    pub server_cores: f64,
    pub bots_cores: f64,
    pub bots_passed: bool,
}

/// Its heading, its decimal places, and its figure.
type Column = (&'static str, usize, fn(&Row) -> Option<f64>);

const COLUMNS: [Column; 11] = [
    ("payload kB/s", 2, |row| Some(row.payload_bytes_per_client_s? / 1000.0)),
    ("UDP kB/s", 2, |row| Some(row.detail?.udp_bytes_per_client_s / 1000.0)),
    ("CPU ms/tick", 2, |row| Some(row.cpu_ms_per_tick)),
    ("Gavel/this", 2, |row| row.gavel_cpu_ratio),
    ("p50 ms", 2, |row| Some(row.detail?.tick_p50_ms)),
    ("p99 ms", 2, |row| Some(row.detail?.tick_p99_ms)),
    ("on time %", 1, |row| Some(row.detail?.on_time_percent)),
    ("ticks/s", 1, |row| row.tick_hz),
    ("snapshots/s", 1, |row| Some(row.detail?.snapshots_per_client_s)),
    ("MiB", 1, |row| row.resident_mib),
    ("bots' cores", 2, |row| Some(row.detail?.bots_cores)),
];

impl Row {
    pub fn new(program: &str, trial: &Trial, cpu_ms_per_tick: f64) -> Self {
        Self {
            program: program.to_owned(),
            workload: trial.workload,
            rooms: trial.rooms,
            players: trial.players,
            cpu_ms_per_tick,
            cpu_ms_range: [cpu_ms_per_tick; 2],
            ..Self::default()
        }
    }

    /// Of at least one run. Bots that failed in any run have failed in it.
    pub fn median(mut runs: Vec<Self>) -> Self {
        runs.sort_by(|a, b| a.cpu_ms_per_tick.total_cmp(&b.cpu_ms_per_tick));
        let cpu_ms_range = [runs[0].cpu_ms_per_tick, runs[runs.len() - 1].cpu_ms_per_tick];
        let bots_passed = runs.iter().all(Self::passed);
        let median = runs.swap_remove(runs.len() / 2);
        Self {
            cpu_ms_range,
            detail: median.detail.map(|it| Detail { bots_passed, ..it }),
            ..median
        }
    }

    fn passed(&self) -> bool {
        self.detail.is_none_or(|it| it.bots_passed)
    }
}

impl Report {
    pub fn passed(&self) -> bool {
        self.rows.iter().all(Row::passed)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<12}{:<10}{:>5}{:>9}", "program", "workload", "rooms", "players")?;
        COLUMNS.iter().try_for_each(|(heading, ..)| write!(f, "  {heading:>6}"))?;
        for row in &self.rows {
            let Row { program, workload, rooms, players, .. } = row;
            write!(f, "\n{program:<12}{:<10}{rooms:>5}{players:>9}", workload.name())?;
            for (heading, places, figure) in COLUMNS {
                let text = figure(row).map_or("-".to_owned(), |it| format!("{it:.places$}"));
                write!(f, "  {text:>0$}", heading.len().max(6))?;
            }
            if !row.passed() {
                write!(f, "  some bots failed, dropped or lost their view")?;
            }
        }
        Ok(())
    }
}
