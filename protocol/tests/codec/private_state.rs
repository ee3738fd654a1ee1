//! Private states of every length, through the smallest datagram.

use std::{collections::VecDeque, sync::Arc};

use gavel_protocol::{
    Epoch, MAX_OWNER_STATE_BYTES, Tick,
    snapshot::{MAX_OWNER_DELTA_BYTES, SharedDeltas, SnapshotReceiver, SnapshotSender, View},
};
use proptest::{collection::vec, prelude::*};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::link::outgoing;

const SMALLEST: usize = MAX_OWNER_DELTA_BYTES + 50;

struct Pair {
    sender: SnapshotSender,
    receiver: SnapshotReceiver,
    tick: Tick,
    acks: VecDeque<Option<Tick>>,
}

impl Pair {
    /// Acknowledgements take `delay` snapshots to arrive.
    fn new(delay: usize) -> Self {
        Self {
            sender: SnapshotSender::new(Epoch::default()),
            receiver: SnapshotReceiver::new(Epoch::default()),
            tick: Tick(0),
            acks: vec![None; delay].into(),
        }
    }

    /// Returns the length of the datagram.
    fn send(&mut self, state: &[u8], is_lost: bool) -> usize {
        self.tick = self.tick.next();
        let (view, mut datagram) = (Arc::new(View::new(self.tick, Vec::new())), Vec::new());
        let next = outgoing(&view, state, SMALLEST);
        self.sender.encode(&next, &mut SharedDeltas::default(), &mut datagram).unwrap();
        if !is_lost {
            assert!(self.receiver.receive(&datagram).unwrap().unwrap().checked);
        }
        self.acks.push_back(self.receiver.ack());
        self.sender.acknowledge(self.acks.pop_front().unwrap()).unwrap();
        datagram.len()
    }

    fn settle(&mut self, state: &[u8]) {
        (0..11).for_each(|_| _ = self.send(state, false));
        assert_eq!(self.receiver.owner_state(), state);
    }
}

fn noise(rng: &mut Pcg64Mcg) -> Vec<u8> {
    (0..MAX_OWNER_STATE_BYTES).map(|_| rng.random()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn any_state_follows_any_other_within_eleven_snapshots(
        old in vec(0..2_u8, 0..=MAX_OWNER_STATE_BYTES),
        new in vec(0..3_u8, 0..=MAX_OWNER_STATE_BYTES),
    ) {
        let mut pair = Pair::new(0);
        pair.settle(&old);
        pair.settle(&new);
    }
}

#[test]
fn unused_room_and_bytes_that_only_moved_cost_next_to_nothing() {
    let mut pair = Pair::new(0);
    assert!(pair.send(&[0; MAX_OWNER_STATE_BYTES], false) < 24);
    let mut state = noise(&mut Pcg64Mcg::seed_from_u64(1));
    pair.settle(&state);
    state.drain(100..115);
    state.splice(2000..2000, [1; 15]);
    assert!(pair.send(&state, false) < 50);
    assert_eq!(pair.receiver.owner_state(), state);
}

#[test]
fn a_state_that_changes_faster_than_it_can_be_sent_arrives_late_but_whole_and_in_order() {
    let (mut pair, mut rng) = (Pair::new(3), Pcg64Mcg::seed_from_u64(2));
    let (mut sent, mut arrived) = (Vec::new(), Vec::new());
    for _ in 0..250 {
        sent.push(noise(&mut rng));
        pair.send(&sent[sent.len() - 1], rng.random_ratio(1, 10));
        let state = pair.receiver.owner_state();
        if !state.is_empty() {
            arrived.push(sent.iter().position(|it| it == state).expect("a state that was sent"));
        }
    }
    arrived.dedup();
    assert!(arrived.len() >= 5 && arrived.is_sorted(), "{arrived:?}");
}
