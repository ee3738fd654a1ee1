//! `gavel replay verify`.

use std::process::ExitCode;

use gavel_journal::{JournalError, Verified};
use gavel_sim::Modes;
use serde_json::json;

use super::{Reported, about, open};
use crate::{failure::Failure, output};

pub(super) fn run(Reported { file, json }: &Reported, modes: &Modes) -> Result<ExitCode, Failure> {
    let outcome = gavel_journal::verify(open(file)?, modes);
    if !json {
        output::print(describe(&outcome.map_err(about(file))?))?;
        return Ok(ExitCode::SUCCESS);
    }
    let error = match outcome {
        Ok(Verified { ticks, hashes, gaps, last_tick, is_cut_short }) => {
            let report = json!({
                "ok": true, "ticks": ticks, "hashes": hashes, "gaps": gaps,
                "last_tick": last_tick, "cut_short": is_cut_short,
            });
            return output::print_json(&report).map(|()| ExitCode::SUCCESS);
        }
        Err(error) => error,
    };
    let mut report = json!({ "ok": false, "error": error.to_string() });
    match error {
        JournalError::Differs { tick, .. } => report["differs_at"] = json!(tick),
        JournalError::Damaged { offset, .. } => report["damaged_at"] = json!(offset),
        _ => {}
    }
    output::print_json(&report).map(|()| ExitCode::FAILURE)
}

fn describe(it: &Verified) -> String {
    let Verified { ticks, hashes, gaps, last_tick, .. } = it;
    let mut text = format!(
        "ok: {ticks} ticks and {hashes} hashes of the whole state are as recorded, up to tick {}",
        last_tick.0
    );
    if it.is_cut_short {
        text += "\nIt is cut short in the record after that, as a crash leaves it.";
    }
    if *gaps > 0 {
        text += &format!("\nIt has {gaps} gap(s), where a slow or full disk lost ticks.");
    }
    text
}
