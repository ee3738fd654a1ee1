//! The game is reloaded under connected clients.

use std::{cell::RefCell, rc::Rc};

use gavel_ai::Behavior;
use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_protocol::{BlockerKind, CloseReason, Event, Input, IntentSeq, TickRate};
use gavel_server::core::{CoreConfig, NextGame};
use gavel_sim::{Game, Source, World, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, game, ms, room_flag, secs};

const BAD: Impairment = Impairment {
    delay: ms(60),
    jitter: ms(60),
    loss: 0.2,
    burst: 1.0,
    duplicates: 0.2,
    throttle: None,
    blackout: false,
};

fn next(source: &Source) -> NextGame {
    NextGame::new(source, Game::load(source, TickRate::DEFAULT).into_game().unwrap()).unwrap()
}

/// A game in which `good` and `bad` swap their ids with each version, as do two flags.
fn version(number: usize) -> Source {
    let mut pair = ["good", "bad"];
    pair.rotate_left(number % 2);
    let define = |name| {
        format!(
            "[flag.{name}]\n[ability.{name}]\n\
             step = [{{ target = 'self', outcomes = [{{ flag = '{name}', add = 1 }}] }}]\n"
        )
    };
    let text = format!(
        "version = 1\nname = 'v{number}'\nmode = {{ kind = 'deathmatch' }}\n{}\n[class.one]\n\
         abilities = ['good', 'bad']\nattributes = {{ health = 9, max_health = 9, mana = 0, \
         max_mana = 0, stamina = 9, max_stamina = 9 }}",
        pair.map(define).concat()
    );
    Source::embedded("swarm").unwrap().with_file("game.toml", text)
}

fn room() -> Harness {
    let game = Game::load(&version(0), TickRate::DEFAULT).into_game().unwrap();
    Harness::new(World::new(game, 1), CoreConfig::default())
}

fn use_good(core: &mut ClientCore) -> IntentSeq {
    let good = core.rules().unwrap().abilities().id("good").unwrap();
    core.give_intent(Verb::UseAbility.intent().with_subject(good.0)).unwrap()
}

/// How often `good` and `bad` were used, as the client has it.
fn uses(core: &ClientCore) -> [i32; 2] {
    ["good", "bad"]
        .map(|name| room_flag(core.room_state().unwrap(), core.rules().unwrap(), name).unwrap())
}

#[track_caller]
fn assert_up_to_date(room: &Harness, index: usize) {
    let (core, world) = (&room.peers[index].core, room.server.world());
    assert_eq!(core.rules().unwrap().fingerprint(), world.game().rules().fingerprint());
    room.assert_in_step(index);
    assert_eq!(room.stats().malformed, 0);
}

#[test]
fn bots_fight_on_through_reloads_that_move_their_ids_on_bad_links() {
    let arena = Source::embedded("arena").unwrap();
    let first = "version = 1\neffect.aa = { duration = 1 }\nability.aa = { cooldown = 1 }\n\
        pickup.aa = { outcomes = [{ apply = 'aa' }] }\n[class.aa]\nplayable = false\n\
        attributes = { health = 1, max_health = 1, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }";
    let versions = [next(&arena.clone().with_file("aa.toml", first)), next(&arena)];
    let mut room = Harness::of("arena");
    for seed in 0..4 {
        room.connect(Controller::bot(Behavior::Fight, seed), BAD);
    }
    let mut watcher = ClientConfig::new("watcher");
    watcher.spectator = true;
    room.connect_as(watcher, Controller::render(|_, _| Input::default()), BAD);
    room.run(secs(6));
    let committed =
        |room: &Harness| room.count_told(|it| matches!(it, Event::AbilityCommitted { .. }));
    let (before, commands) = (committed(&room), room.peers[0].core.stats().predicted_ticks);
    for round in 0..9 {
        room.server.reload(versions[round % 2].clone());
        room.run(ms(900));
    }
    assert!(committed(&room) > before);
    // The ticks of 8.1 s, but for a few.
    assert!(room.peers[0].core.stats().predicted_ticks - commands > 470);
    for index in 0..4 {
        assert_up_to_date(&room, index);
    }
    // What a spectator was yet to be shown had the old ids.
    assert_eq!(room.peers[4].core.entities(), []);
    room.run_until(secs(60), |room| !room.peers[4].core.entities().is_empty());
    assert!(room.peers.iter().all(|peer| peer.core.stats().reloads == 9));
    assert_eq!((room.stats().reloads, room.stats().leaves), (9, 0));
}

#[test]
fn no_intent_or_event_in_flight_is_misread_however_fast_reloads_come() {
    let mut room = room();
    room.join(Controller::Circle);
    room.link(0).impair(BAD);
    let (mut given, mut reloads) = (Vec::new(), 0);
    for round in 0..240 {
        // Now far apart, and now several in a round trip.
        if round % 20 == 0 || (100..140).contains(&round) {
            reloads += 1;
            room.server.reload(next(&version(reloads)));
        }
        given.push(use_good(&mut room.peers[0].core));
        room.watch(ms(50), |room| assert_eq!(uses(&room.peers[0].core)[1], 0));
    }
    room.run(secs(2));
    let peer = &room.peers[0];
    assert_eq!(peer.answered(), given);
    let accepted = peer.count(|event| matches!(event, Event::Accepted { .. }));
    let outdated = room.stats().refusals(BlockerKind::Reloaded) as usize;
    assert!(accepted > 50 && outdated > 50 && accepted + outdated == given.len());
    assert_eq!(uses(&peer.core), [accepted as i32, 0]);
    assert!(peer.core.stats().reloads < reloads as u64, "it was sent every version");
    assert_up_to_date(&room, 0);
}

#[test]
fn a_renderer_never_lacks_a_frame_and_reads_every_event_by_the_rules_at_hand() {
    let mut room = room();
    room.join(Controller::idle());
    let seen = Rc::new(RefCell::new((0, 0)));
    let tally = Rc::clone(&seen);
    let mut drawn_by = None;
    room.join(Controller::render(move |frame, core| {
        // `frame` is the last one, which the rules of its own time explain.
        if let Some(rules) = drawn_by.replace(core.rules().cloned()).flatten() {
            let mut tally = tally.borrow_mut();
            assert!(tally.0 == 0 || frame.camera.is_some());
            tally.0 += u32::from(frame.reloaded);
            for event in &frame.events {
                if let Event::AbilityStarted { ability, .. } = event {
                    assert_eq!(rules.abilities().name(*ability), "good");
                    tally.1 += 1;
                }
            }
        }
        Input::default()
    }));
    room.link(1).impair(BAD);
    for round in 0..100 {
        if round % 20 == 10 {
            room.server.reload(next(&version(1 + round / 20)));
        }
        use_good(&mut room.peers[0].core);
        room.run(ms(50));
    }
    room.run(secs(1));
    assert_eq!(*seen.borrow(), (5, uses(&room.peers[0].core)[0]));
    assert_up_to_date(&room, 1);
}

#[test]
fn a_reload_that_changes_no_movement_costs_no_correction() {
    let mut room = room();
    room.connect(Controller::Circle, Impairment { delay: ms(50), ..Impairment::default() });
    room.run(secs(2));
    let (before, expired) = (room.peers[0].core.stats().corrections, room.stats().expired_commands);
    room.server.reload(next(&version(1)));
    room.watch(secs(1), |room| {
        let core = &room.peers[0].core;
        assert!(core.predicted().unwrap().clock().since(core.view().unwrap().tick()) >= 5);
    });
    assert_eq!(room.peers[0].core.stats().corrections, before);
    assert_eq!(room.stats().expired_commands, expired);
    assert_up_to_date(&room, 0);
}

#[test]
fn a_client_that_reads_nothing_is_owed_one_game_and_then_gets_the_newest() {
    let mut room = room();
    room.join(Controller::idle());
    room.join(Controller::idle());
    (room.link(0).window, room.peers[0].frozen) = (64, true);
    let mut backlogs = Vec::new();
    for number in 1..=33 {
        room.server.reload(next(&version(number)));
        room.run(ms(50));
        use_good(&mut room.peers[1].core);
        room.run(ms(50));
        backlogs.push(room.session(0).unwrap().backlog_bytes);
    }
    assert!(backlogs.iter().all(|&bytes| bytes == backlogs[0]), "{backlogs:?}");
    (room.link(0).window, room.peers[0].frozen) = (16 << 10, false);
    room.run(secs(1));
    assert_up_to_date(&room, 0);
    assert_eq!(uses(&room.peers[0].core), [33, 0]);
}

#[test]
fn a_client_that_never_takes_the_game_up_is_closed() {
    let mut room = Harness::configured("swarm", |config| config.load_timeout = secs(2));
    room.join(Controller::Circle);
    room.link(0).window = 0;
    room.server.reload(next(&version(1)));
    room.run(secs(3));
    assert_eq!(room.peers[0].close().unwrap().reason, CloseReason::HelloTimeout);
}

#[test]
fn one_who_is_joining_at_any_moment_of_a_reload_gets_the_new_game() {
    let mut room = room();
    for _ in 0..12 {
        room.connect(Controller::idle(), Impairment { delay: ms(40), ..Impairment::default() });
        room.run(ms(15));
    }
    room.server.reload(next(&version(1)));
    room.run(secs(1));
    for index in 0..12 {
        assert_up_to_date(&room, index);
        assert!(room.peers[index].core.roster().cloned().eq(room.server.world().roster()));
    }
}

#[test]
fn fog_comes_and_goes_with_the_game() {
    let mut room = Harness::of("swarm");
    room.join(Controller::idle());
    for (name, hides) in [("arena", true), ("swarm", false)] {
        room.server.reload(next(&Source::embedded(name).unwrap()));
        room.run(secs(1));
        assert_eq!(room.server.view_of(room.peers[0].core.player().unwrap()).is_some(), hides);
        assert_up_to_date(&room, 0);
    }
}

#[test]
fn a_game_for_another_tick_rate_is_refused() {
    let (mut room, swarm) = (room(), Source::embedded("swarm").unwrap());
    room.server.reload(NextGame::new(&swarm, game("swarm", 30)).unwrap());
    room.run(ms(50));
    assert_eq!((room.stats().reloads, room.stats().reloads_refused), (0, 1));
}

#[test]
fn a_client_knows_its_conversation_and_the_props_as_before() {
    let scene = "[prop.guard]\nat = [0, 0, 0]\nsolid = false\ndialogue = 'halt'\n\
        autoplay = 'up'\nduration = 30\nstate = { down = {}, up = { location = [0, 1, 0] } }\n\
        [dialogue.halt]\nstart = 'first'\n\
        node.first = { text = 'Halt.', choice = [{ id = 'go', text = 'Bye.', end = true }] }";
    let level = "version = 1\nbounds = { min = [-9, -1, -9], max = [9, 9, 9] }\n\
        box = [{ min = [-9, -1, -9], max = [9, 0, 9] }]\nspawn = [{ at = [1.5, 0, 0] }]";
    let with = |first: &str| {
        let text = format!("version = 1\n{first}\n{scene}");
        next(&version(0).with_file("level.toml", level).with_file("scene.toml", text))
    };
    let mut room = room();
    room.server.reload(with(""));
    room.join(Controller::idle());
    room.peers[0].core.give_intent(Verb::StartDialogue.intent()).unwrap();
    room.run(ms(200));
    room.link(0).impair(BAD);
    room.server.reload(with("[prop.crate]\nat = [7, 0, 7]"));
    room.run(secs(1));
    let (core, world) = (&room.peers[0].core, room.server.world());
    let step = world.dialogue(core.player().unwrap()).unwrap();
    assert_eq!(core.story().unwrap().dialogue.as_ref(), Some(step));
    assert!(step.prop.0 == 1 && world.room_state().playback(step.prop).is_some());
    assert_eq!(core.room_state(), Some(world.room_state()));
    assert_up_to_date(&room, 0);
}
