//! What runs came to. The field names are the keys of `gavel chaos --json`.

use std::fmt;

use gavel_testkit::{chaos::RunReport, invariants::Counts};
use serde::Serialize;

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub runs: u64,
    pub simulated_s: f64,
    /// How often each fault was injected.
    pub injected: Counts,
    /// How often each thing happened that a check had to judge.
    pub checked: Counts,
    pub failures: Vec<Broken>,
}

#[derive(Serialize)]
pub(super) struct Broken {
    pub game: String,
    pub seed: u64,
    pub at_s: f64,
    pub what: String,
    /// Runs it again, just as it went.
    pub command: String,
}

impl Report {
    pub fn add(&mut self, run: &RunReport, failure: Option<Broken>) {
        self.runs += 1;
        // Whole seconds add up the same in any order.
        self.simulated_s += run.simulated.as_secs() as f64;
        self.injected.merge(&run.injected);
        self.checked.merge(&run.checked);
        self.failures.extend(failure);
        self.failures.sort_by_key(|it| it.seed);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, counts) in [("injected", &self.injected), ("checked", &self.checked)] {
            writeln!(f, "{heading}")?;
            for (what, times) in counts.iter() {
                writeln!(f, "  {:<28}{times:>12}", what.replace('_', " "))?;
            }
        }
        let (hours, failed) = (self.simulated_s / 3600.0, self.failures.len());
        write!(f, "hours simulated: {hours:.2}; runs: {}; failed: {failed}", self.runs)?;
        self.failures.iter().try_for_each(|it| write!(f, "\n  {}", it.command))
    }
}

impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, at_s, what, command, .. } = self;
        write!(f, "seed {seed} failed after {at_s:.2} s: {what}\n  to repeat it: {command}")
    }
}
