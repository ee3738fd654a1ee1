//! What a newcomer runs first.

use std::fs;

use crate::support::{ANY_PORTS, Process, assert_has, command, gavel};

#[test]
fn the_demo_scrolls_a_feed_takes_more_bots_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let mut demo = Process::start(&mut command(folder.path(), &format!("demo {ANY_PORTS}")));
    let advice = demo.await_line(|line| line.contains("gavel bots"));
    let (_, advised) = advice.split_once("gavel ").unwrap();
    gavel(folder.path(), &format!("{advised} --count 1 --duration 1 --json")).played(1);
    for news in [" killed bot-", " respawned", " picked up "] {
        demo.await_line(|line| line.contains(news));
    }

    let ended = demo.stop_with("INT");
    assert_has(&ended.exited(0).stdout, "http://127.0.0.1:");
    assert!(!ended.stdout.contains("someone"), "{}", ended.stdout);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

/// Everybody hurts every enemy, revives the team's dead, and spawns on a weapon.
const BRAWL: &str = r#"
version = 1
name = "brawl"
slot.hand = {}
weapon.stick = { slot = "hand", refire = 1, step = [], pickup = { radius = 20 } }

[mode]
kind = "team_deathmatch"
teams = ["red", "blue"]
lobby_players = 5
lobby = 0.2
warmup = 0.2
score_limit = 4
results = 0.2

[class.monk]
abilities = ["glare", "pray"]
attributes = { health = 90, max_health = 90, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }

[ability.glare]
trigger = "passive"
cooldown = 0.2
step = [{ target = "area", radius = 50, outcomes = [{ damage = { base = 5, random = 10 } }] }]

[ability.pray]
trigger = "passive"
cooldown = 0.05
step = [{ target = "area", radius = 50, affects = ["allies", "dead"], outcomes = [{ revive = 1 }] }]
"#;

const YARD: &str = r#"
version = 1
bounds = { min = [-9, -1, -9], max = [9, 8, 9] }
box = [{ min = [-9, -1, -9], max = [9, 0, 9] }]
spawn = [{ at = [-8, 0, 0] }, { at = [-4, 0, 0] }, { at = [0, 0, 0] }, { at = [4, 0, 0] }, { at = [8, 0, 0] }]
spawner = [{ weapons = ["stick"], at = [0, 0, 2] }]
"#;

#[test]
fn the_feed_of_a_designers_game_tells_a_whole_match_and_the_restart() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), BRAWL).unwrap();
    fs::write(folder.path().join("level.toml"), YARD).unwrap();
    let args = format!("demo --game . --bots 5 {ANY_PORTS}");
    let mut demo = Process::start(&mut command(folder.path(), &args));
    for news in [" monk] with glare, assisted by bot-", " monk] revived bot-", "Match 2 begins"] {
        demo.await_line(|line| line.contains(news));
    }

    let ended = demo.stop_with("INT");
    let mut rest = ended.exited(0).stdout.as_str();
    let first_match = rest.split("== Match ").nth(1).unwrap();
    assert_eq!(first_match.matches(" monk] used glare").count(), 1, "{rest}");
    let (until_second, _) = rest.split_once("Match 2 begins").unwrap();
    assert_eq!(until_second.matches("Lobby: restarting").count(), 1, "{rest}");
    for next in [
        "== Warm-up: counting down",
        "== Match 1 begins: first to 4 points",
        " took the stick",
        " monk] killed bot-",
        "== Match 1 is over: ",
        "(red ",
        "points  kills  deaths  assists",
        "[blue monk]",
        "== Lobby: restarting",
        "== Match 2 begins",
    ] {
        assert_has(rest, next);
        rest = rest.split_once(next).unwrap().1;
    }
}
