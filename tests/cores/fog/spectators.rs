//! One who has played in a match is told, until it ends, only of what its side sees.

use gavel_protocol::{Buttons, EntityKind, Event, Input};
use gavel_server::core::{AuthResult, CoreConfig};
use gavel_sim::defs::Verb;
use gavel_testkit::{Controller, Harness, Impairment, connection, ms, secs};
use glam::Vec3;

use super::{SPAWNS, WALL, facing, player, room_with, seated, shows, walking, walled};
use crate::{
    range::{give_cast, range, seat},
    skirmish::choose,
};

const DOOR: &str = "[prop.door]
    at = [12, 0, -3]
    reach = 12
    state = { Shut = {}, Open = { location = [0, 2, 0] } }
    use.play = 'Open'";

fn ask(room: &mut Harness, who: usize, verb: Verb) {
    room.peers[who].core.give_intent(verb.intent()).unwrap();
}

fn spectate(room: &mut Harness) {
    ask(room, 0, Verb::Spectate);
    room.run_until(secs(1), |room| room.peers[0].core.player_info().unwrap().spectator);
}

#[test]
fn dying_spectating_and_playing_again_tells_nothing_of_an_unseen_enemy() {
    let run = |is_busy| {
        let mut room = walled(&format!("earshot = 0\nspectator_delay = 0\n{DOOR}"), 3);
        if is_busy {
            room.peers[1].controller =
                Controller::Hold(facing(Vec3::NEG_Z).holding(Buttons::CROUCH));
            ask(&mut room, 1, Verb::Interact);
        }
        give_cast(&mut room, 0, "perish");
        room.run(ms(300));
        spectate(&mut room);
        room.run(secs(2));
        room.assert_in_step(0);
        assert!(shows(&room, 0, 2), "it follows its team mate");
        ask(&mut room, 0, Verb::Play);
        room.run_until(secs(3), |room| room.peers[0].is_alive());
        assert_eq!(room.pawn(0).team, room.pawn(2).team);
        room.network.tapped.take().unwrap()
    };
    assert!(run(true) == run(false));
}

#[test]
fn it_sees_and_hears_what_a_team_mate_does_as_it_happens() {
    let mut room = walled(DOOR, 3);
    spectate(&mut room);
    ask(&mut room, 1, Verb::Interact);
    room.peers[1].controller = Controller::Hold(facing(Vec3::X).holding(Buttons::FIRE));
    room.run(secs(1));
    let told = |room: &Harness| {
        let count = |is_it: fn(&Event) -> bool| room.peers[0].count(is_it) > 0;
        [
            count(|it| matches!(it, Event::Heard { .. })),
            count(|it| matches!(it, Event::Traced { .. })),
            count(|it| matches!(it, Event::PropPlayed { .. })),
            shows(room, 0, 1),
        ]
    };
    assert_eq!(told(&room), [true, false, false, false]);
    room.peers[2].controller = walking(Vec3::Z);
    room.run(secs(4));
    assert_eq!(told(&room), [true; 4]);
    room.assert_in_step(0);
}

#[test]
fn it_is_shown_no_concealed_enemy_and_nothing_that_is_a_team_mates_alone() {
    let mut room =
        seated("concealing_tags = ['Veiled']", SPAWNS, &["soldier", "ghost", "soldier", "soldier"]);
    spectate(&mut room);
    give_cast(&mut room, 2, "plant");
    room.run(secs(6));
    assert_eq!([1, 2, 3].map(|other| shows(&room, 0, other)), [false, true, true]);
    let areas = |index: usize| {
        room.peers[index].core.entities().iter().filter(|it| it.kind == EntityKind::Area).count()
    };
    assert_eq!([areas(0), areas(2)], [3, 4]);
}

#[test]
fn the_bots_of_its_team_see_for_it() {
    let mut config = CoreConfig::default();
    config.fill = 4;
    let mut room = room_with("", SPAWNS, config);
    room.connect_as(player("soldier"), Controller::idle(), Impairment::default());
    room.run(secs(3));
    let team = room.pawn(0).team;
    spectate(&mut room);
    room.run(secs(1));
    let entities = room.peers[0].core.entities();
    assert!(entities.iter().any(|it| it.kind == EntityKind::Character && it.team != team));
    room.assert_in_step(0);
}

#[test]
fn a_stranger_loses_the_whole_room_on_the_tick_that_it_joins_in() {
    let mut room = seated("spectator_delay = 0", &[WALL, SPAWNS].concat(), &["soldier"; 2]);
    let stranger = choose(&mut room, None, true);
    assert!(shows(&room, stranger, 0) && shows(&room, stranger, 1));
    let me = room.peers[stranger].core.player().unwrap();
    ask(&mut room, stranger, Verb::Play);
    room.run_until(secs(1), |room| !room.server.world().info(me).unwrap().spectator);
    let team = room.server.world().info(me).unwrap().team;
    let sees_no_enemy = |room: &mut Harness| {
        assert!(room.server.view_of(me).unwrap().entities().iter().all(|it| it.team == team));
    };
    sees_no_enemy(&mut room);
    room.watch(secs(1), sees_no_enemy);
    ask(&mut room, stranger, Verb::Spectate);
    room.watch(secs(1), sees_no_enemy);
    assert!(room.server.world().info(me).unwrap().spectator);
}

#[test]
fn with_a_players_token_and_no_side_it_is_shown_nobody() {
    for watch_only in [false, true] {
        let mut room = walled("spectator_delay = 0", 2);
        let (mut config, mut auth) = (player("soldier"), AuthResult::default());
        (config.spectator, auth.identity, auth.watch_only) = (true, Some("ann".into()), watch_only);
        let watcher = room.connect_as(
            config,
            Controller::render(|_, _| Input::default()),
            Impairment::default(),
        );
        room.server.handle_authenticated(connection(watcher), auth, room.now());
        room.run(secs(1));
        room.assert_in_step(watcher);
        assert_eq!(room.peers[watcher].core.entities().len(), if watch_only { 2 } else { 0 });
    }
}

#[test]
fn with_no_teams_it_is_shown_only_what_its_corpse_sees() {
    let mut room =
        range("interest.spectator_delay = 0\nprop.wall = { at = [0, 0, -7], size = [400, 20, 1] }");
    // With only one left, the match would be decided.
    seat(&mut room, [Impairment::default(); 3]);
    spectate(&mut room);
    room.watch(secs(2), |room| assert!(!shows(room, 0, 1)));
    room.assert_in_step(0);
}
