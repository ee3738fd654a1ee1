//! Connection and handshake limits: in all, and for each address until a token names the player.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use metrics::Gauge;

use crate::{Limits, access::subscriber, heartbeat::Heartbeat};

const HANDSHAKE_WINDOW: Duration = Duration::from_secs(60);
/// The default limits per address are those of a room of at least so many places.
const MIN_PLACES: usize = 32;
/// A player who resumes has two for a while.
const CONNECTIONS_PER_PLACE: usize = 2;
const HANDSHAKES_PER_PLACE: usize = 8;
/// An honest client shows its token within this long.
const PROOF_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Admission {
    pub max_total: usize,
    limits: Limits,
    counts: Mutex<Counts>,
    gauge: Gauge,
    /// The heartbeat of the thread that makes handshakes. A room that hangs on it keeps everybody
    /// out.
    pub heartbeat: Heartbeat,
}

/// Where a connection comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub address: IpAddr,
    /// The address is a proxy's, and anybody may be behind it.
    pub is_proxy: bool,
}

impl Source {
    pub fn is_local(self) -> bool {
        !self.is_proxy && self.address.to_canonical().is_loopback()
    }
}

impl From<IpAddr> for Source {
    fn from(address: IpAddr) -> Self {
        Self { address, is_proxy: false }
    }
}

/// Whom a connection counts against.
#[derive(Clone, PartialEq, Eq, Hash)]
enum ClientKey {
    Address(IpAddr),
    Identity(String),
}

struct Counts {
    total: usize,
    /// Holds only parties with a connection, so `max_total` bounds it too.
    open: HashMap<ClientKey, Open>,
    /// Since `window_began`. They begin at a bounded rate, which bounds this.
    handshakes: HashMap<ClientKey, usize>,
    window_began: Instant,
}

struct Open {
    connections: usize,
    /// When the first of them began, or one last showed a token.
    progressed: Instant,
}

/// What one party may have.
#[derive(Clone, Copy)]
struct Quota {
    connections: usize,
    handshakes: usize,
}

/// Which limit was reached.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum LimitReached {
    Server,
    Address,
    Rate,
}

/// One connection's share of the limits, freed on drop.
pub(crate) struct Slot {
    admission: Arc<Admission>,
    /// None for an address that is not limited.
    key: Option<ClientKey>,
    quota: Quota,
}

impl Admission {
    pub fn new(limits: &Limits, max_players: usize, gauge: Gauge) -> Arc<Self> {
        let (now, (open, handshakes)) = (Instant::now(), Default::default());
        Arc::new(Self {
            max_total: limits
                .connections
                .unwrap_or(max_players * limits.rooms + Limits::SPARE_CONNECTIONS),
            limits: *limits,
            counts: Mutex::new(Counts { total: 0, open, handshakes, window_began: now }),
            gauge,
            heartbeat: Heartbeat::new(now),
        })
    }

    /// Whether every further connection would be refused, whatever its address.
    pub fn is_full(&self) -> bool {
        self.counts().total >= self.max_total
    }

    /// `places` are those of the largest room.
    pub fn admit(
        self: &Arc<Self>,
        address: impl Into<Source>,
        places: usize,
        now: Instant,
    ) -> Result<Slot, LimitReached> {
        let (mut counts, quota) = (self.counts(), self.quota(places));
        if counts.total >= self.max_total {
            return Err(LimitReached::Server);
        }
        let key = self.key_of(address.into());
        key.iter().try_for_each(|key| counts.charge(key, quota, now))?;
        counts.total += 1;
        self.gauge.increment(1);
        Ok(Slot { admission: self.clone(), key, quota })
    }

    /// Whether the connections that fill an address's limit may yet show tokens, and so make room.
    pub fn may_clear_soon(&self, address: impl Into<Source>, now: Instant) -> bool {
        let progressed = self
            .key_of(address.into())
            .and_then(|it| Some(self.counts().open.get(&it)?.progressed));
        progressed.is_some_and(|at| now < at + PROOF_TIME)
    }

    fn quota(&self, places: usize) -> Quota {
        let (limits, places) = (&self.limits, places.max(MIN_PLACES));
        let handshakes = limits.handshakes_per_address.map(|it| it as usize);
        Quota {
            connections: limits.connections_per_address.unwrap_or(places * CONNECTIONS_PER_PLACE),
            handshakes: handshakes.unwrap_or(places * HANDSHAKES_PER_PLACE),
        }
    }

    fn key_of(&self, source: Source) -> Option<ClientKey> {
        let is_limited = self.limits.limit_loopback || !source.is_local();
        is_limited.then(|| ClientKey::Address(subscriber(source.address)))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Counts {
    /// Counts a connection and its handshake, if the party may have both.
    fn charge(&mut self, key: &ClientKey, quota: Quota, now: Instant) -> Result<(), LimitReached> {
        if now.duration_since(self.window_began) >= HANDSHAKE_WINDOW {
            (self.window_began, self.handshakes) = (now, HashMap::new());
        }
        if self.open.get(key).map_or(0, |it| it.connections) >= quota.connections {
            return Err(LimitReached::Address);
        }
        if self.handshakes.get(key).map_or(0, |&it| it) >= quota.handshakes {
            return Err(LimitReached::Rate);
        }
        *self.handshakes.entry(key.clone()).or_default() += 1;
        let first = Open { connections: 0, progressed: now };
        self.open.entry(key.clone()).or_insert(first).connections += 1;
        Ok(())
    }

    fn release(&mut self, key: &ClientKey) {
        match self.open.get_mut(key) {
            Some(open) if open.connections > 1 => open.connections -= 1,
            _ => _ = self.open.remove(key),
        }
    }
}

impl Slot {
    /// For a client that has shown a token: it now counts against that identity instead of its
    /// address. An identity has the same limits as an address, and what is past them stays with the
    /// address.
    pub fn charge_to(&mut self, identity: &str) {
        let Some(address) = &self.key else { return };
        let (mut counts, now) = (self.admission.counts(), Instant::now());
        let identity = ClientKey::Identity(identity.to_owned());
        if counts.charge(&identity, self.quota, now).is_ok() {
            counts.release(address);
            counts.open.entry(address.clone()).and_modify(|it| it.progressed = now);
            counts.handshakes.entry(address.clone()).and_modify(|it| *it = it.saturating_sub(1));
            self.key = Some(identity);
        }
    }

    /// How many connections its address may have, if that is limited.
    pub fn connections_allowed(&self) -> Option<usize> {
        self.key.is_some().then_some(self.quota.connections)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut counts = self.admission.counts();
        counts.total -= 1;
        self.key.iter().for_each(|key| counts.release(key));
        self.admission.gauge.decrement(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOME: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));

    fn admission(connections: usize, limit_loopback: bool) -> Arc<Admission> {
        let (connections, connections_per_address) = (Some(connections), Some(1));
        let limits =
            Limits { connections, connections_per_address, limit_loopback, ..Limits::DEFAULT };
        Admission::new(&limits, 0, Gauge::noop())
    }

    fn second_is(admission: &Arc<Admission>, first: &str, second: &str) -> Option<LimitReached> {
        let _held = admission.admit(first.parse::<IpAddr>().unwrap(), 0, Instant::now()).unwrap();
        admission.admit(second.parse::<IpAddr>().unwrap(), 0, Instant::now()).err()
    }

    #[test]
    fn addresses_of_one_subscriber_share_a_count() {
        let admission = admission(9, false);
        for (first, second, refusal) in [
            ("192.0.2.1", "192.0.2.1", Some(LimitReached::Address)),
            ("192.0.2.1", "::ffff:192.0.2.1", Some(LimitReached::Address)),
            ("192.0.2.1", "192.0.2.2", None),
            ("::ffff:192.0.2.1", "::ffff:192.0.2.2", None),
            ("2001:db8::1", "2001:db8::ffff:2", Some(LimitReached::Address)),
            ("2001:db8::1", "2001:db8:0:1::1", None),
        ] {
            assert_eq!(second_is(&admission, first, second), refusal, "{first} then {second}");
        }
        let counts = admission.counts();
        assert_eq!((counts.total, counts.open.len()), (0, 0));
    }

    #[test]
    fn an_address_has_so_many_handshakes_in_a_minute() {
        let limits = Limits { handshakes_per_address: Some(3), ..Limits::DEFAULT };
        let (admission, start) = (Admission::new(&limits, 1, Gauge::noop()), Instant::now());
        let attempt =
            |from: &str, at| admission.admit(from.parse::<IpAddr>().unwrap(), 0, at).err();
        assert_eq!(
            [(); 4].map(|()| attempt("192.0.2.1", start)),
            [None, None, None, Some(LimitReached::Rate)]
        );
        assert_eq!(attempt("192.0.2.2", start), None);
        assert_eq!(attempt("192.0.2.1", start + HANDSHAKE_WINDOW), None);
        assert_eq!(admission.counts().total, 0);
    }

    #[test]
    fn loopback_is_limited_per_address_only_on_request_but_always_in_all() {
        for address in ["127.0.0.1", "::1", "::ffff:127.0.0.1"] {
            assert_eq!(second_is(&admission(9, false), address, address), None);
            assert_eq!(
                second_is(&admission(9, true), address, address),
                Some(LimitReached::Address)
            );
            assert_eq!(
                second_is(&admission(1, false), address, address),
                Some(LimitReached::Server)
            );
        }
    }

    /// How many from one address get in and stay. `identity` is that of each one's token.
    fn crowd(places: usize, identity: impl Fn(usize) -> Option<String>) -> usize {
        let admission = Admission::new(&Limits::DEFAULT, 32, Gauge::noop());
        let enter = |number| {
            let mut slot = admission.admit(HOME, places, Instant::now()).ok()?;
            identity(number).inspect(|it| slot.charge_to(it));
            Some(slot)
        };
        (0..1000).filter_map(enter).collect::<Vec<_>>().len()
    }

    #[test]
    fn an_address_has_room_for_the_largest_room_twice_and_for_all_who_have_tokens() {
        assert_eq!([2, 32, 100].map(|places| crowd(places, |_| None)), [64, 64, 200]);
        assert_eq!(crowd(32, |number| Some(number.to_string())), 1000);
        assert_eq!(crowd(32, |_| Some("one for all".to_owned())), 128);
    }

    #[test]
    fn a_full_address_is_expected_to_clear_only_while_its_connections_are_young() {
        let (admission, start) = (admission(9, false), Instant::now());
        assert!(!admission.may_clear_soon(HOME, start));
        let _silent = admission.admit(HOME, 0, start).unwrap();
        assert!(admission.may_clear_soon(HOME, start + PROOF_TIME / 2));
        assert!(!admission.may_clear_soon(HOME, start + PROOF_TIME));
    }
}
