use std::collections::BTreeSet;

use gavel_ai::Behavior;
use gavel_protocol::{Buttons, Event};
use gavel_sim::Source;

use crate::room::{HZ, Room};

fn arena() -> Source {
    Source::embedded("arena").unwrap()
}

fn kills(room: &Room) -> usize {
    room.count(|event| matches!(event, Event::Died { killer: Some(_), .. }))
}

fn assert_nobody_is_stuck(room: &Room) {
    for trace in &room.traces {
        for start in (0..trace.len() - 5 * HZ).step_by(HZ) {
            let (spell, from) = (&trace[start..start + 5 * HZ], trace[start].1.position());
            let moved =
                spell.iter().any(|(_, me)| !me.is_alive() || me.position().distance(from) > 1.5);
            assert!(moved, "stuck at {from} after {start} ticks");
        }
    }
}

#[test]
fn fighters_kill_respawn_reload_use_abilities_and_collect_and_are_not_refused() {
    let room = Room::new(&arena(), Behavior::Fight, 12, 0, 1).after(60);
    let respawns = room.count(|event| matches!(event, Event::Spawned { respawn: true, .. }));
    assert!(kills(&room) >= 30 && respawns + 12 >= kills(&room), "{}, {respawns}", kills(&room));

    let (mut collected, mut used) = (BTreeSet::new(), BTreeSet::new());
    for event in &room.events {
        match event {
            Event::Collected { pickup, .. } => _ = collected.insert(*pickup),
            Event::AbilityCommitted { ability, .. } => _ = used.insert(*ability),
            _ => {}
        }
    }
    assert_eq!(collected.len(), room.rules.pickups().len());
    let me = &room.traces[0][0].1;
    let weapon = &room.rules.weapons()[me.held_weapon().unwrap().def()];
    for ability in me.abilities(&room.rules).iter().chain(&weapon.reload) {
        assert!(used.contains(ability), "{} was never used", room.rules.abilities().name(*ability));
    }
    let refused: Vec<_> =
        room.events.iter().filter(|it| matches!(it, Event::Refused { .. })).collect();
    assert!(refused.len() <= kills(&room) / 10, "{refused:#?}");
    assert_nobody_is_stuck(&room);
}

#[test]
fn on_old_news_fighters_still_kill_and_the_living_are_seldom_refused() {
    let room = Room::new(&arena(), Behavior::Fight, 8, 6, 2).after(40);
    assert!(kills(&room) >= 8, "{}", kills(&room));
    // It cannot know at once that it has died.
    let while_alive = |event: &&Event| {
        matches!(event, Event::Refused { refusal, .. }
            if refusal.blockers.iter().all(|blocker| blocker.name != "Dead"))
    };
    let refused: Vec<_> = room.events.iter().filter(while_alive).collect();
    assert!(refused.len() <= 8, "{refused:#?}");
}

#[test]
fn a_lone_fighter_roams_the_arena_and_holds_its_fire() {
    let room = Room::new(&arena(), Behavior::Fight, 1, 0, 3).after(180);
    let cell = |at: glam::Vec3| (at / 14.0).floor().as_ivec3().with_y(0).to_array();
    let visited: BTreeSet<_> = room.traces[0].iter().map(|(_, me)| cell(me.position())).collect();
    assert!(visited.len() >= 14, "only {} of 16 squares", visited.len());
    assert!(room.traces[0].iter().all(|(input, _)| !input.buttons.contains(Buttons::FIRE)));
    assert_nobody_is_stuck(&room);
}

#[test]
fn fighters_hold_fire_behind_a_wall_and_go_around_it() {
    let level = "version = 1
        bounds = { min = [-15, 0, -15], max = [15, 9, 15] }
        box = [{ min = [-1, 0, -8], max = [1, 5, 8] }]
        spawn = [{ at = [-4, 0, 0], facing = -90 }, { at = [4, 0, 0], facing = 90 }]";
    let room =
        Room::new(&arena().with_file("level.toml", level), Behavior::Fight, 2, 0, 4).after(1);
    assert_eq!(room.count(|event| matches!(event, Event::Traced { .. })), 0);
    assert!(kills(&room.after(30)) >= 1);
}

#[test]
fn the_seed_decides_the_match() {
    let hash = |seed| Room::new(&arena(), Behavior::Fight, 4, 0, seed).after(4).world.hash();
    assert_eq!(hash(5), hash(5));
    assert_ne!(hash(5), hash(6));
}

#[test]
fn the_dead_ask_to_respawn_before_they_are_made_to() {
    let room = Room::new(&arena(), Behavior::Fight, 8, 0, 7).after(20);
    let lives =
        room.traces.iter().flat_map(|trace| trace.chunk_by(|a, b| a.1.life() == b.1.life()));
    let longest_wait = lives.map(|life| life.iter().filter(|(_, me)| !me.is_alive()).count()).max();
    // The arena allows it after 2 seconds, and forces it after 5.
    assert!((2 * HZ..4 * HZ).contains(&longest_wait.unwrap()), "{longest_wait:?}");
}
