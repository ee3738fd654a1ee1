//! The test game with more definitions, in a file of their own.

use gavel_sim::{Modes, Source, scenario::Suite};

use crate::runner::{source, text};

fn with(definitions: &str) -> Source {
    source().with_file("more.toml", format!("version = 1\n{definitions}"))
}

/// Plays one scenario, which must pass.
#[track_caller]
pub fn plays(definitions: &str, head: &str, steps: &str) {
    let file = format!("version = 1\n{}", text(0, head, steps));
    let source = with(definitions).with_file("scenarios/test.toml", file);
    let suite = Suite::load(&source, &Modes::default());
    let faults: Vec<String> = suite.diagnostics.iter().map(ToString::to_string).collect();
    assert_eq!(suite.scenarios.len(), 1, "{faults:#?}");
    if let Err(failure) = suite.scenarios[0].run() {
        panic!("{failure}");
    }
}

/// Every error and warning that loading them gives, each with its hint.
pub fn faults(definitions: &str) -> Vec<String> {
    let suite = Suite::load(&with(definitions), &Modes::default());
    suite.diagnostics.iter().map(ToString::to_string).collect()
}

#[track_caller]
pub fn is_fault(definitions: &str, message: &str) {
    let faults = faults(definitions);
    assert!(faults.iter().any(|it| it.contains(message)), "{message:?} is not in {faults:#?}");
}
