//! `gavel check`: every fault in a game's data.

use std::{path::PathBuf, process::ExitCode};

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Severity, Source};
use serde_json::json;

use crate::{
    failure::{Failure, verdict},
    faults, game, output,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    /// A level to check instead of the game's own
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    // Scenarios are written for the game's own level.
    let mut faults = match args.map.as_deref() {
        Some(map) => {
            game::load(&args.game, Some(map), Source::DEFAULT_TABLE, TickRate::DEFAULT, modes)?
                .diagnostics
        }
        None => game::scenarios(&args.game, modes)?.diagnostics,
    };
    if args.strict {
        faults.iter_mut().for_each(|fault| fault.severity = Severity::Error);
    }
    let errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
    let warnings = faults.len() - errors;
    let ok = errors == 0;
    if args.json {
        output::print_json(
            &json!({ "ok": ok, "errors": errors, "warnings": warnings, "diagnostics": faults }),
        )?;
    } else {
        faults::print(&faults)?;
        let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
        output::print(format_args!("{}: {errors}, {warnings}", args.game))?;
    }
    Ok(verdict(ok))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
