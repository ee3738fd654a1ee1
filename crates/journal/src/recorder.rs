//! Records a world on the tick thread. It only copies: an [`Encoder`](crate::Encoder) does the
//! rest.

use std::{mem, sync::Arc};

use gavel_protocol::{EntityView, Event, MatchStage, TickRate};
use gavel_sim::{TickInput, World};

use crate::{
    Checkpoint, CheckpointReason, GameData, RecordedEvent, RecoveryState, Seat, TickRecord,
    digest::digest,
};

/// A crash loses the ticks that have not been flushed.
const FLUSHES_PER_SECOND: u32 = 4;
const SNAPSHOTS_PER_SECOND: u32 = 20;
/// A restore simulates the ticks since the last checkpoint again.
pub(crate) const CHECKPOINT_SECONDS: u32 = 10;

/// In ticks.
pub(crate) fn snapshot_period(rate: TickRate) -> u32 {
    rate.hz().div_ceil(SNAPSHOTS_PER_SECOND)
}

/// Who played in some ticks. For two runs of ticks together, take the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Participants {
    /// No match was in play.
    #[default]
    Nobody,
    BotsOnly,
    People,
}

/// A run of ticks, and perhaps a checkpoint of the room after them.
#[derive(Debug)]
pub struct Batch {
    /// Counts up, so that an encoder knows when one was dropped.
    pub(crate) number: u64,
    pub(crate) game: Arc<GameData>,
    pub(crate) ticks: Vec<TickRecord>,
    pub(crate) checkpoint: Option<Checkpoint>,
    pub participants: Participants,
    /// The id of the latest match, as of its last tick.
    pub match_id: String,
}

/// Collects a world's ticks and checkpoints in batches, for an [`Encoder`](crate::Encoder).
pub struct Recorder {
    game: Arc<GameData>,
    recovery: RecoveryState,
    ticks: Vec<TickRecord>,
    ready: Vec<Batch>,
    next_number: u64,
    since_checkpoint: u32,
    /// The last checkpoint lacks a change to the recovery state, or to who has played.
    is_outdated: bool,
    /// How many people have played in this match.
    people: usize,
    /// The last tick may have changed the roster or the match status.
    roster_changed: bool,
    has_result: bool,
    participants: Participants,
    stage: MatchStage,
    /// An empty room's latest checkpoint. It is flushed only when something happens.
    idle_checkpoint: Option<Checkpoint>,
    entities: Vec<EntityView>,
}

impl Recorder {
    /// Begins with a checkpoint.
    pub fn new(
        game: Arc<GameData>,
        world: &World,
        seats: Vec<Seat>,
        recovery: RecoveryState,
    ) -> Self {
        let (ticks, ready, next_number, since_checkpoint, idle_checkpoint, entities) =
            Default::default();
        let stage = world.status().stage;
        let reason = if recovery.restores == 0 {
            CheckpointReason::Routine
        } else {
            CheckpointReason::Restored
        };
        let checkpoint = Checkpoint::new(world, seats, reason, &recovery);
        let mut recorder = Self {
            game,
            recovery,
            ticks,
            ready,
            next_number,
            since_checkpoint,
            is_outdated: false,
            people: world.people_who_played(),
            roster_changed: true,
            has_result: false,
            participants: Participants::Nobody,
            stage,
            idle_checkpoint,
            entities,
        };
        recorder.flush(Some(checkpoint));
        recorder
    }

    /// Call it before [`Self::record`]. A new match gets a checkpoint at once, and any other
    /// change within a second.
    pub fn set_recovery_state(&mut self, recovery: &RecoveryState) {
        if *recovery != self.recovery {
            let is_new_match = recovery.match_id != self.recovery.match_id;
            self.since_checkpoint = if is_new_match { u32::MAX } else { self.since_checkpoint };
            (self.recovery, self.is_outdated) = (recovery.clone(), true);
        }
    }

    /// Flushes an empty room's latest checkpoint, which otherwise waits for something to happen.
    pub fn wake(&mut self) {
        if let Some(checkpoint) = self.idle_checkpoint.take() {
            self.flush(Some(checkpoint));
        }
    }

    /// Call it after every step. `seated` are the seats that changed, and `seats` gives them all.
    pub fn record(
        &mut self,
        world: &World,
        input: &TickInput,
        seated: &[Seat],
        seats: impl FnOnce() -> Vec<Seat>,
    ) {
        let hz = world.game().rules().tick_rate().hz();
        let is_idle =
            world.players().next().is_none() && input.is_empty() && world.notices().is_empty();
        if !is_idle {
            self.wake();
            self.record_tick(world, input, seated);
        }
        self.since_checkpoint = self.since_checkpoint.saturating_add(1);
        let stage = world.status().stage;
        let former = mem::replace(&mut self.stage, stage);
        let is_next_match = is_in_a_match(former) && !is_in_a_match(stage)
            || (former, stage) == (MatchStage::Results, MatchStage::Play);
        self.count_people(world, input);
        if stage == MatchStage::Play && !is_idle {
            self.participants = self.participants.max(if self.people > 0 {
                Participants::People
            } else {
                Participants::BotsOnly
            });
        }
        // A result names its journal, which should then hold the end of the match.
        let has_result = world.unsaved_result().is_some();
        let has_ended = !mem::replace(&mut self.has_result, has_result) && has_result;
        let period = if self.is_outdated { hz } else { CHECKPOINT_SECONDS * hz };
        // A viewer needs the room in the new game's ids.
        let has_reloaded = self.ticks.last().is_some_and(|it| it.reloaded);
        if is_next_match || has_ended || has_reloaded || self.since_checkpoint >= period {
            (self.since_checkpoint, self.is_outdated) = (0, false);
            let reason = match (is_idle, is_next_match) {
                (true, _) => CheckpointReason::Woken,
                (_, true) => CheckpointReason::NextMatch,
                _ => CheckpointReason::Routine,
            };
            let checkpoint = Checkpoint::new(world, seats(), reason, &self.recovery);
            if is_idle {
                self.idle_checkpoint = Some(checkpoint);
            } else {
                self.flush(Some(checkpoint));
            }
        }
        if is_idle || self.ticks.len() as u32 >= hz / FLUSHES_PER_SECOND {
            self.flush(None);
        }
    }

    /// Flushes all that is left, for a room that steps no more.
    pub fn finish(&mut self, world: &World, seats: Vec<Seat>) {
        let checkpoint =
            || Checkpoint::new(world, seats, CheckpointReason::Routine, &self.recovery);
        self.flush(self.idle_checkpoint.is_none().then(checkpoint));
    }

    /// What is ready to be encoded, in order.
    pub fn batches(&mut self) -> impl Iterator<Item = Batch> {
        self.ready.drain(..)
    }

    /// Counting visits every record, so it is done only in a tick that may have changed the roster
    /// or the match status, and in the next. Nobody begins to play in any other.
    fn count_people(&mut self, world: &World, input: &TickInput) {
        let has_changed = !input.directives.is_empty()
            || input.reload.is_some()
            || world.notices().iter().any(|it| {
                matches!(
                    it.event,
                    Event::PlayerUpdated(_) | Event::PlayerLeft { .. } | Event::MatchUpdated(_)
                )
            });
        if mem::replace(&mut self.roster_changed, has_changed) || has_changed {
            let people = world.people_who_played();
            self.is_outdated |= mem::replace(&mut self.people, people) < people;
        }
        debug_assert_eq!(self.people, world.people_who_played());
    }

    fn record_tick(&mut self, world: &World, input: &TickInput, seated: &[Seat]) {
        let rate = world.game().rules().tick_rate();
        let (tick, mut input) = (world.tick(), input.clone());
        // A reload that failed changed nothing.
        let reload = input.reload.take().filter(|it| it.is_of(world.game()));
        let reloaded = reload.is_some();
        if let Some(source) = reload {
            self.flush(None);
            self.game = Arc::new(GameData::new(source, world.game()));
        }
        world.entities(&mut self.entities);
        let events = world
            .notices()
            .iter()
            .map(|it| RecordedEvent { to: it.audience, event: it.event.clone() });
        let has_snapshot = tick.0.is_multiple_of(snapshot_period(rate));
        self.ticks.push(TickRecord {
            tick,
            input,
            reloaded,
            seated: seated.to_vec(),
            events: events.collect(),
            snapshot: has_snapshot.then(|| self.entities.clone()),
            digest: digest(&self.entities),
            hash: tick.0.is_multiple_of(rate.hz()).then(|| world.hash()),
        });
    }

    fn flush(&mut self, checkpoint: Option<Checkpoint>) {
        if checkpoint.is_some() || !self.ticks.is_empty() {
            let (game, ticks) = (Arc::clone(&self.game), mem::take(&mut self.ticks));
            let participants = mem::take(&mut self.participants);
            let (number, match_id) = (self.next_number, self.recovery.match_id.clone());
            self.ready.push(Batch { number, game, ticks, checkpoint, participants, match_id });
            self.next_number += 1;
        }
    }
}

fn is_in_a_match(stage: MatchStage) -> bool {
    matches!(stage, MatchStage::Play | MatchStage::Results)
}
