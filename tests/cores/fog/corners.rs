//! An enemy is drawn by the time that it can be seen.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gavel_protocol::{Buttons, PlayerId, TeamId, to_metres};
use gavel_server::core::CoreConfig;
use gavel_testkit::{Controller, Harness, ms, secs};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{SPAWNS, facing, room_with, seated, shows};
use crate::range::{bad_link, give_cast};

const PLAYERS: usize = 20;
const ROUNDS: usize = 8;
const GAITS: [Buttons; 4] =
    [Buttons::NONE, Buttons::SPRINT, Buttons::JUMP, Buttons(Buttons::SPRINT.0 | Buttons::JUMP.0)];

/// What a player's renderer has, and what it is to do.
#[derive(Default)]
struct Seat {
    goal: Cell<Option<(Vec2, Buttons)>>,
    eye: Cell<Vec2>,
    drawn: RefCell<Vec<PlayerId>>,
}

fn controller(seat: Rc<Seat>) -> Controller {
    let mut frames = 0u32;
    Controller::render(move |frame, _| {
        seat.eye.set(frame.camera.map_or(Vec2::ZERO, |it| it.eye.xz()));
        seat.drawn.replace(frame.entities.iter().filter_map(|it| it.state.player).collect());
        let Some((goal, mut gait)) = seat.goal.get() else { return facing(Vec3::X) };
        // A jump must be let go before the next.
        frames += 1;
        gait.set(Buttons::JUMP, gait.contains(Buttons::JUMP) && frames % 8 < 4);
        let way = goal - seat.eye.get();
        let input = facing(Vec3::new(way.x, 0.0, way.y));
        if way.length() > 0.7 { input.moving(127, 0).holding(gait) } else { input }
    })
}

/// A building fills the quarter where both coordinates are negative. Red keeps to one of its
/// faces and blue to the other. `along` is negative behind the corner.
fn spot(player: usize, along: f32, out: f32) -> Vec2 {
    if player.is_multiple_of(2) { Vec2::new(along, out) } else { Vec2::new(out, along) }
}

/// Whether any of a body shows. Worked out here, so it shares no fault with the server's rays.
fn is_visible(eye: Vec2, body: Vec2, half_width: f32) -> bool {
    let is_clear = |to: Vec2| {
        let (a, b) = if eye.x < to.x { (eye, to) } else { (to, eye) };
        a.x >= 0.0 || b.y >= 0.0 || b.x > 0.0 && a.y + (b.y - a.y) * -a.x / (b.x - a.x) >= 0.0
    };
    [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)]
        .into_iter()
        .any(|corner| is_clear(body + corner * half_width))
}

/// In each round one team, or both, come round the corner and go back. A rounding counts for each
/// pair of enemies of whom one was not drawn, and then could be seen from the predicted eye, where
/// the server has it now.
#[test]
fn an_enemy_is_drawn_before_it_rounds_a_corner() {
    let spawns = (0..PLAYERS).map(|player| {
        let at = spot(player, -7.0 - (player / 4) as f32, 1.0 + (player / 2 % 2) as f32);
        format!("{{ at = [{}, 0, {}], team = '{}' }},", at.x, at.y, ["red", "blue"][player % 2])
    });
    let level = format!(
        "box = [{{ min = [-60, 0, -60], max = [0, 9, 0] }}]\nspawn = [{}]",
        spawns.collect::<String>()
    );
    let mut room = room_with("", &level, CoreConfig::default());
    let seats: [Rc<Seat>; PLAYERS] = std::array::from_fn(|_| Rc::default());
    for seat in &seats {
        let index = room.connect(controller(Rc::clone(seat)), bad_link());
        room.peers[index].frame_time = ms(16);
    }
    room.run_until(secs(10), |room| room.peers.iter().all(|peer| peer.is_alive()));
    room.run(ms(500));
    let half_width = room.server.world().game().rules().body_size(&room.pawn(0)).unwrap().x / 2.0;

    let mut rng = Pcg32::seed_from_u64(1);
    let mut last_absent = [[None; PLAYERS]; PLAYERS];
    let (mut leads, mut counts) = (Vec::new(), [0; 3]);
    for (round, is_out) in (0..ROUNDS).flat_map(|round| [(round, true), (round, false)]) {
        let moves = |player: usize| round % 3 == 2 || round % 3 == player % 2;
        for (player, seat) in seats.iter().enumerate().filter(|&(player, _)| moves(player)) {
            let along =
                if is_out { rng.random_range(1.0..3.0) } else { rng.random_range(-9.0..-5.0) };
            let goal = spot(player, along, rng.random_range(0.4..3.0));
            seat.goal.set(Some((goal, GAITS[rng.random_range(0..GAITS.len())])));
        }
        for _ in 0..150 {
            room.run(ms(16));
            let pawns: [_; PLAYERS] = std::array::from_fn(|player| room.pawn(player));
            for (viewer, seat) in seats.iter().enumerate() {
                for enemy in (1 - viewer % 2..PLAYERS).step_by(2) {
                    let (absent, pawn) = (&mut last_absent[viewer][enemy], pawns[enemy].clone());
                    let is_drawn = seat.drawn.borrow().contains(&pawn.player.unwrap());
                    let body = to_metres(pawn.position).xz();
                    if !is_visible(seat.eye.get(), body, half_width) {
                        *absent = if is_drawn { *absent } else { Some(room.now()) };
                    } else if let Some(at) = absent.take() {
                        leads.push(is_drawn.then(|| room.now() - at - ms(16)));
                        counts[usize::from(moves(viewer)) + 2 * usize::from(moves(enemy)) - 1] += 1;
                    }
                }
            }
        }
    }
    leads.sort();
    let late = leads.iter().filter(|lead| lead.is_none()).count();
    assert!(late * 1000 <= leads.len(), "{late} of {} were late", leads.len());
    println!(
        "{late} of {} roundings late; viewer, enemy and both moving: {counts:?}; \
         least lead {:?}, median {:?}",
        leads.len(),
        leads[late].unwrap(),
        leads[leads.len() / 2].unwrap(),
    );
    assert!(leads.len() >= 1000 && counts.iter().all(|&count| count >= 200));
}

/// One of `class` this far behind the corner, who faces it, and a soldier well behind its other face.
fn at_the_corner(class: &str, behind: f32) -> Harness {
    let level = format!(
        "box = [{{ min = [-60, 0, -60], max = [0, 9, 0] }}]
        spawn = [{{ at = [-{behind}, 0, 1], team = 'red' }}, {{ at = [1, 0, -20], team = 'blue' }}]"
    );
    seated("", &level, &[class, "soldier"])
}

#[test]
fn a_dash_from_rest_round_a_corner_is_drawn_in_time_by_both() {
    let mut late = Vec::new();
    let starts = (0..15).map(|step| 2.5 + step as f32 / 4.0);
    for (class, ability, behind) in
        starts.flat_map(|behind| [("dasher", "dash", behind), ("pouncer", "pounce", behind)])
    {
        let mut room = at_the_corner(class, behind);
        let seats: [Rc<Seat>; 2] = Default::default();
        for (peer, seat) in room.peers.iter_mut().zip(&seats) {
            (peer.controller, peer.frame_time) = (controller(Rc::clone(seat)), ms(16));
        }
        room.run(ms(500));
        let half_width =
            room.server.world().game().rules().body_size(&room.pawn(0)).unwrap().x / 2.0;
        give_cast(&mut room, 0, ability);
        for (viewer, seat) in seats.iter().enumerate() {
            let body = |room: &Harness| to_metres(room.pawn(1 - viewer).position).xz();
            room.run_until(secs(1), |room| is_visible(seat.eye.get(), body(room), half_width));
            if !seat.drawn.borrow().contains(&room.pawn(1 - viewer).player.unwrap()) {
                late.push((ability, behind, viewer));
            }
        }
    }
    assert_eq!(late, []);
}

#[test]
fn a_dash_widens_the_look_ahead_only_while_it_is_ready() {
    let mut room = at_the_corner("dasher", 3.5);
    assert!(shows(&room, 0, 1));
    room.peers[0].controller = Controller::Hold(facing(Vec3::NEG_Z));
    room.run(ms(200));
    give_cast(&mut room, 0, "dash");
    room.run(secs(2));
    assert!(!shows(&room, 0, 1), "it dashed into the wall, and is cooling down");
    room.run(secs(2));
    assert!(shows(&room, 0, 1));
}

#[test]
fn a_leap_from_rest_over_a_wall_finds_the_enemy_drawn() {
    let level = ["box = [{ min = [-4.5, 0, -60], max = [-4, 3.5, 60] }]\n", SPAWNS].concat();
    assert!(!shows(&seated("", &level, &["soldier"; 2]), 0, 1), "a jump does not clear it");
    let mut room = seated("", &level, &["leaper", "soldier"]);
    let seen = Rc::new(Cell::new(None));
    let first_sight = Rc::clone(&seen);
    room.peers[0].frame_time = ms(16);
    room.peers[0].controller = Controller::render(move |frame, _| {
        if first_sight.get().is_none() && frame.camera.is_some_and(|it| it.eye.y > 3.8) {
            let mut teams = frame.entities.iter().map(|it| it.state.team);
            first_sight.set(Some(teams.any(|team| team == Some(TeamId(1)))));
        }
        facing(Vec3::X)
    });
    room.run(ms(500));
    give_cast(&mut room, 0, "leap");
    room.run(secs(1));
    assert_eq!(seen.get(), Some(true));
}

/// The end of a dash can lie past an opening that a sprint would stop in.
#[test]
fn a_ready_dash_hides_nothing_that_a_sprint_would_show() {
    let mut shown = 0;
    for aside in 1..6 {
        let level = format!(
            "box = [{{ min = [-4, 0, -60], max = [-3, 9, 0] }}, {{ min = [-4, 0, 1.5], max = [-3, 9, 60] }}]
            spawn = [{{ at = [-5, 0, -{}], team = 'red' }}, {{ at = [30, 0, 1], team = 'blue' }}]",
            aside as f32 / 2.0
        );
        if shows(&seated("", &level, &["soldier"; 2]), 0, 1) {
            shown += 1;
            assert!(shows(&seated("", &level, &["dasher", "soldier"]), 0, 1), "{aside}");
        }
    }
    assert!(shown >= 2);
}
