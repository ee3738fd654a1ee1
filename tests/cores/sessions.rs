//! What a kit is told in each frame, from joining to resuming.

use std::collections::BTreeSet;

use gavel_client_sim::{
    ClientConfig, ClientCore,
    session::{Answer, CameraMode, FrameView, Request, Session, Status, Subject},
    view::{ActionKind, ActionView},
};
use gavel_protocol::CloseReason;
use gavel_server::core::CoreConfig;
use gavel_sim::{Source, World};
use gavel_testkit::{Controller, Harness, Impairment, load, ms, secs};

use crate::resuming::holder;

const GAME: &str = r#"
    version = 1
    name = "range"
    extends = "arena"
    mode = { kind = "deathmatch", level = "levels/hall.toml" }
    prop.gate = { at = [8, 0, 8], size = [1, 2, 1] }
    ability.perish = { step = [{ target = "self", outcomes = [{ damage = 1000 }] }] }
    ability.chant = { windup = 1, channel = 1, cooldown = 4, step = [{ target = "self", outcomes = [{ restore = "health", amount = 1 }] }] }

    [weapon.gun]
    slot = "big_gun"
    trigger = "automatic"
    refire = 0.1
    magazine = 8
    reserve = 80
    reload = 2
    step = [{ target = "ray", range = 1, outcomes = [{ damage = 1 }] }]

    [weapon.club]
    slot = "melee"
    melee = true
    windup = 0.4
    refire = 1
    step = [{ target = "cone", range = 1, angle = 30, outcomes = [{ damage = 1 }] }]

    [class.tester]
    abilities = ["chant", "perish"]
    weapons = ["gun", "club"]
    attributes = { health = 100, max_health = 100 }
"#;
const HALL: &str = "version = 1
    bounds = { min = [-20, -1, -20], max = [20, 9, 20] }
    box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
    spawn = [{ at = [5, 0, 5] }, { at = [-5, 0, 5] }]";

fn room() -> Harness {
    let source = Source::embedded("field").unwrap().with_file("game.toml", GAME);
    let game = load(&source.with_file("levels/hall.toml", HALL));
    Harness::new(World::new(game, 1), CoreConfig::default())
}

fn join(room: &mut Harness, change: impl FnOnce(&mut ClientConfig)) -> usize {
    let mut config = holder(room.peers.len() as u8);
    config.class = Some("tester".into());
    change(&mut config);
    let index = room.connect_as(config, Controller::session(), Impairment::default());
    room.run(secs(4));
    index
}

fn parts(room: &mut Harness, index: usize) -> (&mut Session, &mut ClientCore, &mut Vec<FrameView>) {
    let peer = &mut room.peers[index];
    let Controller::Session(session, frames) = &mut peer.controller else { unreachable!() };
    (session, &mut peer.core, frames)
}

/// All since the last call.
fn frames(room: &mut Harness, index: usize) -> Vec<FrameView> {
    std::mem::take(parts(room, index).2)
}

fn act(room: &mut Harness, index: usize, action: &str, subject: &str) -> u32 {
    let subject =
        if subject.is_empty() { Subject::default() } else { Subject::Name(subject.into()) };
    let (session, core, _) = parts(room, index);
    session.act(core, &Request { subject, ..Request::new(action) })
}

fn statuses(frames: &[FrameView]) -> Vec<Status> {
    let mut all: Vec<_> = frames.iter().map(|it| it.update.status).collect();
    all.dedup();
    all
}

fn answers(frames: &[FrameView]) -> Vec<(u32, Option<&str>)> {
    fn verdict(it: &Answer) -> (u32, Option<&str>) {
        assert_eq!(it.accepted, it.reasons.is_empty());
        (it.intent, it.reasons.first().map(|it| it.key.as_str()))
    }
    frames.iter().flat_map(|it| &it.update.answers).map(verdict).collect()
}

fn actions_of_others(frames: &[FrameView]) -> Vec<&ActionView> {
    let others = frames.iter().flat_map(|it| &it.entities).filter(|it| !it.own);
    others.filter_map(|it| it.action.as_ref()).collect()
}

#[test]
fn the_first_frame_of_a_game_is_whole_after_a_join_and_after_a_resume() {
    let mut room = room();
    let old = join(&mut room, |_| {});
    let new = room.reconnect(old);
    room.run(secs(1));
    let frames = frames(&mut room, new);
    let (joining, joined) = frames.split_at(frames.iter().position(|it| it.hud.is_some()).unwrap());
    assert_eq!(statuses(joining), [Status::Connecting]);
    assert_eq!(statuses(joined), [Status::Playing, Status::Resuming, Status::Playing]);
    assert!(joined[0].update.new_game);
    let games: Vec<_> = frames.iter().filter_map(|it| it.game.as_ref()).collect();
    let hash = room.server.world().game().rules().level().pack().hash().to_string();
    assert_eq!((games.len(), &*games[1].level.name, &games[1].level.hash), (2, "hall", &hash));
    for frame in joined {
        assert_eq!(frame.props[0].name, "gate");
        assert!(frame.update.camera.position.length() > 1.0);
    }
    assert!(frames.last().unwrap().update.round_trip.is_some());
}

#[test]
fn entities_that_enter_and_leave_add_up_to_those_in_view() {
    let mut room = room();
    let (ann, bob) = (join(&mut room, |_| {}), join(&mut room, |_| {}));
    act(&mut room, bob, "Action.Ability.Use", "perish");
    room.run(secs(1));
    act(&mut room, bob, "Action.Match.Respawn", "");
    room.run(secs(1));
    let ann = room.reconnect(ann);
    room.run(secs(1));
    let (mut present, mut ever) = (BTreeSet::new(), BTreeSet::new());
    for frame in frames(&mut room, ann) {
        assert!(frame.update.left.iter().all(|id| present.remove(id)));
        assert!(frame.update.entered.iter().all(|&id| present.insert(id)));
        assert_eq!(present, frame.entities.iter().map(|it| it.id).collect());
        ever.extend(frame.update.entered);
    }
    assert!(ever.len() > present.len() && present.len() >= 2, "{ever:?} {present:?}");
}

#[test]
fn silence_is_told_within_half_a_second_and_a_stall_of_the_game_itself_is_not() {
    let mut room = room();
    let ann = join(&mut room, |_| {});
    frames(&mut room, ann);
    room.peers[ann].frame_time = secs(2);
    room.run(secs(5));
    room.peers[ann].frame_time = ms(8);
    room.run(secs(3));
    assert_eq!(statuses(&frames(&mut room, ann)), [Status::Playing]);
    room.link(ann).set_blackout(true);
    room.run(ms(400));
    assert_eq!(statuses(&frames(&mut room, ann)), [Status::Playing, Status::Waiting]);
    room.link(ann).set_blackout(false);
    room.run(ms(400));
    assert_eq!(statuses(&frames(&mut room, ann)), [Status::Waiting, Status::Playing]);
}

#[test]
fn every_intent_has_one_answer_wherever_the_connection_is_lost() {
    for played in [0, 10, 20, 30, 60] {
        let mut room = room();
        let old = join(&mut room, |_| {});
        let before = act(&mut room, old, "Action.Move.Jump", "");
        room.run(ms(played));
        room.link(old).set_blackout(true);
        let unheard = act(&mut room, old, "Action.Weapon.Equip", "club");
        room.run(ms(100));
        let new = room.reconnect(old);
        let meanwhile = act(&mut room, new, "Action.Weapon.Equip", "club");
        room.run(secs(2));
        let after = act(&mut room, new, "Action.Ability.Use", "chant");
        let misspelt = act(&mut room, new, "Action.Ability.Use", "chunt");
        room.run(secs(1));
        room.link(new).set_blackout(true);
        let last = act(&mut room, new, "Action.Move.Jump", "");
        room.peers[new].core.handle_close(CloseReason::Kicked.into());
        room.run(ms(50));

        let (frames, lost) = (frames(&mut room, new), Some("refusal.lost"));
        let mut answers = answers(&frames);
        assert_eq!(answers.extract_if(.., |it| it.0 == before).count(), 1);
        let mut expected = [
            (unheard, lost),
            (meanwhile, lost),
            (after, None),
            (misspelt, Some("refusal.unknown")),
            (last, lost),
        ];
        answers.sort();
        expected.sort();
        assert_eq!(answers, expected);
        let closed = frames.last().unwrap().update.closed.clone().unwrap();
        assert_eq!((closed.reason, &*closed.sentence.key), ("kicked", "close.kicked"));
    }
}

#[test]
fn others_are_seen_to_jump_land_reload_and_swing() {
    let mut room = room();
    let (ann, bob) = (join(&mut room, |_| {}), join(&mut room, |_| {}));
    let pawn = room.pawn(bob).id.0;
    let mut watch = |action| {
        frames(&mut room, ann);
        act(&mut room, bob, action, "");
        room.run(secs(3));
        let frames = frames(&mut room, ann);
        let events = frames.iter().flat_map(|it| &it.hud.as_ref().unwrap().events);
        let events: Vec<_> =
            events.filter(|it| it.entity == Some(pawn)).map(|it| it.kind).collect();
        (events, actions_of_others(&frames).into_iter().cloned().collect::<Vec<_>>())
    };
    assert_eq!(watch("Action.Move.Jump"), (vec!["jumped", "landed"], vec![]));
    assert_eq!(watch("Action.Weapon.Fire"), (vec!["traced"], vec![]));
    for (action, kind, weapon) in [
        ("Action.Weapon.Reload", ActionKind::Reload, "gun"),
        ("Action.Weapon.Melee", ActionKind::Attack, "club"),
    ] {
        let (events, seen) = watch(action);
        assert_eq!(events, ["ability_started", "ability_committed", "ability_ended"]);
        assert!(seen.iter().all(|it| (it.kind, it.name.as_str()) == (kind, weapon)));
        assert!(seen.is_sorted_by_key(|it| it.progress), "{seen:?}");
        assert!(seen[0].progress < 0.1 && seen.last().unwrap().progress > 0.9, "{seen:?}");
    }
}

#[test]
fn one_who_comes_upon_an_action_sees_how_far_it_is_and_its_user_sees_the_totals() {
    let mut room = room();
    let bob = join(&mut room, |_| {});
    act(&mut room, bob, "Action.Ability.Use", "chant");
    room.run(ms(1400));
    let ann = room.connect(Controller::session(), Impairment::default());
    room.run(ms(300));
    let seen = frames(&mut room, ann);
    let first = actions_of_others(&seen)[0];
    assert_eq!((first.name.as_str(), first.seconds), ("chant", 2.0));
    assert!((0.65..0.8).contains(&first.progress), "{first:?}");

    let arms = frames(&mut room, bob).pop().unwrap().hud.unwrap().arms.unwrap();
    let chant = &arms.abilities[0];
    assert_eq!((chant.key.as_str(), chant.cooldown_total), ("chant", 4.0));
    assert!(arms.weapons.iter().any(|it| it.key == "gun" && it.magazine_size == Some(8)));
}

#[test]
fn the_dead_and_spectators_have_a_camera() {
    let mut room = room();
    let eve = join(&mut room, |it| it.spectator = true);
    assert_eq!(frames(&mut room, eve).pop().unwrap().update.camera.mode, CameraMode::Overview);
    let (ann, _) = (join(&mut room, |_| {}), join(&mut room, |_| {}));
    let last = frames(&mut room, eve).pop().unwrap();
    let camera = last.update.camera;
    let followed = last.entities.iter().find(|it| Some(it.id) == camera.entity).unwrap();
    assert_eq!(camera.mode, CameraMode::Following);
    assert!((3.0..5.0).contains(&camera.position.distance(followed.position)));

    let alive = frames(&mut room, ann).pop().unwrap().update.camera;
    act(&mut room, ann, "Action.Ability.Use", "perish");
    room.run(secs(1));
    let cameras: Vec<_> = frames(&mut room, ann).iter().map(|it| it.update.camera).collect();
    let dead = cameras.last().unwrap();
    assert_eq!((alive.mode, dead.mode), (CameraMode::FirstPerson, CameraMode::Dead));
    assert!((2.0..5.0).contains(&dead.position.distance(alive.position)) && dead.position.y > 0.0);
    assert_eq!(cameras.iter().filter(|it| it.cut).count(), 1);
}

#[test]
fn it_is_still_connecting_if_it_must_resume_before_its_first_frame() {
    let mut room = room();
    let old = room.connect_as(holder(1), Controller::session(), Impairment::default());
    room.run_until(secs(1), |it| it.peers[old].core.player().is_some());
    let new = room.reconnect(old);
    room.run(secs(1));
    assert_eq!(statuses(&frames(&mut room, new)), [Status::Connecting, Status::Playing]);
}
