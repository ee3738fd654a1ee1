//! Shares a listener's connections fairly among client addresses.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tokio::sync::Notify;

use crate::access::subscriber;

/// Each holds a descriptor, and a process often has only 1,024.
const MAX_CONNECTIONS: usize = 512;
/// With this many requests under way, the remaining slots are kept for addresses that have few.
const BUSY: usize = 384;
/// A browser makes six requests at once.
const PER_ADDRESS: usize = 8;

/// In the order in which they are evicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Silent,
    /// It has sent a part of a handshake, or of a request's head.
    Started,
    /// Its request is under way, so it is never evicted.
    Served,
}

struct Entry {
    address: IpAddr,
    stage: Stage,
    evicted: Arc<Notify>,
}

/// By order of arrival.
#[derive(Default)]
pub(super) struct Connections(Mutex<BTreeMap<u64, Entry>>);

/// One connection's slot, freed on drop.
pub(super) struct ConnectionSlot {
    all: Arc<Connections>,
    number: u64,
    evicted: Arc<Notify>,
}

impl Connections {
    /// `number` must be greater than any before. Also gives the address that lost a connection to
    /// make room, which may be this very one.
    pub fn enter(
        self: &Arc<Self>,
        number: u64,
        address: IpAddr,
    ) -> (ConnectionSlot, Option<IpAddr>) {
        let (mut entries, evicted) = (self.entries(), Arc::<Notify>::default());
        let (address, stage) = (subscriber(address), Stage::Silent);
        entries.insert(number, Entry { address, stage, evicted: evicted.clone() });
        let victim =
            (entries.len() > MAX_CONNECTIONS).then(|| eviction_candidate(&entries)).flatten();
        let victim =
            victim.and_then(|it| entries.remove(&it)).inspect(|it| it.evicted.notify_one());
        (ConnectionSlot { all: self.clone(), number, evicted }, victim.map(|it| it.address))
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<u64, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The connection to evict: at the address with the most connections, the oldest of those that have
/// sent least.
fn eviction_candidate(entries: &BTreeMap<u64, Entry>) -> Option<u64> {
    let mut held = HashMap::<IpAddr, usize>::new();
    entries.values().for_each(|it| *held.entry(it.address).or_default() += 1);
    let waiting = entries.iter().filter(|(_, it)| it.stage != Stage::Served);
    waiting.min_by_key(|(_, it)| (Reverse(held[&it.address]), it.stage)).map(|(&number, _)| number)
}

impl ConnectionSlot {
    pub async fn evicted(&self) {
        self.evicted.notified().await;
    }

    pub fn mark_started(&self) {
        self.all.entries().entry(self.number).and_modify(|it| it.stage = Stage::Started);
    }

    /// False if its address has had its share of a busy server.
    pub fn begin_request(&self) -> bool {
        let mut entries = self.all.entries();
        let Some(address) = entries.get(&self.number).map(|it| it.address) else { return false };
        let served = entries.values().filter(|it| it.stage == Stage::Served);
        let own = served.clone().filter(|it| it.address == address);
        let may_begin = served.count() < BUSY || own.count() < PER_ADDRESS;
        if may_begin {
            entries.entry(self.number).and_modify(|it| it.stage = Stage::Served);
        }
        may_begin
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        self.all.entries().remove(&self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Rig {
        all: Arc<Connections>,
        arrivals: u64,
    }

    impl Rig {
        fn connect(&mut self, host: u8, count: usize) -> Vec<ConnectionSlot> {
            let enter = |_| {
                self.arrivals += 1;
                self.all.enter(self.arrivals, [192, 0, 2, host].into()).0
            };
            (0..count).map(enter).collect()
        }

        fn kept(&self, places: &[ConnectionSlot]) -> usize {
            places.iter().filter(|it| self.all.entries().contains_key(&it.number)).count()
        }
    }

    #[test]
    fn idle_connections_push_out_only_each_other() {
        let mut rig = Rig::default();
        let (neighbour, asking, served) =
            (rig.connect(2, 6), rig.connect(1, 6), rig.connect(1, 200));
        asking.iter().for_each(ConnectionSlot::mark_started);
        assert!(served.iter().all(ConnectionSlot::begin_request));
        let idle = rig.connect(1, 600);
        assert_eq!([&neighbour, &asking, &served].map(|it| rig.kept(it)), [6, 6, 200]);
        assert_eq!([&idle[..300], &idle[300..]].map(|it| rig.kept(it)), [0, 300]);
    }

    #[test]
    fn an_address_whose_requests_never_end_leaves_room_for_others() {
        let mut rig = Rig::default();
        let greedy = rig.connect(1, MAX_CONNECTIONS);
        assert_eq!(greedy.iter().filter(|it| it.begin_request()).count(), BUSY);
        let other = rig.connect(2, PER_ADDRESS + 1);
        assert_eq!(other.iter().filter(|it| it.begin_request()).count(), PER_ADDRESS);
        assert_eq!(rig.kept(&greedy[..BUSY]), BUSY);
        drop(greedy);
        assert!(other[PER_ADDRESS].begin_request());
    }
}
