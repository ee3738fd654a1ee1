//! Files from every version of the formats still open, whole.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_journal::{Encoder, Reader, Record, Recorder, Replay, TickRecord};
use gavel_protocol::{EntityKind, EntityView, Holder, LooseId, Value as Variable};
use gavel_sim::{Directive, Modes, SIM_VERSION, World};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Mock, Server, gavel};

fn v1() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1"))
}

fn journal(folder: &str) -> PathBuf {
    v1().with_file_name(folder).join("match.gavel")
}

fn ticks(file: &Path) -> Vec<TickRecord> {
    let records = Reader::new(File::open(file).unwrap()).unwrap().map(Result::unwrap);
    records.flat_map(|it| if let Record::Ticks(ticks) = it { ticks } else { Vec::new() }).collect()
}

/// The fields of each event of one kind.
fn exported(file: &Path, kind: &str) -> Value {
    let lines = gavel(file.parent().unwrap(), "replay events match.gavel").exited(0).stdout.clone();
    let events = lines.lines().map(|it| serde_json::from_str::<Value>(it).unwrap());
    events.filter(|it| it["kind"] == kind).map(|it| it["fields"].clone()).collect()
}

/// A viewer that joins at a chapter, and watches so many packets of it.
fn viewer(file: &Path, chapter: usize, packets: usize) -> ClientCore {
    let replay = Replay::read(File::open(file).unwrap(), &Modes::default()).unwrap();
    let (chapter, mut client) =
        (&replay.chapters()[chapter], ClientCore::new(ClientConfig::new("")));
    client.handle_stream(&replay.opening(chapter), Duration::ZERO);
    for packet in replay.packets(chapter).unwrap().iter().take(packets) {
        client.handle_stream(&packet.stream, Duration::ZERO);
        if !packet.datagram.is_empty() {
            client.handle_datagram(&packet.datagram, Duration::ZERO);
        }
    }
    client
}

/// The name of what somebody is seen to carry.
fn carried(client: &ClientCore) -> &str {
    let child = client.entities().iter().find(|it| it.parent.is_some()).unwrap();
    let carrier = client.view().unwrap().get(child.parent.unwrap()).unwrap();
    assert_eq!((child.kind, carrier.player.is_some()), (EntityKind::Loose, true));
    client.rules().unwrap().loose().name(LooseId(child.def))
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

    let deaths = exported(&journal("v1"), "died");
    let fields = json!({ "assist": ["bot-1"], "by": "bot-2", "cause": "rifle", "who": "bot-3" });
    assert_eq!((deaths.as_array().unwrap().len(), &deaths[0]), (26, &fields));

    let open = || File::open(v1().join("match.gavel")).unwrap();
    let replay = Replay::read(open(), &Modes::default()).unwrap();
    let mut client = ClientCore::new(ClientConfig::new(""));
    client.handle_stream(&replay.opening(&replay.chapters()[0]), Duration::ZERO);
    for cue in replay.chapters().iter().flat_map(|it| replay.packets(it).unwrap()) {
        client.handle_stream(&cue.stream, Duration::ZERO);
    }
    assert_eq!(client.roster().map(|it| it.score.deaths).sum::<u32>(), 26);

    // An intent's subject is not mapped by name, so the ids that it can hold must mean what they
    // did. Its action is, so that need only still exist.
    let Some(Ok(Record::Game(game))) = Reader::new(open()).unwrap().next() else { panic!() };
    for (table, names) in client.rules().unwrap().names() {
        let Some(recorded) = game.names.get(table) else { continue };
        match table {
            "actions" => assert!(recorded.iter().all(|it| names.contains(&it.as_str()))),
            _ => assert_eq!(*recorded, names, "{table}"),
        }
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

#[test]
fn flags_become_variables_and_a_carried_object_a_child() {
    let file = journal("v1-flags");
    let summary =
        gavel(file.parent().unwrap(), "replay summary match.gavel --json").exited(0).json();
    assert_eq!(json!([summary["ticks"], summary["ending"]]), json!([720, "closed"]));
    let flags = json!([
        { "flag": "alarm", "value": 3.0 },
        { "flag": "quest", "value": 7.0, "who": "bo" },
        { "flag": "password", "value": 9.0 },
        { "flag": "alarm", "value": 0.0 },
    ]);
    assert_eq!(exported(&file, "flag_changed"), flags);
    let healed = json!([{ "who": "ada", "by": "ada", "cause": "bandage", "pool": "health", "amount": 30.0 }]);
    assert_eq!(exported(&file, "restored"), healed);

    let alarm = |client: &ClientCore| {
        let id = client.rules().unwrap().variables().id("alarm").unwrap();
        client.room_state().unwrap().variables().stored(id, Holder::Room)
    };
    let (joined, finished) = (viewer(&file, 1, 2), viewer(&file, 1, usize::MAX));
    assert_eq!([&joined, &finished].map(alarm), [3, 0].map(|it| Some(Variable::Integer(it))));
    assert_eq!(carried(&joined), "keg");

    let directives = Vec::from_iter(ticks(&file).into_iter().flat_map(|it| it.input.directives));
    let placed = directives.iter().filter(|it| matches!(it, Directive::Place(_)));
    let set = directives.iter().filter(|it| matches!(it, Directive::SetVariable { .. }));
    assert_eq!((placed.count(), set.count()), (5, 4));
    assert!(gavel_journal::salvage(&fs::read(file).unwrap()).is_some());
}

/// As if this release gave the same files other ids: some of the journal's names are exchanged.
#[test]
fn ids_are_mapped_by_their_recorded_names() {
    let bytes = fs::read(journal("v1-flags")).unwrap();
    let mut reader = Reader::new(&bytes[..]).unwrap();
    let (header, header_end) = (reader.header().clone(), reader.whole_bytes() as usize);
    let Some(Ok(Record::Game(recorded))) = reader.next() else { panic!("it holds no game") };
    let (mut game, game_end) = ((*recorded).clone(), reader.whole_bytes() as usize);
    for table in game.names.values_mut() {
        for pair in [["keg", "brick"], ["health", "mana"], ["alarm", "password"]] {
            if let [Some(a), Some(b)] = pair.map(|name| table.iter().position(|it| it == name)) {
                table.swap(a, b);
            }
        }
    }
    // A new file's second record is that game.
    let world = World::new(game.load(header.tick_rate, &Modes::default()).unwrap(), 0);
    let mut recorder = Recorder::new(game.into(), &world, Vec::new(), Default::default());
    let new = Encoder::default().file_start(&header, &recorder.batches().next().unwrap()).unwrap();
    let mut reader = Reader::new(&new[..]).unwrap();
    let start = reader.whole_bytes() as usize;
    reader.next();
    let record = &new[start..reader.whole_bytes() as usize];
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("match.gavel");
    fs::write(&file, [&bytes[..header_end], record, &bytes[game_end..]].concat()).unwrap();

    assert_eq!(exported(&file, "restored")[0]["pool"], "mana");
    assert_eq!(exported(&file, "flag_changed")[0]["flag"], "password");
    assert_eq!(carried(&viewer(&file, 1, 2)), "brick");
}

/// Format 2 stores snapshots in the protocol's coding. If this fails, that coding has changed: raise
/// the journal's `FORMAT_VERSION`, and keep a reader for format 2 beside the one for format 1.
#[test]
fn the_snapshots_of_format_2_still_mean_what_they_did() {
    let file = journal("v2");
    let entities = Vec::from_iter(ticks(&file).into_iter().flat_map(|it| it.snapshot).flatten());
    let sum = entities
        .iter()
        .flat_map(numbers)
        .fold(0_u64, |sum, it| sum.wrapping_mul(1_000_003).wrapping_add(it as u64));
    // Both were taken from the world as it was recorded.
    assert_eq!((entities.len(), sum), (1480, 6_779_445_855_117_893_165));
    assert_eq!(carried(&viewer(&file, 1, usize::MAX)), "keg");
    assert_eq!(exported(&file, "flag_changed"), json!([{ "flag": "alarm", "value": 3.0 }]));
}

/// Every field that format 2 has.
fn numbers(it: &EntityView) -> Vec<i64> {
    let maybe = |id: Option<u32>| id.map_or(-1, i64::from);
    let mut all = vec![it.id.0.into(), it.kind as i64, it.def.into(), it.warps.into()];
    all.extend([it.position, it.velocity].into_iter().flat_map(|it| it.to_array()).map(i64::from));
    all.extend([it.yaw.steps(), it.pitch.steps()].map(i64::from));
    all.extend([it.health, it.max_health].map(i64::from));
    all.extend(
        [it.player.map(|id| id.0), it.owner.map(|id| id.0), it.parent.map(|id| id.0)].map(maybe),
    );
    all.extend([it.team.map(|id| id.0.into()), it.weapon.map(|id| id.0.into())].map(maybe));
    all.extend(it.states.iter().map(|id| i64::from(id.0)).chain([-1]));
    all.extend(it.effects.iter().map(|id| i64::from(id.0)));
    all
}
