//! What the network overlay shows.

use gavel_client_sim::{ClientCore, ClientStats};
use gavel_sim::Character;
use serde::Serialize;
use tsify::Tsify;

/// The counters only grow; the page turns them into rates.
#[derive(Serialize, Tsify)]
pub struct Numbers {
    round_trip_ms: Option<f64>,
    #[serde(flatten)]
    stats: ClientStats,
    bytes_up: u64,
    predicted: Option<[f32; 3]>,
    confirmed: Option<[f32; 3]>,
}

pub fn read(core: &ClientCore, bytes_up: u64) -> Numbers {
    let feet = |me: Option<&Character>| {
        me.filter(|me| me.entity().is_some()).map(|me| me.position().to_array())
    };
    Numbers {
        round_trip_ms: core.round_trip().map(|it| it.as_secs_f64() * 1e3),
        stats: *core.stats(),
        bytes_up,
        predicted: feet(core.predicted()),
        confirmed: feet(core.character()),
    }
}
