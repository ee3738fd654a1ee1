//! Whole matches of the shipped game. Bots must use all of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use gavel_ai::Behavior;
use gavel_protocol::{Cause, Event, MatchStage, PlayerId, PlayerInfo, WeaponResult};
use gavel_sim::{Rules, Source};

use crate::room::Room;

fn arena() -> Source {
    Source::embedded("arena").unwrap()
}

/// What is kept of a room, for the tests to share.
struct Played {
    rules: Arc<Rules>,
    roster: Vec<PlayerInfo>,
    events: Vec<Event>,
}

static ROOMS: LazyLock<[Played; 2]> = LazyLock::new(|| {
    [1, 2].map(|seed| {
        let room = Room::new(&arena(), Behavior::Fight, 12, 0, seed).after(100);
        Played {
            roster: room.rig.world.roster().collect(),
            rules: room.rig.rules,
            events: room.rig.events,
        }
    })
});

fn events() -> impl Iterator<Item = &'static Event> {
    ROOMS.iter().flat_map(|room| &room.events)
}

fn assert_all_seen<'a>(all: impl Iterator<Item = &'a str>, seen: impl Iterator<Item = &'a str>) {
    let seen: BTreeSet<_> = seen.collect();
    let missing: Vec<_> = all.filter(|name| !seen.contains(name)).collect();
    assert!(missing.is_empty(), "never seen: {missing:?}");
}

#[test]
fn every_ability_is_committed() {
    let abilities = ROOMS[0].rules.abilities();
    let granted = ROOMS[0].rules.classes().iter().flat_map(|(_, class)| &class.abilities);
    let committed = events().filter_map(|event| match event {
        Event::AbilityCommitted { ability, .. } => Some(abilities.name(*ability)),
        _ => None,
    });
    assert_all_seen(granted.map(|&id| abilities.name(id)).chain(["rifle:reload"]), committed);
}

#[test]
fn every_weapon_hurts_another_player() {
    let weapons = ROOMS[0].rules.weapons();
    let hurting = events().filter_map(|event| match *event {
        Event::Damaged { cause: Cause::Weapon(id), victim, instigator, .. } => {
            (victim.player.is_some() && instigator != Some(victim)).then(|| weapons.name(id))
        }
        _ => None,
    });
    assert_all_seen(weapons.names(), hurting);
}

#[test]
fn every_pickup_is_collected_and_weapons_are_taken_in_every_way() {
    let pickups = ROOMS[0].rules.pickups();
    let collected = events().filter_map(|event| match event {
        Event::Collected { pickup, .. } => Some(pickups.name(*pickup)),
        _ => None,
    });
    // The rest are for imported levels.
    let level = arena().file("level.toml").unwrap().to_owned();
    let is_placed = |name: &&str| level.contains(&format!("kind = \"{name}\""));
    assert_all_seen(pickups.names().filter(is_placed), collected);
    for wanted in [WeaponResult::Refilled, WeaponResult::Accepted, WeaponResult::Stored] {
        let is_wanted =
            |it: &Event| matches!(it, Event::WeaponTaken { result, .. } if *result == wanted);
        assert!(events().any(is_wanted), "{wanted:?}");
    }
}

#[test]
fn allies_are_healed_and_revived_and_crates_are_broken() {
    assert!(events().any(|it| matches!(it, Event::Restored { who, instigator: Some(by), cause: Cause::Ability(_), .. } if who != by)));
    assert!(events().any(|it| matches!(it, Event::Revived { .. })));
    assert!(events().any(|it| matches!(it, Event::Broken { .. })));
}

#[test]
fn no_class_is_hopeless() {
    let mut tallies = BTreeMap::<&str, (u32, u32)>::new();
    for room in ROOMS.iter() {
        let class =
            |player: PlayerId| room.rules.classes().name(room.roster[player.0 as usize].class);
        for event in &room.events {
            if let Event::Died { victim, killer: Some(killer), .. } = event {
                tallies.entry(class(killer.player.unwrap())).or_default().0 += 1;
                tallies.entry(class(victim.player.unwrap())).or_default().1 += 1;
            }
        }
    }
    println!("kills and deaths: {tallies:?}");
    assert_eq!(tallies.len(), 3);
    assert!(tallies.values().all(|&(kills, deaths)| kills * 5 >= deaths * 2), "{tallies:?}");
}

#[test]
fn fighters_are_seldom_refused() {
    let refused: Vec<_> = events().filter(|it| matches!(it, Event::Refused { .. })).collect();
    let accepted = events().filter(|it| matches!(it, Event::Accepted { .. })).count();
    println!("{} refused, {accepted} accepted", refused.len());
    assert!(refused.len() * 50 <= accepted, "{refused:#?}");
}

#[test]
fn eight_bots_finish_a_match_and_begin_another_within_ninety_seconds() {
    let room = Room::new(&arena(), Behavior::Fight, 8, 3, 3).after(90);
    let mut stages: Vec<_> = room
        .rig
        .events
        .iter()
        .filter_map(|event| match event {
            Event::MatchUpdated(status) => Some(status.stage),
            _ => None,
        })
        .collect();
    stages.dedup();
    let round = [
        MatchStage::Play,
        MatchStage::Results,
        MatchStage::Lobby,
        MatchStage::WarmUp,
        MatchStage::Play,
    ];
    assert!(stages.windows(round.len()).any(|it| it == round), "{stages:?}");
    room.assert_nobody_is_stuck();
}

#[test]
fn the_switch_to_deathmatch_that_the_game_describes_plays() {
    let manifest = arena()
        .file("game.toml")
        .unwrap()
        .replace("kind = \"team_deathmatch\"", "kind = \"deathmatch\"");
    let lines: Vec<_> = manifest.lines().filter(|line| !line.starts_with("teams =")).collect();
    let source = arena().with_file("game.toml", lines.join("\n"));
    let room = Room::new(&source, Behavior::Fight, 8, 0, 4).after(25);
    assert!(room.rig.world.roster().all(|player| player.team.is_none()));
    assert!(room.kills() >= 5, "{}", room.kills());
}

#[test]
fn a_class_that_the_bots_have_never_met_is_played_in_full() {
    let source = arena().with_file("stranger.toml", include_str!("stranger.toml"));
    // Fights come within a bite's reach about once in a match, so one match may have none.
    let mut rooms = (5..15).map(|seed| Room::new(&source, Behavior::Fight, 16, 0, seed).after(45));
    let first = rooms.next().unwrap();
    let rules = Arc::clone(&first.rig.rules);
    let mut unseen = rules.classes()[rules.classes().id("stranger").unwrap()].abilities.clone();
    let all_landed =
        [first].into_iter().chain(rooms).flat_map(|room| room.rig.events).any(|event| {
            if let Event::Damaged { cause: Cause::Ability(id), .. }
            | Event::Restored { cause: Cause::Ability(id), .. } = event
            {
                unseen.retain(|&other| other != id);
            }
            unseen.is_empty()
        });
    let names: Vec<&str> = unseen.iter().map(|&id| rules.abilities().name(id)).collect();
    assert!(all_landed, "never seen: {names:?}");
}
