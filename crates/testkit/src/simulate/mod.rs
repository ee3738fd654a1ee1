//! Bots play matches in virtual time, and are measured from outside.

mod line_up;
mod progress;
mod report;
mod statistics;

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_protocol::MatchStage;
use gavel_server::core::Brains;
use gavel_sim::{
    Directive, Game, TickInput, World,
    inspection::{Inspection, Subject},
};
use rayon::prelude::*;

use self::statistics::MatchStatistics;
pub use self::{
    line_up::{LineUp, Seats},
    report::{Escape, Missed, Report, Spot, Way},
};
use crate::balance::{Counted, MatchRecord, Matches, Observer};

pub struct Simulation {
    pub game: Arc<Game>,
    pub nav: Arc<NavMesh>,
    pub seats: Seats,
    /// In all. With `matches`, a match that has lasted so long is ended as its time limit would.
    pub seconds: u32,
    /// Plays so many whole matches, each in a new world and with the next seed.
    pub matches: Option<u32>,
    /// Of the world, the bots and the dealing of classes.
    pub seed: u64,
    /// Whether the report has every bot and enemy as it is at the end.
    pub inspect: bool,
}

/// What came of one world.
#[derive(Default)]
struct Played {
    statistics: MatchStatistics,
    records: Vec<MatchRecord>,
    inspections: Vec<Inspection>,
}

impl Simulation {
    /// Plays on the threads of the current rayon pool, whose number changes nothing. It calls
    /// `on_world_done` from those threads.
    pub fn run(&self, on_world_done: impl Fn() + Sync) -> (Report, Matches) {
        let count = self.matches.unwrap_or(1);
        // Matches differ widely in length, so a thread takes one at a time.
        let worlds = (0..count).into_par_iter().with_max_len(1).map(|index| {
            let inspect = self.inspect && index + 1 == count;
            let played = self.play(self.seed.wrapping_add(index.into()), inspect, |_, _| {});
            on_world_done();
            played
        });
        let mut all = Played::default();
        for played in worlds.collect::<Vec<_>>() {
            all.statistics = all.statistics.merge(played.statistics);
            all.records.extend(played.records);
            all.inspections = played.inspections;
        }
        let Played { statistics, records, inspections } = all;
        let matches = records.iter().map(|it| it.report.clone()).collect();
        let report = Report { inspections, matches, ..statistics.report(&self.game, self.seed) };
        (report, Matches { game: Arc::clone(&self.game), counted: Counted::Bots, records })
    }

    /// Plays the world of one seed as [`Self::run`] does, and calls `on_step` after each step.
    pub fn trace(&self, seed: u64, on_step: impl FnMut(&World, &TickInput)) {
        self.play(seed, false, on_step);
    }

    fn play(
        &self,
        seed: u64,
        inspect: bool,
        mut on_step: impl FnMut(&World, &TickInput),
    ) -> Played {
        let (rules, mut played) = (self.game.rules(), Played::default());
        let mut brains = Brains::new(seed, Some(self.nav.clone()));
        let (mut world, mut input) = (World::new(self.game.clone(), seed), TickInput::default());
        let mut observer = Observer::new(rules.clone(), Counted::Bots, [], world.status().clone());
        input.joins = self.seats.joins(self.matches.map(|_| seed));
        for left in (0..self.seconds * rules.tick_rate().hz()).rev() {
            brains.think(&world, &mut input);
            let is_cut_short = left == 0 && self.matches.is_some();
            if is_cut_short {
                input.directives.push(Directive::SetStage(MatchStage::Results));
            }
            world.step(&input);
            on_step(&world, &input);
            played.statistics.follow(&world, &input);
            let events = world.notices().iter().map(|it| (it.audience, &it.event));

            if let Some(Ok(mut record)) =
                observer.follow(world.tick(), events, world.result(), |id| world.entity(id))
            {
                record.report.seed = Some(seed);
                if is_cut_short {
                    record.cut_short();
                }
                played.records.push(record);
            }
            input.clear();
            if self.matches.is_some() && world.result().is_some() {
                break;
            }
        }
        let enemies = world.enemies().map(|(entity, _)| Subject::from(entity));
        let all = world.bots().map(Subject::from).chain(enemies).filter(|_| inspect);
        played.inspections = all.filter_map(|it| brains.inspect(&world, it)).collect();
        played
    }
}
