//! Who is told of what, and how a view follows that through loss.

use gavel_protocol::{AreaId, Buttons, EntityKind, Event, to_metres};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use glam::Vec3;

use super::{SPAWNS, facing, seated, shows, walking, walled};
use crate::{
    range::{bad_link, give_cast},
    skirmish::choose,
};

fn areas(room: &Harness, index: usize) -> Vec<&str> {
    let core = &room.peers[index].core;
    let areas = core.entities().iter().filter(|it| it.kind == EntityKind::Area);
    areas.map(|it| core.rules().unwrap().areas().name(AreaId(it.def))).collect()
}

#[test]
fn each_relevance_reaches_its_own_audience() {
    let mut room = walled("range = 15", 4);
    room.peers[3].controller = walking(Vec3::X);
    room.peers[2].controller = walking(Vec3::NEG_X);
    give_cast(&mut room, 0, "plant");
    room.run(secs(5));
    assert_eq!(areas(&room, 0), ["mark", "rally", "smoke", "beacon"], "its owner");
    assert_eq!(areas(&room, 2), ["rally", "smoke", "beacon"], "a far team mate");
    assert_eq!(areas(&room, 1), ["smoke", "beacon"], "a near enemy, behind a wall");
    assert_eq!(areas(&room, 3), ["beacon"], "a far enemy");
    assert_eq!([1, 2, 3].map(|other| shows(&room, 0, other)), [false, true, false]);
    (0..4).for_each(|index| room.assert_in_step(index));
}

#[test]
fn things_come_into_range_nearer_than_they_leave_it() {
    for (interest, other) in
        [("range = 20", 1), ("range = 20\nfog = false", 1), ("team_range = 20", 2)]
    {
        let mut room = seated(interest, SPAWNS, &["soldier"; 3]);
        let mut walk_until = |way, is_meant: bool| {
            room.peers[other].controller = walking(way);
            let (viewer, id) = (room.peers[0].core.player().unwrap(), room.pawn(other).id);
            let meant = |room: &Harness| room.server.view_of(viewer).unwrap().get(id).is_some();
            room.run_until(secs(9), |room| meant(room) == is_meant);
            to_metres(room.pawn(0).position - room.pawn(other).position).length()
        };
        let (left, came) = (walk_until(Vec3::X, false), walk_until(Vec3::NEG_X, true));
        assert!((21.0..21.2).contains(&left) && (19.7..=20.0).contains(&came), "{left} {came}");
    }
}

#[test]
fn a_view_converges_when_an_enemy_leaves_and_returns_during_a_loss_burst() {
    for is_reborn in [false, true] {
        let level = "box = [{ min = [-0.5, 0, -60], max = [0.5, 9, 6] }]
            spawn = [{ at = [-15, 0, 0], team = 'red' }, { at = [3, 0, 8], team = 'blue' }]";
        let mut room = seated("", level, &["soldier"; 2]);
        let (viewer, before) = (room.peers[0].core.player().unwrap(), room.pawn(1).id);
        assert!(shows(&room, 0, 1));
        room.link(0).set_blackout(true);
        room.peers[1].controller = walking(Vec3::NEG_Z);
        room.run_until(secs(3), |room| room.server.view_of(viewer).unwrap().get(before).is_none());
        room.peers[1].controller = if is_reborn { Controller::idle() } else { walking(Vec3::Z) };
        if is_reborn {
            give_cast(&mut room, 1, "perish");
        }
        room.run_until(secs(3), |room| room.server.view_of(viewer).unwrap().entities().len() == 2);

        room.link(0).impair(Impairment { loss: 0.5, ..bad_link() });
        room.watch(ms(700), |room| room.assert_truthful(0));
        room.link(0).impair(bad_link());
        room.run(ms(500));
        room.assert_in_step(0);
        assert!(shows(&room, 0, 1));
        assert_eq!(room.peers[0].core.view().unwrap().get(before).is_none(), is_reborn);
    }
}

#[test]
fn a_spectator_sees_all_but_late() {
    let mut room = walled("spectator_delay = 2", 2);
    let spectator = choose(&mut room, None, true);
    room.peers[0].controller = Controller::Circle;
    room.run(secs(2));
    assert!(shows(&room, spectator, 0) && shows(&room, spectator, 1) && !shows(&room, 0, 1));

    let is_shot = |event: &Event| matches!(event, Event::Traced { .. });
    room.peers[1].controller = Controller::Hold(facing(Vec3::X).holding(Buttons::FIRE));
    room.run_until(secs(1), |room| room.count_told(is_shot) > 0);
    let fired = room.now();
    room.run_until(secs(3), |room| room.peers[spectator].count(is_shot) > 0);
    println!("a spectator heard of a shot after {:?}", room.now() - fired);
    assert!((ms(1990)..ms(2050)).contains(&(room.now() - fired)));
    room.assert_in_step(spectator);
    let shown = room.peers[spectator].core.view().unwrap().get(room.pawn(0).id).unwrap();
    assert_ne!(shown.position, room.pawn(0).position);
}
