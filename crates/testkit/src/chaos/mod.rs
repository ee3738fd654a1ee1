//! The fault simulator: real server and client cores in virtual time, under every fault at once.
//! All that a run draws, it draws from its seed.

mod client;
mod convergence;
mod disk;
mod explorer;
mod faults;
mod malicious;
mod player;
mod result_store;
mod run;
mod variants;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use gavel_ai::NavMesh;
use gavel_sim::{Modes, Rules, Source};

use self::run::Run;
use crate::{Check, Random, invariants::Counts};

pub struct Simulator<'a> {
    /// Runs take them in turn.
    pub games: &'a [Source],
    pub modes: &'a Modes,
    /// Bakes a game's navigation mesh, or finds it.
    pub nav: &'a (dyn Fn(&Rules) -> Arc<NavMesh> + Sync),
    /// The game's time under faults in each run. A calm follows.
    pub duration: Duration,
}

/// What one run came to.
#[derive(Debug, Default)]
pub struct RunReport {
    /// Among [`Simulator::games`].
    pub game: usize,
    pub seed: u64,
    pub simulated: Duration,
    /// How often each fault was injected.
    pub injected: Counts,
    /// How often each thing happened that a check had to judge.
    pub checked: Counts,
    /// What broke, which ended the run.
    pub failure: Option<String>,
}

impl Simulator<'_> {
    /// Runs seeds from `first_seed` on, on `jobs` threads, and reports each as it ends.
    pub fn run_all(
        &self,
        first_seed: u64,
        runs: u64,
        jobs: usize,
        report: impl Fn(RunReport) + Sync,
    ) {
        let next = AtomicU64::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for index in indices.take_while(|&it| it < runs) {
                let game = (index % self.games.len() as u64) as usize;
                report(self.run(game, first_seed.wrapping_add(index)));
            }
        };
        thread::scope(|scope| (0..jobs).for_each(|_| _ = scope.spawn(work)));
    }

    pub fn run(&self, game: usize, seed: u64) -> RunReport {
        let mut report = RunReport { game, seed, ..RunReport::default() };
        let play = || Run::new(self, &mut report)?.play(self.duration);
        let ended = catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            Err(format!("a panic: {}", text.unwrap_or("?")))
        });
        RunReport { failure: ended.err(), ..report }
    }
}
