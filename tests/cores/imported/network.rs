//! An imported level between real cores, over a link of 150 ms.

use gavel_protocol::{Angle, Buttons, Event, Input, stream::MAX_MESSAGE_BYTES};
use gavel_server::core::CoreConfig;
use gavel_sim::{Geometry, Level, World};
use gavel_testkit::{Harness, Impairment, ms, secs};
use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::range::{played, record, seat};

fn room<const N: usize>(text: &str) -> (Harness, [usize; N]) {
    let game =
        Source::embedded("swarm").unwrap().with_file("game.toml", include_str!("../range.toml"));
    let game = load(&import_into(game, text).unwrap());
    let mut room = Harness::new(World::new(game, 1), CoreConfig::default());
    let seats = seat(&mut room, [Impairment { delay: ms(75), ..Impairment::default() }; N]);
    (room, seats)
}

#[test]
fn a_door_a_lift_a_pad_water_and_a_teleporter_are_predicted() {
    // They follow one another along +x from the spawn, and the teleporter leads back to it.
    let across = |from: i32, to: i32, low: i32, high: i32, texture: &str| {
        block([from, -1024, low], [to, -896, high], texture)
    };
    let things = [
        entity("func_door", "angle=-1; wait=1", &across(-800, -790, 0, 96, "wood")),
        entity("func_plat", "", &across(-700, -600, 0, 128, "steel")),
        entity(
            "trigger_push",
            "angles=-60 0 0; speed=50",
            &across(-450, -420, 128, 144, "trigger"),
        ),
        entity("trigger_teleport", "target=t", &across(400, 410, 0, 300, "trigger")),
        entity("info_teleport_destination", "targetname=t; origin=-960 -960 0", ""),
    ];
    let world = across(-600, -400, 0, 128, "stone") + &across(-400, 500, 0, 100, "*water");
    let (mut room, [me]) = room(&map(&world, &things));
    let before = room.peers[me].core.stats().corrections;
    let frames = record(&mut room, me, |_, client| {
        let is_swimming = client.character().is_some_and(|it| it.position().x > 4.0);
        let buttons = if is_swimming { Buttons::JUMP } else { Buttons::NONE };
        Input::looking(Angle::facing(Vec3::X).0, Angle::default()).moving(127, 0).holding(buttons)
    });
    room.run(secs(20));
    let cuts = frames.borrow().iter().filter(|it| it.camera.is_some_and(|it| it.cut)).count();
    let arrivals = played(&frames, |event| matches!(event, Event::PropReached { .. }));
    let highest = frames.borrow().iter().map(|it| it.entities[0].position.y).fold(0.0, f32::max);
    assert!(cuts >= 2 && arrivals >= 8 && highest > 7.0, "{cuts} {arrivals} {highest}");
    assert_eq!(room.peers[me].core.stats().corrections, before);
}

#[test]
fn a_wall_or_a_shut_door_hides_an_enemy_and_clip_does_not() {
    let sees = |class: &str, texture: &str| {
        let wall = block([-864, -1100, -32], [-848, 1100, 400], texture);
        let things =
            [entity("info_player_deathmatch", "origin=-700 -960 24", ""), entity(class, "", &wall)];
        let (mut room, [me, other]) = room(&map("", &things));
        room.run(secs(1));
        assert_ne!(room.pawn(me).position, room.pawn(other).position);
        let other = room.peers[other].core.player();
        room.peers[me].core.entities().iter().any(|it| it.player == other)
    };
    let cases = [("func_detail", "stone"), ("func_door", "wood"), ("func_detail", "clip")];
    assert_eq!(cases.map(|(class, texture)| sees(class, texture)), [false, false, true]);
}

/// Random points do not compress. Each triangle adds three indices, of at most 5 bytes.
#[test]
fn the_largest_level_fits_a_frame() {
    const SHARE: usize = 16;
    let mut rng = Pcg32::seed_from_u64(1);
    let mut point = || Vec3::from_array([(); 3].map(|()| rng.random_range(-4096.0..4096.0)));
    let points: Vec<Vec3> = (0..Level::MAX_POINTS / SHARE).map(|_| point()).collect();
    let mut geometry = Geometry::default();
    points
        .chunks(Level::MAX_POINTS / Level::MAX_PIECES)
        .for_each(|it| geometry.add_solid(it).unwrap());
    let packed = Level::new(geometry, Vec3::ZERO, Vec3::ONE).unwrap().pack();
    assert!(packed.bytes().len() * SHARE + Level::MAX_PIECES * 15 < MAX_MESSAGE_BYTES);
}
