//! Bots play matches in virtual time, and are measured from outside.

mod progress;
mod report;
mod statistics;

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_protocol::{MatchStage, PlayerId};
use gavel_server::core::Brains;
use gavel_sim::{Directive, Game, Join, TickInput, World, inspection::Subject};

pub use self::report::{Escape, MatchReport, Missed, Report, Spot, Way};
use self::statistics::MatchStatistics;

pub struct Simulation {
    pub game: Arc<Game>,
    pub nav: Arc<NavMesh>,
    pub bots: u32,
    /// In all. With `matches`, a match that has lasted so long is ended as its time limit would.
    pub seconds: u32,
    /// Plays so many whole matches, each in a new world and with the next seed.
    pub matches: Option<u32>,
    /// Of the world and the bots.
    pub seed: u64,
    /// Whether the report has every bot and enemy as it is at the end.
    pub inspect: bool,
}

impl Simulation {
    pub fn run(self) -> Report {
        let (mut statistics, mut inspections) = (MatchStatistics::default(), Vec::new());
        for index in 0..self.matches.unwrap_or(1) {
            let (world, brains) = self.play(self.seed.wrapping_add(index.into()), &mut statistics);
            let enemies = world.enemies().map(|(entity, _)| Subject::from(entity));
            let all = world.bots().map(Subject::from).chain(enemies).filter(|_| self.inspect);
            inspections = all.filter_map(|it| brains.inspect(&world, it)).collect();
        }
        Report { inspections, ..statistics.report(&self.game, self.seed) }
    }

    fn play(&self, seed: u64, statistics: &mut MatchStatistics) -> (World, Brains) {
        let mut brains = Brains::new(seed, Some(self.nav.clone()));
        let (mut world, mut input) = (World::new(self.game.clone(), seed), TickInput::default());
        input.joins.extend((1..=self.bots).map(|number| Join::bot(PlayerId(number))));
        statistics.begin_world(seed);
        for left in (0..self.seconds * self.game.rules().tick_rate().hz()).rev() {
            brains.think(&world, &mut input);
            if left == 0 && self.matches.is_some() {
                input.directives.push(Directive::SetStage(MatchStage::Results));
            }
            world.step(&input);
            statistics.follow(&world, &input);
            input.clear();
            if self.matches.is_some() && world.result().is_some() {
                break;
            }
        }
        (world, brains)
    }
}
