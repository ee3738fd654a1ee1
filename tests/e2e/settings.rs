//! Where a setting comes from.

use std::fs;

use crate::support::{ANY_PORTS, Process, Server, assert_has, command, gavel};

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = "version = 1\ngame = 'swarm'\ntick_rate = 20\nmax_players = 3\ndata_dir = 'kept'\n";
    fs::write(folder.path().join("server.toml"), file).unwrap();
    let variables =
        [("GAVEL_CONFIG", "server.toml"), ("GAVEL_TICK_RATE", "30"), ("GAVEL_MAX_PLAYERS", "4")];

    // The flag's value is the default, which must not be mistaken for no flag.
    let server =
        Server::from_command(Server::command(folder.path(), "--max-players 32").envs(variables));
    let info = server.info();
    assert_eq!(info["game"], "swarm");
    assert_eq!(info["tick_rate"], 30);
    assert_eq!(info["max_players"], 32);
    assert!(folder.path().join("kept").is_dir());
}

#[test]
fn a_bad_setting_is_traced_to_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let serve = format!("serve {ANY_PORTS}");
    for (entry, words) in [("max_player = 4", "max_players"), ("tick_rate = 9000", "10 to 240")] {
        fs::write(folder.path().join("s.toml"), format!("version = 1\r\n\r\n{entry}\r\n")).unwrap();
        gavel(folder.path(), &format!("{serve} --config s.toml --tick-rate 30"))
            .failed_with(2, &["s.toml:3: ", words]);
    }

    let by_variable = Process::start(command(folder.path(), &serve).env("GAVEL_MAX_PLAYERS", "0"));
    assert_has(&by_variable.wait().exited(2).stderr, "GAVEL_MAX_PLAYERS");
    let by_flag = gavel(folder.path(), &format!("{serve} --max-players 0"));
    assert_has(&by_flag.exited(2).stderr, "--max-players");
    assert!(!by_flag.stderr.contains("GAVEL_"));
}

#[test]
fn a_misspelt_variable_is_warned_of_and_a_foreign_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [("GAVEL_MAX_PLAYER", "3"), ("GAVEL_PORT", "1"), ("GAVEL_GAME", "swarm")];
    let server = Server::from_command(Server::command(folder.path(), "").envs(variables));
    let log = server.process.stop_with("TERM").stderr;
    assert_has(&log, "did you mean GAVEL_MAX_PLAYERS?");
    assert_eq!(log.matches("is ignored").count(), 1, "{log}");
}
