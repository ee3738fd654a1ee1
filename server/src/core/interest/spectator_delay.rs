//! The spectator delay: those who see the whole room are shown the recent past.

use std::collections::VecDeque;

use gavel_protocol::{Event, Tick, snapshot::View};
use gavel_sim::{Audience, Notice, RoomState, World};

use super::StateChanges;

#[derive(Debug, Default)]
pub(super) struct SpectatorDelay {
    /// One for each tick, the oldest first.
    ticks: VecDeque<DelayedTick>,
    is_full: bool,
    /// The props and public variables of the tick that is due, with every course shifted by the delay.
    pub room_state: RoomState,
    pub changes: StateChanges,
}

#[derive(Debug)]
struct DelayedTick {
    view: View,
    witnessed: Vec<Event>,
    state_events: Vec<Event>,
}

impl SpectatorDelay {
    pub fn record(&mut self, world: &World, view: View) {
        let (notices, delay) = (world.notices().iter(), world.game().interest().spectator_delay);
        let witnessed = (notices.clone())
            .filter(|it| matches!(it.audience, Audience::Witnesses(_) | Audience::Around(_)))
            .filter(|it| !matches!(it.event, Event::VariableChanged { .. }));
        let delayed = |mut event: Event| {
            if let Event::PropPlayed { playback, .. } = &mut event {
                playback.since = playback.since.after(delay);
            }
            event
        };
        let is_public_state = |it: &&Notice| {
            if let Event::VariableChanged { variable, .. } = it.event {
                return world.game().rules().variables()[variable].audience.includes_spectators();
            }
            it.audience == Audience::Everyone
                && matches!(it.event, Event::PropPlayed { .. } | Event::Reset)
        };
        let state_events = if self.ticks.is_empty() {
            world.room_state_recap().map(delayed).collect()
        } else {
            notices.filter(is_public_state).map(|it| delayed(it.event.clone())).collect()
        };
        if self.is_full {
            self.ticks.pop_front();
        }
        let witnessed = witnessed.map(|notice| notice.event.clone()).collect();
        self.ticks.push_back(DelayedTick { view, witnessed, state_events });
        self.is_full = self.ticks.len() > delay as usize;
        if let Some(due) = self.ticks.front().filter(|_| self.is_full) {
            due.state_events.iter().for_each(|event| self.room_state.apply_event(event));
            self.changes.fill(due.state_events.iter());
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
