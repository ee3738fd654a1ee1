//! `gavel chaos`: real server and client cores in virtual time, under every fault at once.

mod checks;
mod client;
mod disk;
mod editions;
mod mischief;
mod network;
mod pilot;
mod report;
mod result_store;
mod run;
mod tourist;
mod vandal;

use std::{
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    process::ExitCode,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use gavel_cache::Cache;
use gavel_protocol::TickRate;
use gavel_sim::{Modes, Source};

use self::{
    report::{Broken, Report},
    run::Run,
};
use crate::{
    cache_args::CacheArgs,
    failure::{Failure, verdict},
    game, output,
    settings::one_to,
};

const RUNS_PER_NOTE: u64 = 10;

/// All that a run draws, it draws from its seed.
type Random = rand_pcg::Pcg64Mcg;
/// The error says which promise was broken, and how.
type Check<T = ()> = Result<T, String>;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games' folders, or names of embedded games. Seeds take them in turn [default: all embedded]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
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
    let load =
        |name: &String| game::servable(name, None, Source::DEFAULT_TABLE, TickRate::DEFAULT, modes);
    let sources =
        names.iter().map(|name| Ok(load(name)?.0)).collect::<Result<Vec<_>, Failure>>()?;

    let (next, report, cache) =
        (AtomicU64::new(0), Mutex::new(Report::default()), args.cache.cache());
    let work = || {
        for index in
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&it| it < args.runs)
        {
            let (seed, game) =
                (args.seed.wrapping_add(index), (index % names.len() as u64) as usize);
            let part = run_one(args, (&names[game], &sources[game]), seed, modes, &cache);
            part.failures.iter().for_each(output::note);
            let mut report = report.lock().unwrap_or_else(PoisonError::into_inner);
            report.add(part);
            if report.runs.is_multiple_of(RUNS_PER_NOTE) && report.runs < args.runs {
                output::note(format_args!("{} of {} runs", report.runs, args.runs));
            }
        }
    };
    let jobs = args.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    thread::scope(|scope| (0..jobs).for_each(|_| _ = scope.spawn(work)));

    let report = report.into_inner().unwrap_or_else(PoisonError::into_inner);
    if args.json { output::print_json(&report) } else { output::print(&report) }?;
    Ok(verdict(report.failures.is_empty()))
}

fn run_one(
    args: &Args,
    (name, source): (&str, &Source),
    seed: u64,
    modes: &Modes,
    cache: &Cache,
) -> Report {
    let mut report = Report { runs: 1, ..Report::default() };
    let play = || {
        Run::new(source, seed, modes, cache, &mut report)?.play(Duration::from_secs(args.duration))
    };
    let ended = catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(format!("a panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("?")))
    });
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it));
    let word =
        if is_plain { name.to_owned() } else { format!("'{}'", name.replace('\'', "'\\''")) };
    let broken = |what| Broken {
        game: name.to_owned(),
        seed,
        at_s: report.simulated_s,
        what,
        command: format!("gavel chaos {word} --seed {seed} --runs 1 --duration {}", args.duration),
    };
    let failures = ended.err().map(broken).into_iter().collect();
    Report { failures, ..report }
}

/// Fails the run with a formatted reason, unless something is so.
macro_rules! require {
    ($is_so:expr, $($reason:tt)+) => {
        let is_so: bool = $is_so;
        if !is_so {
            return Err(format!($($reason)+));
        }
    };
}
use require;
