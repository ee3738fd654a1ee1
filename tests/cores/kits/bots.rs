use gavel_ai::Behavior;
use gavel_protocol::{EntityKind, Event, to_metres};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use glam::Vec3;

use super::{duel, duel_in, facing, source};
use crate::range::give_cast;

fn pet(room: &Harness) -> Vec3 {
    let mut all = Vec::new();
    room.server.world().entities(&mut all);
    to_metres(
        all.iter()
            .find(|it| it.kind == EntityKind::Character && it.owner.is_some())
            .unwrap()
            .position,
    )
}

#[test]
fn a_turret_shoots_an_enemy_from_where_it_stands_and_the_kill_is_its_owners() {
    let mut room = duel("", ["engineer", "trooper"], Impairment::default());
    give_cast(&mut room, 0, "turret");
    room.run(ms(300));
    let place = pet(&room);
    room.run_until(secs(30), |room| !room.peers[1].is_alive());
    let owner = room.peers[0].core.player();
    assert_eq!(
        room.count_told(
            |it| matches!(it, Event::Died { killer: Some(by), .. } if by.player == owner)
        ),
        1
    );
    assert_eq!(room.server.world().info(owner.unwrap()).unwrap().score.kills, 1);
    assert_eq!((pet(&room), room.pawn(0).health), (place, room.pawn(0).max_health));
}

#[test]
fn a_pet_follows_its_owner_and_bites_an_enemy() {
    let mut room = duel(
        "{ min = [-40, 0, -11], max = [30, 14, -10] }",
        ["shaman", "trooper"],
        Impairment::default(),
    );
    give_cast(&mut room, 0, "summon_wolf");
    room.peers[0].controller = Controller::Hold(facing(Vec3::new(1.0, 0.0, 1.0)).moving(127, 0));
    room.run(secs(16));
    assert!(pet(&room).distance(to_metres(room.pawn(0).position)) < 15.0, "{}", pet(&room));

    let mut room = duel("", ["shaman", "trooper"], Impairment::default());
    give_cast(&mut room, 0, "summon_wolf");
    room.peers[0].controller = Controller::Hold(facing(Vec3::NEG_Z).moving(127, 0));
    room.run(secs(3));
    room.peers[0].controller = Controller::idle();
    room.run_until(secs(20), |room| room.pawn(1).health < room.pawn(1).max_health);
}

#[test]
fn a_bot_walks_round_a_wall_that_an_entity_makes() {
    let walled = "[entity.fence]
        size = [12, 3, 0.4]
        blocks = ['bodies']
        [class.boxer]
        abilities = ['bite']
        attributes = { health = 100 }";
    let level = "entity = [{ kind = 'fence', at = [0, 0, -10], facing = 20 }]";
    let mut room =
        duel_in(&source(("", level), walled), ["boxer", "engineer"], Impairment::default());
    room.peers[0].controller = Controller::bot(Behavior::Fight, 1);
    room.run_until(secs(9), |room| room.pawn(1).health < room.pawn(1).max_health);
}
