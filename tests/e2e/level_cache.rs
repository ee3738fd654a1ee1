//! The levels that `gavel bots` keeps between runs.

use std::fs;

use crate::support::{Process, Server, assert_has};

#[test]
fn a_level_is_downloaded_once_until_its_file_is_damaged() {
    let (server, folder) = (Server::start("--game swarm"), tempfile::tempdir().unwrap());
    let run = |cache: &str, flags: &str| {
        let flags =
            format!("--http {} --behavior swarm --count 3 --duration 0.2 {flags}", server.http);
        let mut command = server.bots_command(&flags);
        Process::start(command.arg("--cache-dir").arg(folder.path().join(cache))).wait()
    };
    let downloads = |flags| run("my cache", flags).played(3)["levels_downloaded"].clone();
    assert_eq!([downloads(""), downloads(""), downloads("--no-cache")], [1, 0, 1]);

    let mut files = fs::read_dir(folder.path().join("my cache/levels")).unwrap();
    fs::write(files.next().unwrap().unwrap().path(), "not what was kept here").unwrap();
    assert_eq!([downloads(""), downloads("")], [1, 0]);

    fs::write(folder.path().join("a file"), "").unwrap();
    let ended = run("a file", "");
    ended.played(3);
    assert_has(&ended.stderr, "cannot keep the level");
}
