//! `gavel serve --watch`.

use std::{fs, path::Path};

use gavel_client_sim::{ClientConfig, ClientCore, quic::QuicClient};
use gavel_protocol::{Event, Input, Refusal};
use gavel_sim::defs::Verb;
use gavel_testkit::room_flag;
use tempfile::TempDir;

use crate::support::{ANY_PORTS, Server, block_on, gavel};

const RELOADS: &str = "gavel_reloads_total";
const FAILED: &str = "gavel_reloads_failed_total";
const NO_JUMPING: &str = "[[rule]]\naction = 'Action.Move.Jump'\n\
    blocked_phases = ['InGame']\nreason = 'The floor is sticky.'\n";

/// The default gating table, and then `rule`.
fn gating(rule: &str) -> String {
    let arena = gavel_sim::Source::embedded("arena").unwrap();
    format!("{}\n{rule}", arena.file("gating.toml").unwrap())
}

/// A folder whose game `mine` extends `swarm`, with a gating table of its own.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let swarm = gavel_sim::Source::embedded("swarm").unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    let manifest = format!("extends = 'swarm'\n{}", swarm.file("game.toml").unwrap());
    write(&folder, "game.toml", &manifest);
    write(&folder, "gating.toml", &gating(""));
    folder
}

fn path(folder: &TempDir, file: &str) -> std::path::PathBuf {
    folder.path().join("mine").join(file)
}

fn write(folder: &TempDir, file: &str, text: &str) {
    fs::write(path(folder, file), text).unwrap();
}

fn serve(folder: &Path) -> Server {
    Server::start_in(folder, "--game mine --watch")
}

async fn play_until<T>(
    client: &mut QuicClient,
    mut done: impl FnMut(&mut ClientCore) -> Option<T>,
) -> T {
    loop {
        client.exchange().await.unwrap();
        let now = client.now();
        while client.core_mut().give_input(Input::default(), now).is_some() {}
        if let Some(found) = done(client.core_mut()) {
            return found;
        }
    }
}

async fn join(server: &Server) -> QuicClient {
    let core = ClientCore::new(ClientConfig::new("designer"));
    server.dialer(server.quic).connect(core).await.unwrap()
}

async fn jump(client: &mut QuicClient) -> Result<(), Refusal> {
    let is_ready = |it: &gavel_sim::Character| it.is_alive() && it.is_grounded();
    play_until(client, |core| core.character().is_some_and(is_ready).then_some(())).await;
    let given = client.core_mut().give_intent(Verb::Jump.intent()).unwrap();
    let answer = |(_, event)| match event {
        Event::Accepted { intent } if intent == given => Some(Ok(())),
        Event::Refused { intent, refusal } if intent == Some(given) => Some(Err(refusal)),
        _ => None,
    };
    play_until(client, |core| std::iter::from_fn(|| core.poll_event()).find_map(answer)).await
}

#[test]
fn a_rule_that_is_edited_mid_match_changes_the_answer() {
    let folder = folder();
    let server = serve(folder.path());
    block_on(async {
        let mut client = join(&server).await;
        assert_eq!(jump(&mut client).await, Ok(()));
        let pawn = client.core().character().unwrap().entity();

        // As an editor saves: beside its swap file, to another name, and then over the old one.
        write(&folder, ".gating.toml.swp", "\0junk");
        write(&folder, "gating.toml~", &gating(""));
        write(&folder, "gating.toml.tmp", &gating(NO_JUMPING));
        fs::rename(path(&folder, "gating.toml.tmp"), path(&folder, "gating.toml")).unwrap();
        play_until(&mut client, |core| (core.stats().reloads == 1).then_some(())).await;

        let refusal = jump(&mut client).await.unwrap_err();
        assert!(refusal.to_string().contains("The floor is sticky."), "{refusal}");
        assert_eq!(client.core().character().unwrap().entity(), pawn);
        assert_eq!(client.core().stats().decode_errors, 0);
    });
    assert_eq!((server.metric(RELOADS), server.metric(FAILED)), (1.0, 0.0));
}

#[test]
fn a_broken_edit_is_reported_as_check_would_and_the_old_game_goes_on() {
    let folder = folder();
    let mut server = serve(folder.path());
    block_on(async {
        let mut client = join(&server).await;
        assert_eq!(jump(&mut client).await, Ok(()));
        write(&folder, "gating.toml", &gating(&NO_JUMPING.replace("InGame", "InGane")));
        play_until(&mut client, |_| (server.metric(FAILED) == 1.0).then_some(())).await;
        assert_eq!(jump(&mut client).await, Ok(()));
        assert_eq!((server.metric(RELOADS), client.core().stats().reloads), (0.0, 0));

        write(&folder, "gating.toml", &gating(NO_JUMPING));
        play_until(&mut client, |core| (core.stats().reloads == 1).then_some(())).await;
        assert!(jump(&mut client).await.is_err());
    });
    let logged = server.process.await_line(|line| line.contains("InGane"));
    let logged: serde_json::Value = serde_json::from_str(&logged).unwrap();
    write(&folder, "gating.toml", &gating(&NO_JUMPING.replace("InGame", "InGane")));
    let checked = gavel(folder.path(), "check mine");
    crate::support::assert_has(&checked.exited(1).stdout, logged["message"].as_str().unwrap());
}

#[test]
fn the_folder_may_vanish_and_come_back_as_another() {
    let (folder, other) = (folder(), folder());
    let server = serve(folder.path());
    fs::remove_dir_all(folder.path().join("mine")).unwrap();
    server.await_metric(FAILED, |count| count == 1.0);
    let manifest = fs::read_to_string(path(&other, "game.toml")).unwrap();
    write(&other, "game.toml", &manifest.replace("name = \"swarm\"", "name = \"hive\""));
    fs::rename(other.path().join("mine"), folder.path().join("mine")).unwrap();
    server.await_metric(RELOADS, |count| count == 1.0);
    assert_eq!(server.info()["game"], "hive");
}

#[test]
fn an_enemy_crosses_a_bridge_that_is_built_mid_match() {
    // The bridge is off the straight way, so with the old mesh or none it never gets there.
    let level = |bridge: &str| {
        format!(
            "version = 1
            bounds = {{ min = [-8, 0, -8], max = [8, 14, 8] }}
            box = [{{ min = [-7, 0, -7], max = [-4, 10, 3] }}, {{ min = [4, 0, -7], max = [7, 10, 3] }}, {bridge}]
            spawn = [{{ at = [0, 0, 6] }}]
            spawner = [{{ at = [-5.5, 10, -5], characters = ['walker'], mind = 'ringer' }}]"
        )
    };
    let ringer = "version = 1
        flag.rung = {}
        prop.bell = { at = [5.5, 10, -6], size = [0.5, 1.5, 0.5], use.outcomes = [{ flag = 'rung' }] }
        [mind.ringer]
        fact.rung = 'flag.rung'
        goal.ring = { priority = 1, wants = 'rung' }
        action.ring = { ask = 'Action.Interact.Instant', prop = 'bell', gives = 'rung', retry = 0.2 }";
    let folder = folder();
    write(&folder, "ringer.toml", ringer);
    write(&folder, "level.toml", &level(""));
    let server = Server::start_in(folder.path(), "--game mine --watch --fill 2");
    let has_rung = |core: &ClientCore| {
        let (rules, room_state) = core.rules().zip(core.room_state())?;
        Some(room_flag(room_state, rules, "rung")? == 1)
    };
    block_on(async {
        let mut client = join(&server).await;
        assert!(!play_until(&mut client, |core| has_rung(core)).await);
        write(&folder, "level.toml", &level("{ min = [-4, 9, 1], max = [4, 10, 3] }"));
        play_until(&mut client, |core| has_rung(core).filter(|&it| it)).await;
    });
    assert_eq!((server.metric(RELOADS), server.metric(FAILED)), (1.0, 0.0));
}

#[test]
fn watching_an_embedded_game_says_what_to_do() {
    let folder = TempDir::new().unwrap();
    let ended = gavel(folder.path(), &format!("serve {ANY_PORTS} --watch"));
    ended.failed_with(2, &["\"arena\" is built into the binary", "gavel init DIR"]);
}
