//! What callers get wrong, other versions of the structs, and panics.

use std::{
    ffi::CString,
    mem::{MaybeUninit, offset_of},
    ptr::{null, null_mut},
};

use super::support::*;
use crate::{
    client::*,
    constants::*,
    control::*,
    error::*,
    game::*,
    shapes::*,
    values::*,
    view::{getters::*, hud::*, story::*, world::*},
};

type Fault<T> = (fn(&mut T), &'static str);
type Body = fn(&mut Session) -> Result<(), Error>;

#[test]
fn bad_options_are_errors_that_name_the_field() {
    let server = yard();
    let faults: [Fault<GavelOptions>; 13] = [
        (|it| it.secret = c"guess".as_ptr(), "secret"),
        (|it| (it.url, it.transport) = (c"http://127.0.0.1".as_ptr(), 9), "`transport`"),
        (|it| it.size = 0, "`options->size` is 0"),
        (|it| it.size = 13, "`options->size` is 13"),
        (|it| it.host = null(), "`host` is null"),
        (|it| it.host = c"".as_ptr(), "`host` is empty"),
        (|it| it.name = null(), "`name` is null"),
        (|it| it.name = c"\xff".as_ptr(), "`name` is not UTF-8"),
        (|it| it.cache_folder = c"\xc3".as_ptr(), "`cache_folder` is not UTF-8"),
        (|it| it.port = 0, "`port`"),
        (|it| it.port += 1 << 16, "`port`"),
        (|it| it.cert_sha256 = c"".as_ptr(), "64 hex digits"),
        (|it| it.spectator = 2, "`spectator`"),
    ];
    for (fault, words) in faults {
        fails(connect(&server, fault).0, GAVEL_ERROR_ARGUMENT, words);
    }
}

#[test]
fn bad_input_is_an_error_and_the_client_plays_on() {
    let server = yard();
    let mut player = Player::spawned(&server);
    let faults: [Fault<GavelInput>; 8] = [
        (|it| it.top_down = 2, "`top_down`"),
        (|it| it.forward = f32::NAN, "`forward` is NaN"),
        (|it| it.right = -1.01, "`right`"),
        (|it| it.yaw = f32::INFINITY, "`yaw`"),
        (|it| it.yaw = f32::NAN, "`yaw`"),
        (|it| it.pitch = 1.6, "`pitch`"),
        (|it| it.buttons = 256 | GAVEL_BUTTON_FIRE, "0x100"),
        (|it| it.size = 4, "`input->size`"),
    ];
    for (fault, words) in faults {
        fault(&mut player.input);
        fails(player.poll(), GAVEL_ERROR_ARGUMENT, words);
        player.input = sized();
    }
    player.act(intent(c"Action.Move.Jump", 0));
}

#[test]
fn null_and_out_of_range_arguments_are_errors() {
    let server = yard();
    let player = Player::spawned(&server);
    let (client, mut number) = (player.client(), MaybeUninit::uninit());
    let (bad, missing) = (GAVEL_ERROR_ARGUMENT, GAVEL_ERROR_NOT_FOUND);
    let long = CString::new("a".repeat(5000)).unwrap();
    // SAFETY: every pointer is null, or points to a whole struct or string.
    unsafe {
        gavel_free(null_mut());
        fails(gavel_connect(null(), None), bad, "`client` is null");
        fails(gavel_connect(null(), Some(&mut MaybeUninit::uninit())), bad, "`options` is null");
        fails(gavel_poll(None, &player.input, &mut sized()), bad, "`client` is null");
        fails(gavel_poll(client, null(), &mut sized()), bad, "`input` is null");
        fails(gavel_poll(client, &player.input, null_mut()), bad, "`out` is null");
        fails(gavel_get_hud(client, &mut GavelHud::default()), bad, "`out->size` is 0");
        fails(gavel_get_entity(client, 99, &mut sized()), missing, "`index` is 99");
        fails(gavel_get_definition(client, 99, 0, &mut sized()), bad, "`table` is 99");
        fails(gavel_get_definition(client, 0, 1 << 16, &mut sized()), missing, "no id 65536");
        fails(gavel_find_definition(client, 0, c"x".as_ptr(), Some(&mut number)), missing, "no x");
        fails(gavel_count_definitions(client, 0, None), bad, "`count` is null");
        fails(gavel_get_panel(client, 99, Some(&mut MaybeUninit::uninit())), bad, "`panel`");
        let count = Some(&mut number);
        fails(gavel_get_level_triangles(client, 99, null_mut(), 0, count), bad, "`matter`");
        let count = Some(&mut number);
        fails(gavel_get_level_triangles(client, 0, null_mut(), 3, count), bad, "`corners`");
        let count = Some(&mut number);
        fails(gavel_get_prop_triangles(client, 1 << 16, null_mut(), 0, count), missing, "no prop");
        let give = |intent: GavelIntent| gavel_give_intent(client, &intent, None);
        fails(give(intent(c"Action.Fly", 0)), missing, "there is no Action.Fly");
        fails(give(intent(c"\xff", 0)), bad, "`action_name` is not UTF-8");
        fails(give(intent(c"Action.Ability.Use", GAVEL_NONE)), bad, "`subject`");
        fails(give(GavelIntent { action: 1 << 16, ..sized() }), missing, "no action 65536");
        fails(gavel_guess(client, null(), 3, None), bad, "`places` is null");
        fails(gavel_guess(client, null(), 0, None), missing, "no puzzle");
        fails(gavel_chat(client, null(), 0), bad, "`text` is null");
        fails(gavel_chat(client, c"hi".as_ptr(), 2), bad, "`team_only`");
        fails(gavel_chat(client, long.as_ptr(), 0), GAVEL_ERROR_REFUSED, "Action.Chat.All");
        fails(gavel_send_message(client, c"x".as_ptr(), null(), 1), bad, "`body` is null");
        (0..64).for_each(|_| ok(give(intent(c"Action.Move.Jump", 0))));
        fails(give(intent(c"Action.Move.Jump", 0)), GAVEL_ERROR_BUSY, "64 intents");
    }
}

#[test]
fn an_older_struct_is_read_and_written_only_as_far_as_it_goes() {
    let server = yard();
    let (result, mut player) = connect(&server, |options| {
        options.size = offset_of!(GavelOptions, class_name) as u32;
        (options.class_name, options.spectator) = (c"\xff".as_ptr(), 99);
    });
    ok(result);
    player.input = GavelInput { size: offset_of!(GavelInput, yaw) as u32, forward: 1.0, ..sized() };
    (player.input.yaw, player.input.buttons) = (f32::NAN, u32::MAX);
    player.until(|it| it.frame.pawn != 0 && it.frame.eye.z < 7.0);

    const UNTOUCHED: u32 = 0xAAAA_AAAA;
    const WORDS: usize = size_of::<GavelEntity>() / 4;
    // The last is of a later version than the library's.
    for words in [2, 7, WORDS, WORDS + 4] {
        let mut memory = [UNTOUCHED; WORDS + 8];
        memory[0] = 4 * words as u32;
        // SAFETY: the array is longer than the size that it states.
        ok(unsafe { gavel_get_entity(player.client(), 0, memory.as_mut_ptr().cast()) });
        assert_eq!(memory[..2], [4 * words as u32, player.frame.pawn]);
        let (written, rest) = memory.split_at(words.min(WORDS));
        assert!(!written.contains(&UNTOUCHED) && rest.iter().all(|&word| word == UNTOUCHED));
    }
}

#[test]
fn a_panic_on_either_thread_is_an_error_and_the_client_can_be_freed() {
    // A client whose thread has died says no goodbye.
    let spawns = "[{ at = [0, 0, 8] }, { at = [4, 0, 8] }]";
    let server = serve_with(coop(spawns, ""), |it| {
        (it.limits.idle_timeout, it.room.resume_grace) = (IDLE_TIMEOUT, IDLE_TIMEOUT)
    });
    let mut witness = Player::spawned(&server);
    let bodies: [Body; 2] =
        [|_| panic!("planted"), |session| Ok(session.client.with(|_, _, _| panic!("planted"))?)];
    for body in bodies {
        let mut player = Player::spawned(&server);
        witness.until(|it| it.frame.player_count == 2);
        fails(with_session(player.client(), body), GAVEL_ERROR_PANIC, "panicked: planted");
        fails(player.poll(), GAVEL_ERROR_PANIC, "can only be freed");
        // SAFETY: the struct is whole.
        let read = unsafe { gavel_get_hud(player.client(), &mut sized()) };
        fails(read, GAVEL_ERROR_PANIC, "can only be freed");
        drop(player);
        witness.until(|it| it.frame.player_count == 1);
    }
}

#[test]
fn a_join_that_fails_is_a_closed_status_with_its_reason() {
    let server = yard();
    let faults: [Fault<GavelOptions>; 3] = [
        (
            |it| {
                it.cert_sha256 =
                    c"0000000000000000000000000000000000000000000000000000000000000000".as_ptr();
            },
            "wrong_certificate",
        ),
        (|it| it.cert_sha256 = null(), "untrusted"),
        (|it| it.class_name = c"sentry".as_ptr(), "unknown_class"),
    ];
    for (fault, reason) in faults {
        let mut player = connect(&server, fault).1;
        player.until(|it| it.frame.status != GAVEL_STATUS_CONNECTING);
        assert_eq!(player.frame.status, GAVEL_STATUS_CLOSED);
        assert_eq!(string(player.frame.close_reason), reason);
        // SAFETY: the text is a string.
        let said = unsafe { gavel_chat(player.client(), c"hi".as_ptr(), 0) };
        fails(said, GAVEL_ERROR_NOT_PLAYING, "not in a match");
    }
}

#[test]
fn a_silent_server_does_not_hold_up_a_poll() {
    let (server, silent) = (yard(), std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let port = silent.local_addr().unwrap().port();
    let mut player = connect(&server, |it| it.port = port.into()).1;
    silent.recv(&mut [0; 2048]).unwrap();
    ok(player.poll());
    assert_eq!((player.frame.status, player.frame.player), (GAVEL_STATUS_CONNECTING, GAVEL_NONE));
}

#[test]
fn a_nul_does_not_cut_a_string_short() {
    let mut strings = Strings::default();
    assert_eq!(string(strings.keep("a\0b")), "a\u{fffd}b");
}
