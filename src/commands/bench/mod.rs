//! `gavel bench`: a real server under real bots, and what it costs.

mod children;
mod metrics;
mod peer;
mod report;
mod trial;

use std::{process::ExitCode, time::Duration};

use self::{
    peer::PeerProgram,
    report::{Report, Row},
    trial::Trial,
};
use crate::{
    failure::{Failure, verdict},
    output,
    settings::one_to,
    signals,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What is played, and how. Give several with commas, as for --players and --rooms
    #[arg(long, value_delimiter = ',', default_value = "swarm")]
    workload: Vec<Workload>,
    /// Bots in each room
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "100")]
    #[arg(value_parser = one_to::<usize>(gavel_server::core::CoreConfig::MAX_PLAYERS as u64))]
    players: Vec<usize>,
    /// Rooms on the server
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1")]
    #[arg(value_parser = one_to::<usize>(1000))]
    rooms: Vec<usize>,
    /// Seconds that are measured
    #[arg(long, value_name = "SECS", default_value_t = 10, value_parser = one_to::<u64>(86_400))]
    duration: u64,
    /// Seconds of play before that [default: 3, or 15 for a fight]
    #[arg(long, value_name = "SECS", value_parser = clap::value_parser!(u64).range(..=3600))]
    warm_up: Option<u64>,
    /// Times that each is measured. The run with the median CPU is reported
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = one_to::<usize>(99))]
    runs: usize,
    /// A program to run before each run of one room of `swarm`, as `COMMAND PLAYERS SECONDS`
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<PeerProgram>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// More flags for `gavel serve`
    #[arg(last = true, value_name = "FLAGS")]
    serve: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
enum Workload {
    /// All walk about a plane, and see each other
    #[default]
    Swarm,
    /// They also look about
    SwarmAim,
    /// A fight in the default game
    Arena,
    /// A fight on a level for 1,000, with 30 snapshots a second
    Field,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Failure> {
    if cfg!(debug_assertions) {
        output::note("warning: this is a debug build, which is many times slower");
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let report = runtime.block_on(async {
        tokio::select! {
            _ = signals::stop_requested()? => Err(Failure::new("interrupted")),
            report = measure_all(args) => report,
        }
    })?;
    if args.json {
        output::note(&report);
        output::print_json(&report)?;
    } else {
        output::print(&report)?;
    }
    Ok(verdict(report.passed()))
}

async fn measure_all(args: &Args) -> Result<Report, Failure> {
    let (window, serve_flags) = (Duration::from_secs(args.duration), &args.serve);
    let mut rows = Vec::new();
    for &workload in &args.workload {
        let is_fight = matches!(workload, Workload::Arena | Workload::Field);
        let warm_up = Duration::from_secs(args.warm_up.unwrap_or(if is_fight { 15 } else { 3 }));
        for &rooms in &args.rooms {
            for &players in &args.players {
                let trial = Trial { workload, players, rooms, warm_up, window, serve_flags };
                let has_peers = workload == Workload::Swarm && rooms == 1;
                let peers = if has_peers { &args.peer[..] } else { &[] };
                rows.extend(measure(&trial, peers, args.runs).await?);
            }
        }
    }
    Ok(Report { rows })
}

/// The programs take turns, so that a machine whose speed drifts treats them alike.
async fn measure(
    trial: &Trial<'_>,
    peers: &[PeerProgram],
    runs: usize,
) -> Result<Vec<Row>, Failure> {
    let mut all = vec![Vec::new(); 1 + peers.len()];
    for run in 1..=runs {
        output::note(format_args!("{trial}, run {run} of {runs}"));
        for (rows, peer) in all[1..].iter_mut().zip(peers) {
            rows.push(peer.run(trial).await?);
        }
        all[0].push(trial.run().await?);
    }
    let mut rows: Vec<_> = all.into_iter().map(Row::median).collect();
    let ours = rows[0].cpu_ms_per_tick;
    rows[1..].iter_mut().for_each(|row| row.gavel_cpu_ratio = Some(ours / row.cpu_ms_per_tick));
    Ok(rows)
}
