//! `gavel texts`: all that a game's players can read, for its translators.

use std::{collections::BTreeMap, process::ExitCode};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Modes, Source};

use crate::{failure::Failure, output};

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
    let mut texts = BTreeMap::new();
    for source in Source::find(&args.game)?.each_mode() {
        let game = Game::load_with(&source, TickRate::DEFAULT, modes).into_game()?;
        texts.extend(game.texts().into_iter().map(|it| (it.key.clone(), it)));
    }
    let texts: Vec<_> = texts.into_values().collect();
    if args.json {
        let by_key: BTreeMap<_, _> = texts.iter().map(|it| (&it.key, &it.text)).collect();
        output::print_json(&by_key)?;
    } else {
        let lines: Vec<String> = texts.iter().map(|it| format!("{} = {it}", it.key)).collect();
        output::print(lines.join("\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
