//! Whatever ends a match with a person in it, it has one result.

use std::{fs, path::Path};

use gavel_client_sim::{ClientCore, quic::QuicClient};
use gavel_protocol::{MatchStage, stream::JoinToken};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    support::{
        Server, TOKEN, block_on, enter, eventually, gavel, journals, play_until, write_brief,
    },
    tokens::{SECRET, token},
};

const DUEL: &str =
    "kind = 'team_deathmatch'\nteams = ['red', 'blue']\nmin_players = 2\nresults = 600";

fn flags(more: &str) -> String {
    format!("--game brief --data-dir . --token-secret {SECRET} --admin-token {TOKEN} {more}")
}

fn start(mode: &str, more: &str) -> (TempDir, Server) {
    let folder = TempDir::new().unwrap();
    write_brief(folder.path(), mode);
    let server = Server::start_in(folder.path(), &flags(more));
    (folder, server)
}

fn is_in(stage: MatchStage) -> impl Fn(&ClientCore) -> bool {
    move |it| it.match_status().is_some_and(|it| it.stage == stage)
}

/// Ann and Bob, once their match is in play.
async fn duel(server: &Server) -> [QuicClient; 2] {
    let dialer = server.dialer(server.quic);
    let join = |name: &str| {
        let token = JoinToken::new(&token(SECRET, |it| it.sub = name.into()));
        enter(&dialer, |it| it.token = Some(token))
    };
    let mut both = [join("ann").await.unwrap(), join("bob").await.unwrap()];
    play_until(&mut both[0], is_in(MatchStage::Play)).await;
    both
}

pub fn results(data: &Path) -> Vec<Value> {
    let file = fs::read_to_string(data.join("results.jsonl")).unwrap_or_default();
    let whole = file.split_inclusive('\n').filter(|it| it.ends_with('\n'));
    whole.map(|it| serde_json::from_str(it).unwrap()).collect()
}

/// The outcome, the cause, and each player's identity, `won` and `left`.
fn only_result(data: &Path) -> Value {
    let all = eventually(|| Some(results(data)).filter(|it| !it.is_empty())).expect("no result");
    let [result] = &all[..] else { panic!("{all:?}") };
    let players = result["players"].as_array().unwrap().iter();
    let players: Vec<_> =
        players.map(|it| json!([it["identity"], it["won"], it["left"]])).collect();
    json!([result["outcome"], result["cause"], players])
}

fn abandoned(cause: &str, left: bool) -> Value {
    json!(["abandoned", cause, [["ann", false, left], ["bob", false, left]]])
}

fn await_journalled_match(data: &Path) {
    let has_it = |it: &_| gavel_journal::salvage(&fs::read(it).unwrap_or_default()).is_some();
    eventually(|| journals(data, "running").into_iter().find(has_it))
        .expect("no match was written");
}

#[test]
fn a_quitter_loses_and_the_result_outlasts_a_crash_as_the_winner_is_told() {
    let (folder, server) = start(DUEL, "");
    block_on(async {
        let [mut ann, bob] = duel(&server).await;
        drop(bob);
        play_until(&mut ann, is_in(MatchStage::Results)).await;
        let server = server.restart("KILL", folder.path(), &flags(""));
        let stage = || server.admin("GET rooms/main", "").body["stage"].clone();
        eventually(|| (stage() == "results").then_some(())).expect("it went back into play");
        server.process.stop_with("INT").exited(0);
    });
    let expected = json!(["won", "forfeit", [["ann", true, false], ["bob", false, true]]]);
    assert_eq!(only_result(folder.path()), expected);

    let result = results(folder.path()).remove(0);
    let bob = &result["players"][1];
    assert_eq!(
        (&bob["away"], &bob["data"], bob["seconds_played"].is_f64()),
        (&json!(false), &json!({}), true)
    );
    let journal = format!("journals/running/{}", result["journal"].as_str().unwrap());
    let summary =
        gavel(folder.path(), &format!("replay summary {journal} --json")).exited(0).json();
    assert_eq!(summary["winner"], "red");
}

#[test]
fn a_room_that_is_restored_to_before_its_result_does_not_play_on() {
    let (folder, server) = start(DUEL, "");
    block_on(async {
        let [mut ann, bob] = duel(&server).await;
        await_journalled_match(folder.path());
        let file = journals(folder.path(), "running").remove(0);
        let early = fs::read(&file).unwrap();
        drop(bob);
        play_until(&mut ann, is_in(MatchStage::Results)).await;
        server.process.stop_with("KILL");
        // As a power cut might leave it.
        fs::write(file, early).unwrap();
    });
    let server = Server::start_in(folder.path(), &flags(""));
    let stage = || server.admin("GET rooms/main", "").body["stage"].clone();
    assert_eq!(stage(), "lobby");
    server.process.stop_with("INT").exited(0);
    assert_eq!(only_result(folder.path())[1], "forfeit");
}

#[test]
fn a_match_is_abandoned_when_all_leave_its_room_is_closed_or_the_server_keeps_nothing() {
    for cause in ["everybody_left", "closed", "shutdown"] {
        let (folder, server) = start(&format!("{DUEL}\nforfeit_after = 600"), "--restore false");
        block_on(async {
            let both = duel(&server).await;
            match cause {
                "everybody_left" => drop(both),
                "closed" => assert_eq!(server.admin("DELETE rooms/main", "").status, 200),
                _ => server.process.signal("INT"),
            }
            assert_eq!(only_result(folder.path()), abandoned(cause, cause == "everybody_left"));
        });
        let name = results(folder.path())[0]["journal"].clone();
        let file = folder.path().join("journals/finished").join(name.as_str().unwrap());
        eventually(|| file.exists().then_some(())).expect("its journal was not kept");
    }
}

#[test]
fn a_match_is_abandoned_when_nobody_resumes_or_its_journal_is_damaged() {
    for is_damaged in [false, true] {
        let (folder, server) = start(DUEL, "");
        block_on(async {
            let _both = duel(&server).await;
            await_journalled_match(folder.path());
            server.process.stop_with("KILL");
        });
        if is_damaged {
            let file = journals(folder.path(), "running").remove(0);
            let mut bytes = fs::read(&file).unwrap();
            bytes[2000] ^= 1;
            fs::write(file, bytes).unwrap();
        }
        let _server = Server::start_in(folder.path(), &flags("--resume-grace 1"));
        let cause = if is_damaged { "not_restored" } else { "disconnected" };
        assert_eq!(only_result(folder.path()), abandoned(cause, !is_damaged));
    }
}

#[test]
fn bots_alone_leave_no_result_and_no_journal() {
    let (folder, server) =
        start("kind = 'deathmatch'\ntime_limit = 0.2\nresults = 0.1", "--fill 2");
    let tick = || server.admin("GET rooms/main", "").body["tick"].as_u64();
    eventually(|| (tick() > Some(90)).then_some(())).expect("the room does not tick");
    server.process.stop_with("INT").exited(0);
    assert_eq!((results(folder.path()), journals(folder.path(), "finished")), (vec![], vec![]));
}

#[test]
fn a_match_that_no_journal_could_take_is_abandoned_when_the_server_stops() {
    let (folder, server) = start(DUEL, "");
    // Nothing can be written under a file.
    let all = folder.path().join("journals");
    let block = || fs::remove_dir_all(&all).and_then(|()| fs::write(&all, "")).ok();
    eventually(block).unwrap();
    block_on(async {
        let _both = duel(&server).await;
        server.process.stop_with("INT").exited(0);
    });
    assert_eq!(only_result(folder.path()), abandoned("shutdown", false));
}
