//! Bots in a room's empty seats.

use gavel_client_sim::ClientConfig;
use gavel_protocol::{CloseReason, Event, TeamId};
use gavel_server::core::{CoreConfig, CoreError, ServerCore};
use gavel_sim::World;
use gavel_testkit::{Controller, Harness, Impairment, connection, game, ms, secs};

fn filled(fill: usize, places: usize) -> Harness {
    let mut it = Harness::configured("arena", |it| (it.fill, it.max_players) = (fill, places));
    it.run(ms(500));
    it
}

/// Bots, and the sizes of the two teams.
fn census(it: &Harness) -> (usize, [usize; 2]) {
    let world = it.server.world();
    let size = |team| world.players().filter(|it| it.team == Some(TeamId(team))).count();
    (world.bots().count(), [0, 1].map(size))
}

#[test]
fn bots_give_way_to_people_and_come_back() {
    let mut it = filled(4, 4);
    assert_eq!(census(&it), (4, [2, 2]));
    for bots in (0..4).rev() {
        let person = it.join(Controller::idle());
        assert_eq!(census(&it), (bots, [2, 2]));
        let core = &it.peers[person].core;
        assert_eq!(core.roster().filter(|it| it.bot).count(), bots, "as its scoreboard has it");
        assert!(!core.player_info().unwrap().bot);
    }
    let late = it.connect(Controller::idle(), Impairment::default());
    it.run(ms(200));
    assert_eq!(it.peers[late].close().map(|it| it.reason), Some(CloseReason::RoomFull));

    (0..3).for_each(|person| it.server.handle_disconnect(connection(person)));
    it.run(ms(200));
    assert_eq!(census(&it), (3, [2, 2]));
}

#[test]
fn a_crowd_at_the_door_of_a_room_full_of_bots_all_get_in() {
    let mut it = filled(6, 6);
    let crowd = [(); 5].map(|()| it.connect(Controller::idle(), Impairment::default()));
    it.run(secs(1));
    assert!(crowd.iter().all(|&person| it.peers[person].close().is_none()));
    assert_eq!((it.server.players(), census(&it)), (5, (1, [3, 3])));
}

#[test]
fn a_spectator_displaces_a_bot_only_from_the_last_place() {
    for (places, bots) in [(3, 2), (2, 1)] {
        let (mut it, mut config) = (filled(2, places), ClientConfig::new("watcher"));
        config.spectator = true;
        it.connect_as(config, Controller::idle(), Impairment::default());
        it.run(ms(500));
        assert_eq!((it.server.players(), census(&it).0), (1, bots));
    }
}

#[test]
fn a_bot_joins_the_team_that_people_have_left() {
    let mut it = filled(3, 8);
    let people = [(); 5].map(|()| it.join(Controller::idle()));
    let team = |it: &Harness, person: usize| it.peers[person].core.player_info().unwrap().team;
    let reds: Vec<_> = people.into_iter().filter(|&p| team(&it, p) == Some(TeamId(0))).collect();
    reds.into_iter().for_each(|person| it.server.handle_disconnect(connection(person)));
    it.run(ms(300));
    assert_eq!(census(&it), (1, [1, 2]));
}

#[test]
fn they_fight_and_a_client_follows() {
    let mut it = filled(8, 8);
    let person = it.join(Controller::idle());
    let is_a_kill = |it: &Event| matches!(it, Event::Died { killer: Some(_), .. });
    it.run(secs(15));
    assert!(it.count_told(is_a_kill) > 0);
    it.assert_in_step(person);
    let world = it.server.world();
    let inspections = world.bots().filter_map(|bot| it.server.brains().inspect(world, bot));
    assert!(inspections.filter(|it| it.to_string().contains("\n  goal: ")).count() > 0);
}

#[test]
fn a_room_cannot_be_filled_past_its_places() {
    let mut config = CoreConfig::default();
    (config.fill, config.max_players) = (3, 2);
    let room = ServerCore::new(World::new(game("arena", 60), 1), config);
    assert!(matches!(room, Err(CoreError::Fill { fill: 3, max_players: 2 })));
}
