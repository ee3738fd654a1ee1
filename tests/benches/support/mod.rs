//! What the benchmarks share: a generated Quake map, and a tally for ratios.

mod rooms;

use std::{path::Path, sync::Arc, time::Duration};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
pub use rooms::rooms;

/// All the time that one benchmark measured, so that two of one run can be divided.
#[derive(Default)]
pub struct Spent {
    time: Duration,
    runs: u64,
}

impl Spent {
    pub fn add(&mut self, time: Duration, runs: u64) -> Duration {
        (self.time, self.runs) = (self.time + time, self.runs + runs);
        time
    }

    /// Prints nothing if a filter left either out.
    pub fn print_ratio(&self, to: &Self, title: &str) {
        if self.runs > 0 && to.runs > 0 {
            let [mine, theirs] = [self, to].map(|it| it.time.div_f64(it.runs as f64));
            println!("{title}: {mine:.2?} / {theirs:.2?} = {:.2}", mine.div_duration_f64(theirs));
        }
    }
}

pub fn arena() -> Source {
    Source::embedded("arena").expect("the game is shipped")
}

pub fn load(source: &Source) -> Arc<Game> {
    Game::load(source, TickRate::DEFAULT).into_game().unwrap_or_else(|error| panic!("{error}"))
}

pub fn import(map: &Path, game: Source) -> Source {
    gavel_import::import(map, game).unwrap_or_else(|error| panic!("{error}")).source
}
