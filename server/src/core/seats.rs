//! Each person's seat in a room, which outlasts its connection so that it can reconnect.

use std::{collections::BTreeMap, net::IpAddr};

use gavel_journal::Seat;
use gavel_protocol::PlayerId;

use super::AuthResult;
use crate::access::subscriber;

#[derive(Debug)]
pub(super) struct OccupiedSeat {
    pub seat: Seat,
    /// Where it last connected from. No journal holds this.
    pub address: Option<IpAddr>,
    /// While it is disconnected: the ticks until the seat is freed.
    pub grace_ticks: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Seats {
    pub taken: BTreeMap<PlayerId, OccupiedSeat>,
    /// Those that were taken or resumed in the last tick.
    pub changed: Vec<Seat>,
}

impl Seats {
    /// The seat that a joining client already has, by its resume secret or by a valid token. Hashes
    /// are compared, so the timing leaks nothing of a secret.
    pub fn find_existing(
        &self,
        secret_hash: Option<[u8; 32]>,
        auth: &AuthResult,
    ) -> Option<PlayerId> {
        let has_valid_token = auth.identity.is_some() && auth.refusal.is_none();
        let mut seats = self.taken.values().map(|it| &it.seat);
        let own = seats.find(|it| {
            let has_secret = secret_hash.is_some() && it.secret_hash == secret_hash;
            it.identity == auth.identity && (has_secret || has_valid_token)
        });
        own.map(|it| it.player)
    }

    /// If the joining client's address is at its limit of seats, the one that has been disconnected
    /// longest.
    pub fn evictable(&self, auth: &AuthResult) -> Option<PlayerId> {
        let (address, most) = auth.address.map(subscriber).zip(auth.seats_per_address)?;
        let held = self.taken.values().filter(|it| it.address.map(subscriber) == Some(address));
        let kept = held.clone().filter_map(|it| Some((it.grace_ticks?, it.seat.player)));
        kept.min().filter(|_| held.count() >= most).map(|(_, player)| player)
    }

    pub fn take(&mut self, seat: Seat, address: Option<IpAddr>) {
        self.changed.push(seat.clone());
        self.taken.insert(seat.player, OccupiedSeat { seat, address, grace_ticks: None });
    }

    /// Advances a tick, and returns the players whose grace time has run out.
    pub fn tick(&mut self) -> Vec<PlayerId> {
        let lapses = |taken: &mut OccupiedSeat| {
            taken.grace_ticks = taken.grace_ticks.map(|ticks| ticks.saturating_sub(1));
            (taken.grace_ticks == Some(0)).then_some(taken.seat.player)
        };
        self.taken.values_mut().filter_map(lapses).collect()
    }
}
