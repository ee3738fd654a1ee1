//! Props over a link of 150 ms. Run with `--nocapture` for the figures.

use gavel_ai::Behavior;
use gavel_client_sim::Frame;
use gavel_protocol::{Angle, Buttons, Event, Input, PropId};
use gavel_sim::defs::{PropCueKind, Verb};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

use crate::range::{bad_link, other, played, range, record, seat};

fn slow_link() -> Impairment {
    Impairment { delay: ms(75), ..Impairment::default() }
}

fn use_prop(room: &mut Harness, player: usize, verb: Verb) {
    room.peers[player].core.give_intent(verb.intent().with_subject(0)).unwrap();
}

/// A floor under both spawns, which goes up, waits, and comes down as it is used.
fn lift(delay: f32) -> Harness {
    range(&format!(
        "[prop.lift]
        at = [0, 0, -7]
        size = [60, 0.1, 60]
        speed = 2
        reach = 9
        delay = {delay}
        state.Down = {{}}
        state.Up = {{ location = [1, 4, 0], rotation = [0, 20, 0] }}
        action.ride = [{{ to = 'Up', wait = 0.5 }}, 'Down']
        use.play = 'ride'"
    ))
}

/// The corrections of three rides, for a rider who steers by `steer`, and the frames that it saw.
fn ride(delay: f32, faults: Impairment, steer: fn(u32) -> Input) -> (u64, Vec<Frame>) {
    let mut room = lift(delay);
    let [me] = seat(&mut room, [faults]);
    let (before, mut count) = (room.peers[me].core.stats().corrections, 0);
    let frames = record(&mut room, me, move |_, _| {
        count += 1;
        steer(count)
    });
    for _ in 0..3 {
        use_prop(&mut room, me, Verb::Interact);
        room.run(secs(6));
    }
    room.assert_in_step(me);
    let reached = |event: &Event| matches!(event, Event::PropReached { .. });
    assert_eq!(room.count_told(reached), 6);
    assert!(frames.borrow().iter().any(|it| it.entities[0].position.y > 4.0));
    (room.peers[me].core.stats().corrections - before, frames.take())
}

fn romp(frame: u32) -> Input {
    let buttons = if (40..45).contains(&(frame % 150)) { Buttons::JUMP } else { Buttons::NONE };
    Input::looking(Angle::from((frame * 100) as u16), Angle::default())
        .moving(127, 0)
        .holding(buttons)
}

#[test]
fn a_rider_is_never_corrected_and_its_feet_are_drawn_on_the_lift() {
    let (corrections, frames) = ride(0.3, slow_link(), |_| Input::default());
    assert_eq!(corrections, 0);
    let heights =
        frames.iter().map(|it| (it.entities[0].position.y, it.props[0].transform.position.y));
    let heights: Vec<(f32, f32)> = heights.collect();
    for pair in heights.windows(2) {
        let [(last, _), (feet, floor)] = [pair[0], pair[1]];
        assert!((feet - floor - 0.1).abs() < 0.005, "{feet} on {floor}");
        assert!((feet - last).abs() < 0.025, "from {last} to {feet}");
    }
}

#[test]
fn one_who_runs_and_jumps_on_a_lift_is_corrected_only_if_it_starts_unannounced() {
    let announced = ride(0.3, slow_link(), romp).0;
    let (sudden, lossy) = (ride(0.0, slow_link(), romp).0, ride(0.3, bad_link(), romp).0);
    println!(
        "corrections in three rides: {announced} with a delay, {sudden} without, {lossy} with loss"
    );
    assert_eq!(announced, 0);
    assert!((1..=3).contains(&sudden), "{sudden}");
    assert!(lossy <= 6, "{lossy}");
}

#[test]
fn a_jump_pad_and_a_teleporter_are_predicted() {
    let mut room = range(
        "prop_kind.trigger = { solid = false, size = [50, 1, 1] }
        prop.pad = { extends = 'trigger', at = [0, 0, -20], touch.outcomes = [{ launch = [0, 8, -6] }] }
        prop.gate = { extends = 'trigger', at = [0, 0, -32], touch.outcomes = [{ teleport = [0, 0, -15] }] }",
    );
    let [me] = seat(&mut room, [slow_link()]);
    let before = room.peers[me].core.stats().corrections;
    let frames = record(&mut room, me, |_, _| Input::default().moving(127, 0));
    room.run(secs(15));
    let cuts = frames.borrow().iter().filter(|it| it.camera.is_some_and(|it| it.cut)).count();
    let landings = played(&frames, |event| matches!(event, Event::Landed { .. }));
    assert!(cuts >= 2 && landings >= 2, "{cuts} cuts, {landings} landings");
    assert_eq!(room.peers[me].core.stats().corrections, before);
}

const WHEEL: &str = "[prop.wheel]
    at = [0, 0, -8]
    reach = 20
    duration = 1
    state.Still = {}
    action.spin = ['Turning', '@Loop']
    use = { play = 'spin', hold = 1, prompt = 'Wind it up' }
    [prop.wheel.state.Turning]
    offset = '@Start'
    rotation = [0, 90, 0]
    active = 'either'
    cues = [{ sound = 'hum', lasting = true }, { particles = 'sparks' }]";

#[test]
fn a_moving_prop_costs_one_event_and_then_nothing() {
    let bytes = |spins: bool| {
        let mut room = range(WHEEL);
        let [watcher, user] = seat(&mut room, [slow_link(); 2]);
        if spins {
            use_prop(&mut room, user, Verb::Hold);
        }
        [3, 10].map(|seconds| {
            let before = room.peers[watcher].core.stats().payload_bytes;
            room.run(secs(seconds));
            room.peers[watcher].core.stats().payload_bytes - before
        })
    };
    let ([idle_start, idle], [start, spinning]) = (bytes(false), bytes(true));
    println!(
        "{} bytes to start a prop; {spinning} in 10 s of spinning, {idle} idle",
        start - idle_start
    );
    assert!((1..250).contains(&(start - idle_start)));
    assert_eq!(spinning, idle);
}

#[test]
fn the_prompt_counts_a_hold_and_a_late_joiner_gets_the_pose_and_the_lasting_cues() {
    let mut room = range(WHEEL);
    let [me] = seat(&mut room, [slow_link()]);
    let frames = record(&mut room, me, |frame, _| {
        let way = frame.camera.map(|it| frame.props[0].transform.position - it.eye);
        let (yaw, pitch) = Angle::facing(way.unwrap_or_default());
        Input::looking(yaw, pitch)
    });
    room.run(ms(100));
    let prompt = frames.borrow().last().unwrap().hud.prompt.clone().expect("a prompt");
    assert_eq!(
        (prompt.text.to_string().as_str(), prompt.hold, prompt.progress),
        ("Wind it up", Some(1.0), None)
    );
    room.peers[me].core.give_intent(prompt.intent).unwrap();
    room.run(ms(4700));
    let progress: Vec<f32> =
        frames.borrow().iter().filter_map(|it| it.hud.prompt.as_ref()?.progress).collect();
    assert!(progress.is_sorted() && progress[0] < 0.05 && progress[progress.len() - 1] > 0.95);
    assert_eq!(frames.borrow().iter().map(|it| it.props[0].fired.len()).sum::<usize>(), 3);
    assert_eq!(played(&frames, |event| matches!(event, Event::PropReached { .. })), 3);

    let late = room.connect(Controller::idle(), slow_link());
    let seen = record(&mut room, late, |_, _| Input::default());
    room.run(secs(3));
    assert_eq!(room.peers[late].core.room_state(), Some(room.server.world().room_state()));
    let [mine, theirs] = [&frames, &seen].map(|it| it.borrow().last().unwrap().props[0].clone());
    assert!(mine.transform.rotation.angle_between(theirs.transform.rotation) < 0.1);
    assert_eq!((theirs.id, theirs.lasting.len()), (PropId(0), 1));
    assert!(matches!(&theirs.lasting[0].kind, PropCueKind::Sound { name, .. } if name == "hum"));
}

#[test]
fn a_shut_door_hides_an_enemy_who_is_shown_before_it_has_opened() {
    let mut room = range(
        "interest.fog = true
        prop.door = { at = [0, 0, -7], size = [100, 9, 0.2], reach = 20, speed = 3, use.play = 'Open', \
        state = { Shut = {}, Open = { location = [0, 4, 0] } } }",
    );
    let [me, _] = seat(&mut room, [slow_link(); 2]);
    let frames = record(&mut room, me, |_, _| Input::default());
    room.run(secs(1));
    use_prop(&mut room, me, Verb::Interact);
    room.run(secs(2));
    let frames = frames.borrow();
    let first =
        frames.iter().find(|it| other(it, &room.peers[me].core).is_some()).expect("a sight");
    let raised = first.props[0].transform.position.y;
    assert!(raised > 0.0 && raised < 1.6, "first shown with the door {raised} m up");
}

#[test]
fn bots_do_not_shoot_at_what_a_prop_hides() {
    let mut room = range(
        "interest.fog = false
        prop.wall = { at = [0, 0, -7], size = [400, 20, 0.2], autoplay = 'vanish', \
        action.vanish = [{ to = 'Up', wait = 4 }, 'Gone'], \
        state = { Down = {}, Up = {}, Gone = { visible = false } } }",
    );
    for seed in 0..2 {
        room.connect(Controller::bot(Behavior::Fight, seed), slow_link());
    }
    let shots = |room: &Harness| room.count_told(|event| matches!(event, Event::Traced { .. }));
    room.run(secs(4));
    assert!(room.peers.iter().all(|peer| peer.core.entities().len() == 2));
    assert_eq!(shots(&room), 0);
    room.run_until(secs(5), |room| shots(room) > 0);
}
