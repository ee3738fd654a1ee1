//! Follows a world on its own thread. It only copies: an [`Encoder`](crate::Encoder) does the rest.

use std::{mem, sync::Arc};

use gavel_protocol::{EntityView, MatchStage, TickRate};
use gavel_sim::{TickInput, World};

use crate::{Checkpoint, GameData, Lineage, Occasion, Seat, TickRecord, Told, rows};

/// A crash loses the ticks that have not been handed over.
const HANDOVERS_PER_SECOND: u32 = 4;
const SNAPSHOTS_PER_SECOND: u32 = 20;
/// A restore simulates the ticks since the last checkpoint again.
pub(crate) const CHECKPOINT_SECONDS: u32 = 10;

/// In ticks.
pub(crate) fn snapshot_period(rate: TickRate) -> u32 {
    rate.hz().div_ceil(SNAPSHOTS_PER_SECOND)
}

/// Who played in some ticks. Of two runs of ticks together, it is the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turnout {
    /// No match was in play.
    #[default]
    Nobody,
    BotsAlone,
    People,
}

/// What a recorder hands over: ticks, and then the room as they left it.
#[derive(Debug)]
pub struct Entry {
    /// Counts up, so that an encoder knows when one was dropped.
    pub(crate) number: u64,
    pub(crate) game: Arc<GameData>,
    pub(crate) ticks: Vec<TickRecord>,
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) turnout: Turnout,
    pub(crate) match_id: String,
}

/// Notes a world's ticks and checkpoints, for an [`Encoder`](crate::Encoder).
pub struct Recorder {
    game: Arc<GameData>,
    lineage: Lineage,
    ticks: Vec<TickRecord>,
    ready: Vec<Entry>,
    entries: u64,
    since_checkpoint: u32,
    /// The last checkpoint lacks a change to the lineage, or to who has played.
    is_outdated: bool,
    people: usize,
    has_result: bool,
    turnout: Turnout,
    stage: MatchStage,
    /// The latest of an empty room. It is handed over only when something happens.
    dormant: Option<Checkpoint>,
    entities: Vec<EntityView>,
}

impl Recorder {
    /// Begins with a checkpoint.
    pub fn new(game: Arc<GameData>, world: &World, seats: Vec<Seat>, lineage: Lineage) -> Self {
        let (ticks, ready, entries, since_checkpoint, dormant, entities) = Default::default();
        let stage = world.status().stage;
        let occasion = if lineage.restores == 0 { Occasion::Routine } else { Occasion::Restored };
        let checkpoint = Checkpoint::new(world, seats, occasion, &lineage);
        let mut recorder = Self {
            game,
            lineage,
            ticks,
            ready,
            entries,
            since_checkpoint,
            is_outdated: false,
            people: world.people_who_played(),
            has_result: false,
            turnout: Turnout::Nobody,
            stage,
            dormant,
            entities,
        };
        recorder.hand_over(Some(checkpoint));
        recorder
    }

    /// Call it before [`Self::record`]. A new match gets a checkpoint at once, and any other
    /// change within a second.
    pub fn set_lineage(&mut self, lineage: &Lineage) {
        if *lineage != self.lineage {
            let is_new_match = lineage.match_id != self.lineage.match_id;
            self.since_checkpoint = if is_new_match { u32::MAX } else { self.since_checkpoint };
            (self.lineage, self.is_outdated) = (lineage.clone(), true);
        }
    }

    /// Hands over an empty room's latest checkpoint, which otherwise waits for something to happen.
    pub fn wake(&mut self) {
        if let Some(checkpoint) = self.dormant.take() {
            self.hand_over(Some(checkpoint));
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
            self.note(world, input, seated);
        }
        self.since_checkpoint = self.since_checkpoint.saturating_add(1);
        let stage = world.status().stage;
        let former = mem::replace(&mut self.stage, stage);
        let is_next_match = is_in_a_match(former) && !is_in_a_match(stage)
            || (former, stage) == (MatchStage::Results, MatchStage::Play);
        let people = world.people_who_played();
        self.is_outdated |= mem::replace(&mut self.people, people) < people;
        if stage == MatchStage::Play && !is_idle {
            self.turnout =
                self.turnout.max(if people > 0 { Turnout::People } else { Turnout::BotsAlone });
        }
        // A result names its journal, which should then hold the end of the match.
        let has_result = world.unsaved_result().is_some();
        let has_ended = !mem::replace(&mut self.has_result, has_result) && has_result;
        let period = if self.is_outdated { hz } else { CHECKPOINT_SECONDS * hz };
        // A viewer needs the room in the new game's ids.
        let has_reloaded = self.ticks.last().is_some_and(|it| it.reloaded);
        if is_next_match || has_ended || has_reloaded || self.since_checkpoint >= period {
            (self.since_checkpoint, self.is_outdated) = (0, false);
            let occasion = match (is_idle, is_next_match) {
                (true, _) => Occasion::Woken,
                (_, true) => Occasion::NextMatch,
                _ => Occasion::Routine,
            };
            let checkpoint = Checkpoint::new(world, seats(), occasion, &self.lineage);
            if is_idle {
                self.dormant = Some(checkpoint);
            } else {
                self.hand_over(Some(checkpoint));
            }
        }
        if is_idle || self.ticks.len() as u32 >= hz / HANDOVERS_PER_SECOND {
            self.hand_over(None);
        }
    }

    /// Hands over all that is left, for a room that steps no more.
    pub fn finish(&mut self, world: &World, seats: Vec<Seat>) {
        let checkpoint = || Checkpoint::new(world, seats, Occasion::Routine, &self.lineage);
        self.hand_over(self.dormant.is_none().then(checkpoint));
    }

    /// What is ready to be encoded, in order.
    pub fn entries(&mut self) -> impl Iterator<Item = Entry> {
        self.ready.drain(..)
    }

    fn note(&mut self, world: &World, input: &TickInput, seated: &[Seat]) {
        let rate = world.game().rules().tick_rate();
        let (tick, mut input) = (world.tick(), input.clone());
        // A reload that failed changed nothing.
        let reload = input.reload.take().filter(|it| it.is_of(world.game()));
        let reloaded = reload.is_some();
        if let Some(source) = reload {
            self.hand_over(None);
            self.game = Arc::new(GameData::new(source, world.game()));
        }
        world.entities(&mut self.entities);
        let events =
            world.notices().iter().map(|it| Told { to: it.audience, event: it.event.clone() });
        let has_snapshot = tick.0.is_multiple_of(snapshot_period(rate));
        self.ticks.push(TickRecord {
            tick,
            input,
            reloaded,
            seated: seated.to_vec(),
            events: events.collect(),
            snapshot: has_snapshot.then(|| self.entities.clone()),
            digest: rows::digest(&self.entities),
            hash: tick.0.is_multiple_of(rate.hz()).then(|| world.hash()),
        });
    }

    fn hand_over(&mut self, checkpoint: Option<Checkpoint>) {
        if checkpoint.is_some() || !self.ticks.is_empty() {
            let (game, ticks) = (Arc::clone(&self.game), mem::take(&mut self.ticks));
            let (turnout, match_id) = (mem::take(&mut self.turnout), self.lineage.match_id.clone());
            self.ready.push(Entry {
                number: self.entries,
                game,
                ticks,
                checkpoint,
                turnout,
                match_id,
            });
            self.entries += 1;
        }
    }
}

fn is_in_a_match(stage: MatchStage) -> bool {
    matches!(stage, MatchStage::Play | MatchStage::Results)
}
