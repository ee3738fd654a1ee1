//! QUIC connections that their owner drives. It serves Gavel's own crates, and is no part of what
//! a release promises.
//!
//! A [`Port`] is a socket. It sorts incoming packets into a mailbox for each [`Peer`], which does
//! nothing until its owner drives it. So a room reads all its clients when a tick begins and writes
//! to them when it ends, with no task, lock or timer for any one of them.

#![doc(hidden)]

mod congestion;
mod fine_timers;
mod mailbox;
mod peer;
mod port;
mod reading;
mod socket;
mod streams;

use std::{sync::Arc, time::Duration};

pub use fine_timers::FineTimers;
pub use peer::Peer;
pub use port::{PacketInterceptor, Port, PortConfig};
use quinn_proto::{AckFrequencyConfig, TransportConfig};
pub use socket::{Socket, Traffic};
pub use streams::StreamReader;

const INITIAL_RTT: Duration = Duration::from_millis(100);
/// Both ends send every tick, so an acknowledgement that waits a little needs no packet of its own.
const PACKETS_PER_FORCED_ACK: u32 = 8;

/// The settings for a game's small, steady flow that both ends share.
pub fn game_transport_config() -> TransportConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(PACKETS_PER_FORCED_ACK.into());
    let mut transport = TransportConfig::default();
    transport
        .initial_rtt(INITIAL_RTT)
        .congestion_controller_factory(Arc::new(congestion::LossTolerant))
        .ack_frequency_config(Some(acks));
    transport
}

/// A panic in one room must not take the socket from the others.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
