//! The places of the people in a room, which outlast their connections.

use std::{collections::BTreeMap, net::IpAddr};

use gavel_journal::Seat;
use gavel_protocol::PlayerId;

use super::Pass;
use crate::access::subscriber;

#[derive(Debug)]
pub(super) struct Taken {
    pub seat: Seat,
    /// Where it last connected from. No journal holds this.
    pub address: Option<IpAddr>,
    /// While it has no connection: the ticks for which it is still kept.
    pub kept_for: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Seats {
    pub taken: BTreeMap<PlayerId, Taken>,
    /// Those that were taken or resumed in the last tick.
    pub changed: Vec<Seat>,
}

impl Seats {
    /// The seat that is a newcomer's already: by its secret, or by a token that is still good.
    /// Hashes are compared, so the time taken tells nothing of a secret.
    pub fn own(&self, secret_hash: Option<[u8; 32]>, pass: &Pass) -> Option<PlayerId> {
        let is_vouched_for = pass.identity.is_some() && pass.refusal.is_none();
        let mut seats = self.taken.values().map(|it| &it.seat);
        let own = seats.find(|it| {
            let has_secret = secret_hash.is_some() && it.secret_hash == secret_hash;
            it.identity == pass.identity && (has_secret || is_vouched_for)
        });
        own.map(|it| it.player)
    }

    /// If the newcomer's address has all the seats that it may, the one that has been kept longest.
    pub fn surplus(&self, pass: &Pass) -> Option<PlayerId> {
        let (address, most) = pass.address.map(subscriber).zip(pass.seats_per_address)?;
        let held = self.taken.values().filter(|it| it.address.map(subscriber) == Some(address));
        let kept = held.clone().filter_map(|it| Some((it.kept_for?, it.seat.player)));
        kept.min().filter(|_| held.count() >= most).map(|(_, player)| player)
    }

    pub fn take(&mut self, seat: Seat, address: Option<IpAddr>) {
        self.changed.push(seat.clone());
        self.taken.insert(seat.player, Taken { seat, address, kept_for: None });
    }

    /// Lets a tick pass, and gives the players who have been gone too long.
    pub fn tick(&mut self) -> Vec<PlayerId> {
        let lapses = |taken: &mut Taken| {
            taken.kept_for = taken.kept_for.map(|ticks| ticks.saturating_sub(1));
            (taken.kept_for == Some(0)).then_some(taken.seat.player)
        };
        self.taken.values_mut().filter_map(lapses).collect()
    }
}
