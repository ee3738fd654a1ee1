//! What a crowd costs, in bytes and in encodings.

use gavel_ai::Behavior;
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

const PLAYERS: usize = 100;
const SECONDS: u64 = 3;

#[test]
fn a_swarm_of_a_hundred_shares_its_encodings_and_stays_under_3_kb_a_second_each() {
    let per_client = bytes_a_second_with_all_fresh(Behavior::Swarm);
    assert!(per_client < 3_000, "{per_client} B/s");
}

#[test]
fn a_hundred_that_look_about_stay_under_17_kb_a_second_each() {
    let per_client = bytes_a_second_with_all_fresh(Behavior::SwarmAim);
    assert!(per_client < 17_000, "{per_client} B/s");
}

fn bytes_a_second_with_all_fresh(behavior: Behavior) -> u64 {
    let mut room = Harness::configured("swarm", |config| config.max_players = PLAYERS);
    for seed in 0..PLAYERS {
        let faults = Impairment { delay: ms(1), jitter: ms(2), ..Impairment::default() };
        room.connect(Controller::bot(behavior, seed), faults);
    }
    room.run(secs(1));
    let received =
        |room: &Harness| room.peers.iter().map(|it| it.core.stats().payload_bytes).sum::<u64>();
    let (bytes, before) = (received(&room), room.stats().clone());
    room.run(secs(SECONDS));

    let per_client = (received(&room) - bytes) / (SECONDS * PLAYERS as u64);
    let (after, ticks) = (room.stats(), SECONDS * 60);
    println!("{per_client} B/s per client, {} encodings", after.encodings - before.encodings);
    assert_eq!(after.snapshots - before.snapshots, ticks * PLAYERS as u64);
    assert_eq!(after.overflows, before.overflows, "every player is fresh in every snapshot");
    assert!(after.encodings - before.encodings <= 3 * ticks);
    for index in 0..PLAYERS {
        room.assert_in_step(index);
        assert_eq!(room.peers[index].core.entities().len(), PLAYERS);
    }
    per_client
}
