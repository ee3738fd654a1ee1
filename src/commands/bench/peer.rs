//! Another program that runs the same workload, and measures itself.

use std::{process::Command, str::FromStr, time::Duration};

use serde::Deserialize;

use super::{children::Child, report::Row, trial::Trial};
use crate::failure::Failure;

/// Beyond the seconds that it is told to measure.
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(super) struct PeerProgram {
    name: String,
    /// The program, and its first arguments.
    words: Vec<String>,
}

/// A line that it prints.
#[derive(Deserialize)]
struct PeerReport {
    cpu_ms_per_tick: f64,
    payload_bytes_per_client_s: Option<f64>,
    tick_hz: Option<f64>,
    rss_mib: Option<f64>,
}

impl FromStr for PeerProgram {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, command) = text.split_once('=').unwrap_or_default();
        let words: Vec<String> = command.split_whitespace().map(Into::into).collect();
        if name.is_empty() || words.is_empty() {
            return Err("expected a name, `=` and a command");
        }
        Ok(Self { name: name.to_owned(), words })
    }
}

impl PeerProgram {
    pub async fn run(&self, trial: &Trial<'_>) -> Result<Row, Failure> {
        let (folder, mut command) = (tempfile::tempdir()?, Command::new(&self.words[0]));
        command.args(&self.words[1..]);
        command.args([trial.players.to_string(), trial.window.as_secs().to_string()]);
        let mut child = Child::start(&self.name, &mut command, folder.path())?;
        let has_passed = child.wait_for_exit(trial.window + TIMEOUT).await?.success();
        let figures = child.output().lines().rev().find_map(|it| serde_json::from_str(it).ok());
        let figures: PeerReport = (figures.filter(|_| has_passed))
            .ok_or_else(|| child.failure("failed, or printed no JSON with `cpu_ms_per_tick`"))?;
        Ok(Row {
            payload_bytes_per_client_s: figures.payload_bytes_per_client_s,
            tick_hz: figures.tick_hz,
            resident_mib: figures.rss_mib,
            ..Row::new(&self.name, trial, figures.cpu_ms_per_tick)
        })
    }
}
