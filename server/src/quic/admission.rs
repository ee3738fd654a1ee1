//! Counts connections, in all and per address, and each address's handshakes.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use dashmap::{DashMap, Entry};
use metrics::Gauge;

use crate::{Limits, access::subscriber};

const HANDSHAKE_WINDOW: Duration = Duration::from_secs(60);

pub(crate) struct Admission {
    max_total: usize,
    max_per_address: usize,
    max_handshakes: u32,
    limit_loopback: bool,
    total: AtomicUsize,
    /// Holds only addresses with a connection, so `max_total` bounds it too.
    per_address: DashMap<IpAddr, usize>,
    /// Handshakes since that moment. They begin at a bounded rate, which bounds this.
    recent: Mutex<(Instant, HashMap<IpAddr, u32>)>,
    gauge: Gauge,
}

/// Which limit was reached.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Full {
    Server,
    Address,
    Rate,
}

/// One connection's place in the counts, given back on drop.
pub(crate) struct Slot {
    admission: Arc<Admission>,
    address: Option<IpAddr>,
}

impl Admission {
    pub fn new(limits: &Limits, max_players: usize, gauge: Gauge) -> Arc<Self> {
        Arc::new(Self {
            max_total: limits
                .connections
                .unwrap_or(max_players * limits.rooms + Limits::SPARE_CONNECTIONS),
            max_per_address: limits.connections_per_address,
            max_handshakes: limits.handshakes_per_address,
            limit_loopback: limits.limit_loopback,
            total: 0.into(),
            per_address: DashMap::new(),
            recent: Mutex::new((Instant::now(), HashMap::new())),
            gauge,
        })
    }

    pub fn connections(&self) -> usize {
        self.total.load(Relaxed)
    }

    /// Whether every further connection would be refused, whatever its address.
    pub fn is_full(&self) -> bool {
        self.connections() >= self.max_total
    }

    pub fn admit(self: &Arc<Self>, address: IpAddr, now: Instant) -> Result<Slot, Full> {
        self.total
            .fetch_update(Relaxed, Relaxed, |total| (total < self.max_total).then_some(total + 1))
            .map_err(|_| Full::Server)?;
        self.gauge.increment(1);
        let slot = Slot { admission: self.clone(), address: self.counted_as(address) };
        let over = slot.address.is_some_and(|address| {
            let mut count = self.per_address.entry(address).or_default();
            *count += 1;
            *count > self.max_per_address
        });
        if over {
            Err(Full::Address)
        } else if slot.address.is_some_and(|address| !self.count_handshake(address, now)) {
            Err(Full::Rate)
        } else {
            Ok(slot)
        }
    }

    /// Counts a handshake, and says whether its address may have it.
    fn count_handshake(&self, address: IpAddr, now: Instant) -> bool {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let (since, counts) = &mut *recent;
        if now.duration_since(*since) >= HANDSHAKE_WINDOW {
            (*since, *counts) = (now, HashMap::new());
        }
        let count = counts.entry(address).or_default();
        *count = count.saturating_add(1);
        *count <= self.max_handshakes
    }

    fn counted_as(&self, address: IpAddr) -> Option<IpAddr> {
        Some(subscriber(address)).filter(|it| self.limit_loopback || !it.is_loopback())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.admission.total.fetch_sub(1, Relaxed);
        self.admission.gauge.decrement(1);
        let entry = self.address.map(|address| self.admission.per_address.entry(address));
        if let Some(Entry::Occupied(mut count)) = entry {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admission(connections: usize, limit_loopback: bool) -> Arc<Admission> {
        let connections = Some(connections);
        let limits =
            Limits { connections, connections_per_address: 1, limit_loopback, ..Limits::DEFAULT };
        Admission::new(&limits, 0, Gauge::noop())
    }

    fn second_is(admission: &Arc<Admission>, first: &str, second: &str) -> Option<Full> {
        let _held = admission.admit(first.parse().unwrap(), Instant::now()).unwrap();
        admission.admit(second.parse().unwrap(), Instant::now()).err()
    }

    #[test]
    fn addresses_of_one_subscriber_share_a_count() {
        let admission = admission(9, false);
        for (first, second, refusal) in [
            ("192.0.2.1", "192.0.2.1", Some(Full::Address)),
            ("192.0.2.1", "::ffff:192.0.2.1", Some(Full::Address)),
            ("192.0.2.1", "192.0.2.2", None),
            ("::ffff:192.0.2.1", "::ffff:192.0.2.2", None),
            ("2001:db8::1", "2001:db8::ffff:2", Some(Full::Address)),
            ("2001:db8::1", "2001:db8:0:1::1", None),
        ] {
            assert_eq!(second_is(&admission, first, second), refusal, "{first} then {second}");
        }
        assert_eq!((admission.connections(), admission.per_address.len()), (0, 0));
    }

    #[test]
    fn an_address_has_so_many_handshakes_in_a_minute() {
        let limits = Limits { handshakes_per_address: 3, ..Limits::DEFAULT };
        let (admission, start) = (Admission::new(&limits, 1, Gauge::noop()), Instant::now());
        let attempt = |from: &str, at| admission.admit(from.parse().unwrap(), at).err();
        assert_eq!(
            [(); 4].map(|()| attempt("192.0.2.1", start)),
            [None, None, None, Some(Full::Rate)]
        );
        assert_eq!(attempt("192.0.2.2", start), None);
        assert_eq!(attempt("192.0.2.1", start + HANDSHAKE_WINDOW), None);
        assert_eq!(admission.connections(), 0);
    }

    #[test]
    fn loopback_is_limited_per_address_only_on_request_but_always_in_all() {
        for address in ["127.0.0.1", "::1", "::ffff:127.0.0.1"] {
            assert_eq!(second_is(&admission(9, false), address, address), None);
            assert_eq!(second_is(&admission(9, true), address, address), Some(Full::Address));
            assert_eq!(second_is(&admission(1, false), address, address), Some(Full::Server));
        }
    }
}
