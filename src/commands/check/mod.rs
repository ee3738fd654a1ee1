//! `gavel check`: every fault in a game's data, and what a level holds.

mod drawing;
mod level_report;
mod oversized;
mod reach;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Severity, Source, scenario::Suite};
use serde_json::json;

pub(crate) use self::drawing::heat_map;
use self::{level_report::LevelReport, reach::Reachability};
use crate::{
    cache_args::CacheArgs,
    diagnostics,
    failure::{Failure, verdict},
    game::{self, OnMap},
    nav, output,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    /// A level to check instead of the game's own
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    mode: game::ModeArg,
    /// Draw the level from above, with its navigation mesh, to this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_file)]
    draw: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Args {
    fn level_file(&self, source: &Source) -> String {
        let own = || Path::new(&self.game).join(source.level_path());
        self.map.clone().unwrap_or_else(own).display().to_string()
    }
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let (source, rate) = (args.mode.find(&args.game)?, TickRate::DEFAULT);
    let level_file = args.level_file(&source);
    let is_about_level = args.map.is_some() || args.draw.is_some();
    // Scenarios are written for the game's own level.
    let suite = (!is_about_level).then(|| Suite::load(&source, modes));
    let on_map = game::on_map(source, args.map.as_deref(), rate, modes)?;
    let mut faults = suite.map_or_else(|| on_map.loaded.diagnostics.clone(), |it| it.diagnostics);
    faults.extend(on_map.loaded.game.iter().flat_map(|game| oversized::warnings(game, &args.game)));
    let level = if is_about_level { report_level(args, &level_file, &on_map)? } else { None };
    faults.extend(level.iter().flat_map(|level| level.warnings(&level_file)));
    if args.strict {
        faults.iter_mut().for_each(|fault| fault.severity = Severity::Error);
    }
    let errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
    let warnings = faults.len() - errors;
    let ok = errors == 0;
    if args.json {
        let mut report =
            json!({ "ok": ok, "errors": errors, "warnings": warnings, "diagnostics": faults });
        if let Some(level) = level {
            report["level"] = json!(level);
        }
        output::print_json(&report)?;
    } else {
        diagnostics::print(&faults)?;
        level.map(output::print).transpose()?;
        let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
        output::print(format_args!("{}: {errors}, {warnings}", args.game))?;
    }
    Ok(verdict(ok))
}

/// Also draws the level, if that is asked for. A game with errors has no level.
fn report_level<'a>(
    args: &Args,
    level_file: &str,
    on_map: &'a OnMap,
) -> Result<Option<LevelReport<'a>>, Failure> {
    let Some(game) = &on_map.loaded.game else { return Ok(None) };
    let mesh = nav::mesh(game.rules(), &args.cache.cache());
    let reach = Reachability::of(game, &mesh);
    if let Some(file) = &args.draw {
        fs::write(file, drawing::svg(level_file, game, &mesh, &reach))
            .map_err(Failure::writing(file))?;
    }
    Ok(Some(LevelReport::new(game, on_map.found.as_ref(), &mesh, &reach)))
}

/// So that a slip of the hand cannot overwrite the level.
fn svg_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(text).extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
    is_svg.then(|| text.into()).ok_or("the drawing is SVG, so its name must end in .svg")
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
