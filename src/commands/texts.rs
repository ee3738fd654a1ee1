//! `gavel texts`: all that a game's players can read, for its translators.

use std::{collections::BTreeMap, process::ExitCode};

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Source};

use crate::{failure::Failure, game, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let (_, game) = game::load(&args.game, None, Source::DEFAULT_TABLE, TickRate::DEFAULT, modes)?;
    let texts = game.texts();
    if args.json {
        let by_key: BTreeMap<_, _> = texts.iter().map(|it| (&it.key, &it.text)).collect();
        output::print_json(&by_key)?;
    } else {
        let lines: Vec<String> = texts.iter().map(|it| format!("{} = {it}", it.key)).collect();
        output::print(lines.join("\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
