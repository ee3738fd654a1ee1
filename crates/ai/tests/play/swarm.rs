use gavel_ai::Behavior;
use gavel_protocol::{Angle, Event, Input, look_direction};
use gavel_sim::{Character, Source};
use glam::Vec3;

use crate::room::{HZ, Room};

fn swarm(behavior: Behavior, lag: usize) -> Room {
    Room::new(&Source::embedded("swarm").unwrap(), behavior, 8, lag, 1).after(40)
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The stretches of a walk between turns of more than `tolerance` radians.
fn legs(trace: &[(Input, Character)], tolerance: f32) -> Vec<&[(Input, Character)]> {
    trace.chunk_by(|a, b| a.1.velocity().angle_between(b.1.velocity()) <= tolerance).collect()
}

fn assert_walks_as_the_workload_says(room: &Room, tolerance: f32) {
    let (mut durations, mut quadrants, mut edge_turns) = (Vec::new(), [0; 4], 0);
    for trace in &room.traces {
        for pair in trace.windows(2) {
            let (from, to) = (pair[0].1.position(), pair[1].1.position());
            let speed = from.distance(to) * HZ as f32;
            assert!((speed - 5.0).abs() < 0.05, "{speed} m/s at {to}");
            assert!(to.abs().max_element() < 49.5, "touching the edge at {to}");
        }
        let legs = legs(trace, tolerance);
        for leg in &legs[..legs.len() - 1] {
            let ends = [&leg[0].1, &leg[leg.len() - 1].1];
            if ends.iter().any(|end| end.position().abs().max_element() > 46.0) {
                edge_turns += 1;
                continue;
            }
            durations.push(leg.len() as f32 / HZ as f32);
            let way = ends[0].velocity();
            quadrants[usize::from(way.x > 0.0) * 2 + usize::from(way.z > 0.0)] += 1;
        }
    }
    assert!(edge_turns > 0, "nobody came near the edge");
    assert!(durations.iter().all(|&seconds| seconds >= 0.5));
    // Now and then a new heading is too like the last to tell apart.
    assert!(durations.iter().filter(|&&seconds| seconds > 2.0).count() <= 2);
    assert!((mean(&durations) - 1.25).abs() < 0.1, "mean {}", mean(&durations));
    assert!(quadrants.iter().all(|&count| count > durations.len() / 6), "{quadrants:?}");
    assert_eq!(room.rig.count(|event| matches!(event, Event::Refused { .. })), 0);
}

#[test]
fn swarm_walks_straight_and_looks_where_it_goes_even_on_old_news() {
    let room = swarm(Behavior::Swarm, 12);
    assert_walks_as_the_workload_says(&room, 0.001);
    for (input, me) in room.traces.iter().flatten() {
        let facing = look_direction(me.yaw(), me.pitch());
        assert!(facing.distance(me.velocity() / 5.0) < 0.001 && input.pitch == Angle::default());
        assert_eq!(me.velocity().dot(Vec3::Y), 0.0);
    }
}

#[test]
fn swarm_aim_keeps_its_course_while_its_view_wanders() {
    let room = swarm(Behavior::SwarmAim, 0);
    assert_walks_as_the_workload_says(&room, 0.01);

    let yaw: fn(&Input) -> Angle = |input| input.yaw;
    for (angle, expected) in [(yaw, 0.01), (|input| input.pitch, 0.003)] {
        let turn = |from: &Input, to: &Input| {
            Angle::from_steps(angle(to).steps() - angle(from).steps()).radians()
        };
        let triples = room.traces.iter().flat_map(|trace| trace.windows(3));
        let jitters = triples.map(|it| turn(&it[1].0, &it[2].0) - 0.9 * turn(&it[0].0, &it[1].0));
        let deviation = mean(&jitters.map(|jitter| jitter * jitter).collect::<Vec<_>>()).sqrt();
        assert!((deviation / expected - 1.0).abs() < 0.05, "{deviation}, not {expected}");
    }
    assert!(room.traces.iter().flatten().all(|(input, me)| input.pitch == me.pitch()));
}
