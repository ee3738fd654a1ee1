//! Items, carrying and the menus, as a client meets them.

use gavel_client_sim::Frame;
use gavel_protocol::{EntityKind, Input, Preference, TickRate, to_metres, wire};
use gavel_server::core::CoreConfig;
use gavel_sim::{
    Game, Source, World,
    defs::{Menu, Verb},
};
use gavel_testkit::{Controller, Harness, Impairment, Tapped, ms, secs};

use crate::range::{record, seat};

/// A wall stands between the spawns, and ends 6 m ahead of them.
const LEVEL: &str = r#"version = 1
bounds = { min = [-50, -1, -50], max = [50, 20, 50] }
box = [{ min = [-50, -1, -50], max = [50, 0, 50] }, { min = [-1, 0, -6], max = [1, 9, 50] }]
spawn = [{ at = [-3, 0, 0] }, { at = [3, 0, 0] }]
spawner = [{ loose = ["keg"], at = [-3, 0, -1] }, { loose = ["keg"], at = [3, 0, -1] }]
pickup = [{ kind = "bundle", at = [-3, 0, 0] }, { kind = "bundle", at = [3, 0, 0] }]
region.yard = { name = "The yard", min = [-9, -1, -9], max = [9, 9, 9] }
region.ossuary = { name = "The ossuary", min = [40, -1, 40], max = [49, 9, 49] }
"#;
const GAME: &str = r#"version = 1
name = "yard"
extends = "arena"
mode = { kind = "deathmatch", min_players = 1 }
interest = { fog = true }
menus = { photo_leash = 20, photo_speed = 10 }
pickup.bundle.outcomes = [{ give = "bandage", count = 4 }, { give = "helmet" }, { give = "orders" }]
"#;

fn yard() -> Harness {
    let source = Source::embedded("swarm").unwrap();
    let source = source.with_file("game.toml", GAME).with_file("level.toml", LEVEL);
    let game = Game::load(&source, TickRate::DEFAULT).into_game();
    Harness::new(World::new(game.unwrap_or_else(|it| panic!("{it}")), 1), CoreConfig::default())
}

fn ask(room: &mut Harness, verb: Verb, item: Option<&str>) {
    let core = &mut room.peers[0].core;
    let subject = item.map_or(0, |name| core.rules().unwrap().items().id(name).unwrap().0);
    core.give_intent(verb.intent().with_subject(subject)).unwrap();
    room.run(ms(700));
}

fn watch(room: &mut Harness, player: usize, input: Input) -> impl Fn() -> Frame + use<> {
    let frames = record(room, player, move |_, _| input);
    move || frames.borrow().last().unwrap().clone()
}

#[test]
fn the_hud_shows_stacks_equipment_findings_and_settings() {
    let mut room = yard();
    seat(&mut room, [Impairment::default()]);
    let frame = watch(&mut room, 0, Input::default());
    ask(&mut room, Verb::OpenInventory, None);
    ask(&mut room, Verb::EquipItem, Some("helmet"));
    ask(&mut room, Verb::UseItem, Some("orders"));

    let things = frame().hud.things;
    let stacks: Vec<_> = things.stacks.iter().map(|it| (it.count, it.worn)).collect();
    assert_eq!(stacks, [(3, false), (1, false), (1, true)]);
    assert_eq!(
        (things.menu, things.free_slots, things.key_items.len()),
        (Some(Menu::Inventory), 3, 1)
    );
    assert_eq!((&*things.journal[0].title.key, things.unread_entries), ("journal.orders.name", 1));
    assert_eq!((&*things.regions[0].name.text, things.regions.len()), ("The yard", 1));
    assert_eq!(things.settings[0], (Preference::AutoPickUp, true));
    let core = &room.peers[0].core;
    assert_eq!(core.player_state(), room.server.world().player_state(core.player().unwrap()));
}

#[test]
fn words_are_sent_only_to_one_who_has_earned_them() {
    let mut room = yard();
    room.network.tapped = Some(Tapped::default());
    seat(&mut room, [Impairment::default(); 2]);
    let was_sent = |room: &Harness, words: &str| {
        let mut bytes = wire::encode(&**room.peers[0].core.rules().unwrap());
        bytes.extend(room.network.tapped.as_ref().unwrap().stream.iter().flat_map(|(_, it)| it));
        bytes.windows(words.len()).any(|it| it == words.as_bytes())
    };
    let orders = room.peers[1].core.rules().unwrap().items().id("orders").unwrap();
    room.peers[1].core.give_intent(Verb::UseItem.intent().with_subject(orders.0)).unwrap();
    room.run(ms(500));
    assert_eq!(room.peers[1].core.player_state().unwrap().journal().all().len(), 1);
    assert!(!was_sent(&room, "Hold the keep"));

    ask(&mut room, Verb::UseItem, Some("orders"));
    assert!(was_sent(&room, "Hold the keep") && was_sent(&room, "The yard"));
    assert!(!was_sent(&room, "ossuary") && !was_sent(&room, "A tunnel runs"));
}

#[test]
fn carrying_and_throwing_are_predicted_once_the_grab_is_granted() {
    let mut room = yard();
    seat(&mut room, [Impairment { delay: ms(50), ..Impairment::default() }]);
    let kegs = |room: &Harness| {
        let seen = room.peers[0].core.entities().iter();
        seen.filter(|it| it.kind == EntityKind::Loose && it.parent.is_none()).count()
    };
    assert_eq!(kegs(&room), 1);
    ask(&mut room, Verb::Grab, None);
    let corrections = room.peers[0].core.stats().corrections;
    let frame = watch(&mut room, 0, Input::default().moving(-127, 0));
    ask(&mut room, Verb::AimThrowable, None);
    assert!(frame().hud.things.load.is_some_and(|load| load.raised));
    assert!(frame().entities.iter().any(|it| it.carrying.is_some()) && kegs(&room) == 0);

    ask(&mut room, Verb::Throw, None);
    assert_eq!((frame().hud.things.load, kegs(&room)), (None, 1));
    assert_eq!(room.peers[0].core.stats().corrections, corrections);
    room.assert_in_step(0);
}

#[test]
fn photo_mode_moves_the_camera_and_reveals_nothing() {
    let mut room = yard();
    seat(&mut room, [Impairment::default(); 2]);
    let (body, seen) = (room.pawn(0), room.peers[0].core.entities().len());
    ask(&mut room, Verb::EnterPhotoMode, None);
    let frame = watch(&mut room, 0, Input::default().moving(127, 0));
    room.run(secs(3));

    let (camera, core) = (frame().camera.unwrap(), &room.peers[0].core);
    assert!(camera.free && (camera.eye.z + 20.0).abs() < 0.01, "{camera:?}");
    let other = to_metres(room.pawn(1).position) + glam::Vec3::Y;
    assert!(core.rules().unwrap().level().is_clear(camera.eye, other));
    assert_eq!((room.pawn(0).position, core.entities().len()), (body.position, seen));
    assert!(core.entities().iter().all(|it| it.id != room.pawn(1).id));
}

#[test]
fn others_see_the_away_mark_but_no_flicker_of_it() {
    let mut room = yard();
    let [_, other] = [(); 2].map(|()| room.join(Controller::idle()));
    let is_marked = |room: &Harness| room.peers[other].core.roster().any(|info| info.away);
    for verb in [Verb::OpenPause, Verb::ClosePause, Verb::OpenPause] {
        ask(&mut room, verb, None);
        assert!(!is_marked(&room));
    }
    ask(&mut room, Verb::OpenSettings, None);
    assert!(is_marked(&room));
    ask(&mut room, Verb::CloseSettings, None);
    assert!(!is_marked(&room));
}
