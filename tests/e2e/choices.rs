//! `gavel bots --class` and `--mind`.

use crate::support::{Process, Server, assert_has};

#[test]
fn bots_play_the_class_named_or_are_told_the_choices() {
    let server = Server::start("--game swarm");
    server.bots("--count 2 --duration 1 --class walker").wait().played(2);
    let refused = server.bots("--count 2 --duration 1 --class runner").wait();
    refused.lost("failed", 2, "\"runner\" is not one of walker");
}

#[test]
fn bots_take_a_mind_from_a_file_or_say_why_it_does_not_fit() {
    let (server, folder) = (Server::start(""), tempfile::TempDir::new().unwrap());
    let with_mind = |keys: &str, flags: &str| {
        let path = folder.path().join("my mind.toml");
        let text = format!("\u{feff}version = 1\r\n[mind.own]\r\nextends = 'guard'\r\n{keys}");
        std::fs::write(&path, text).unwrap();
        let flags = format!("--http {} --count 2 --duration 1 {flags} --mind", server.http);
        Process::start(server.bots_command(&flags).arg(path)).wait()
    };
    with_mind("leash = 5", "--reaction 1 --aim-error 5").played(2);
    with_mind("fact.low = 'helth < 9'", "").lost("dropped", 2, "my mind.toml:4");
    assert_has(&with_mind("", "--aim-error 90").exited(2).stderr, "from 0 to 45");
}
