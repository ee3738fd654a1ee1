//! A client is told that a prop has moved only once it could see, hear or touch it.

use gavel_client_sim::ClientConfig;
use gavel_protocol::{Event, PropId, PropPose, stream::ResumeSecret};
use gavel_server::core::{CoreConfig, NextGame};
use gavel_sim::defs::Verb;
use gavel_testkit::{Controller, Harness, Tapped, load, ms, secs};
use glam::Vec3;

use super::{SPAWNS, WALL, player, room_with, seated, source, walking, walled};
use crate::{range::bad_link, skirmish::choose};

const DOOR: PropId = PropId(0);
const BLUE: usize = 1;

/// On blue's side of the wall, 17 m from red. `more` adds keys to it, and then other tables.
fn door(more: &str) -> String {
    format!(
        "[prop.door]
        at = [12, 0, -3]
        size = [2, 3, 0.3]
        speed = 3
        reach = 12
        state.Shut = {{}}
        state.Open.location = [0, 2.7, 0]
        action.swing = ['Open', 'Shut']
        action.wave = ['Open', 'Shut', '@Loop']
        {more}"
    )
}

const OPENS: &str = "use.play = 'Open'\n";

fn use_door(room: &mut Harness, who: usize) {
    room.peers[who].core.give_intent(Verb::Interact.intent().with_subject(DOOR.0)).unwrap();
}

/// The door's pose on the server's tick: as the server has it, and as the client does.
fn poses(room: &Harness, client: usize) -> [PropPose; 2] {
    let world = room.server.world();
    [world.room_state(), room.peers[client].core.room_state().unwrap()]
        .map(|it| it.waypoint(DOOR, world.tick(), 0.0, world.game().rules()).pose)
}

fn is_right(room: &Harness, client: usize) -> bool {
    let [truth, told] = poses(room, client);
    truth == told
}

/// Whether red's bytes differ with blue's use of the door. `then` plays on from 3 s after it.
fn shows(data: &str, then: impl Fn(&mut Harness)) -> bool {
    let run = |is_used: bool| -> Tapped {
        let mut room = walled(data, 2);
        if is_used {
            use_door(&mut room, BLUE);
        }
        room.run(secs(3));
        assert_eq!(room.server.world().room_state().playback(DOOR).is_some(), is_used);
        then(&mut room);
        room.assert_in_step(0);
        room.network.tapped.take().unwrap()
    };
    run(true) != run(false)
}

/// Red walks to where it can see past the wall's end, and so the door.
fn round_the_wall(room: &mut Harness, mut check: impl FnMut(&mut Harness)) {
    room.peers[0].controller = walking(Vec3::Z);
    room.watch(secs(4), &mut check);
}

#[test]
fn a_door_that_is_neither_seen_nor_heard_changes_no_byte() {
    assert!(!shows(&door(OPENS), |_| {}));
    assert!(shows(&format!("fog = false\nrange = 50\n{}", door(OPENS)), |_| {}), "with no fog");
    assert!(!shows(&format!("fog = false\nrange = 15\n{}", door(OPENS)), |_| {}), "out of range");
    assert!(shows(&door(OPENS), |room| round_the_wall(room, |_| {})), "once it is in sight");
}

#[test]
fn a_door_that_has_shut_again_leaves_no_trace() {
    assert!(!shows(&door("use.play = 'swing'"), |room| round_the_wall(room, |_| {})));
}

#[test]
fn a_door_left_open_does_not_tell_when_it_was_opened() {
    let run = |after| {
        let mut room = walled(&door(OPENS), 2);
        room.run(ms(after));
        use_door(&mut room, BLUE);
        room.run(ms(4000 - after));
        round_the_wall(&mut room, |_| {});
        assert!(is_right(&room, 0));
        room.network.tapped.take().unwrap()
    };
    assert!(run(100) == run(1500));
}

#[test]
fn a_refusal_does_not_tell_how_far_away_an_unseen_door_is() {
    assert!(!shows(&door(OPENS), |room| {
        use_door(room, 0);
        room.run(secs(1));
        assert_eq!(room.peers[0].count(|it| matches!(it, Event::Refused { .. })), 1);
    }));
}

#[test]
fn a_door_is_heard_as_far_as_its_sound_carries() {
    let sounding = |keys: &str| door(&format!("{OPENS}state.Open.cues = [{{ {keys} }}]"));
    assert!(shows(&sounding("sound = 'latch'"), |_| {}));
    assert!(!shows(&sounding("sound = 'latch', range = 10"), |_| {}));
    assert!(!shows(&format!("earshot = 10\n{}", sounding("sound = 'latch'")), |_| {}));

    let mut room = walled(&sounding("sound = 'latch'"), 2);
    use_door(&mut room, BLUE);
    room.run_until(secs(2), |room| {
        room.count_told(|it| matches!(it, Event::PropReached { .. })) > 0
    });
    assert!(is_right(&room, 0), "it is told in time to play the sound");
}

#[test]
fn a_hum_that_the_client_still_plays_is_stopped() {
    let hums = "Shut.cues = [{ sound = 'hum', lasting = true }]";
    assert!(shows(&door(OPENS).replace("Shut = {}", hums), |room| assert!(is_right(room, 0))));
}

#[test]
fn a_door_is_right_before_any_of_it_comes_into_sight() {
    for play in ["Open", "wave"] {
        let mut room = walled(&door(&format!("use.play = '{play}'")), 2);
        use_door(&mut room, BLUE);
        room.run(ms(2500));
        assert!(!is_right(&room, 0));
        let mut looks = 0;
        round_the_wall(&mut room, |room| {
            let rules = room.server.world().game().rules();
            let eye = room.peers[0].core.predicted().unwrap().eye(rules);
            if [11.0, 13.0].iter().any(|&x| rules.level().is_clear(eye, Vec3::new(x, 2.0, -2.85))) {
                assert!(is_right(room, 0), "{play}: from {eye}");
                looks += 1;
            }
        });
        assert!(looks > 500, "{looks}");
    }
}

#[test]
fn an_unseen_wind_is_predicted() {
    let fan = "use.play = 'Open'
        state.Open.force = { drift = [2, 0, 0], zone = { min = [-25, -3, -20], max = [-13, 3, -9] } }";
    let mut room = walled(&door(fan), 2);
    use_door(&mut room, BLUE);
    room.run(secs(3));
    assert!(!is_right(&room, 0));
    let before = room.peers[0].core.stats().corrections;
    room.peers[0].controller = walking(Vec3::NEG_Z);
    room.run(secs(4));
    assert!(room.peers[0].core.predicted().unwrap().position().x > -4.0, "it was blown aside");
    assert_eq!(room.peers[0].core.stats().corrections, before);
}

#[test]
fn a_door_that_a_condition_asks_after_is_known_wherever_that_is_asked() {
    let panel = |x: i32| {
        door(&format!(
            "{OPENS}[prop.panel]\nat = [{x}, 0, 0]\nuse.when = '?@door:Open'\nuse.outcomes = [{{ damage = 1 }}]"
        ))
    };
    assert!(shows(&panel(-7), |room| assert!(is_right(room, 0))));
    assert!(!shows(&panel(-40), |_| {}));
    let ability = door(&format!("{OPENS}[ability.gloat]\nrequires = '?@door:Open'"));
    assert!(shows(&ability, |room| assert!(is_right(room, 0))));
}

#[test]
fn a_team_knows_what_it_set_off() {
    let lever = "[prop.lever]\nat = [-7, 0, 0]\nreach = 4\nuse.outcomes = [{ prop = 'door', play = 'Open' }]";
    let mut room = walled(&door(lever), 3);
    room.peers[0].core.give_intent(Verb::Interact.intent().with_subject(1)).unwrap();
    room.run(secs(2));
    assert_ne!(poses(&room, 0)[0], PropPose::default());
    assert!(is_right(&room, 0) && is_right(&room, 2));
}

#[test]
fn a_cutscene_shows_what_its_camera_sees() {
    let film = |x: i32| {
        let shot =
            format!("{{ duration = 9, camera = {{ at = [{x}, 2, 0], look = [12, 1, -3] }} }}");
        let film = "use = { play = 'Open', outcomes = [{ cutscene = 'film' }] }";
        let mut room = walled(&door(&format!("{film}\n[cutscene.film]\nshot = [{shot}]")), 2);
        use_door(&mut room, BLUE);
        room.run(secs(2));
        assert!(room.server.world().cutscene().is_some());
        is_right(&room, 0)
    };
    assert_eq!([film(20), film(-20)], [true, false]);
}

#[test]
fn joining_resuming_and_reloading_tell_of_the_door_only_those_who_see_it() {
    let (data, level) = (door(OPENS), [WALL, SPAWNS].concat());
    let mut room = room_with(&data, &level, CoreConfig::default());
    let join = |room: &mut Harness, secret: u8| {
        let mut config: ClientConfig = player("soldier");
        config.secret = Some(ResumeSecret::new([secret; 32]));
        let index = room.connect_as(config, Controller::idle(), bad_link());
        room.run_until(secs(10), |room| room.peers[index].core.player().is_some());
        index
    };
    let [red, blue] = [0, 1].map(|it| join(&mut room, it));
    room.run_until(secs(10), |room| room.peers.iter().all(|peer| peer.is_alive()));
    use_door(&mut room, blue);
    room.run(secs(2));
    let check = |room: &mut Harness, [red, blue]: [usize; 2], what: &str| {
        room.run(secs(2));
        assert!(room.peers[red].core.room_state().unwrap().playback(DOOR).is_none(), "{what}");
        assert!(is_right(room, blue) && !is_right(room, red), "{what}");
    };
    let late = [2, 3].map(|it| join(&mut room, it));
    check(&mut room, late, "joining");
    let resumed = [red, blue].map(|it| room.reconnect(it));
    check(&mut room, resumed, "resuming");
    let edited = source(&format!("{data}\n[prop.a_crate]\nat = [50, 0, 50]"), &level);
    room.server.reload(NextGame::new(&edited, load(&edited)).unwrap());
    check(&mut room, resumed, "reloading");
    assert_eq!(room.peers[resumed[0]].core.stats().reloads, 1);
}

#[test]
fn a_spectator_sees_the_door_as_late_as_the_one_who_opens_it() {
    let mut room = walled(&format!("spectator_delay = 2\n{}", door(OPENS)), 2);
    let spectator = choose(&mut room, None, true);
    use_door(&mut room, BLUE);
    let mut truths = Vec::new();
    room.watch(secs(4), |room| {
        let ([truth, told], now) = (poses(room, spectator), room.server.world().tick());
        truths.push((now, truth));
        let then = truths.iter().find(|(tick, _)| *tick == now.before(120));
        assert_eq!(told, then.map(|(_, pose)| *pose).unwrap_or_default());
    });
    assert_ne!(poses(&room, spectator)[1], PropPose::default());
}

#[test]
fn one_who_stops_watching_keeps_the_past_until_it_sees_the_present() {
    for is_seen in [false, true] {
        let mut room = walled(&format!("spectator_delay = 1\n{}", door("use.play = '@Next'")), 2);
        let watcher = choose(&mut room, None, true);
        use_door(&mut room, BLUE);
        room.run(secs(3));
        room.peers[watcher].core.give_intent(Verb::Play.intent()).unwrap();
        use_door(&mut room, BLUE);
        room.run(secs(2));
        if is_seen {
            room.peers[watcher].controller = walking(Vec3::Z);
        }
        room.run(secs(4));
        assert_eq!(poses(&room, watcher)[0], PropPose::default());
        assert_eq!(is_right(&room, watcher), is_seen);
    }
}

#[test]
fn a_door_that_slides_into_its_wall_is_seen_from_afar() {
    let level = "box = [{ min = [-60, 0, -3.2], max = [11, 9, -2.8] },
        { min = [13, 0, -3.2], max = [60, 9, -2.8] }, { min = [11, 3, -3.2], max = [13, 9, -2.8] }]
        spawn = [{ at = [-30, 0, 20], team = 'red' }, { at = [12, 0, -6], team = 'blue' }]";
    let mut room = seated(&door("use.play = '@Next'").replace("2.7", "3"), level, &["soldier"; 2]);
    for _ in 0..2 {
        let before = poses(&room, 0)[0];
        use_door(&mut room, BLUE);
        room.run_until(secs(1), |room| poses(room, 0)[0] != before);
        room.run(ms(300));
        room.watch(secs(2), |room| assert!(is_right(room, 0)));
    }
}

#[test]
fn a_hundred_props_that_moved_cost_few_rays_and_are_all_told_in_sight() {
    let casts = |count: usize| {
        let prop = |it| {
            let at = format!("[{}, 0, -{}]", 10 + it % 10 * 4, 10 + it / 10 * 4);
            format!("p{it} = {{ extends = 'tile', at = {at} }}\n")
        };
        let kind = "[prop_kind.tile]\nsize = [1, 0.1, 1]\nautoplay = 'Up'
            state = { Down = {}, Up = { location = [0, 0.1, 0] } }";
        let props: String = (0..count).map(prop).collect();
        let mut room = walled(&format!("[prop]\n{props}{kind}"), 2);
        let before = room.stats().sight_rays;
        room.run(secs(1));
        let told = [0, BLUE].map(|client| {
            let room_state = room.peers[client].core.room_state().unwrap();
            (0..100).filter(|&it| room_state.playback(PropId(it)).is_some()).count()
        });
        assert_eq!(told, [0, count]);
        (room.stats().sight_rays - before) / 60
    };
    let [none, one, hundred] = [0, 1, 100].map(casts);
    println!("casts a tick: {none} with no prop, {one} with one unseen, {hundred} with 100");
    assert!(one <= none + 8 && hundred <= none + 100, "{none} {one} {hundred}");
}
