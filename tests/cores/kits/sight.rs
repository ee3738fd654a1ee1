use gavel_protocol::{Buttons, Event};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use glam::Vec3;

use super::{duel, duel_in, facing, shows, source};
use crate::range::{bad_link, give_cast};

const WALL: &str = "{ min = [-30, 0, -11], max = [30, 14, -10] }";

#[test]
fn moving_an_enemy_behind_smoke_changes_no_byte() {
    let run = |has_smoke, way: Option<Vec3>| {
        let mut room = duel("", ["brute", "engineer"], bad_link());
        if has_smoke {
            give_cast(&mut room, 0, "smoke");
        }
        room.run(ms(2500));
        assert_eq!(shows(&room, 0, 1), !has_smoke);
        room.peers[1].controller =
            Controller::Hold(way.map_or(facing(Vec3::Z), |it| facing(it).moving(127, 0)));
        room.run(ms(900));
        (room.network.tapped.take().unwrap(), room.pawn(1).position)
    };
    let (still, at) = run(true, None);
    for way in [Vec3::X, Vec3::NEG_Z, Vec3::new(-1.0, 0.0, 1.0)] {
        let (bytes, to) = run(true, Some(way));
        assert!(to != at && bytes == still, "{way}");
    }
    assert!(run(false, None).0 != run(false, Some(Vec3::X)).0, "with no smoke, it shows");
}

#[test]
fn smoke_that_lets_a_side_through_hides_from_the_other_alone() {
    let veil = "[ability.veil]
        step = [{ target = 'point', range = 10, outcomes = [{ spawn = 'veil' }] }]
        [entity.veil]
        size = [20, 9, 1]
        blocks = ['sight']
        lets_through = ['self', 'allies']
        [class.seer]
        abilities = ['veil']
        attributes = { health = 100 }";
    let mut room = duel_in(&source(("", ""), veil), ["seer", "seer"], Impairment::default());
    give_cast(&mut room, 0, "veil");
    room.run(secs(2));
    assert_eq!((shows(&room, 0, 1), shows(&room, 1, 0)), (true, false));
}

#[test]
fn a_reveal_shows_an_enemy_through_a_wall_and_a_cloak_until_it_ends() {
    let seen = |room: &Harness| (shows(room, 0, 1), shows(room, 1, 0));
    for level in [WALL, ""] {
        let mut room = duel(level, ["ranger", "phantom"], Impairment::default());
        let is_open = level.is_empty();
        assert_eq!(seen(&room), (is_open, is_open));
        give_cast(&mut room, 1, "cloak");
        room.run(ms(300));
        assert_eq!(seen(&room), (false, is_open));
        give_cast(&mut room, 0, "sonar");
        room.run(ms(300));
        assert_eq!(seen(&room), (true, is_open));
        room.run(secs(6));
        assert_eq!(seen(&room), (is_open, is_open));
    }
}

#[test]
fn a_hit_from_one_who_is_unseen_does_not_say_where_it_came_from() {
    for is_hidden in [false, true] {
        let mut room = duel("", ["brute", "trooper"], Impairment::default());
        if is_hidden {
            give_cast(&mut room, 0, "smoke");
        }
        room.peers[0].controller = Controller::idle();
        room.run(secs(2));
        room.peers[1].controller =
            Controller::Hold(facing(Vec3::new(0.0, -0.5, 20.0)).holding(Buttons::FIRE));
        room.run(ms(200));
        let hit = room.peers[0].events.iter().find_map(|it| match *it {
            Event::Damaged { at, normal, .. } => {
                Some((at.map(|it| it.z), normal.map(|it| it.vector())))
            }
            _ => None,
        });
        let front = (Some(gavel_protocol::to_units(Vec3::splat(-0.4)).z), Some(Vec3::NEG_Z));
        assert_eq!(hit, Some(if is_hidden { (None, None) } else { front }));
    }
}

#[test]
fn an_intent_cannot_make_a_missile_follow_whom_its_player_cannot_see() {
    let mut room = duel(
        "{ min = [-0.6, 0, -11], max = [9, 14, -10] }",
        ["trooper", "engineer"],
        Impairment::default(),
    );
    room.peers[0].controller = Controller::Hold(facing(Vec3::new(-0.15, 0.0, -1.0)));
    room.run(ms(300));
    let (hidden, core) = (room.pawn(1).id, &mut room.peers[0].core);
    core.give_intent(crate::range::cast(core, "homing_missile").with_target(hidden)).unwrap();
    room.run(secs(3));
    assert_eq!(room.count_told(|it| matches!(it, Event::Cue { .. })), 1);
    assert_eq!(room.pawn(1).health, room.pawn(1).max_health);
}

#[test]
fn lightning_that_jumps_from_one_who_is_invisible_draws_no_line_from_there() {
    let lines = |is_cloaked| {
        let summoner =
            "[class.witch]\nabilities = ['cloak', 'turret']\nattributes = { health = 500 }";
        let mut room =
            duel_in(&source(("", ""), summoner), ["shaman", "witch"], Impairment::default());
        room.peers[0].controller = Controller::idle();
        give_cast(&mut room, 1, "turret");
        if is_cloaked {
            give_cast(&mut room, 1, "cloak");
        }
        room.run(ms(200));
        give_cast(&mut room, 0, "chain_lightning");
        room.run(ms(200));
        let me = room.peers[0].core.player();
        let is_mine = |it: &Event| matches!(it, Event::Traced { who, .. } if who.player == me);
        (room.count_told(is_mine), room.peers[0].count(is_mine))
    };
    assert_eq!([false, true].map(lines), [(2, 2), (2, 1)]);
}

#[test]
fn a_double_jump_shows_what_is_behind_a_wall_that_it_can_top_and_no_higher_one() {
    let is_shown = |height: f32| {
        let wall = format!("{{ min = [-40, 0, -11], max = [40, {height}, -10] }}");
        shows(&duel(&wall, ["phantom", "phantom"], bad_link()), 0, 1)
    };
    assert_eq!([3.3, 4.3].map(is_shown), [true, false]);
}
