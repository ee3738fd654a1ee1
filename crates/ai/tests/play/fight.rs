use std::collections::BTreeSet;

use gavel_ai::Behavior;
use gavel_protocol::{Buttons, Event};
use gavel_sim::{Character, Source};

use crate::room::{HZ, Room};

/// The arena with a match that starts at once and never ends. `mode` is the rest of its `[mode]`.
fn endless(mode: &str) -> Source {
    let manifest = format!(
        "version = 1\nname = 'endless'\n[mode]\nrespawn_delay = 2\nrespawn_forced = 6\n{mode}"
    );
    Source::embedded("arena").unwrap().with_file("game.toml", manifest)
}

fn arena() -> Source {
    endless("kind = 'deathmatch'")
}

fn gunslingers() -> Source {
    endless("kind = 'deathmatch'\nclass = 'gunslinger'")
}

/// A bare floor, and `things`.
fn yard(things: &str) -> String {
    format!("version = 1\nbounds = {{ min = [-15, 0, -15], max = [15, 9, 15] }}\n{things}")
}

fn longest_death(room: &Room) -> usize {
    let lives =
        room.traces.iter().flat_map(|trace| trace.chunk_by(|a, b| a.1.life() == b.1.life()));
    lives.map(|life| life.iter().filter(|(_, me)| !me.is_alive()).count()).max().unwrap()
}

#[test]
fn on_old_news_fighters_still_kill_and_the_living_are_seldom_refused() {
    let room = Room::new(&arena(), Behavior::Fight, 8, 6, 2).after(40);
    assert!(room.kills() >= 8, "{}", room.kills());
    // It cannot know at once that it has died.
    let while_alive = |event: &&Event| {
        matches!(event, Event::Refused { refusal, .. }
            if refusal.blockers.iter().all(|blocker| blocker.name != "Dead"))
    };
    let refused: Vec<_> = room.rig.events.iter().filter(while_alive).collect();
    assert!(refused.len() <= 8, "{refused:#?}");
}

#[test]
fn a_lone_fighter_roams_the_arena_and_holds_its_fire() {
    // With nothing to fetch or break.
    let level = arena().file("level.toml").unwrap().to_owned();
    let (shapes, things) = level.split_once("\npickup = [").unwrap();
    let bare = format!("{shapes}\n{}", &things[things.find("[[solid]]").unwrap()..]);
    let room =
        Room::new(&arena().with_file("level.toml", bare), Behavior::Fight, 1, 0, 3).after(180);
    let cell = |at: glam::Vec3| (at / 14.0).floor().as_ivec3().with_y(0).to_array();
    let visited: BTreeSet<_> = room.traces[0].iter().map(|(_, me)| cell(me.position())).collect();
    assert!(visited.len() >= 14, "only {} of 16 squares", visited.len());
    assert!(room.traces[0].iter().all(|(input, _)| !input.buttons.contains(Buttons::FIRE)));
    room.assert_nobody_is_stuck();
}

#[test]
fn fighters_hold_fire_behind_a_wall_and_go_around_it() {
    let level = "version = 1
        bounds = { min = [-15, 0, -15], max = [15, 9, 15] }
        box = [{ min = [-1, 0, -8], max = [1, 5, 8] }]
        spawn = [{ at = [-4, 0, 0], facing = -90 }, { at = [4, 0, 0], facing = 90 }]";
    let room =
        Room::new(&gunslingers().with_file("level.toml", level), Behavior::Fight, 2, 0, 4).after(1);
    assert_eq!(room.rig.count(|event| matches!(event, Event::Traced { .. })), 0);
    assert!(room.after(30).kills() >= 1);
}

#[test]
fn the_seed_decides_the_match() {
    let hash = |seed| Room::new(&arena(), Behavior::Fight, 4, 0, seed).after(4).rig.world.hash();
    assert_eq!(hash(5), hash(5));
    assert_ne!(hash(5), hash(6));
}

#[test]
fn the_dead_ask_to_respawn_before_they_are_made_to() {
    let room = Room::new(&arena(), Behavior::Fight, 8, 0, 7).after(20);
    assert!((2 * HZ..3 * HZ).contains(&longest_death(&room)), "{}", longest_death(&room));
}

#[test]
fn the_dead_wait_a_little_longer_near_an_ally_who_can_revive() {
    let clerics = endless("kind = 'team_deathmatch'\nteams = ['red', 'blue']\nclass = 'cleric'");
    let room = Room::new(&clerics, Behavior::Fight, 10, 0, 8).after(40);
    assert!((4 * HZ..5 * HZ).contains(&longest_death(&room)), "{}", longest_death(&room));
}

#[test]
fn a_lone_fighter_holds_its_fire_and_keeps_out_of_hazards() {
    let level = yard(
        "spawn = [{ at = [-12, 0, 0] }]
        hazard = [
            { area = 'fire_pit', at = [0, 0, 0] },
            { area = 'fire_pit', at = [6, 0, 6] },
            { area = 'fire_pit', at = [-6, 0, -6] },
        ]",
    );
    let room = Room::new(&gunslingers().with_file("level.toml", level), Behavior::Fight, 1, 0, 9);
    let room = room.after(90);
    assert!(room.traces[0].iter().any(|(_, me)| me.position().x > 8.0));
    assert!(room.traces[0].iter().all(|(input, _)| !input.buttons.contains(Buttons::FIRE)));
    assert_eq!(room.rig.count(|event| matches!(event, Event::Damaged { .. })), 0);
}

#[test]
fn an_empty_weapon_is_thrown_away_and_the_next_is_fired() {
    let class = "version = 1
        [class.miser]
        weapons = ['one_shot', 'revolver']
        attributes = { health = 9000, max_health = 9000, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }
        [weapon.one_shot]
        slot = 'big_gun'
        refire = 0.1
        magazine = 1
        step = [{ target = 'ray', range = 50, outcomes = [{ damage = 500 }] }]";
    let source = endless("kind = 'deathmatch'\nclass = 'miser'")
        .with_file("miser.toml", class)
        .with_file("level.toml", yard("spawn = [{ at = [-5, 0, 0] }, { at = [5, 0, 0] }]"));
    let room = Room::new(&source, Behavior::Fight, 2, 0, 10).after(4);
    // It may well tread on the empty one later, and so have it again.
    let revolver = room.rig.rules.weapons().id("revolver").unwrap();
    let has_only_fired_the_revolver_twice = |(_, me): &(_, Character)| matches!(me.weapons(), [left] if (left.def(), left.magazine()) == (revolver, Some(4)));
    assert!(room.traces.iter().all(|trace| trace.iter().any(has_only_fired_the_revolver_twice)));
}
