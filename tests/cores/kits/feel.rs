use gavel_client_sim::Frame;
use gavel_protocol::{Buttons, EntityKind, Event, Surface};
use gavel_testkit::{Controller, Impairment, ms, secs};
use glam::Vec3;

use super::{duel, facing};
use crate::range::{bad_link, give_cast, record};

#[test]
fn an_own_projectile_appears_at_once_and_flies_on_as_one() {
    let mut room = duel("", ["trooper", "engineer"], bad_link());
    let frames = record(&mut room, 0, |_, _| facing(Vec3::X));
    room.run(ms(500));
    frames.borrow_mut().clear();
    give_cast(&mut room, 0, "homing_missile");
    room.run(secs(3));
    let flying = |frame: &Frame| {
        let all = frame.entities.iter().filter(|it| it.state.kind == EntityKind::Projectile);
        all.map(|it| (it.state.id, it.position.x)).collect::<Vec<_>>()
    };
    let all: Vec<_> = frames.borrow().iter().map(flying).collect();
    let first = all.iter().position(|it| !it.is_empty()).unwrap();
    assert!(first <= 3, "it took {first} frames of 8 ms");
    let path: Vec<_> = all[first..].iter().take_while(|it| !it.is_empty()).collect();
    assert!(all[first + path.len()..].iter().all(Vec::is_empty), "it came back");
    assert!(path.iter().all(|it| it.len() == 1 && it[0].0 == path[0][0].0));
    // It flies 0.16 m in a frame.
    assert!(path.windows(2).all(|it| (0.0..0.35).contains(&(it[1][0].1 - it[0][0].1))), "{path:?}");
    assert!(path[0][0].1 < 0.5 && path.last().unwrap()[0].1 > 39.0);
    let burst = frames.borrow().iter().flat_map(|it| &it.events).find_map(|it| match *it {
        Event::Cue { by, direction, surface, size, .. } => {
            Some((by?.player, direction?.vector(), surface, size))
        }
        _ => None,
    });
    assert_eq!(
        burst,
        Some((room.peers[0].core.player(), Vec3::NEG_X, Some(Surface::Level), Some(2.5)))
    );
}

#[test]
fn recoil_moves_the_camera_with_the_shots_and_settles_with_no_correction() {
    let mut room = duel("", ["trooper", "engineer"], Impairment::default());
    let before = room.peers[0].core.stats().corrections;
    let frames = record(&mut room, 0, |_, _| facing(Vec3::X).holding(Buttons::FIRE));
    room.run(ms(1500));
    let pitch =
        |frames: &[Frame]| frames.last().unwrap().camera.unwrap().pitch.radians().to_degrees();
    assert!((pitch(&frames.borrow()) - 2.6).abs() < 0.05, "the pattern's sum");
    let bloom = |room: &gavel_testkit::Harness| {
        room.peers[0].core.predicted().unwrap().bloom(room.server.world().game().rules())
    };
    assert_eq!(bloom(&room), 1.6);
    let frames = record(&mut room, 0, |_, _| facing(Vec3::X));
    room.run(ms(600));
    assert_eq!((pitch(&frames.borrow()), bloom(&room)), (0.0, 0.0));
    assert_eq!(room.peers[0].core.stats().corrections, before);
}

#[test]
fn a_barrier_stops_the_shots_of_those_who_have_seen_it_and_no_others() {
    let slow = Impairment { delay: ms(75), ..Impairment::default() };
    let damage = |fires_after| {
        let mut room = duel("", ["engineer", "trooper"], slow);
        let aim = facing(Vec3::new(0.0, -0.5, 20.0));
        record(&mut room, 1, move |_, _| aim);
        room.run(ms(300));
        give_cast(&mut room, 0, "barrier");
        room.run(fires_after);
        record(&mut room, 1, move |_, _| aim.holding(Buttons::FIRE));
        room.run(ms(50));
        room.peers[1].controller = Controller::Hold(aim);
        room.run(ms(500));
        room.pawn(0).max_health - room.pawn(0).health
    };
    assert_eq!([ms(60), ms(400)].map(damage), [11, 0]);
}
