//! Commands that come twice, early, late or never.

use gavel_protocol::{Buttons, Command, Input, Life, Tick};
use gavel_testkit::{A, Rig};

use crate::game::duel;

const TICKS: u32 = 120;

/// A after running and firing, when `send` picks the ticks whose commands arrive on each tick.
fn played(send: impl Fn(Tick) -> Vec<Tick>) -> Rig {
    let mut rig = duel();
    rig.controls.remove(&A);
    let input = Input::default().moving(127, 0).holding(Buttons::FIRE);
    for _ in 0..TICKS {
        let ticks = send(rig.world.tick().next()).into_iter();
        rig.next.commands.extend(ticks.map(|tick| (A, Command::new(tick, Life(1), input))));
        rig.run(1);
    }
    rig
}

#[test]
fn twenty_copies_or_a_fast_clock_move_and_fire_no_faster() {
    let honest = played(|now| vec![now]);
    assert_eq!(honest.ammo(A).0, 1);
    assert_eq!(played(|now| vec![now; 20]).of(A), honest.of(A));
    assert_eq!(played(|now| (0..20).map(|ahead| now.after(ahead)).collect()).of(A), honest.of(A));
}

#[test]
fn commands_that_come_in_bursts_lose_nothing() {
    let burst = |now: Tick| match now.0 % 10 {
        2 => (0..10).rev().map(|ago| now.before(ago)).collect(),
        _ => Vec::new(),
    };
    assert_eq!(played(burst).of(A), played(|now| vec![now]).of(A));
}

#[test]
fn a_silent_player_cannot_hang_in_the_air_and_soon_stands_still() {
    let mut rig = duel();
    rig.hold(A, 127, Buttons::JUMP);
    rig.run(10);
    rig.controls.remove(&A);
    rig.run(120);
    assert_eq!(rig.world.tick().since(rig.of(A).clock()), 15);
    assert!(rig.of(A).is_grounded());
    assert_eq!(rig.of(A).velocity().length(), 0.0);
}

#[test]
fn controls_meant_for_another_life_do_not_steer_this_one() {
    let mut rig = duel();
    rig.controls.remove(&A);
    let start = rig.of(A).position();
    for _ in 0..10 {
        let command =
            Command::new(rig.world.tick().next(), Life(7), Input::default().moving(127, 0));
        rig.next.commands.push((A, command));
        rig.run(1);
    }
    assert_eq!(rig.of(A).position(), start);
}
