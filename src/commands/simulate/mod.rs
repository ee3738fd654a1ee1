//! `gavel simulate`: bots play a match in virtual time, and are judged from outside.

mod report;

use std::{path::PathBuf, process::ExitCode};

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Source};
use gavel_testkit::simulate::Simulation;

use self::report::Text;
use crate::{cache_args::CacheArgs, failure::Failure, game, nav, output, settings::one_to};

const MAX_BOTS: u64 = 1024;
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
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = one_to::<u32>(MAX_BOTS))]
    bots: u32,
    /// Play this many whole matches, each with the next seed
    #[arg(long, value_name = "N", value_parser = one_to::<u32>(MAX_MATCHES))]
    matches: Option<u32>,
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

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let room = args.mode.room(&args.game, args.map.as_deref(), Source::DEFAULT_TABLE);
    let (_, game) = game::load(&room, TickRate::DEFAULT, modes)?;
    let nav = nav::mesh(game.rules(), &args.cache.cache());
    let Args { bots, matches, seed, inspect, .. } = *args;
    let seconds = args.duration.unwrap_or(if matches.is_some() { 3600 } else { 60 });
    let report = Simulation { game, nav, bots, seconds, matches, seed, inspect }.run();
    if args.json { output::print_json(&report) } else { output::print(Text(&report)) }?;
    Ok(crate::failure::verdict(report.script_errors.is_empty()))
}
