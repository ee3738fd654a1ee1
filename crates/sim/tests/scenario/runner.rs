//! Runs scenario text against the test game.

use gavel_sim::{
    Modes, Source,
    scenario::{Coverage, Failure, Suite},
};

const LEVEL: &str = r#"version = 1
bounds = { min = [-20, -1, -20], max = [20, 20, 20] }
box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
spawn = [{ at = [10, 0, 10] }]
pickup = [{ kind = "health", at = [-10, 0, -10] }]
"#;

/// Two enemies, 5 m apart.
pub const DUEL: &str = r#"cast.ann = { class = "mage", team = "red", look = "bob" }
cast.bob = { class = "mage", team = "blue", at = [0, 0, -5] }"#;

pub fn source() -> Source {
    let base = Source::embedded("swarm").unwrap();
    base.with_file("game.toml", include_str!("game.toml")).with_file("level.toml", LEVEL)
}

pub fn load(file: &str) -> Suite {
    Suite::load(&source().with_file("scenarios/test.toml", file), &Modes::default())
}

/// One scenario. After the version's line and a `head` of two lines, its steps begin on line 7.
pub fn text(name: usize, head: &str, steps: &str) -> String {
    format!("[[scenario]]\nname = \"{name}\"\n{head}\nsteps = [\n{steps}\n]\n")
}

/// Runs a scenario for each head and its steps.
pub fn run_all(cases: &[(&str, String)]) -> Vec<Result<Coverage, Box<Failure>>> {
    let texts = cases.iter().enumerate().map(|(name, (head, steps))| text(name, head, steps));
    let suite = load(&format!("version = 1\n{}", texts.collect::<String>()));
    let faults: Vec<String> = suite.diagnostics.iter().map(ToString::to_string).collect();
    assert_eq!(suite.scenarios.len(), cases.len(), "{faults:#?}");
    suite.scenarios.iter().map(|scenario| scenario.run()).collect()
}

#[track_caller]
pub fn passes(head: &str, steps: &str) {
    if let Err(failure) = run_all(&[(head, steps.to_owned())]).remove(0) {
        panic!("{failure}");
    }
}

#[track_caller]
pub fn fails(head: &str, steps: &str) -> Box<Failure> {
    run_all(&[(head, steps.to_owned())]).remove(0).expect_err("it passed")
}

/// Like [`passes`], with `definitions` added to the game.
#[track_caller]
pub fn passes_in(definitions: &str, head: &str, steps: &str) {
    let source = source()
        .with_file("more.toml", format!("version = 1\n{definitions}"))
        .with_file("scenarios/test.toml", format!("version = 1\n{}", text(0, head, steps)));
    let suite = Suite::load(&source, &Modes::default());
    assert_eq!(suite.diagnostics, []);
    if let Err(failure) = suite.scenarios[0].run() {
        panic!("{failure}");
    }
}
