//! The spectator delay: those who see the whole room are shown the recent past.

use std::collections::VecDeque;

use gavel_protocol::{Event, Tick, snapshot::View};
use gavel_sim::{Audience, RoomState, World};

use super::props::PropChanges;

#[derive(Debug, Default)]
pub(super) struct SpectatorDelay {
    /// One for each tick, the oldest first.
    ticks: VecDeque<DelayedTick>,
    is_full: bool,
    /// The props of the tick that is due, with every course shifted by the delay.
    pub room_state: RoomState,
    pub changes: PropChanges,
}

#[derive(Debug)]
struct DelayedTick {
    view: View,
    witnessed: Vec<Event>,
    prop_events: Vec<Event>,
}

impl SpectatorDelay {
    pub fn record(&mut self, world: &World, view: View) {
        let (notices, delay) = (world.notices().iter(), world.game().interest().spectator_delay);
        let witnessed = (notices.clone())
            .filter(|it| matches!(it.audience, Audience::Witnesses(_) | Audience::Around(_)));
        let delayed = |event: &Event| match event {
            Event::PropPlayed { prop, playback } => {
                let mut playback = playback.clone();
                playback.since = playback.since.after(delay);
                Some(Event::PropPlayed { prop: *prop, playback })
            }
            Event::Reset => Some(Event::Reset),
            _ => None,
        };
        let prop_events = if self.ticks.is_empty() {
            world.room_state_recap().filter_map(|it| delayed(&it)).collect()
        } else {
            let public = notices.filter(|it| it.audience == Audience::Everyone);
            public.filter_map(|it| delayed(&it.event)).collect()
        };
        if self.is_full {
            self.ticks.pop_front();
        }
        let witnessed = witnessed.map(|notice| notice.event.clone()).collect();
        self.ticks.push_back(DelayedTick { view, witnessed, prop_events });
        self.is_full = self.ticks.len() > delay as usize;
        if let Some(due) = self.ticks.front().filter(|_| self.is_full) {
            due.prop_events.iter().for_each(|event| self.room_state.apply_event(event));
            self.changes = PropChanges::of(due.prop_events.iter());
        }
    }

    /// Dated `now`, as a client's clock follows its snapshots. Empty in a room's first moments.
    pub fn view(&self, now: Tick) -> View {
        View::new(now, self.due().map_or(Vec::new(), |it| it.view.entities().to_vec()))
    }

    pub fn events(&self) -> &[Event] {
        self.due().map_or(&[], |it| &it.witnessed)
    }

    fn due(&self) -> Option<&DelayedTick> {
        self.ticks.front().filter(|_| self.is_full)
    }
}
