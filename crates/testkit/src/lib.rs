//! Gavel in virtual time, for the tests of every crate and for a few commands.
//!
//! - A [`Rig`] is one world, whose players a test controls.
//! - A [`Harness`] is a real server core and real client cores, joined by a [`Network`].
//! - [`invariants`] are what must hold after every tick.
//! - [`chaos`] is the fault simulator, and [`simulate`] has bots play a match.
//! - [`balance`] sums up many matches, simulated or recorded.

pub mod balance;
pub mod chaos;
mod harness;
pub mod invariants;
mod meaning;
mod network;
mod recording;
mod rig;
pub mod simulate;

use std::{sync::Arc, time::Duration};

pub use gavel_client_sim::link::{Impairment, Throttle};
use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};

use self::meaning::Meaning;
pub use self::{
    harness::{Controller, FRAME, Harness, Peer, connection},
    network::{Link, Network, Pipe, Tapped},
    recording::Recording,
    rig::{A, B, C, Order, Rig, room_flag},
};

/// The error says which promise was broken, and how.
pub type Check<T = ()> = Result<T, String>;

type Random = rand_pcg::Pcg64Mcg;

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// Loads a game at the default tick rate, and panics if it has errors.
#[track_caller]
pub fn load(source: &Source) -> Arc<Game> {
    load_at(source, TickRate::DEFAULT)
}

/// A shipped game.
#[track_caller]
pub fn game(name: &str, hz: u32) -> Arc<Game> {
    load_at(&Source::embedded(name).expect("a shipped game"), hz.try_into().expect("a tick rate"))
}

#[track_caller]
fn load_at(source: &Source, rate: TickRate) -> Arc<Game> {
    Game::load_with(source, rate, &gavel_script::modes())
        .into_game()
        .unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

/// Fails a [`Check`] with a formatted reason, unless something is so.
macro_rules! require {
    ($is_so:expr, $($reason:tt)+) => {
        let is_so: bool = $is_so;
        if !is_so {
            return Err(format!($($reason)+));
        }
    };
}
use require;
