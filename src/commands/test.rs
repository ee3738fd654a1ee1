//! `gavel test`: runs a game's scenarios.

use std::process::ExitCode;

use gavel_sim::{
    Modes, Rules, Severity, Source,
    scenario::{Coverage, Scenario, Suite},
};
use serde_json::json;

use super::check::counted;
use crate::{
    diagnostics,
    failure::{Failure, verdict},
    output,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    #[command(flatten)]
    mode: crate::game::ModeArg,
    /// Run only the scenarios with this text in their name or their file's, in any case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Also list the actions that the scenarios take, and those that they see a rule refuse
    #[arg(long)]
    coverage: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let suite = Suite::load(&args.mode.find(&args.game)?, modes);
    let errors = suite.diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
    let filter = args.filter.as_deref().unwrap_or_default().to_lowercase();
    let is_chosen = |it: &&Scenario| {
        [it.name(), it.path()].iter().any(|text| text.to_lowercase().contains(&filter))
    };
    let chosen: Vec<&Scenario> = suite.scenarios.iter().filter(is_chosen).collect();
    let skipped = suite.scenarios.len() - chosen.len();
    if chosen.is_empty() && skipped > 0 {
        return Err(Failure::new(format_args!("no scenario of {} matches {filter:?}", args.game)));
    }

    let mut coverage = Coverage::default();
    let mut play = |scenario: &Scenario| scenario.run().map(|it| coverage.merge(&it)).err();
    let results: Vec<_> = chosen.into_iter().map(|it| (it, play(it))).collect();
    let failed = results.iter().filter(|(_, failure)| failure.is_some()).count();
    let (passed, ok) = (results.len() - failed, errors == 0 && failed == 0);
    if args.json {
        let scenarios = results.iter().map(|(it, failure)| {
            json!({
                "name": it.name(), "file": it.file(), "line": it.line(),
                "passed": failure.is_none(), "failure": failure,
            })
        });
        output::print_json(&json!({
            "ok": ok, "passed": passed, "failed": failed, "skipped": skipped,
            "scenarios": scenarios.collect::<Vec<_>>(), "diagnostics": suite.diagnostics,
            "coverage": coverage,
        }))?;
        return Ok(verdict(ok));
    }

    diagnostics::print(&suite.diagnostics)?;
    if let Some((scenario, _)) = results.first().filter(|_| args.coverage) {
        print_coverage(scenario.rules(), &coverage)?;
    }
    // Failures come last, where the eye is when the command ends.
    for (scenario, _) in results.iter().filter(|(_, failure)| failure.is_none()) {
        output::print(format_args!("ok      {}", scenario.name()))?;
    }
    for (scenario, failure) in &results {
        if let Some(failure) = failure {
            output::print(format_args!("FAILED  {}\n{failure}\n", scenario.name()))?;
        }
    }
    let summary = match (errors, results.len(), skipped) {
        (1.., ..) => format!("{}, so no scenario was run", counted(errors, "error")),
        (_, 0, _) => "no scenarios, so nothing was tested; they go in scenarios/*.toml".to_owned(),
        (.., 0) => format!("{passed} passed, {failed} failed"),
        _ => format!("{passed} passed, {failed} failed, {skipped} filtered out"),
    };
    output::print(format_args!("{}: {summary}", args.game))?;
    Ok(verdict(ok))
}

fn print_coverage(rules: &Rules, coverage: &Coverage) -> Result<(), Failure> {
    let playable = rules.actions().iter().filter(|&(id, _)| rules.has_mechanics(id));
    let mut names: Vec<&str> = playable.map(|(id, _)| rules.actions().name(id)).collect();
    names.sort_unstable();
    output::print("taken  refused  action")?;
    for name in names {
        let [taken, refused] = [&coverage.taken, &coverage.refused]
            .map(|it| if it.contains(name) { "yes" } else { "-" });
        output::print(format_args!("{taken:<7}{refused:<9}{name}"))?;
    }
    output::print("")
}
