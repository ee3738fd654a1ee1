//! Makes one list of the events that were predicted and those that the server sent, so that each
//! plays once, however often its tick is replayed.

use std::collections::VecDeque;

use gavel_protocol::{AbilityId, Actor, Cause, CueId, EndReason, Event, Moment, PlayerId, Tick};
use gavel_sim::{Character, Rules};

use crate::core::shedding;

/// How far a correction may move an event in time, for it still to be the same event.
const DRIFT_SECONDS: f32 = 0.1;
/// How long a played event waits for the server to tell of it.
const MEMORY_SECONDS: f32 = 4.0;
/// The most played events that are remembered. One more pushes out the oldest.
const MAX_PLAYED: usize = 4096;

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
    Launched(gavel_protocol::ProjectileId),
}

/// The key of an event that a character can foresee, and who that is. Any other is not
/// predicted, and plays as soon as the server tells of it.
fn identify(event: &Event) -> Option<(Key, Actor)> {
    Some(if let Event::Jumped { who } = *event {
        (Key::Jumped, who)
    } else if let Event::Landed { who } = *event {
        (Key::Landed, who)
    } else if let Event::AbilityStarted { who, ability } = *event {
        (Key::Started(ability), who)
    } else if let Event::AbilityCommitted { who, ability } = *event {
        (Key::Committed(ability), who)
    } else if let Event::AbilityEnded { who, ability, .. } = *event {
        (Key::Ended(ability), who)
    } else if let Event::Traced { who, cause, .. } = *event {
        (Key::Traced(cause), who)
    } else if let Event::Launched { who, projectile, .. } = *event {
        (Key::Launched(projectile), who)
    } else if let Event::Cue { cue, on, .. } = *event {
        (Key::Cue(cue), on?)
    } else {
        return None;
    })
}

#[derive(Debug)]
struct Played {
    key: Key,
    tick: Tick,
    /// The prediction as it now stands includes it.
    foreseen: bool,
    /// The server has told of it, and dated it so.
    confirmed: Option<Tick>,
    /// A start that has been taken back, so a later one must play again.
    undone: bool,
}

impl Played {
    fn foreseen(key: Key, tick: Tick) -> Self {
        Self { key, tick, foreseen: true, confirmed: None, undone: false }
    }

    fn confirmed(key: Key, tick: Tick) -> Self {
        Self { key, tick, foreseen: false, confirmed: Some(tick), undone: false }
    }
}

#[derive(Debug)]
pub(in crate::core) struct Cues {
    drift: i32,
    /// The server may run a command, and so date its events, this much later than its tick.
    max_lag: i32,
    memory: i32,
    /// The newest snapshot's tick. Prediction starts from there, and meets nothing earlier.
    pub settled: Tick,
    played: VecDeque<Played>,
    /// The own abilities whose start has been played and whose end has not.
    running: Vec<AbilityId>,
    /// Each with the time of drawing that it waits for, if any.
    waiting: VecDeque<(Option<Tick>, Event)>,
}

impl Cues {
    pub fn new(rules: &Rules, settled: Tick) -> Self {
        Self {
            drift: rules.tick_rate().ticks(DRIFT_SECONDS) as i32,
            max_lag: rules.max_input_lag() as i32,
            memory: rules.tick_rate().ticks(MEMORY_SECONDS) as i32,
            settled,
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
        let is_past =
            |it: &Played| it.undone || it.confirmed.is_some_and(|at| self.settled.has_reached(at));
        let alike = self
            .played
            .iter_mut()
            .filter(|it| it.key == key && !it.foreseen && gap(it) <= self.drift && !is_past(it));
        match alike.min_by_key(|played| gap(played)) {
            Some(played) => (played.tick, played.foreseen) = (tick, true),
            None => match key {
                // A snapshot may overtake the news of an ability that the server set off.
                Key::Committed(ability) | Key::Ended(ability)
                    if !self.running.contains(&ability) => {}
                Key::Ended(ability) if self.awaits_commit(ability) => {}
                _ => self.play(Played::foreseen(key, tick), event),
            },
        }
    }

    /// The server has told of `event`.
    pub fn confirm(&mut self, tick: Tick, event: Event, me: PlayerId) {
        match identify(&event) {
            // Events come in order, so it ends the run whose start the server last told of.
            Some((key @ Key::Ended(ability), who)) if who.player == Some(me) => {
                if self.running.contains(&ability) && self.unconfirmed_start(ability).is_none() {
                    self.play(Played::confirmed(key, tick), event);
                }
            }
            Some((key, who)) if who.player == Some(me) => {
                let window = -self.drift..=self.max_lag + self.drift;
                let alike = self.played.iter_mut().filter(|it| {
                    it.key == key && it.confirmed.is_none() && window.contains(&tick.since(it.tick))
                });
                // One that a replay did not come to again is the less likely to be this one.
                match alike.min_by_key(|played| !played.foreseen) {
                    Some(played) => played.confirmed = Some(tick),
                    None => self.play(Played::confirmed(key, tick), event),
                }
            }
            // Another's deed waits until that character is drawn doing it.
            Some(_) => self.waiting.push_back((Some(tick), event)),
            None => self.waiting.push_back((None, event)),
        }
    }

    /// Ends each ability whose start was only foreseen, and which the replay shows is not under
    /// way. One that the server has started, it will also end, and tell why.
    pub fn end_undone(&mut self, me: &Character, player: PlayerId) {
        let who = Actor { entity: me.entity().unwrap_or_default(), player: Some(player) };
        for ability in self.running.clone() {
            if me.activations().iter().all(|it| it.ability() != ability)
                && let Some(start) = self.unconfirmed_start(ability)
            {
                start.undone = true;
                let event = Event::AbilityEnded { who, ability, reason: EndReason::Interrupted };
                self.play(Played::foreseen(Key::Ended(ability), me.clock()), event);
            }
        }
    }

    /// For a renderer that has stopped asking for frames: keeps the newest `most` events that
    /// wait, and all answers, of which no more can come. Returns how many it dropped.
    pub fn trim(&mut self, most: usize) -> usize {
        let before = self.waiting.len();
        let mut is_kept = shedding(before.saturating_sub(most));
        self.waiting.retain(|(_, event)| is_kept(event));
        before - self.waiting.len()
    }

    /// The events that no frame has had yet.
    pub fn into_waiting(self) -> impl Iterator<Item = (Tick, Event)> {
        self.waiting.into_iter().map(move |(due, event)| (due.unwrap_or(self.settled), event))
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

    /// Whether the server set the ability off, and its commit has not been played. That may be in
    /// a lost packet of the stream, so the end waits for the server too.
    fn awaits_commit(&self, ability: AbilityId) -> bool {
        let stages = [Key::Started(ability), Key::Committed(ability)];
        let latest = self.played.iter().rfind(|it| stages.contains(&it.key));
        latest.is_some_and(|it| it.key == stages[0] && !it.foreseen && it.confirmed.is_some())
    }

    /// The ability's latest start, if the server has yet to tell of it.
    fn unconfirmed_start(&mut self, ability: AbilityId) -> Option<&mut Played> {
        let start = self.played.iter_mut().rfind(|it| it.key == Key::Started(ability));
        start.filter(|it| it.confirmed.is_none())
    }

    fn play(&mut self, played: Played, event: Event) {
        let (key, now) = (played.key, played.tick);
        while self.played.pop_front_if(|old| now.since(old.tick) > self.memory).is_some() {}
        if self.played.len() == MAX_PLAYED {
            self.played.pop_front();
        }
        self.played.push_back(played);
        // A loss can hide the end of one run until the next has begun.
        if let Event::AbilityStarted { who, ability } = event
            && self.running.contains(&ability)
        {
            let reason = EndReason::Interrupted;
            self.waiting.push_back((None, Event::AbilityEnded { who, ability, reason }));
        }
        self.waiting.push_back((None, event));
        match key {
            Key::Started(ability) if !self.running.contains(&ability) => self.running.push(ability),
            Key::Ended(ability) => self.running.retain(|&it| it != ability),
            _ => {}
        }
    }
}
