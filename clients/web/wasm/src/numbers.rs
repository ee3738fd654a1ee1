//! What the network overlay shows.

use gavel_client_sim::ClientCore;
use gavel_sim::Character;
use serde::Serialize;
use tsify::Tsify;

/// The counters only grow; the page turns them into rates.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Numbers {
    round_trip_ms: Option<f64>,
    snapshots: u64,
    missed_snapshots: u64,
    bytes_down: u64,
    bytes_up: u64,
    corrections: u64,
    levels_downloaded: u64,
    predicted: Option<[f32; 3]>,
    confirmed: Option<[f32; 3]>,
}

pub fn read(core: &ClientCore, bytes_up: u64) -> Numbers {
    let feet = |me: Option<&Character>| {
        me.filter(|me| me.entity().is_some()).map(|me| me.position().to_array())
    };
    let stats = core.stats();
    Numbers {
        round_trip_ms: core.round_trip().map(|it| it.as_secs_f64() * 1e3),
        snapshots: stats.snapshots,
        missed_snapshots: stats.missed_snapshots,
        bytes_down: stats.payload_bytes,
        bytes_up,
        corrections: stats.corrections,
        levels_downloaded: stats.levels_downloaded,
        predicted: feet(core.predicted()),
        confirmed: feet(core.character()),
    }
}
