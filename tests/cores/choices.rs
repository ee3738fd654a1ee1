//! Joining as a class of one's choice, or to watch.

use gavel_protocol::{CloseReason, EntityKind, PlayerInfo, TeamId};
use gavel_testkit::{Harness, ms};

use crate::skirmish::{choose, seen, skirmish};

fn info(room: &Harness, index: usize) -> PlayerInfo {
    let player = room.peers[index].core.player();
    room.server.world().roster().find(|info| Some(info.id) == player).unwrap()
}

fn class_played(room: &Harness, index: usize) -> &str {
    let core = &room.peers[index].core;
    assert!(room.peers[index].is_alive());
    core.rules().unwrap().classes().name(core.character().unwrap().class())
}

#[test]
fn a_client_gets_its_class_and_the_server_evens_the_teams() {
    let mut room = skirmish("");
    let all = [Some("mage"), Some("mage"), None].map(|class| choose(&mut room, class, false));
    assert_eq!(all.map(|index| class_played(&room, index)), ["mage", "mage", "scout"]);
    assert_eq!(all.map(|index| info(&room, index).team), [0, 1, 0].map(|it| Some(TeamId(it))));
}

#[test]
fn a_spectator_sees_the_match_and_plays_its_class_when_it_asks() {
    let mut room = skirmish("");
    choose(&mut room, None, false);
    let watcher = choose(&mut room, Some("mage"), true);
    assert_eq!((info(&room, watcher).spectator, info(&room, watcher).team), (true, None));
    assert!(!room.peers[watcher].is_alive());
    assert_eq!(seen(&room, watcher, EntityKind::Character), 1);
    room.assert_in_step(watcher);

    room.peers[watcher].give("Action.Match.Play");
    room.run(ms(400));
    assert_eq!(class_played(&room, watcher), "mage");
    assert_eq!(info(&room, watcher).team, Some(TeamId(1)));
}

#[test]
fn a_class_that_players_cannot_be_closes_with_the_choices() {
    let mut room = skirmish("");
    for (asked, shown) in [("Mage", "Mage"), ("barrel", "barrel"), ("", ""), ("\x1b[2J", "[2J")] {
        let index = choose(&mut room, Some(asked), false);
        assert_eq!(
            room.peers[index].close().unwrap().to_string(),
            format!("there is no such class to play: \"{shown}\" is not one of scout, mage")
        );
    }
    let stats = room.stats();
    assert_eq!((stats.closes(CloseReason::UnknownClass), stats.joins, stats.leaves), (4, 0, 0));
}

#[test]
fn more_choices_than_a_close_can_hold_are_counted() {
    let attributes =
        "health = 1, max_health = 1, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0";
    let class = |number| format!("[class.c{number}]\nattributes = {{ {attributes} }}\n");
    let mut room = skirmish(&(0..98).map(class).collect::<String>());
    let index = choose(&mut room, Some(&"x".repeat(500)), false);
    let detail = &room.peers[index].close().unwrap().detail;
    let (listed, omitted) = detail.strip_suffix(" more").unwrap().split_once(" and ").unwrap();
    assert_eq!(listed.split(", ").count() + omitted.parse::<usize>().unwrap(), 100, "{detail}");
}
