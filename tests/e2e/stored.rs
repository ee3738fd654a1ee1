//! Files from every version of the formats still open, whole.

use std::{
    fs::{self, File},
    path::Path,
    time::Duration,
};

use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_journal::{Reader, Record, Replay};
use gavel_sim::{Modes, SIM_VERSION};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Mock, Server, gavel};

fn v1() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1"))
}

#[test]
fn a_game_folder_loads_without_a_fault() {
    gavel(v1(), "check game --strict --no-cache").exited(0);
}

#[test]
fn a_ban_list_is_read_and_kept_through_a_change() {
    let folder = TempDir::new().unwrap();
    fs::copy(v1().join("bans.json"), folder.path().join("bans.json")).unwrap();
    let flags = "--game swarm --data-dir . --admin-token open-sesame";
    let server = Server::start_in(folder.path(), flags);
    assert_eq!(server.admin("POST bans", r#"{"player": "new"}"#).status, 201);
    let expected = json!([
        { "id": 1, "player": "player-17", "reason": "Cheating.", "until": null },
        { "id": 3, "address": "192.0.2.7", "reason": "", "until": 99_999_999_999_u64 },
        { "id": 4, "player": "new", "reason": "", "until": null },
    ]);
    let server = server.restart("KILL", folder.path(), flags);
    assert_eq!(server.admin("GET bans", "").body["bans"], expected);
}

#[test]
fn results_are_kept_and_those_that_wait_are_delivered() {
    let (folder, backend) = (TempDir::new().unwrap(), Mock::start(|_, _| Some((200, "".into()))));
    let (file, outbox) = (folder.path().join("results.jsonl"), folder.path().join("outbox"));
    fs::copy(v1().join("results.jsonl"), &file).unwrap();
    fs::create_dir(&outbox).unwrap();
    for waiting in fs::read_dir(v1().join("outbox")).unwrap().flatten() {
        fs::copy(waiting.path(), outbox.join(waiting.file_name())).unwrap();
    }
    let hook =
        format!("--webhook-url http://127.0.0.1:{}/ --webhook-secret {:016}", backend.port, 0);
    let flags = format!("--game swarm --data-dir . --drain-timeout 3600 {hook}");
    Server::start_in(folder.path(), &flags).process.stop_with("TERM").exited(0);

    let stored = fs::read_to_string(v1().join("results.jsonl")).unwrap();
    let mut posted =
        Vec::from_iter(backend.await_requests("POST /", 2).into_iter().map(|it| it.body));
    posted.sort();
    assert_eq!(posted, Vec::from_iter(stored.lines().skip(1)));
    assert_eq!(
        (fs::read_to_string(file).unwrap(), fs::read_dir(outbox).unwrap().count()),
        (stored, 0)
    );
}

#[test]
fn a_journal_is_summarised_exported_and_played() {
    let summary = gavel(v1(), "replay summary match.gavel --json").exited(0).json();
    let facts = ["game", "ticks", "events", "restores"].map(|key| summary[key].clone());
    assert_eq!(json!(facts), json!(["pit", 1239, 1476, 1]));
    if summary["sim_version"] == SIM_VERSION {
        assert_eq!(gavel(v1(), "replay verify match.gavel --json").json()["ticks"], 1239);
    }

    let events = gavel(v1(), "replay events match.gavel").stdout;
    let events = events.lines().map(|it| serde_json::from_str::<Value>(it).unwrap());
    let deaths: Vec<_> = events.filter(|it| it["kind"] == "died").collect();
    let fields = json!({ "assist": ["bot-1"], "by": "bot-2", "cause": "rifle", "who": "bot-3" });
    assert_eq!((deaths.len(), &deaths[0]["fields"]), (26, &fields));

    let open = || File::open(v1().join("match.gavel")).unwrap();
    let replay = Replay::read(open(), &Modes::default()).unwrap();
    let mut client = ClientCore::new(ClientConfig::new(""));
    client.handle_stream(&replay.opening(&replay.chapters()[0]), Duration::ZERO);
    for cue in replay.chapters().iter().flat_map(|it| replay.packets(it).unwrap()) {
        client.handle_stream(&cue.stream, Duration::ZERO);
    }
    assert_eq!(client.roster().map(|it| it.score.deaths).sum::<u32>(), 26);

    // The ids in its events and snapshots must still mean what they did.
    let Some(Ok(Record::Game(game))) = Reader::new(open()).unwrap().next() else { panic!() };
    for (table, names) in client.rules().unwrap().names() {
        assert!(game.names.get(table).is_none_or(|recorded| *recorded == names), "{table}");
    }
}

#[test]
fn a_match_that_an_earlier_simulation_left_running_is_abandoned_with_its_scores() {
    let journal = fs::read(v1().join("match.gavel")).unwrap();
    let (_, result) = gavel_journal::salvage(&journal).unwrap();
    let deaths: u32 = result.players.iter().map(|it| it.score.deaths).sum();
    assert_eq!((&*result.game, result.outcome), ("pit", gavel_sim::MatchOutcome::Abandoned));
    assert!(deaths > 0 && result.players.iter().all(|it| !it.class.is_empty()), "{result:?}");
}
