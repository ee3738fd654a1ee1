//! A sender and a receiver on a faulty link, checked after every snapshot.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gavel_client_sim::link::{Impairment, Lane};
use gavel_protocol::{
    EntityView, Epoch, IntentSeq, Tick,
    snapshot::{
        CommandReceipt, Outgoing, Receipt, Sent, SharedDeltas, SnapshotReceiver, SnapshotSender,
        View,
    },
    wire,
};

use crate::scene::Scene;

/// How long a tick takes, in the time of the link.
pub const TICK: Duration = Duration::from_millis(1);

pub struct Link {
    pub sender: SnapshotSender,
    pub receiver: SnapshotReceiver,
    /// Each way.
    pub impairment: Impairment,
    pub max_bytes: usize,
    pub weight: fn(&EntityView) -> u32,
    /// The last datagram sent.
    pub datagram: Vec<u8>,
    down: Lane,
    up: Lane,
    truth: BTreeMap<u32, (Arc<View>, Vec<u8>)>,
    now: Duration,
}

pub fn outgoing<'a>(view: &'a Arc<View>, owner_state: &'a [u8], max_bytes: usize) -> Outgoing<'a> {
    let receipt = receipt(view.tick());
    Outgoing { view, owner_state, receipt, with_checksum: true, max_bytes, weight: &|_| 1 }
}

fn receipt(tick: Tick) -> Receipt {
    let command = CommandReceipt { tick: tick.after(tick.0 % 3), slack: (tick.0 % 9) as i32 - 2 };
    let next_intent = IntentSeq((tick.0 / 8).wrapping_sub(2) as u16);
    Receipt { command: (!tick.0.is_multiple_of(7)).then_some(command), next_intent }
}

impl Link {
    pub fn new(seed: u64, impairment: Impairment, max_bytes: usize) -> Self {
        Self {
            sender: SnapshotSender::new(Epoch::from(3)),
            receiver: SnapshotReceiver::new(Epoch::from(3)),
            impairment,
            max_bytes,
            weight: |_| 1,
            datagram: Vec::new(),
            down: Lane::new(seed),
            up: Lane::new(!seed),
            truth: BTreeMap::new(),
            now: Duration::ZERO,
        }
    }

    pub fn shown(&self) -> Arc<View> {
        self.receiver.view().cloned().unwrap_or_default()
    }

    /// Sends the scene, and delivers all that is due.
    pub fn tick(&mut self, scene: &Scene) -> Sent {
        let (now, view) = (scene.tick, scene.view());
        let mut next = outgoing(&view, &scene.owner_state, self.max_bytes);
        next.weight = &self.weight;
        next.with_checksum = now.0.is_multiple_of(8);
        let sent = self.sender.encode(&next, &mut SharedDeltas::default(), &mut self.datagram);
        assert!(self.datagram.len() <= self.max_bytes);
        self.truth.insert(now.0, (view, scene.owner_state.clone()));

        self.now += TICK;
        self.down.impair(self.impairment, self.now);
        self.down.send(self.datagram.clone(), self.now);
        while let Some(datagram) = self.down.receive(self.now) {
            self.deliver(&datagram);
        }

        self.up.impair(self.impairment, self.now);
        self.up.send(wire::encode(&self.receiver.ack()), self.now);
        while let Some(ack) = self.up.receive(self.now) {
            self.sender
                .acknowledge(wire::decode(&ack).unwrap())
                .expect("an honest acknowledgement");
        }
        sent.expect("room for the client's own part")
    }

    fn deliver(&mut self, datagram: &[u8]) {
        let before = self.shown();
        let Some(applied) = self.receiver.receive(datagram).expect("an honest snapshot") else {
            return;
        };
        let (shown, (wanted, owner_state)) = (self.shown(), &self.truth[&applied.tick.0]);
        assert_eq!(applied.receipt, receipt(applied.tick));
        assert_eq!(self.receiver.owner_state(), owner_state);
        if shown.is_complete() {
            assert_eq!(shown.entities(), wanted.entities());
        }
        for (as_of, entity) in shown.dated() {
            assert_eq!(
                self.truth[&as_of.0].0.get(entity.id),
                Some(entity),
                "a state that never was"
            );
        }
        // Nothing is lost or set back, unless the server has forgotten what it sent.
        let dates: BTreeMap<_, _> = shown.dated().map(|(as_of, it)| (it.id, as_of)).collect();
        for (was, entity) in before.dated() {
            match dates.get(&entity.id) {
                Some(as_of) => assert!(as_of.has_reached(was), "{} was set back", entity.id),
                None if was.until(applied.tick) >= gavel_protocol::snapshot::HISTORY as u32 => {}
                None => assert!(wanted.get(entity.id).is_none(), "{} was lost", entity.id),
            }
        }
    }
}
