//! Sees that each intent gets one answer, across connections.

use std::collections::VecDeque;

use gavel_protocol::{Blocker, BlockerKind, Event, IntentSeq, Refusal};

/// More than a server ever leaves unanswered. One more is given up as lost.
const MAX_AWAITED: usize = 1024;

/// A new connection may use numbers again, so the game is given numbers of its own.
#[derive(Debug, Default)]
pub(super) struct Answers {
    /// Each intent's number on the wire, the game's number for it, and its action.
    awaited: VecDeque<(IntentSeq, IntentSeq, String)>,
    last: Option<IntentSeq>,
}

impl Answers {
    /// Gives the game's number for an intent, and the answer to any that it pushes out.
    pub fn expect(&mut self, on_wire: IntentSeq, action: &str) -> (IntentSeq, Option<Event>) {
        let number = *self.last.insert(self.last.map_or(on_wire, IntentSeq::next));
        self.awaited.push_back((on_wire, number, action.to_owned()));
        let is_full = self.awaited.len() > MAX_AWAITED;
        (number, self.awaited.pop_front_if(|_| is_full).map(lost))
    }

    /// Puts the game's number in an answer. False for one to an intent that was given up.
    pub fn renumber(&mut self, event: &mut Event) -> bool {
        let (Event::Accepted { intent } | Event::Refused { intent: Some(intent), .. }) = event
        else {
            return true;
        };
        let place = self.awaited.iter().position(|it| it.0 == *intent);
        place.and_then(|it| self.awaited.remove(it)).map(|it| *intent = it.1).is_some()
    }

    /// The answers to all that the connection took with it.
    pub fn give_up(&mut self) -> Vec<Event> {
        self.awaited.drain(..).map(lost).collect()
    }
}

pub(crate) fn is_answer(event: &Event) -> bool {
    matches!(event, Event::Accepted { .. } | Event::Refused { intent: Some(_), .. })
}

/// A filter for `retain`, which drops the oldest `excess` events that are no answers.
pub(crate) fn shedding(mut excess: usize) -> impl FnMut(&Event) -> bool {
    move |event| {
        let is_dropped = excess > 0 && !is_answer(event);
        excess -= usize::from(is_dropped);
        !is_dropped
    }
}

pub(crate) fn lost_refusal(action: &str) -> Refusal {
    Refusal::new(action, vec![Blocker::new(BlockerKind::Lost, "the connection")])
}

fn lost((_, number, action): (IntentSeq, IntentSeq, String)) -> Event {
    Event::Refused { intent: Some(number), refusal: lost_refusal(&action) }
}
