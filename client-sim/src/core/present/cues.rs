//! Makes one list of the events that were predicted and those that the server sent, so that each
//! plays once, however often its tick is replayed.

use std::collections::VecDeque;

use gavel_protocol::{AbilityId, Actor, Cause, CueId, EndReason, Event, Moment, PlayerId, Tick};
use gavel_sim::{Character, Rules};

/// How far a correction may move an event in time, for it still to be the same event.
const DRIFT_SECONDS: f32 = 0.1;
/// How long a played event waits for the server to tell of it.
const MEMORY_SECONDS: f32 = 4.0;
/// For a renderer that stops asking for frames. One more pushes out the oldest.
const MAX_WAITING: usize = 4096;

/// What makes two events of the own character the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Jumped,
    Landed,
    Started(AbilityId),
    Committed(AbilityId),
    Ended(AbilityId),
    Traced(Cause),
    Cue(CueId),
}

/// The key of an event that a character can foresee, and who that is.
fn identify(event: &Event) -> Option<(Key, Actor)> {
    Some(match *event {
        Event::Jumped { who } => (Key::Jumped, who),
        Event::Landed { who } => (Key::Landed, who),
        Event::AbilityStarted { who, ability } => (Key::Started(ability), who),
        Event::AbilityCommitted { who, ability } => (Key::Committed(ability), who),
        Event::AbilityEnded { who, ability, .. } => (Key::Ended(ability), who),
        Event::Traced { who, cause, .. } => (Key::Traced(cause), who),
        Event::Cue { cue, on, .. } => (Key::Cue(cue), on?),
        _ => return None,
    })
}

#[derive(Debug)]
struct Played {
    key: Key,
    tick: Tick,
    /// The prediction as it now stands includes it.
    foreseen: bool,
    /// The server has told of it.
    confirmed: bool,
}

#[derive(Debug)]
pub(in crate::core) struct Cues {
    drift: i32,
    /// The server may run a command, and so date its events, this much later than its tick.
    max_lag: i32,
    memory: i32,
    played: VecDeque<Played>,
    /// The own abilities whose start has been played and whose end has not.
    running: Vec<AbilityId>,
    /// Each with the time of drawing that it waits for, if any.
    waiting: VecDeque<(Option<Tick>, Event)>,
}

impl Cues {
    pub fn new(rules: &Rules) -> Self {
        Self {
            drift: rules.tick_rate().ticks(DRIFT_SECONDS) as i32,
            max_lag: rules.max_input_lag() as i32,
            memory: rules.tick_rate().ticks(MEMORY_SECONDS) as i32,
            played: VecDeque::new(),
            running: Vec::new(),
            waiting: VecDeque::new(),
        }
    }

    /// A replay begins: what was played for later ticks is no longer foreseen, until it is again.
    pub fn doubt_after(&mut self, tick: Tick) {
        for played in self.played.iter_mut().filter(|played| played.tick.since(tick) > 0) {
            played.foreseen = false;
        }
    }

    /// The prediction has come to `event`, for the first time or in a replay.
    pub fn foresee(&mut self, tick: Tick, event: Event) {
        let Some((key, _)) = identify(&event) else { return };
        let gap = |played: &Played| played.tick.since(tick).abs();
        let alike = self
            .played
            .iter_mut()
            .filter(|it| it.key == key && !it.foreseen && gap(it) <= self.drift);
        match alike.min_by_key(|played| gap(played)) {
            Some(played) => (played.tick, played.foreseen) = (tick, true),
            None => self.play(Played { key, tick, foreseen: true, confirmed: false }, event),
        }
    }

    /// The server has told of `event`.
    pub fn confirm(&mut self, tick: Tick, event: Event, me: PlayerId) {
        match identify(&event) {
            Some((key, who)) if who.player == Some(me) => {
                let window = -self.drift..=self.max_lag + self.drift;
                let alike = self.played.iter_mut().filter(|it| {
                    it.key == key && !it.confirmed && window.contains(&tick.since(it.tick))
                });
                // One that a replay did not come to again is the less likely to be this one.
                match alike.min_by_key(|played| !played.foreseen) {
                    Some(played) => played.confirmed = true,
                    None => {
                        self.play(Played { key, tick, foreseen: false, confirmed: true }, event)
                    }
                }
            }
            // Another's deed waits until that character is drawn doing it.
            Some(_) => self.queue(Some(tick), event),
            None => self.queue(None, event),
        }
    }

    /// Ends each ability whose start was played, but which the replay shows is not under way.
    pub fn end_undone(&mut self, me: &Character, player: PlayerId) {
        let who = Actor { entity: me.entity().unwrap_or_default(), player: Some(player) };
        let is_undone =
            |ability: &AbilityId| me.activations().iter().all(|it| it.ability() != *ability);
        while let Some(ability) = self.running.iter().copied().find(is_undone) {
            let played = Played {
                key: Key::Ended(ability),
                tick: me.clock(),
                foreseen: true,
                confirmed: true,
            };
            self.play(played, Event::AbilityEnded { who, ability, reason: EndReason::Interrupted });
        }
    }

    /// Moves to `out` all that is due when others are drawn as of `shown`.
    pub fn release(&mut self, shown: Moment, out: &mut Vec<Event>) {
        for (due, event) in std::mem::take(&mut self.waiting) {
            match due.filter(|&tick| Moment::at(tick).ticks_since(shown) > 0.0) {
                Some(_) => self.waiting.push_back((due, event)),
                None => out.push(event),
            }
        }
    }

    fn play(&mut self, played: Played, event: Event) {
        let (key, now) = (played.key, played.tick);
        while self.played.pop_front_if(|old| now.since(old.tick) > self.memory).is_some() {}
        if self.played.len() == MAX_WAITING {
            self.played.pop_front();
        }
        self.played.push_back(played);
        let is_ended_already =
            matches!(key, Key::Ended(ability) if !self.running.contains(&ability));
        if !is_ended_already {
            self.queue(None, event);
        }
        match key {
            Key::Started(ability) if !self.running.contains(&ability) => self.running.push(ability),
            Key::Ended(ability) => self.running.retain(|&it| it != ability),
            _ => {}
        }
    }

    fn queue(&mut self, due: Option<Tick>, event: Event) {
        if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back((due, event));
    }
}
