//! The commands know the mode.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use crate::source;

fn command(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_king-of-the-hill"));
    command.args(args.split(' ')).current_dir(folder).env("GAVEL_NO_CACHE", "true");
    command
}

#[test]
fn the_game_is_checked_and_explained() {
    for args in ["check game --strict", "explain Action.Move.Jump --game game"] {
        let output = command(Path::new(env!("CARGO_MANIFEST_DIR")), args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn the_games_scenarios_are_played_under_the_mode() {
    let output = command(Path::new(env!("CARGO_MANIFEST_DIR")), "test game").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("3 passed, 0 failed"), "{report}");
}

/// Kills give no points in this mode, so without scoring on the hill the time limit makes a draw.
#[test]
fn ordinary_bots_win_a_match_on_the_hill() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("short_hill");
    fs::create_dir_all(&folder).unwrap();
    let changes =
        [("score_limit = 40", "score_limit = 3"), ("time_limit = 180", "time_limit = 90")];
    for (path, text) in source(&changes).files() {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
    let mut demo = command(&folder, "demo --game . --listen 127.0.0.1:0 --http 127.0.0.1:0");
    let mut demo = demo.stdout(Stdio::piped()).spawn().unwrap();
    let feed = BufReader::new(demo.stdout.take().unwrap()).lines();
    let result = feed.map_while(Result::ok).find(|line| line.contains("Match 1 is over"));
    demo.kill().unwrap();
    demo.wait().unwrap();
    assert!(result.as_ref().is_some_and(|line| line.contains(" wins")), "{result:?}");
}
