//! What an unseen enemy does changes no byte that a client is sent, but for the permitted leaks.

use gavel_protocol::{Buttons, EntityId, Event, SoundKind, to_metres};
use gavel_testkit::{Controller, Harness, Tapped, ms, secs};
use glam::Vec3;

use super::{SPAWNS, facing, seated, shows, walking, walled};
use crate::range::{cast, give_cast};

const VEIL: &str = "concealing_tags = ['Veiled']";

/// All that the first client is sent, from its join until 2 s after `act`.
fn sent(mut room: Harness, act: impl FnOnce(&mut Harness)) -> (Tapped, Harness) {
    act(&mut room);
    room.run(secs(2));
    room.assert_in_step(0);
    (room.network.tapped.take().unwrap(), room)
}

#[test]
fn moving_a_hidden_silent_enemy_changes_no_byte() {
    let away = facing(Vec3::new(1.0, 0.0, -1.0)).moving(127, 0);
    let runs = |interest| {
        let along_the_wall = facing(Vec3::new(-1.0, 0.0, -1.0)).moving(127, 0);
        let pilots = [
            Controller::idle(),
            Controller::Circle,
            Controller::Hold(away.holding(Buttons::SPRINT)),
            Controller::Hold(away.holding(Buttons::CROUCH)),
            Controller::Hold(along_the_wall.holding(Buttons::JUMP)),
        ];
        pilots.map(|controller| {
            let (bytes, room) = sent(walled(interest, 2), |room| {
                (room.peers[0].controller, room.peers[1].controller) =
                    (walking(Vec3::NEG_Z), controller);
            });
            (bytes, room.pawn(1).position)
        })
    };
    let [(still, at), moved @ ..] = runs("");
    assert!(still.datagrams.len() > 120 && !still.stream.is_empty());
    assert!(moved.iter().all(|(bytes, to)| *to != at && *bytes == still));
    let total: usize = still.datagrams.iter().map(Vec::len).sum();
    println!("4 other paths: 0 of {total} bytes in {} datagrams differ", still.datagrams.len());

    let [(still, _), moved @ ..] = runs("fog = false");
    assert!(moved.iter().all(|(bytes, _)| *bytes != still), "with no fog, each path shows");
}

#[test]
fn unseen_things_spawn_act_and_despawn_and_nothing_reaches_the_client() {
    let run = |interest, is_busy| {
        sent(walled(interest, 2), |room| {
            if is_busy {
                room.peers[1].controller =
                    Controller::Hold(facing(Vec3::NEG_X).holding(Buttons::FIRE));
                give_cast(room, 1, "conjure");
            }
        })
    };
    let (bytes, room) = run("earshot = 0", true);
    assert_eq!(room.count_told(|it| matches!(it, Event::Cue { .. })), 3);
    assert!(room.count_told(|it| matches!(it, Event::Traced { .. })) > 5);
    assert_eq!(room.peers[1].core.entities().len(), 1, "they are gone again");
    assert!(bytes == run("earshot = 0", false).0);
    assert!(run("earshot = 40", true).0 != run("earshot = 40", false).0, "it can be heard");
}

#[test]
fn shots_are_heard_coarsely_and_only_within_earshot() {
    let heard = |interest, steps| {
        let mut room = walled(interest, 2);
        room.peers[1].controller = walking(Vec3::X);
        room.run(ms(steps));
        room.peers[1].controller = Controller::idle();
        room.run(ms(800 - steps));
        let (bytes, room) = sent(room, |room| {
            room.peers[1].controller = Controller::Hold(facing(Vec3::X).holding(Buttons::FIRE));
        });
        let sounds = room.peers[0].events.iter().filter_map(|event| match *event {
            Event::Heard { kind: SoundKind::Shot, near } => Some(to_metres(near)),
            _ => None,
        });
        (sounds.collect::<Vec<_>>(), to_metres(room.pawn(1).position), bytes)
    };
    let ((sounds, at, bytes), (_, aside, same)) = (heard("", 0), heard("", 300));
    assert!(sounds.len() > 5 && sounds.iter().all(|near| near.distance(at) < 7.0));
    assert!(aside.distance(at) > 1.0 && bytes == same, "a step aside sounds the same");
    assert_eq!(heard("earshot = 5", 0).0, []);
}

#[test]
fn an_unseen_target_is_answered_like_a_missing_one() {
    let run = |interest, exists| {
        sent(walled(interest, 2), |room| {
            let target = if exists { room.pawn(1).id } else { EntityId(999) };
            let core = &mut room.peers[0].core;
            core.give_intent(cast(core, "smite").with_target(target)).unwrap();
        })
    };
    let (bytes, room) = run("", true);
    assert_eq!(room.peers[0].count(|it| matches!(it, Event::Refused { .. })), 1);
    assert!(bytes == run("", false).0);
    assert!(run("fog = false", true).0 != run("fog = false", false).0, "a seen one is too far");
}

#[test]
fn hitting_an_unseen_enemy_is_like_missing_it() {
    let level = "spawn = [{ at = [-5, 0, 0], team = 'red' }, { at = [5, 0, 0], team = 'blue' }]";
    let run = |interest, dodges| {
        let mut room = seated(interest, level, &["soldier", "ghost"]);
        if dodges {
            room.peers[1].controller = walking(Vec3::Z);
        }
        room.run(ms(600));
        sent(room, |room| {
            room.peers[0].controller = Controller::Hold(facing(Vec3::X).holding(Buttons::FIRE))
        })
    };
    let is_hit = |event: &Event| matches!(event, Event::Damaged { .. });
    let ((hit, room), (missed, dodged)) = (run(VEIL, false), run(VEIL, true));
    assert!(room.peers[1].count(is_hit) > 5 && dodged.count_told(is_hit) == 0);
    assert!(!shows(&room, 0, 1) && shows(&room, 1, 0));
    assert!(hit == missed);
    assert!(run("", false).1.peers[0].count(is_hit) > 5, "a hit on a seen enemy is confirmed");
}

#[test]
fn harm_does_not_tell_which_unseen_enemy_did_it() {
    let run = |interest, culprit| {
        let room = seated(interest, SPAWNS, &["soldier", "ghost", "soldier", "ghost"]);
        sent(room, |room| give_cast(room, culprit, "curse"))
    };
    let (bytes, room) = run(VEIL, 1);
    let is_anonymous = |it: &Event| matches!(it, Event::Damaged { instigator: None, .. });
    assert_eq!(room.peers[0].count(is_anonymous), 1);
    assert!(bytes == run(VEIL, 3).0);
    assert!(run("", 1).0 != run("", 3).0, "a seen one is named");
}

#[test]
fn an_unseen_death_is_in_the_kill_feed_and_the_respawn_is_not() {
    let (_, room) = sent(walled("", 2), |room| give_cast(room, 1, "perish"));
    let (player, heard) = (room.peers[1].core.player(), &room.peers[0]);
    let is_in_feed = |it: &Event| {
        matches!(it, Event::Died { victim, .. }
            if victim.player == player && victim.entity == EntityId::NOBODY)
    };
    let is_respawn = |it: &Event| matches!(it, Event::Spawned { respawn: true, .. });
    assert_eq!(heard.count(is_in_feed), 1);
    assert_eq!((heard.count(is_respawn), room.count_told(is_respawn)), (0, 1));
}
