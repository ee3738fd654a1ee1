//! A player who has lost its connection gets its body back, and nobody else does.

use gavel_client_sim::{ClientConfig, ClientStatus};
use gavel_protocol::{CloseReason, Event, stream::ResumeSecret};
use gavel_server::core::{AuthResult, CoreConfig, ServerCore};
use gavel_sim::World;
use gavel_testkit::{Controller, Harness, Impairment, connection, ms, secs};

pub fn holder(secret: u8) -> ClientConfig {
    let mut config = ClientConfig::new(format!("holder {secret}"));
    config.secret = Some(ResumeSecret::new([secret; 32]));
    config
}

fn enter(room: &mut Harness, secret: u8, auth: AuthResult) -> usize {
    let index = room.connect_as(holder(secret), Controller::idle(), Impairment::default());
    room.server.handle_authenticated(connection(index), auth, room.now());
    room.run(ms(200));
    index
}

fn vouched(identity: &str, has_expired: bool) -> AuthResult {
    AuthResult {
        identity: Some(identity.to_owned()),
        refusal: has_expired.then(|| CloseReason::BadToken.into()),
        ..AuthResult::default()
    }
}

fn refusal(room: &Harness, index: usize) -> Option<CloseReason> {
    room.peers[index].close().map(|it| it.reason)
}

#[test]
fn the_same_body_is_taken_up_whether_or_not_the_server_has_noticed_the_loss() {
    for is_noticed in [true, false] {
        let mut room = Harness::of("arena");
        let watcher = room.join(Controller::idle());
        let old = enter(&mut room, 1, AuthResult::default());
        room.run_until(secs(10), |it| it.peers[old].is_alive());
        let (player, pawn) = (room.peers[old].core.player(), room.pawn(old).id);
        let is_away = |room: &Harness| {
            room.peers[watcher].core.roster().any(|it| Some(it.id) == player && it.away)
        };
        room.link(old).set_blackout(true);
        if is_noticed {
            room.server.handle_loss(connection(old));
        }
        room.run(secs(1));
        assert_eq!(is_away(&room), is_noticed);

        let new = room.reconnect(old);
        room.run(ms(500));
        let jump = room.peers[new].give("Action.Move.Jump");
        room.run(ms(200));
        assert_eq!((room.peers[new].core.player(), room.pawn(new).id), (player, pawn));
        assert!(room.peers[new].answered().contains(&jump) && !is_away(&room));
        assert_eq!((room.stats().joins, room.stats().resumes, room.stats().leaves), (2, 1, 0));
        assert_eq!(room.stats().closes(CloseReason::Replaced), u64::from(!is_noticed));
        room.assert_in_step(new);
    }
}

#[test]
fn a_kept_seat_takes_a_place_until_the_grace_time_ends() {
    let mut room =
        Harness::configured("swarm", |it| (it.max_players, it.resume_grace) = (1, secs(2)));
    let old = enter(&mut room, 1, AuthResult::default());
    room.link(old).set_blackout(true);
    room.server.handle_loss(connection(old));
    let stranger = enter(&mut room, 2, AuthResult::default());
    assert_eq!(refusal(&room, stranger), Some(CloseReason::RoomFull));

    room.run(secs(2));
    assert_eq!(room.count_told(|it| matches!(it, Event::PlayerLeft { .. })), 1);
    let new = room.reconnect(old);
    room.run(ms(200));
    let stats = room.peers[new].core.stats();
    assert_eq!((stats.resumes, stats.rejoins), (0, 1));
    room.assert_in_step(new);
}

#[test]
fn one_who_leaves_or_has_no_secret_is_not_kept() {
    let mut room = Harness::of("swarm");
    let (plain, leaver) =
        (room.join(Controller::idle()), enter(&mut room, 1, AuthResult::default()));
    room.server.handle_loss(connection(plain));
    room.server.handle_disconnect(connection(leaver));
    room.run(ms(50));
    assert_eq!((room.stats().leaves, room.server.seats().len()), (2, 0));
    assert!(!room.peers[plain].core.can_resume());
}

#[test]
fn a_seat_with_an_identity_opens_only_to_a_good_token_or_to_its_secret() {
    let mut room = Harness::of("swarm");
    let first = enter(&mut room, 1, vouched("ann", false));
    let player = room.peers[first].core.player();

    let expired = enter(&mut room, 2, vouched("ann", true));
    let with_her_secret = enter(&mut room, 1, vouched("bob", false));
    assert_eq!(refusal(&room, expired), Some(CloseReason::BadToken));
    assert_ne!(room.peers[with_her_secret].core.player(), player);
    assert_eq!(*room.peers[first].core.status(), ClientStatus::Playing);

    let resumed = enter(&mut room, 1, vouched("ann", true));
    assert_eq!(room.peers[resumed].core.player(), player);
    assert_eq!(refusal(&room, first), Some(CloseReason::Replaced));
    let elsewhere = enter(&mut room, 3, vouched("ann", false));
    assert_eq!(room.peers[elsewhere].core.player(), player);
    assert!(!room.peers[resumed].core.resume(), "two devices would fight over the seat");
}

#[test]
fn a_spectators_token_cannot_ask_to_play() {
    let (mut room, mut auth) = (Harness::of("arena"), vouched("ann", false));
    auth.watch_only = true;
    let index = enter(&mut room, 1, auth);
    room.peers[index].give("Action.Match.Play");
    room.run(secs(1));
    assert_eq!(room.peers[index].count(|it| matches!(it, Event::Refused { .. })), 1);
    assert!(room.peers[index].core.player_info().unwrap().spectator);
}

#[test]
fn a_token_of_another_role_takes_the_place_and_not_the_body() {
    let mut room = Harness::of("swarm");
    let mut last = enter(&mut room, 1, vouched("ann", false));
    for watch_only in [true, false] {
        let mut auth = vouched("ann", false);
        auth.watch_only = watch_only;
        let new = enter(&mut room, 1, auth);
        assert_eq!(refusal(&room, std::mem::replace(&mut last, new)), Some(CloseReason::Replaced));
        let roster: Vec<_> = room.peers[new].core.roster().map(|it| it.spectator).collect();
        assert_eq!(roster, [watch_only]);
    }
}

#[test]
fn kept_seats_count_towards_their_addresss_limit() {
    let (mut room, mut auth) = (Harness::of("swarm"), AuthResult::default());
    (auth.address, auth.seats_per_address) = (Some([192, 0, 2, 7].into()), Some(2));
    for secret in 1..=5 {
        let index = enter(&mut room, secret, auth.clone());
        room.link(index).set_blackout(true);
        room.server.handle_loss(connection(index));
    }
    assert_eq!(Vec::from_iter(room.server.seats().map(|it| it.player.0)), [4, 5]);
}

#[test]
fn a_body_whose_seat_was_freed_just_before_the_checkpoint_leaves_on_restore() {
    let mut room = Harness::of("swarm");
    let index = enter(&mut room, 1, AuthResult::default());
    room.server.handle_disconnect(connection(index));
    let (world, seats) = (room.server.world(), room.server.seats().cloned().collect());
    let restored = World::load(world.game().clone(), &world.save()).unwrap();
    room.server = ServerCore::new(restored, CoreConfig::default()).unwrap().with_seats(seats);
    assert_eq!(room.server.world().players().count(), 1);
    room.run(ms(50));
    assert_eq!(room.server.world().players().count(), 0);
}

#[test]
fn one_who_was_put_out_while_its_link_was_down_is_told_so_and_does_not_come_back_by_itself() {
    for is_noticed in [true, false] {
        for reason in [CloseReason::Kicked, CloseReason::Replaced] {
            let mut room = Harness::of("swarm");
            let old = enter(&mut room, 1, vouched("ann", false));
            let player = room.peers[old].core.player().unwrap();
            room.peers[old].frozen = true;
            if is_noticed {
                room.server.handle_loss(connection(old));
            }
            match reason {
                CloseReason::Kicked => assert!(room.server.kick(player, "Cool off.")),
                _ => _ = enter(&mut room, 2, vouched("ann", false)),
            }
            room.run(secs(4));
            let world =
                World::load(room.server.world().game().clone(), &room.server.world().save());
            let (seats, recovery) =
                (room.server.seats().cloned().collect(), room.server.recovery().clone());
            let restored = ServerCore::new(world.unwrap(), CoreConfig::default()).unwrap();
            room.server = restored.with_seats(seats).with_recovery_state(recovery, false);

            let back = room.reconnect(old);
            room.peers[back].frozen = false;
            room.server.handle_authenticated(connection(back), vouched("ann", false), room.now());
            room.run(ms(200));
            assert_eq!(refusal(&room, back), Some(reason));
            let by_choice = enter(&mut room, 1, vouched("ann", false));
            assert_eq!(refusal(&room, by_choice), None);
        }
    }
}

#[test]
fn one_identity_has_one_record_however_soon_and_from_wherever_it_joins_again() {
    let watching = || {
        let mut auth = vouched("ann", false);
        auth.watch_only = true;
        auth
    };
    let cases = [
        (AuthResult::default(), 1, AuthResult::default()),
        (vouched("ann", false), 2, vouched("ann", false)),
        (vouched("ann", false), 2, watching()),
    ];
    for (first, secret, second) in cases {
        let mut room = Harness::of("swarm");
        (0..2).for_each(|_| _ = room.join(Controller::idle()));
        let old = enter(&mut room, 1, first);
        let player = room.peers[old].core.player().unwrap();
        room.peers[old].give("Action.Match.Spectate");
        room.run(ms(200));
        // Its goodbye and its next hello reach the same tick.
        room.server_stalled = true;
        let has_quit = !second.watch_only;
        let new = enter(&mut room, secret, second);
        if has_quit {
            room.server.handle_disconnect(connection(old));
        }
        room.server_stalled = false;
        room.run(ms(200));
        assert_eq!(room.peers[new].core.player(), Some(player));
        let info = room.server.world().info(player).unwrap();
        assert_eq!((info.score.deaths, room.server.world().players().count()), (1, 3));
    }
}

#[test]
fn players_of_one_name_are_told_apart_and_a_leaver_keeps_its_name() {
    let mut room = Harness::of("swarm");
    (0..2).for_each(|_| _ = room.join(Controller::idle()));
    let mut join = |secret| {
        let mut config = holder(secret);
        config.name = "Ann".into();
        let index = room.connect_as(config, Controller::idle(), Impairment::default());
        room.run(ms(200));
        let player = room.peers[index].core.player().unwrap();
        let name = room.server.world().info(player).unwrap().name.clone();
        room.server.handle_disconnect(connection(index));
        name
    };
    assert_eq!([1, 2, 1].map(&mut join), ["Ann", "Ann (2)", "Ann"]);
}

#[test]
fn an_idle_player_loses_its_seat_and_is_told_why() {
    let source = gavel_sim::Source::embedded("swarm").unwrap();
    let text = source.files().find(|(path, _)| *path == "game.toml").unwrap().1;
    let source =
        source.clone().with_file("game.toml", text.replace("[mode]", "[mode]\nidle_kick = 2"));
    let game =
        gavel_sim::Game::load(&source, gavel_protocol::TickRate::DEFAULT).into_game().unwrap();
    let mut room = Harness::new(World::new(game, 1), CoreConfig::default());
    let (idle, busy) = (room.join(Controller::idle()), room.join(Controller::Circle));
    room.run(secs(3));
    assert_eq!([idle, busy].map(|it| refusal(&room, it)), [Some(CloseReason::Idle), None]);
    assert_eq!(room.server.seats().len(), 1);
}

#[test]
fn a_draining_room_takes_back_its_own_and_nobody_else() {
    let mut room = Harness::of("swarm");
    (0..2).for_each(|_| _ = room.join(Controller::idle()));
    let [ann, bob] =
        [(1, "ann"), (2, "bob")].map(|(it, name)| enter(&mut room, it, vouched(name, false)));
    room.server.handle_loss(connection(ann));
    room.server.handle_disconnect(connection(bob));
    let refusals = [(3, "ann"), (4, "bob"), (5, "cy")].map(|(secret, name)| {
        let mut auth = vouched(name, false);
        auth.is_draining = true;
        let index = enter(&mut room, secret, auth);
        refusal(&room, index)
    });
    assert_eq!(refusals, [None, None, Some(CloseReason::Shutdown)]);
}

#[test]
fn coming_and_going_among_bots_adds_no_records() {
    let mut room = Harness::configured("swarm", |it| it.fill = 3);
    room.join(Controller::idle());
    for _ in 0..5 {
        let index = enter(&mut room, 1, vouched("ann", false));
        room.server.handle_disconnect(connection(index));
        room.run(ms(100));
    }
    let result = room.server.world().result_if_stopped(gavel_sim::EndCause::Closed).unwrap();
    assert_eq!(result.players.len(), 4);
}

#[test]
fn one_who_comes_back_twice_in_a_tick_is_told_its_findings_once() {
    let mut room = Harness::of("coop");
    room.join(Controller::idle());
    let first = enter(&mut room, 1, vouched("ann", false));
    let has_found =
        |it: &Harness| it.peers[first].core.player_state().unwrap().map().all().len() == 1;
    room.run_until(secs(5), has_found);
    room.server.handle_disconnect(connection(first));
    room.run(ms(100));
    room.server_stalled = true;
    let [_, last] = [2, 3].map(|secret| enter(&mut room, secret, vouched("ann", false)));
    room.server_stalled = false;
    room.run(ms(300));
    assert_eq!(room.peers[last].core.player_state().unwrap().map().all().len(), 1);
}
