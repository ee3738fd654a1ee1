//! The recent past, which is what spectators are shown.

use std::collections::VecDeque;

use gavel_protocol::{Event, Tick, snapshot::View};
use gavel_sim::{Audience, World};

#[derive(Debug, Default)]
pub(super) struct Delay {
    /// One for each tick, the oldest first.
    ticks: VecDeque<(View, Vec<Event>)>,
    is_full: bool,
}

impl Delay {
    pub fn record(&mut self, world: &World, all: View) {
        let witnessed = (world.notices().iter())
            .filter(|it| matches!(it.audience, Audience::Witnesses(_) | Audience::Around(_)));
        if self.is_full {
            self.ticks.pop_front();
        }
        self.ticks.push_back((all, witnessed.map(|notice| notice.event.clone()).collect()));
        self.is_full = self.ticks.len() > world.game().interest().spectator_delay as usize;
    }

    /// Dated `now`, as a client's clock follows its snapshots. Empty in a room's first moments.
    pub fn view(&self, now: Tick) -> View {
        View::new(now, self.due().map_or(Vec::new(), |(view, _)| view.entities().to_vec()))
    }

    pub fn events(&self) -> &[Event] {
        self.due().map_or(&[], |(_, events)| events)
    }

    fn due(&self) -> Option<&(View, Vec<Event>)> {
        self.ticks.front().filter(|_| self.is_full)
    }
}
