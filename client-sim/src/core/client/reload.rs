//! Applies a hot reload. The old game is shown and predicted until the first snapshot of the new
//! one, so that the rules and everything that uses their ids change together.

use std::{collections::VecDeque, mem, sync::Arc, time::Duration};

use gavel_protocol::{Close, Event, Tick, stream::ServerMessage};
use gavel_sim::{Renames, Rules};

use super::{ClientCore, MatchState, Presenter, unexpected_message};

#[derive(Debug)]
pub(super) struct PendingReload {
    rules: Arc<Rules>,
    /// Set by its welcome.
    game: Option<MatchState>,
    /// Its events use its ids, so they are held back with it.
    pub events: VecDeque<(Tick, Event)>,
}

impl ClientCore {
    /// For every message from a second `Game` on, until the first snapshot of that game.
    pub(super) fn handle_reload(
        &mut self,
        message: ServerMessage,
        now: Duration,
    ) -> Result<(), Close> {
        match (message, &mut self.pending, &mut self.game) {
            (ServerMessage::Game(level, bytes), ..) => {
                let (rules, pending) = (self.read_rules(level, &bytes)?, &mut self.pending);
                let events = pending.take().map(|it| remap_events(it.events, &it.rules, &rules));
                *pending =
                    Some(PendingReload { rules, game: None, events: events.unwrap_or_default() });
            }
            (ServerMessage::Welcome(welcome), Some(pending), Some(old))
                if pending.game.is_none() =>
            {
                old.inputs.enter(welcome.epoch);
                pending.game = Some(MatchState::new(Arc::clone(&pending.rules), welcome, now));
            }
            (
                ServerMessage::Events(tick, received),
                Some(PendingReload { game: Some(new), events, .. }),
                _,
            ) => {
                received.iter().for_each(|event| new.handle_event(event));
                events.extend(received.into_iter().map(|event| (tick, event)));
                let excess = events.len().saturating_sub(self.max_events);
                self.stats.dropped_events += events.drain(..excess).count() as u64;
            }
            _ => return Err(unexpected_message()),
        }
        Ok(())
    }

    pub(super) fn await_first_snapshot(&mut self, datagram: &[u8], now: Duration) {
        let (Some(PendingReload { game: Some(new), .. }), Some(old)) =
            (&mut self.pending, &mut self.game)
        else {
            self.stats.stale_snapshots += 1;
            return;
        };
        // One input sender numbers commands and intents across both games.
        mem::swap(&mut old.inputs, &mut new.inputs);
        new.handle_snapshot(datagram, now, None, &mut self.stats);
        if new.snapshots.view().is_none() {
            return mem::swap(&mut old.inputs, &mut new.inputs);
        }
        let Some(PendingReload { rules, game: Some(mut new), events }) = self.pending.take() else {
            return;
        };
        new.repredict(mem::take(&mut old.prediction));
        let is_drawing = self.presenter.is_some();
        let undrawn = self.presenter.take().into_iter().flat_map(|it| it.cues.into_waiting());
        let carried = remap_events(undrawn.chain(self.events.drain(..)), &old.rules, &rules);
        let view = new.snapshots.view().filter(|_| is_drawing);
        self.presenter = view.map(|view| Presenter::new(&new, view, now));
        (self.game, self.reloaded) = (Some(new), true);
        self.queue_events(carried.into_iter().chain(events));
        self.stats.reloads += 1;
    }
}

/// Translates events to the ids of `new`, and drops those about something that it lacks.
fn remap_events(
    events: impl IntoIterator<Item = (Tick, Event)>,
    old: &Rules,
    new: &Rules,
) -> VecDeque<(Tick, Event)> {
    let renames = Renames::between(old, new);
    events.into_iter().filter_map(|event| renames.carry(&event)).collect()
}
