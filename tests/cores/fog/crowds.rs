//! Many players: the cost of a tick, what goes first, and bots at play.

use std::{collections::BTreeMap, time::Duration};

use gavel_ai::Behavior;
use gavel_protocol::{Event, TickRate, to_metres};
use gavel_server::core::CoreConfig;
use gavel_sim::{Game, Source, World};
use gavel_testkit::{Controller, Harness, Impairment, connection, ms, secs};
use glam::Vec3;

use super::{facing, room_with, shows};
use crate::range::bad_link;

/// Two ranks of 16 with a wall between them, which ends half way along.
fn ranks(sight_rays: usize) -> Harness {
    let spawns = (0..32).map(|n| {
        let (x, team) = [(-5, "red"), (5, "blue")][n % 2];
        format!("{{ at = [{x}, 0, {}], team = '{team}' }},", n as i32 / 2 * 4 - 31)
    });
    let level = format!(
        "box = [{{ min = [-0.5, 0, -60], max = [0.5, 9, 0] }}]\nspawn = [{}]",
        spawns.collect::<String>()
    );
    let mut config = CoreConfig::default();
    (config.sight_rays, config.max_players) = (sight_rays, 32);
    let mut room = room_with("", &level, config);
    (0..32).for_each(|_| _ = room.connect(Controller::idle(), Impairment::default()));
    room.run_until(secs(10), |room| room.peers.iter().all(|peer| peer.is_alive()));
    room
}

#[test]
fn the_ray_budget_holds_with_a_crowd_and_shows_nothing_that_is_hidden() {
    let [(ample, needed), (short, most)] = [usize::MAX, 300].map(|budget| {
        let mut room = ranks(budget);
        let (mut before, mut most) = (room.stats().sight_rays, 0);
        room.watch(secs(1), |room| {
            let now = room.stats().sight_rays;
            most = most.max(now - std::mem::replace(&mut before, now));
        });
        (room, most)
    });
    let shortfalls = short.stats().sight_shortfalls;
    println!("32 players cast up to {needed} a tick; given 300: {most}, {shortfalls} shortfalls");
    assert!(needed > 1500 && ample.stats().sight_shortfalls == 0);
    assert!(most <= 300 && shortfalls > 0);
    for viewer in 0..32 {
        short.assert_in_step(viewer);
        assert!((0..32).all(|it| !shows(&short, viewer, it) || shows(&ample, viewer, it)));
    }
    assert!((0..32).any(|it| !shows(&ample, 0, it)) || (0..32).any(|it| !shows(&ample, 2, it)));
}

#[test]
fn in_the_field_each_of_300_is_told_of_its_surroundings_within_the_budget() {
    let mut room = Harness::configured("field", |config| config.max_players = 300);
    (0..300).for_each(|_| _ = room.connect(Controller::idle(), Impairment::default()));
    // They have said hello. Views are made whether or not they are read.
    room.run(ms(1));
    room.peers.iter_mut().for_each(|peer| peer.frozen = true);
    room.run_until(secs(5), |room| {
        room.count_told(|it| matches!(it, Event::Spawned { .. })) >= 300
    });
    let before = room.stats().clone();
    room.run(ms(200));
    let casts = (room.stats().sight_rays - before.sight_rays) / (room.stats().ticks - before.ticks);
    let views = room.server.sessions().map(|it| room.server.view_of(it.player).unwrap());
    let sizes: Vec<_> = views.map(|view| view.entities().len()).collect();
    let (mean, most) = (sizes.iter().sum::<usize>() / 300, *sizes.iter().max().unwrap());
    println!("300 in the field: {casts} casts a tick; views of {mean} entities, at most {most}");
    assert!(sizes.len() == 300 && mean > 5 && most < 75);
    assert_eq!(room.stats().sight_shortfalls, before.sight_shortfalls);
}

#[test]
fn a_game_that_hides_nothing_shares_one_encoding_and_casts_no_ray() {
    let mut room = Harness::of("swarm");
    (0..8).for_each(|_| _ = room.connect(Controller::Circle, Impairment::default()));
    room.run(secs(1));
    let (encodings, ticks) = (room.stats().encodings, room.stats().ticks);
    room.run(secs(1));
    assert_eq!(room.stats().encodings - encodings, room.stats().ticks - ticks);
    assert_eq!(room.stats().sight_rays, 0);
}

#[test]
fn when_a_view_does_not_fit_the_near_and_dangerous_are_freshest_and_none_starves() {
    let spawns = (0..23).map(|n| {
        let (sin, cos) = (n as f32 * 0.27).sin_cos();
        let distance = if n < 8 { 9.0 } else { 40.0 };
        let team = ["blue", "red"][n % 2];
        format!("{{ at = [{}, 0, {}], team = '{team}' }},", sin * distance, cos * distance)
    });
    let level =
        format!("spawn = [{{ at = [0, 0, 0], team = 'red' }}, {}]", spawns.collect::<String>());
    let mut room = room_with("fog = false", &level, CoreConfig::default());
    (0..24).for_each(|_| _ = room.connect(Controller::idle(), Impairment::default()));
    room.run_until(secs(10), |room| room.peers.iter().all(|peer| peer.is_alive()));
    let places: Vec<_> = (0..24).map(|it| to_metres(room.pawn(it).position)).collect();
    let me = places.iter().position(|at| at.length() < 1.0).unwrap();
    let enemies: Vec<_> = (1 - me % 2..24).step_by(2).collect();
    let aims = |enemy: usize| places[enemy].z > 5.0;
    room.link(me).max_datagram = 18;

    let mut ages = [(0, 0); 4];
    for tick in 0..180 {
        // Everybody's aim trembles, so all have news.
        for (index, peer) in room.peers.iter_mut().enumerate().filter(|&(index, _)| index != me) {
            let tremble = Vec3::new(tick as f32, 0.0, tick as f32 * 1.7) % 0.1;
            let way = places[index].normalize() * if aims(index) { -1.0 } else { 1.0 };
            peer.controller = Controller::Hold(facing(way + tremble));
        }
        room.run(ms(17));
        let view = room.peers[me].core.view().unwrap();
        assert!(view.dated().all(|(as_of, _)| as_of.until(view.tick()) < 60), "one starves");
        for &enemy in enemies.iter().filter(|_| tick >= 30) {
            let (as_of, _) = view.dated().find(|(_, it)| it.id == room.pawn(enemy).id).unwrap();
            let is_far = places[enemy].length() > 20.0;
            let (sum, count) = &mut ages[2 * usize::from(is_far) + usize::from(!aims(enemy))];
            (*sum, *count) = (*sum + as_of.until(view.tick()), *count + 1);
        }
    }
    let [near_aiming, near, far_aiming, far] = ages.map(|(sum, count)| sum as f32 / count as f32);
    println!(
        "mean age in ticks: {near_aiming:.1} near and aiming, {near:.1} near, {far_aiming:.1} aiming, {far:.1} neither"
    );
    assert!(near_aiming < near.min(far_aiming) && near.max(far_aiming) < far);
}

/// Plays on, and counts the times that an enemy's head came into the line of a predicted eye: those
/// when the client lacked it, and all. A new life on either side is no sighting.
fn count_sightings(room: &mut Harness, time: Duration) -> (usize, usize) {
    let (end, rules) = (room.now() + time, room.server.world().game().rules().clone());
    let (mut was_hidden, mut born, mut truth) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    let (mut late, mut sightings) = (0, 0);
    while room.now() < end {
        room.run(ms(16));
        room.server.world().entities(&mut truth);
        truth.retain(|it| {
            it.player.is_some() && *born.entry(it.id).or_insert(room.now()) + ms(300) < room.now()
        });
        for client in room.peers.iter().map(|peer| &peer.core) {
            let Some(me) = client.predicted() else { continue };
            let Some(pawn) = truth.iter().find(|it| Some(it.id) == me.entity()) else { continue };
            for enemy in truth.iter().filter(|it| it.team != pawn.team) {
                let head =
                    to_metres(enemy.position) + Vec3::Y * rules.body_size(enemy).unwrap().y * 0.9;
                let is_hidden = !rules.level().is_clear(me.eye(&rules), head);
                if was_hidden.insert((pawn.id, enemy.id), is_hidden) == Some(true) && !is_hidden {
                    sightings += 1;
                    late += usize::from(client.view().unwrap().get(enemy.id).is_none());
                }
            }
        }
    }
    (late, sightings)
}

#[test]
fn bots_fight_about_as_well_under_fog() {
    let [fogged, clear] = [true, false].map(|fog| {
        let manifest = format!(
            "version = 1\nname = 'endless'\ninterest = {{ fog = {fog} }}\n\
             mode = {{ kind = 'team_deathmatch', teams = ['red', 'blue'], respawn_delay = 2 }}"
        );
        let source = Source::embedded("arena").unwrap().with_file("game.toml", manifest);
        let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
        let mut room = Harness::new(World::new(game, 1), CoreConfig::default());
        (0..8)
            .for_each(|seed| _ = room.connect(Controller::bot(Behavior::Fight, seed), bad_link()));
        let (late, sightings) = count_sightings(&mut room, secs(40));
        (0..8).for_each(|index| room.assert_in_step(index));
        let kills = room.count_told(|it| matches!(it, Event::Died { killer: Some(_), .. }));
        let pickups = room.count_told(|it| matches!(it, Event::Collected { .. }));
        let stats = room.stats();
        println!(
            "fog {fog}: {kills} kills, {pickups} pickups, {} casts a tick, \
             {late} of {sightings} sightings late",
            stats.sight_rays / stats.ticks,
        );
        assert_eq!(stats.sight_shortfalls, 0);
        assert!(sightings > 100 && late * 100 <= sightings);
        kills
    });
    assert!(fogged >= 5 && fogged * 2 >= clear);
}

#[test]
fn with_few_snapshots_players_take_turns_and_a_close_loses_no_event() {
    let mut room = Harness::configured("arena", |config| config.send_rate = Some(2));
    let players = [(); 3].map(|()| room.connect(Controller::idle(), Impairment::default()));
    room.run(secs(3));
    let mut sent = room.stats().snapshots;
    room.watch(secs(1), |room| {
        let before = std::mem::replace(&mut sent, room.stats().snapshots);
        assert!(sent - before <= 1, "two were sent in one tick");
    });

    let sent = room.stats().snapshots;
    room.run_until(secs(1), |room| room.stats().snapshots == sent + 3);
    room.server.handle_disconnect(connection(players[0]));
    room.run(ms(50));
    let has_heard = |room: &Harness| room.peers[players[1]].core.roster().count() == 2;
    assert!(!has_heard(&room), "the event did not wait for a snapshot");
    room.shutdown();
    room.run(ms(1));
    assert!(has_heard(&room));
}
