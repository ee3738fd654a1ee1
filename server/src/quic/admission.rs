//! Counts connections, in all and per address.

use std::{
    net::{IpAddr, Ipv6Addr},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use dashmap::{DashMap, Entry};

use crate::Limits;

pub(crate) struct Admission {
    max_total: usize,
    max_per_address: usize,
    limit_loopback: bool,
    total: AtomicUsize,
    /// Holds only addresses with a connection, so `max_total` bounds it too.
    per_address: DashMap<IpAddr, usize>,
}

/// Which limit was reached.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Full {
    Server,
    Address,
}

/// One connection's place in the counts, given back on drop.
pub(crate) struct Slot {
    admission: Arc<Admission>,
    address: Option<IpAddr>,
}

impl Admission {
    pub fn new(limits: &Limits, max_players: usize) -> Arc<Self> {
        Arc::new(Self {
            max_total: limits.connections.unwrap_or(max_players + Limits::SPARE_CONNECTIONS),
            max_per_address: limits.connections_per_address,
            limit_loopback: limits.limit_loopback,
            total: 0.into(),
            per_address: DashMap::new(),
        })
    }

    pub fn connections(&self) -> usize {
        self.total.load(Relaxed)
    }

    /// Whether every further connection would be refused, whatever its address.
    pub fn is_full(&self) -> bool {
        self.connections() >= self.max_total
    }

    pub fn admit(self: &Arc<Self>, address: IpAddr) -> Result<Slot, Full> {
        self.total
            .fetch_update(Relaxed, Relaxed, |total| (total < self.max_total).then_some(total + 1))
            .map_err(|_| Full::Server)?;
        let slot = Slot { admission: self.clone(), address: self.counted_as(address) };
        let over = slot.address.is_some_and(|address| {
            let mut count = self.per_address.entry(address).or_default();
            *count += 1;
            *count > self.max_per_address
        });
        if over { Err(Full::Address) } else { Ok(slot) }
    }

    /// One subscriber has a whole IPv6 /64, so that counts as one address.
    fn counted_as(&self, address: IpAddr) -> Option<IpAddr> {
        match address.to_canonical() {
            address if address.is_loopback() && !self.limit_loopback => None,
            IpAddr::V6(v6) => Some(Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into()),
            v4 => Some(v4),
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.admission.total.fetch_sub(1, Relaxed);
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
        Admission::new(&limits, 0)
    }

    fn second_is(admission: &Arc<Admission>, first: &str, second: &str) -> Option<Full> {
        let _held = admission.admit(first.parse().unwrap()).unwrap();
        admission.admit(second.parse().unwrap()).err()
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
    fn loopback_is_limited_per_address_only_on_request_but_always_in_all() {
        for address in ["127.0.0.1", "::1", "::ffff:127.0.0.1"] {
            assert_eq!(second_is(&admission(9, false), address, address), None);
            assert_eq!(second_is(&admission(9, true), address, address), Some(Full::Address));
            assert_eq!(second_is(&admission(1, false), address, address), Some(Full::Server));
        }
    }
}
