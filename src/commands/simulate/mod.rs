//! `gavel simulate`: bots play matches in virtual time, and are judged from outside.

mod report;

use std::{
    path::PathBuf,
    process::ExitCode,
    sync::atomic::{AtomicUsize, Ordering},
};

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Source};
use gavel_testkit::{
    balance::Pairing,
    simulate::{LineUp, Report, Seats, Simulation},
};
use serde::Serialize;

use self::report::Text;
use crate::{
    balance::{self, BalanceReport},
    cache_args::CacheArgs,
    failure::{Failure, verdict},
    game, nav, output,
    progress::Progress,
    settings::one_to,
};

const DEFAULT_BOTS: u32 = 8;
const MAX_BOTS: u32 = 1024;
const MAX_MATCHES: u64 = 100_000;
const MAX_SECONDS: u64 = 86_400;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    /// A level to play instead of the game's own
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    mode: game::ModeArg,
    /// How many bots play [default: 8, or as many as the line-ups name]
    #[arg(long, value_name = "N", value_parser = one_to::<u32>(MAX_BOTS.into()))]
    bots: Option<u32>,
    /// Play this many whole matches, each with the next seed, and report on the game's balance
    #[arg(long, value_name = "N", value_parser = one_to::<u32>(MAX_MATCHES))]
    matches: Option<u32>,
    /// The classes of a team, or of every team. Give it once for each. A seat named `any`, and a
    /// team with no line-up, are dealt classes from each match's seed
    #[arg(long, value_name = "[TEAM=]CLASS,...")]
    line_up: Vec<LineUp>,
    /// Play this game too, on the same seeds, and say what has changed since it
    #[arg(long, value_name = "GAME", requires = "matches")]
    against: Option<String>,
    /// Write the balance report as one page, with plots and a heat map of deaths
    #[arg(long, value_name = "FILE", requires = "matches", value_parser = balance::html_file)]
    html: Option<PathBuf>,
    /// Matches at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = one_to::<usize>(1024))]
    jobs: Option<usize>,
    /// Seconds of the game's time, or with --matches the most for each [default: 60, or 3600]
    #[arg(long, value_name = "SECS", value_parser = one_to::<u32>(MAX_SECONDS))]
    duration: Option<u32>,
    /// Seeds the world and the bots
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Add the inspection of every bot and enemy at the end, with its goal and plan
    #[arg(long)]
    inspect: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    balance: Option<BalanceReport>,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let simulation = prepare(args, &args.game, modes)?;
    let other = args.against.as_deref().map(|name| prepare(args, name, modes)).transpose()?;
    args.html.as_deref().map(balance::check_writable).transpose()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.unwrap_or(0)).build()?;

    let total = args.matches.unwrap_or(1) as usize * (1 + other.iter().count());
    let progress =
        args.matches.map(|_| Progress::new("{bar:30} {pos} of {len} matches, {eta} left"));
    let (done, line) =
        (AtomicUsize::new(0), |done| output::note(format_args!("{done} of {total} matches")));
    let show = |done| progress.iter().for_each(|it| it.show(done, total, || line(done)));
    show(0);
    let play = |it: &Simulation| {
        pool.install(|| it.run(|| show(done.fetch_add(1, Ordering::Relaxed) + 1)))
    };
    let ((mut report, matches), other) = (play(&simulation), other.as_ref().map(play));
    if progress.is_some() {
        drop(progress);
        output::note(format_args!("played {total} of {total} matches"));
    }

    // A script that fails in either game spoils the comparison.
    for error in other.iter().flat_map(|it| &it.0.script_errors) {
        if !report.script_errors.contains(error) {
            report.script_errors.push(error.clone());
        }
    }
    let against = args.against.as_deref().zip(other.as_ref().map(|it| &it.1));
    let balance = args.matches.map(|_| BalanceReport::new(&matches, against, Pairing::BySeed));
    if let Some((balance, file)) = balance.as_ref().zip(args.html.as_deref()) {
        balance.write_page(file, &matches, &args.cache)?;
    }
    let passed = report.script_errors.is_empty();
    if args.json {
        output::print_json(&Output { report, balance })?;
    } else {
        output::print(Text(&report))?;
        balance.iter().try_for_each(|it| output::print(format_args!("\n{it}")))?;
    }
    Ok(verdict(passed))
}

fn prepare(args: &Args, name: &str, modes: &Modes) -> Result<Simulation, Failure> {
    let room = args.mode.room(name, args.map.as_deref(), Source::DEFAULT_TABLE);
    let (_, game) = game::load(&room, TickRate::DEFAULT, modes)?;
    let bots = args.bots.or(LineUp::bots_for(&args.line_up, game.rules())).unwrap_or(DEFAULT_BOTS);
    let seats = Seats::new(&game, bots.min(MAX_BOTS), &args.line_up)
        .map_err(|why| Failure::usage(format_args!("--line-up, in {name}: {why}")))?;
    let nav = nav::mesh(game.rules(), &args.cache.cache());
    let Args { matches, seed, inspect, .. } = *args;
    let seconds = args.duration.unwrap_or(if matches.is_some() { 3600 } else { 60 });
    Ok(Simulation { game, nav, seats, seconds, matches, seed, inspect })
}
