//! What every kit has: joining by URL, the secret, the statuses, answers, controls and the camera.

use std::{
    ffi::{CStr, CString},
    io::{Read, Write},
    mem::MaybeUninit,
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{Arc, RwLock},
    thread,
};

use gavel_server::Server;

use super::support::*;
use crate::{
    client::GavelOptions,
    constants::*,
    control::*,
    error::*,
    values::*,
    view::{answers::*, getters::*, world::*},
};

fn by_url(server: &Server, http: SocketAddr, transport: u32) -> Player {
    let url = CString::new(format!("http://{http}")).unwrap();
    let (result, mut player) = connect(server, |it| {
        *it = GavelOptions { url: url.as_ptr(), name: it.name, transport, ..sized() }
    });
    ok(result);
    player.until(|it| it.frame.pawn != 0 || it.frame.status == GAVEL_STATUS_CLOSED);
    assert_eq!(string(player.frame.close_message), "");
    player
}

/// Passes TCP on to `to`, except while the lock is held for writing.
fn relay(to: SocketAddr) -> (SocketAddr, Arc<RwLock<()>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let made = (listener.local_addr().unwrap(), Arc::<RwLock<()>>::default());
    let gate = made.1.clone();
    let pump = move |from: &TcpStream, to: &TcpStream| {
        let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
        let (gate, mut bytes) = (gate.clone(), [0; 4096]);
        thread::spawn(move || {
            while let Ok(count @ 1..) = from.read(&mut bytes) {
                drop(gate.read());
                let _ = to.write_all(&bytes[..count]);
            }
            to.shutdown(Shutdown::Write)
        });
    };
    thread::spawn(move || {
        while let (Ok((near, _)), Ok(far)) = (listener.accept(), TcpStream::connect(to)) {
            pump(&near, &far);
            pump(&far, &near);
        }
    });
    made
}

fn numbered(call: impl FnOnce(Option<&mut MaybeUninit<u32>>) -> GavelResult) -> u32 {
    let mut number = MaybeUninit::new(0);
    ok(call(Some(&mut number)));
    // SAFETY: it began with a value.
    unsafe { number.assume_init() }
}

fn act(player: &Player, intent: GavelIntent) -> u32 {
    // SAFETY: the struct is whole.
    numbered(|number| unsafe { gavel_act(player.client(), &intent, number) })
}

fn set_control(player: &Player, control: &CStr, down: u32) -> u32 {
    // SAFETY: the name is a string.
    numbered(|number| unsafe { gavel_set_control(player.client(), control.as_ptr(), down, number) })
}

/// The key of the answer's first reason, or "accepted".
fn answer(player: &mut Player, number: u32) -> String {
    let find = |it: &Player| it.all(gavel_get_answer).into_iter().find(|it| it.intent == number);
    player.until(|it| find(it).is_some());
    match find(player).unwrap() {
        GavelAnswer { accepted: 1, .. } => "accepted".into(),
        it => string(player.all(gavel_get_reason)[it.reasons.first as usize].sentence.key),
    }
}

fn left(player: &Player) -> Vec<u32> {
    let mut ids = vec![0; player.frame.left_count as usize];
    let (array, capacity) = (ids.as_mut_ptr(), player.frame.left_count);
    // SAFETY: the array has the stated length.
    let count = numbered(|it| unsafe { gavel_get_left(player.client(), array, capacity, it) });
    assert_eq!(count, capacity);
    ids
}

#[test]
fn a_url_is_enough_to_join_over_either_transport() {
    let server = yard();
    for transport in [GAVEL_TRANSPORT_QUIC, GAVEL_TRANSPORT_WEB_SOCKET] {
        let mut player = by_url(&server, server.http_addr(), transport);
        assert_eq!(player.frame.transport, transport);
        player.act(intent(c"Action.Inventory.Open", 0));
        player.until(|it| it.frame.round_trip >= 0.0);
        assert_ne!(string(player.frame.room), "");
    }
}

#[test]
fn a_client_that_joined_by_url_is_told_that_it_is_waiting() {
    let server = yard();
    let (address, gate) = relay(server.http_addr());
    let mut player = by_url(&server, address, GAVEL_TRANSPORT_WEB_SOCKET);
    let shut = gate.write();
    player.until(|it| it.frame.status != GAVEL_STATUS_PLAYING);
    assert_eq!(player.frame.status, GAVEL_STATUS_WAITING);
    assert_ne!(player.frame.entity_count, 0);
    drop(shut);
    player.until(|it| it.frame.status == GAVEL_STATUS_PLAYING);
}

#[test]
fn the_secret_takes_the_same_seat() {
    let server = yard();
    let mut first = Player::spawned(&server);
    let secret = CString::new(string(first.frame.secret)).unwrap();
    let mut second = connect(&server, |it| it.secret = secret.as_ptr()).1;
    second.until(|it| it.frame.pawn != 0);
    assert_eq!((second.frame.player, second.frame.pawn), (first.frame.player, first.frame.pawn));
    first.until(|it| it.frame.status == GAVEL_STATUS_CLOSED);
    assert_eq!(string(first.frame.close_reason), "replaced");
    assert_eq!(string(first.frame.close_sentence.key), "close.replaced");
}

#[test]
fn the_first_frame_of_a_game_is_whole() {
    let server = yard();
    let mut player = connect(&server, |_| {}).1;
    player.until(|it| it.frame.status != GAVEL_STATUS_CONNECTING);
    assert_eq!((player.frame.status, player.frame.new_game), (GAVEL_STATUS_PLAYING, 1));
    let hatch = player.all(gavel_get_prop)[player.id(GAVEL_TABLE_PROPS, c"hatch") as usize];
    assert_eq!([hatch.name, hatch.state].map(string), ["hatch", "Closed"]);
    assert_eq!(hatch.position.x, -12.0);
    assert!(player.all(gavel_get_entity).iter().all(|it| it.entered == 1));
    let game = player.get(gavel_get_match);
    assert_eq!((&*string(game.level_name), string(game.level_hash).len()), ("level", 32));
}

#[test]
fn another_player_enters_once_and_leaves() {
    let server = yard();
    let mut player = Player::spawned(&server);
    let other = Player::spawned(&server);
    let pawn = other.frame.pawn;
    let find = |it: &Player| it.all(gavel_get_entity).into_iter().find(|it| it.id == pawn);
    player.until(|it| find(it).is_some());
    let seen = find(&player).unwrap();
    assert_eq!((seen.entered, seen.ally, seen.player), (1, 1, other.frame.player));
    assert_eq!([seen.definition_name, seen.weapon_name].map(string), ["gunslinger", "rifle"]);
    ok(player.poll());
    assert_eq!(find(&player).unwrap().entered, 0);
    drop(other);
    player.until(|it| find(it).is_none());
    assert!(left(&player).contains(&pawn));
}

#[test]
fn a_spectator_has_a_camera_that_jumps_into_its_pawn() {
    let server = yard();
    let mut player = connect(&server, |it| it.spectator = 1).1;
    player.until(|it| it.frame.status == GAVEL_STATUS_PLAYING && it.frame.player_count == 1);
    assert_eq!((player.frame.camera_mode, player.frame.camera_entity), (GAVEL_CAMERA_OVERVIEW, 0));
    assert!(player.frame.camera_position.y > 5.0 && player.frame.camera_pitch < 0.0);
    assert_ne!(set_control(&player, c"confirm", 1), GAVEL_NONE);
    player.until(|it| it.frame.camera_mode == GAVEL_CAMERA_FIRST_PERSON);
    let frame = player.frame;
    assert_eq!((frame.camera_jumped, frame.camera_entity), (1, frame.pawn));
    assert_eq!(frame.camera_position, frame.eye);
}

#[test]
fn named_controls_walk_and_give_intents() {
    let server = yard();
    let mut player = Player::spawned(&server);
    let start = player.frame.eye;
    (player.input.yaw, player.input.top_down) = (2.0, 1);
    assert_eq!(set_control(&player, c"forward", 1), GAVEL_NONE);
    player.until(|it| it.frame.eye.z < start.z - 2.0);
    assert!((player.frame.eye.x - start.x).abs() < 0.5);
    ok(gavel_release_controls(player.client()));
    let speed = |it: &Player| {
        it.all(gavel_get_entity).iter().find(|one| one.id == it.frame.pawn).unwrap().velocity.z
    };
    player.until(|it| speed(it) == 0.0);
    assert!(player.frame.eye.z > -40.0);

    let number = set_control(&player, c"inventory", 1);
    assert_eq!(answer(&mut player, number), "accepted");
    player.until(|it| string(it.get(gavel_get_hud).menu) == "inventory");
    // SAFETY: the name is a string.
    let unknown = unsafe { gavel_set_control(player.client(), c"fly".as_ptr(), 1, None) };
    fails(unknown, GAVEL_ERROR_NOT_FOUND, "there is no control \"fly\"");
}

#[test]
fn a_subject_can_be_named_and_every_act_is_answered() {
    let server = yard();
    let mut player = Player::spawned(&server);
    let ability = |name: &'static CStr| GavelIntent {
        subject_name: name.as_ptr(),
        ..intent(c"Action.Ability.Use", 0)
    };
    for (intent, expected) in [
        (ability(c"shockwave"), "accepted"),
        (ability(c"wish"), "refusal.unknown"),
        (intent(c"Action.Fly", 0), "refusal.unknown"),
    ] {
        let number = act(&player, intent);
        assert_eq!(answer(&mut player, number), expected);
    }
    let shockwave = player.all(gavel_get_ability).into_iter().find(|it| it.cooldown_total > 0.0);
    assert_ne!(string(shockwave.unwrap().name), "");
    // SAFETY: the struct is whole.
    let unknown = unsafe { gavel_give_intent(player.client(), &ability(c"wish"), None) };
    fails(unknown, GAVEL_ERROR_NOT_FOUND, "wish");
}

#[test]
fn an_intent_that_the_connection_takes_with_it_is_answered_as_lost() {
    let server = yard();
    let mut player = Player::spawned(&server);
    // It would leave with the next poll.
    let number = act(&player, intent(c"Action.Inventory.Open", 0));
    server.stop().unwrap();
    assert_eq!(answer(&mut player, number), "refusal.lost");
    let event = player.all(gavel_get_event).into_iter().find(|it| it.intent == number).unwrap();
    let blocker = player.all(gavel_get_blocker)[event.blockers.first as usize];
    assert_eq!((event.kind, &*string(blocker.kind)), (GAVEL_EVENT_REFUSED, "lost"));

    let late = act(&player, intent(c"Action.Inventory.Open", 0));
    assert_eq!(answer(&mut player, late), "refusal.lost");
}
