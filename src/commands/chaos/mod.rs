//! `gavel chaos`: real server and client cores in virtual time, under every fault at once.

mod report;

use std::{
    num::NonZero,
    process::ExitCode,
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Source};
use gavel_testkit::chaos::{RunReport, Simulator};

use self::report::{Broken, Report};
use crate::{
    cache_args::CacheArgs,
    failure::{Failure, verdict},
    game, nav, output,
    settings::one_to,
};

const RUNS_PER_NOTE: u64 = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games' folders, or names of embedded games. Seeds take them, and their modes, in turn
    /// [default: all embedded]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    #[command(flatten)]
    mode: game::ModeArg,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many seeds are run
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = one_to::<u64>(1 << 32))]
    runs: u64,
    /// Seconds of faults in each run, in the game's time
    #[arg(long, value_name = "SECS", default_value_t = 120, value_parser = one_to::<u64>(86_400))]
    duration: u64,
    /// Runs at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = one_to::<usize>(1024))]
    jobs: Option<usize>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let embedded = || Source::embedded_names().map(str::to_owned).collect();
    let names = if args.games.is_empty() { embedded() } else { args.games.clone() };
    let (mut rooms, mut sources) = (Vec::new(), Vec::new());
    for name in &names {
        for source in args.mode.find(name)?.each_mode() {
            let mode = game::ModeArg { mode: source.mode().map(str::to_owned) };
            let room = mode.room(name, None, Source::DEFAULT_TABLE);
            sources.push(game::load(&room, TickRate::DEFAULT, modes)?.0);
            rooms.push(room);
        }
    }

    let (report, cache) = (Mutex::new(Report::default()), args.cache.cache());
    let simulator = Simulator {
        games: &sources,
        modes,
        nav: &|rules| nav::mesh(rules, &cache),
        duration: Duration::from_secs(args.duration),
    };
    let jobs = args.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    simulator.run_all(args.seed, args.runs, jobs, |run| {
        let failure =
            failure_of(&run, &rooms[run.game], args.duration).inspect(|it| output::note(it));
        let mut report = report.lock().unwrap_or_else(PoisonError::into_inner);
        report.add(&run, failure);
        if report.runs.is_multiple_of(RUNS_PER_NOTE) && report.runs < args.runs {
            output::note(format_args!("{} of {} runs", report.runs, args.runs));
        }
    });

    let report = report.into_inner().unwrap_or_else(PoisonError::into_inner);
    if args.json { output::print_json(&report) } else { output::print(&report) }?;
    Ok(verdict(report.failures.is_empty()))
}

fn failure_of(run: &RunReport, room: &gavel_server::RoomSpec, duration: u64) -> Option<Broken> {
    let mode = room.mode.iter().map(|it| format!(" --mode {}", output::shell_word(it)));
    let word = output::shell_word(&room.game) + &mode.collect::<String>();
    Some(Broken {
        game: room.game.clone(),
        seed: run.seed,
        at_s: run.simulated.as_secs_f64(),
        what: run.failure.clone()?,
        command: format!("gavel chaos {word} --seed {} --runs 1 --duration {duration}", run.seed),
    })
}
