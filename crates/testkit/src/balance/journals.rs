//! Reads the matches in journals. It simulates nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Read,
    mem,
    sync::Arc,
};

use gavel_journal::{
    Checkpoint, CheckpointReason, GameData, Header, JournalError, Reader, Record, TickRecord,
};
use gavel_protocol::{EntityView, MatchStage, Tick};
use gavel_sim::{Game, MatchResult, Modes, Renames};

use super::{
    observer::Observer,
    record::{Counted, MatchRecord, Matches, Skipped},
};

pub struct Journals<'a> {
    modes: &'a Modes,
    counted: Counted,
    versions: Vec<Version>,
    skipped: BTreeMap<Skipped, u32>,
    /// By the fingerprint that a journal gives it, as most files hold the same game.
    games: BTreeMap<u64, Arc<Game>>,
    /// Matches that were in play at the end of a file, and may go on in another.
    unfinished: BTreeMap<Position, Room>,
    /// Where each match ended.
    seen: BTreeSet<Position>,
}

/// The matches of one game, mode and level, as one simulation version played them.
pub struct Version {
    pub id: String,
    /// The release that recorded its first match.
    pub gavel_version: String,
    pub matches: Matches,
}

/// The id of a match, and a tick of it.
type Position = (String, u32);

struct Room {
    game: Arc<Game>,
    observer: Observer,
    match_id: String,
    tick: Tick,
    result: Option<MatchResult>,
    /// At most a twentieth of a second old.
    entities: Vec<EntityView>,
}

impl<'a> Journals<'a> {
    pub fn new(modes: &'a Modes, counted: Counted) -> Self {
        let (versions, skipped, games, unfinished, seen) = Default::default();
        Self { modes, counted, versions, skipped, games, unfinished, seen }
    }

    /// Give it the oldest first, as a long match goes on from one file to the next. A truncated
    /// journal is read as far as it goes.
    pub fn read(&mut self, name: &str, source: impl Read) -> Result<(), JournalError> {
        let reader = match Reader::new(source) {
            Err(JournalError::NoCheckpoint) => return Ok(()),
            reader => reader?,
        };
        let header = reader.header().clone();
        let (mut game, mut renames, mut room) = (None, None, None::<Room>);
        let mut is_first = true;
        for record in reader {
            match record?.renamed(renames.as_ref()) {
                Record::Game(data) => {
                    let loaded = self.load(&data, &header)?;
                    renames = Renames::from_names(&data.names, loaded.rules());
                    game = Some(loaded);
                }
                Record::Checkpoint(checkpoint) => {
                    if mem::take(&mut is_first) {
                        room = self.resume(&checkpoint);
                    }
                    room = game.as_ref().map(|it| self.enter(room.take(), it, checkpoint));
                }
                Record::Ticks(ticks) => {
                    for tick in ticks {
                        if room
                            .take_if(|_| tick.reloaded)
                            .is_some_and(|it| it.observer.is_in_a_match())
                        {
                            self.skip(Skipped::Reloaded);
                        }
                        room.iter_mut().for_each(|it| self.step(it, &tick, name, &header));
                    }
                }
                Record::End(_) => {}
            }
        }
        if let Some(room) = room.filter(|it| it.observer.is_in_a_match()) {
            self.unfinished.insert((room.match_id.clone(), room.tick.0), room);
        }
        Ok(())
    }

    /// The matches by version, and the number of those that were left out, by reason.
    pub fn finish(mut self) -> (Vec<Version>, BTreeMap<Skipped, u32>) {
        (0..self.unfinished.len()).for_each(|_| self.skip(Skipped::Incomplete));
        (self.versions, self.skipped)
    }

    fn load(&mut self, data: &GameData, header: &Header) -> Result<Arc<Game>, JournalError> {
        let known = self.games.get(&data.fingerprint()).cloned();
        let game = known.map_or_else(|| data.load(header.tick_rate, self.modes), Ok)?;
        self.games.insert(data.fingerprint(), Arc::clone(&game));
        Ok(game)
    }

    /// The match that an earlier file left off in, where this one begins.
    fn resume(&mut self, first: &Checkpoint) -> Option<Room> {
        let id = &first.recovery.match_id;
        let room = self.unfinished.remove(&(id.clone(), first.tick.0));
        // A match with an earlier part among the unfinished is counted there.
        if room.is_none()
            && first.status.stage == MatchStage::Play
            && !self.unfinished.keys().any(|it| it.0 == *id)
        {
            self.skip(Skipped::Incomplete);
        }
        room
    }

    /// Goes on with the match that led up to this checkpoint, or else starts afresh from it.
    fn enter(&mut self, room: Option<Room>, game: &Arc<Game>, checkpoint: Checkpoint) -> Room {
        let result = checkpoint.result().cloned();
        let Checkpoint { tick, reason, recovery, roster, status, .. } = checkpoint;
        let match_id = recovery.match_id;
        match room.filter(|it| it.observer.is_in_a_match()) {
            Some(it) if it.tick != tick || reason == CheckpointReason::Gap => {
                self.skip(Skipped::Incomplete);
            }
            // A room that is restored takes up its game as it is by then.
            Some(it) if it.game.fingerprint() != game.fingerprint() => self.skip(Skipped::Reloaded),
            Some(it) => return Room { match_id, result, ..it },
            None => {}
        }
        let observer = Observer::new(Arc::clone(game.rules()), self.counted, roster, status);
        Room { game: Arc::clone(game), observer, match_id, tick, result, entities: Vec::new() }
    }

    fn step(&mut self, room: &mut Room, tick: &TickRecord, name: &str, header: &Header) {
        let events = tick.events.iter().map(|it| (it.to, &it.event));
        let find = |id| {
            let mut views = tick.snapshot.iter().flatten().chain(&room.entities);
            views.find(|it| it.id == id).cloned()
        };
        let ended = room.observer.follow(tick.tick, events, room.result.as_ref(), find);
        room.tick = tick.tick;
        tick.snapshot.iter().for_each(|it| room.entities.clone_from(it));
        let Some(ended) = ended else { return };
        let is_new =
            room.match_id.is_empty() || self.seen.insert((room.match_id.clone(), tick.tick.0));
        match ended {
            _ if !is_new => self.skip(Skipped::Duplicate),
            Err(why) => self.skip(why),
            Ok(mut record) => {
                record.report.journal = Some(name.to_owned());
                self.records_of(&room.game, header).push(record);
            }
        }
    }

    fn records_of(&mut self, game: &Arc<Game>, header: &Header) -> &mut Vec<MatchRecord> {
        let id = format!("{:08x}-{}", game.fingerprint() >> 32, header.sim_version);
        let index = self.versions.iter().position(|it| it.id == id).unwrap_or(self.versions.len());
        if index == self.versions.len() {
            let matches =
                Matches { game: Arc::clone(game), counted: self.counted, records: vec![] };
            self.versions.push(Version {
                id,
                gavel_version: header.gavel_version.clone(),
                matches,
            });
        }
        &mut self.versions[index].matches.records
    }

    fn skip(&mut self, why: Skipped) {
        *self.skipped.entry(why).or_default() += 1;
    }
}
