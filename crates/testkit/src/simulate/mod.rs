//! Bots play a match in virtual time, and are measured from outside.

mod progress;
mod report;
mod statistics;

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_protocol::PlayerId;
use gavel_server::core::Brains;
use gavel_sim::{Game, Join, TickInput, World, inspection::Subject};

pub use self::report::{Escape, Missed, Report, Spot, Way};
use self::statistics::MatchStatistics;

pub struct Simulation {
    pub game: Arc<Game>,
    pub nav: Arc<NavMesh>,
    pub bots: u32,
    pub seconds: u32,
    /// Of the world and the bots.
    pub seed: u64,
    /// Whether the report has every bot and enemy as it is at the end.
    pub inspect: bool,
}

impl Simulation {
    pub fn run(self) -> Report {
        let ticks = self.seconds * self.game.rules().tick_rate().hz();
        let mut brains = Brains::new(self.seed, Some(self.nav));
        let (mut world, mut input) = (World::new(self.game, self.seed), TickInput::default());
        input.joins.extend((1..=self.bots).map(|number| Join::bot(PlayerId(number))));
        let mut statistics = MatchStatistics::default();
        for _ in 0..ticks {
            brains.think(&world, &mut input);
            world.step(&input);
            statistics.follow(&world, &input);
            input.clear();
        }
        let mut report = statistics.report(&world, self.seed);
        if self.inspect {
            let enemies = world.enemies().map(|(entity, _)| Subject::from(entity));
            let all = world.bots().map(Subject::from).chain(enemies);
            report.inspections = all.filter_map(|it| brains.inspect(&world, it)).collect();
        }
        report
    }
}
