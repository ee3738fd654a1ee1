//! Shows a balance report, for `gavel simulate` and `gavel replay balance`.

mod html;
mod table;
mod tables;
mod words;

use std::{
    fmt,
    fs::{self, File},
    path::{Path, PathBuf},
};

use gavel_testkit::balance::{Balance, Comparison, Matches, Pairing};
use serde::Serialize;

use crate::{cache_args::CacheArgs, commands::check, failure::Failure, nav};

/// A report, and what changed since another game.
#[derive(Serialize)]
pub(crate) struct BalanceReport {
    balance: Balance,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Against>,
}

#[derive(Serialize)]
struct Against {
    /// As the command line has it.
    name: String,
    #[serde(flatten)]
    comparison: Comparison,
    balance: Balance,
}

impl BalanceReport {
    pub fn new(matches: &Matches, against: Option<(&str, &Matches)>, pairing: Pairing) -> Self {
        let against = against.map(|(name, before)| Against {
            name: name.to_owned(),
            comparison: Comparison::new(before, matches, pairing),
            balance: Balance::new(before),
        });
        Self { balance: Balance::new(matches), against }
    }

    /// `matches` are those that it was made from.
    pub fn write_page(
        &self,
        file: &Path,
        matches: &Matches,
        cache: &CacheArgs,
    ) -> Result<(), Failure> {
        let mesh = nav::mesh(matches.game.rules(), &cache.cache());
        let map = check::heat_map(&matches.game, &mesh, &self.balance.deaths);
        let lengths: Vec<f32> = matches.records.iter().map(|it| it.report.seconds).collect();
        fs::write(file, html::page(self, &lengths, &map)).map_err(Failure::writing(file))
    }
}

impl fmt::Display for BalanceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let balance = &self.balance;
        write!(f, "{}: {}", words::title(balance), words::summary(balance))?;
        balance.caveat.iter().try_for_each(|it| write!(f, "\n{}", table::wrapped(it)))?;
        let all = [tables::classes, tables::sides, tables::matchups].map(|it| it(balance));
        let all = (all.into_iter().chain(tables::causes(balance)))
            .chain([tables::never_used, tables::refusals, tables::length].map(|it| it(balance)))
            .chain(self.against.iter().map(|it| tables::changes(balance, it)));
        all.filter(|it| it.is_shown()).try_for_each(|table| write!(f, "\n\n{table}"))
    }
}

/// So that a slip of the hand cannot overwrite a game or a journal.
pub(crate) fn html_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = Path::new(text).extension().is_some_and(|it| it.eq_ignore_ascii_case("html"));
    is_html.then(|| text.into()).ok_or("the page is HTML, so its name must end in .html")
}

/// Fails now, and not after minutes of play. An earlier page stays until the new one is ready.
pub(crate) fn check_writable(file: &Path) -> Result<(), Failure> {
    File::options().create(true).append(true).open(file).map(drop).map_err(Failure::writing(file))
}
