//! `gavel replay balance`: the balance report, from the journals of real matches.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gavel_journal::Reader;
use gavel_sim::Modes;
use gavel_testkit::balance::{Counted, Journals, MatchReport, Matches, Pairing, Skipped, Version};
use serde::Serialize;
use walkdir::WalkDir;

use super::{about, open};
use crate::{
    balance::{self, BalanceReport},
    cache_args::CacheArgs,
    failure::Failure,
    output,
    progress::Progress,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Journals, or folders that hold them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Whose play the figures are about
    #[arg(long, value_name = "WHO", default_value = "people", value_parser = counted())]
    count: Counted,
    /// Of journals of several games, modes or versions, use those with this id. An error lists them
    #[arg(long, value_name = "ID")]
    only: Vec<String>,
    /// Earlier journals, to say what has changed since them
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Write the report as one page, with plots and a heat map of deaths
    #[arg(long, value_name = "FILE", value_parser = balance::html_file)]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

#[derive(Serialize)]
struct Output<'a> {
    matches: Vec<&'a MatchReport>,
    skipped: BTreeMap<Skipped, u32>,
    #[serde(flatten)]
    report: BalanceReport,
}

fn counted() -> impl TypedValueParser<Value = Counted> {
    PossibleValuesParser::new(["people", "bots", "all"]).map(|word| match word.as_str() {
        "people" => Counted::People,
        "bots" => Counted::Bots,
        _ => Counted::All,
    })
}

pub(super) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let (matches, skipped) = read(&args.paths, args, modes)?;
    let earlier = args.against.iter().map(|path| {
        let (matches, _) = read(std::slice::from_ref(path), args, modes)?;
        Ok::<_, Failure>((path.display().to_string(), matches))
    });
    let earlier = earlier.collect::<Result<Vec<_>, _>>()?;
    let against = earlier.first().map(|(name, matches)| (name.as_str(), matches));
    let report = BalanceReport::new(&matches, against, Pairing::None);
    args.html.iter().try_for_each(|file| report.write_page(file, &matches, &args.cache))?;
    if args.json {
        let matches = matches.records.iter().map(|it| &it.report).collect();
        output::print_json(&Output { matches, skipped, report })?;
    } else {
        output::print(report)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn read(
    paths: &[PathBuf],
    args: &Args,
    modes: &Modes,
) -> Result<(Matches, BTreeMap<Skipped, u32>), Failure> {
    let (files, mut journals) = (oldest_first(paths)?, Journals::new(modes, args.count));
    let (progress, total) = (Progress::new("{bar:30} {pos} of {len} journals"), files.len());
    for (done, file) in files.iter().enumerate() {
        progress.show(done, total, || output::note(format_args!("{done} of {total} journals")));
        journals.read(&file.display().to_string(), open(file)?).map_err(about(file))?;
    }
    drop(progress);
    let (mut versions, skipped) = journals.finish();
    for (&why, count) in &skipped {
        output::note(format_args!("matches left out {}: {count}", reason(why)));
    }
    let place = paths.iter().map(|it| it.display().to_string()).collect::<Vec<_>>().join(", ");
    if versions.is_empty() {
        let counted = output::word(args.count);
        return Err(Failure::new(format_args!(
            "{place}: found no whole match to report on with --count {counted}, in {total} journal(s)"
        )));
    }
    let listing: String = versions.iter().map(describe).collect();
    versions.retain(|it| args.only.is_empty() || args.only.contains(&it.id));
    match <[Version; 1]>::try_from(versions) {
        Ok([only]) => Ok((only.matches, skipped)),
        Err(_) => Err(Failure::usage(format_args!(
            "{place}: a report is about one game, mode, level and version. Choose one of these \
             with --only ID:{listing}"
        ))),
    }
}

/// A folder gives every `.gavel` file beneath it.
fn oldest_first(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path) {
            let entry = entry?;
            let is_journal =
                entry.depth() == 0 || entry.path().extension() == Some("gavel".as_ref());
            if is_journal && !entry.path().is_dir() {
                files.push((began_at(entry.path()), entry.into_path()));
            }
        }
    }
    files.sort();
    files.dedup();
    Ok(files.into_iter().map(|it| it.1).collect())
}

/// What is wrong with a file that has none is said when it is read.
fn began_at(file: &Path) -> Option<u64> {
    Some(Reader::new(open(file).ok()?).ok()?.header().began_at)
}

fn describe(Version { id, gavel_version, matches }: &Version) -> String {
    let (rules, count) = (matches.game.rules(), matches.records.len());
    let first = matches.records.iter().find_map(|it| it.report.journal.as_deref());
    format!(
        "\n  {id}  {} {}, on Gavel {gavel_version}: {count} match(es), the first in {}",
        rules.name(),
        rules.mode(),
        first.unwrap_or_default()
    )
}

fn reason(why: Skipped) -> &'static str {
    match why {
        Skipped::Abandoned => "as they were abandoned",
        Skipped::Incomplete => "as a part is missing, or they are still in play",
        Skipped::Reloaded => "as the game was changed during them",
        Skipped::NobodyCounted => "as nobody played whom --count includes",
        Skipped::Duplicate => "as they are copies of others",
    }
}
