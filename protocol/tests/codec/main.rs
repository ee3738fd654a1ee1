//! The codecs, against seeded worlds, bad links and bad bytes.

mod inputs;
mod link;
mod overflow;
mod private_state;
mod scene;
mod snapshots;
mod streams;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
