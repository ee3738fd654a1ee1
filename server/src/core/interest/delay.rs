//! The recent past, which is what those who may see the whole room are shown.

use std::collections::VecDeque;

use gavel_protocol::{Event, Tick, snapshot::View};
use gavel_sim::{Audience, RoomState, World};

use super::props::PropChanges;

#[derive(Debug, Default)]
pub(super) struct Delay {
    /// One for each tick, the oldest first.
    ticks: VecDeque<Past>,
    is_full: bool,
    /// The props of the tick that is due, with every course put off by the delay.
    pub room_state: RoomState,
    pub changes: PropChanges,
}

#[derive(Debug)]
struct Past {
    view: View,
    witnessed: Vec<Event>,
    of_props: Vec<Event>,
}

impl Delay {
    pub fn record(&mut self, world: &World, view: View) {
        let (notices, delay) = (world.notices().iter(), world.game().interest().spectator_delay);
        let witnessed = (notices.clone())
            .filter(|it| matches!(it.audience, Audience::Witnesses(_) | Audience::Around(_)));
        let put_off = |event: &Event| match event {
            Event::PropPlayed { prop, playback } => {
                let mut playback = playback.clone();
                playback.since = playback.since.after(delay);
                Some(Event::PropPlayed { prop: *prop, playback })
            }
            Event::Reset => Some(Event::Reset),
            _ => None,
        };
        let of_props = if self.ticks.is_empty() {
            world.room_state_recap().filter_map(|it| put_off(&it)).collect()
        } else {
            let public = notices.filter(|it| it.audience == Audience::Everyone);
            public.filter_map(|it| put_off(&it.event)).collect()
        };
        if self.is_full {
            self.ticks.pop_front();
        }
        let witnessed = witnessed.map(|notice| notice.event.clone()).collect();
        self.ticks.push_back(Past { view, witnessed, of_props });
        self.is_full = self.ticks.len() > delay as usize;
        if let Some(due) = self.ticks.front().filter(|_| self.is_full) {
            due.of_props.iter().for_each(|event| self.room_state.apply_event(event));
            self.changes = PropChanges::of(due.of_props.iter());
        }
    }

    /// Dated `now`, as a client's clock follows its snapshots. Empty in a room's first moments.
    pub fn view(&self, now: Tick) -> View {
        View::new(now, self.due().map_or(Vec::new(), |it| it.view.entities().to_vec()))
    }

    pub fn events(&self) -> &[Event] {
        self.due().map_or(&[], |it| &it.witnessed)
    }

    fn due(&self) -> Option<&Past> {
        self.ticks.front().filter(|_| self.is_full)
    }
}
