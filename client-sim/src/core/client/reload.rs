//! Takes up a reloaded game. The old one is shown and predicted until the first snapshot of the
//! new, so that the rules and all that a caller reads by them change together.

use std::{collections::VecDeque, mem, sync::Arc, time::Duration};

use gavel_protocol::{Close, Event, Tick, stream::ServerMessage};
use gavel_sim::{Renames, Rules};

use super::{ClientCore, Game, Presenter, out_of_turn};

#[derive(Debug)]
pub(super) struct Coming {
    rules: Arc<Rules>,
    /// From its welcome on.
    game: Option<Game>,
    /// They have its ids, so they wait with it.
    events: VecDeque<(Tick, Event)>,
}

impl ClientCore {
    /// For every message from a second `Game` on, until the first snapshot of that game.
    pub(super) fn handle_reload(
        &mut self,
        message: ServerMessage,
        now: Duration,
    ) -> Result<(), Close> {
        match (message, &mut self.coming, &mut self.game) {
            (ServerMessage::Game(level, bytes), ..) => {
                let (rules, coming) = (self.read_rules(level, &bytes)?, &mut self.coming);
                let events = coming.take().map(|it| carried(it.events, &it.rules, &rules));
                *coming = Some(Coming { rules, game: None, events: events.unwrap_or_default() });
            }
            (ServerMessage::Welcome(welcome), Some(coming), Some(old)) if coming.game.is_none() => {
                old.uplink.enter(welcome.epoch);
                coming.game = Some(Game::new(Arc::clone(&coming.rules), welcome, now));
            }
            (
                ServerMessage::Events(tick, told),
                Some(Coming { game: Some(new), events, .. }),
                _,
            ) => {
                told.iter().for_each(|event| new.handle_event(event));
                events.extend(told.into_iter().map(|event| (tick, event)));
                let excess = events.len().saturating_sub(self.max_events);
                self.stats.dropped_events += events.drain(..excess).count() as u64;
            }
            _ => return Err(out_of_turn()),
        }
        Ok(())
    }

    pub(super) fn await_first_snapshot(&mut self, datagram: &[u8], now: Duration) {
        let (Some(Coming { game: Some(new), .. }), Some(old)) = (&mut self.coming, &mut self.game)
        else {
            self.stats.stale_snapshots += 1;
            return;
        };
        // The one uplink numbers commands and intents across both games.
        mem::swap(&mut old.uplink, &mut new.uplink);
        new.handle_snapshot(datagram, now, None, &mut self.stats);
        if new.snapshots.view().is_none() {
            return mem::swap(&mut old.uplink, &mut new.uplink);
        }
        let Some(Coming { rules, game: Some(mut new), events }) = self.coming.take() else {
            return;
        };
        new.resume(mem::take(&mut old.prediction));
        let is_drawing = self.presenter.is_some();
        let undrawn = self.presenter.take().into_iter().flat_map(|it| it.cues.into_waiting());
        self.events = carried(undrawn.chain(self.events.drain(..)), &old.rules, &rules);
        self.events.extend(events);
        let excess = self.events.len().saturating_sub(self.max_events);
        self.stats.dropped_events += self.events.drain(..excess).count() as u64;
        if let Some(view) = new.snapshots.view().filter(|_| is_drawing) {
            let cues = &mut self.presenter.insert(Presenter::new(&new, view, now)).cues;
            self.events.drain(..).for_each(|(tick, event)| cues.confirm(tick, event, new.player));
        }
        (self.rules, self.game, self.reloaded) = (Some(rules), Some(new), true);
        self.stats.reloads += 1;
    }
}

/// With the ids of `new`, and without those about something that it lacks.
fn carried(
    events: impl IntoIterator<Item = (Tick, Event)>,
    old: &Rules,
    new: &Rules,
) -> VecDeque<(Tick, Event)> {
    let renames = Renames::between(old, new);
    events.into_iter().filter_map(|event| renames.carry(&event)).collect()
}
