//! A hiding place withholds its occupant from enemies, with fog or without.

use gavel_protocol::{Actor, BlockerKind, Event, SoundKind, to_metres};
use gavel_sim::defs::Verb;
use gavel_testkit::{Harness, ms, secs};
use glam::Vec3;

use super::{seated, shows, walking};

const HIDER: usize = 1;
const PLACES: &str = "
    [prop.left]
    at = [3, 0, -1]
    size = [1, 2, 1]
    facing = 90
    reach = 5
    hide = true
    [prop.right]
    at = [3, 0, 1]
    size = [1, 2, 1]
    facing = 90
    reach = 5
    hide = { sees_out = true }";

/// A red seeker at `x`, and a blue hider between the two places.
fn room(interest: &str, x: f32) -> Harness {
    let level = format!(
        "spawn = [{{ at = [{x}, 0, 0], team = 'red' }}, {{ at = [1.5, 0, 0], team = 'blue' }}]"
    );
    seated(&format!("{interest}\n{PLACES}"), &level, &["soldier"; 2])
}

fn ask(room: &mut Harness, who: usize, verb: Verb, prop: u16) {
    room.peers[who].core.give_intent(verb.intent().with_subject(prop)).unwrap();
    room.run(ms(600));
}

fn is_concealed(room: &Harness, who: usize, from: usize) -> bool {
    let actor = |it| Actor { entity: room.pawn(it).id, player: room.pawn(it).player };
    room.server.world().is_concealed_from(actor(who), actor(from))
}

#[test]
fn a_hider_neither_is_seen_nor_sees_until_it_peeks() {
    for interest in ["fog = false", "fog = true"] {
        let mut room = room(interest, -10.0);
        for (verb, prop, is_seen, sees) in [
            (Verb::Hide, 0, false, false),
            (Verb::Peek, 0, true, true),
            (Verb::StopPeeking, 0, false, false),
            (Verb::Unhide, 0, true, true),
            (Verb::Hide, 1, false, true),
        ] {
            ask(&mut room, HIDER, verb, prop);
            let found = (shows(&room, 0, HIDER), shows(&room, HIDER, 0));
            assert_eq!(found, (is_seen, sees), "{interest}: {verb:?}");
            assert_eq!(found, (!is_concealed(&room, HIDER, 0), !is_concealed(&room, 0, HIDER)));
            assert!(shows(&room, HIDER, HIDER));
        }
    }
}

#[test]
fn out_of_earshot_no_byte_tells_where_an_enemy_hid() {
    let sent = |prop, then| {
        let mut room = room("fog = false", -10.0);
        ask(&mut room, HIDER, Verb::Hide, prop);
        ask(&mut room, HIDER, then, 0);
        room.run(secs(3));
        room.network.tapped.take().unwrap()
    };
    assert!(sent(0, Verb::HoldBreath) == sent(1, Verb::ReleaseBreath));
    assert!(sent(0, Verb::Peek) != sent(1, Verb::Peek));
}

#[test]
fn a_hiders_heart_tells_nothing_of_an_enemy_behind_a_wall() {
    let run = |wall: &str, comes_near: bool| {
        let level = format!(
            "{wall}\nspawn = [{{ at = [1.5, 0, 0], team = 'red' }}, {{ at = [5, 0, -11], team = 'blue' }}]"
        );
        let mut room = seated(PLACES, &level, &["soldier"; 2]);
        ask(&mut room, 0, Verb::Hide, 0);
        if comes_near {
            room.peers[1].controller = walking(Vec3::Z);
        }
        room.run(secs(3));
        let rules = room.server.world().game().rules();
        (
            room.peers[0].core.character().unwrap().heart_rate(rules),
            room.network.tapped.take().unwrap(),
        )
    };
    let wall = "box = [{ min = [4, 0, -60], max = [4.2, 9, 60] }]";
    assert!(run(wall, true) == run(wall, false));
    assert!(run("", true).0 > run("", false).0, "one who walks right past frightens it");
}

#[test]
fn breathing_is_heard_nearby_but_not_while_it_is_held_and_a_gasp_is_heard_further() {
    let heard = |room: &mut Harness, time, wanted| {
        room.peers[0].events.clear();
        room.run(time);
        room.peers[0].count(|event| {
            matches!(*event, Event::Heard { kind, near }
                if kind == wanted && to_metres(near).distance(Vec3::new(3.0, 1.6, -1.0)) < 1.0)
        })
    };
    for (x, breaths) in [(0.0, 2..=3), (-6.0, 0..=0)] {
        let mut room = room("fog = false\n[heart]\ndanger_range = 0", x);
        ask(&mut room, HIDER, Verb::Hide, 0);
        assert!(breaths.contains(&heard(&mut room, secs(5), SoundKind::Breath)));
        ask(&mut room, HIDER, Verb::HoldBreath, 0);
        assert_eq!(heard(&mut room, secs(7), SoundKind::Breath), 0);
        assert_eq!(heard(&mut room, secs(2), SoundKind::Gasp), 1);
    }
}

#[test]
fn one_who_tries_a_taken_place_is_refused_and_put_back() {
    let mut room = room("fog = false", 0.0);
    ask(&mut room, HIDER, Verb::Hide, 0);
    let before = room.peers[0].core.predicted().unwrap().position();
    ask(&mut room, 0, Verb::Hide, 0);
    let is_taken = |event: &Event| {
        matches!(event, Event::Refused { refusal, .. }
            if refusal.blockers[0].kind == BlockerKind::Occupied)
    };
    assert_eq!(room.peers[0].count(is_taken), 1);
    let me = room.peers[0].core.predicted().unwrap();
    assert_eq!((me.position(), me.occupies()), (before, None));
}
