//! The link model does what it is told, as every test of a bad link relies on.

use std::time::Duration;

use gavel_client_sim::link::{Impairment, Lane, Throttle};
use gavel_testkit::{ms, secs};

const PACKETS: u32 = 20_000;

fn lane(seed: u64, set: impl FnOnce(&mut Impairment)) -> Lane<[u8; 4]> {
    let (mut lane, mut impairment) = (Lane::new(seed), Impairment::default());
    set(&mut impairment);
    lane.impair(impairment, Duration::ZERO);
    lane
}

/// Sends packet `n` at `n` ms. Returns each that arrives, with how many ms it took.
fn carry(mut lane: Lane<[u8; 4]>) -> Vec<(u32, u32)> {
    let mut arrivals = Vec::new();
    for now in 0..PACKETS + 1000 {
        if now < PACKETS {
            lane.send(now.to_le_bytes(), ms(now.into()));
        }
        while let Some(sent) = lane.receive(ms(now.into())).map(u32::from_le_bytes) {
            arrivals.push((sent, now - sent));
        }
    }
    arrivals
}

#[test]
fn jitter_is_uniform_reorders_and_follows_the_seed() {
    let run = |seed| carry(lane(seed, |it| (it.delay, it.jitter) = (ms(75), ms(20))));
    let arrivals = run(1);
    assert_eq!(arrivals.len(), PACKETS as usize);
    for took in 76..=95 {
        assert!((850..1150).contains(&arrivals.iter().filter(|it| it.1 == took).count()));
    }
    assert!(!arrivals.is_sorted());
    assert!(arrivals == run(1) && arrivals != run(2));
}

#[test]
fn loss_has_its_share_and_its_length_of_burst() {
    for (burst, mean_run) in [(0.0, 1.0 / 0.9), (5.0, 5.0)] {
        let arrivals = carry(lane(1, |it| (it.loss, it.burst) = (0.1, burst)));
        let lost = f64::from(PACKETS) - arrivals.len() as f64;
        let runs = arrivals.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
        assert!((lost / f64::from(PACKETS) - 0.1).abs() < 0.02, "{lost} lost");
        assert!((lost / runs as f64 / mean_run - 1.0).abs() < 0.15, "{lost} in {runs} runs");
    }
}

#[test]
fn duplicates_add_packets_and_a_blackout_leaves_none() {
    assert!((21_800..22_200).contains(&carry(lane(1, |it| it.duplicates = 0.1)).len()));
    assert_eq!(carry(lane(1, |it| it.blackout = true)), []);
    assert_eq!(carry(lane(1, |it| it.loss = 1.0)), []);
}

#[test]
fn a_throttle_queues_up_to_its_bound_and_lets_go_when_lifted() {
    let mut throttle = Throttle::new(40);
    throttle.queue_bytes = 40;
    let mut lane = lane(1, |it| it.throttle = Some(throttle));
    (0..100).for_each(|n| lane.send([n; 4], ms(0)));
    assert_eq!(lane.next_wake(), Some(ms(100)));
    assert_eq!(std::iter::from_fn(|| lane.receive(ms(350))).count(), 3);
    lane.impair(Impairment::default(), ms(350));
    let rest: Vec<u8> = std::iter::from_fn(|| lane.receive(ms(350))).map(|it| it[0]).collect();
    assert_eq!(rest, [3, 4, 5, 6, 7, 8, 9]);
}

#[test]
fn packets_that_nobody_takes_are_bounded() {
    let mut lane = lane(1, |_| {});
    (0..PACKETS).for_each(|n| lane.send(n.to_le_bytes(), ms(0)));
    assert_eq!(std::iter::from_fn(|| lane.receive(secs(1))).count(), 16_384);
}
