//! A journal as the bytes that a spectator would have been sent. It simulates nothing, so it plays
//! the journals of every simulation version.

use std::{io::Read, sync::Arc};

use gavel_protocol::{
    Epoch, PlayerInfo, Tick, TickRate,
    snapshot::{Outgoing, Receipt, SharedDeltas, SnapshotSender, View},
    stream::{EventBatch, Welcome, game_frame, level_frame},
};
use gavel_sim::{Audience, Modes};

use crate::{
    Checkpoint, GameData, Header, JournalError, Reader, Record, TickRecord, reader::Sealed,
    recorder::snapshot_period,
};

/// A match, cut into scenes at its checkpoints. Times are ticks from its beginning, and leave out
/// those that the journal does.
pub struct Replay {
    header: Header,
    games: Vec<FramedGame>,
    scenes: Vec<Scene>,
}

/// What lies between two checkpoints.
#[non_exhaustive]
pub struct Scene {
    pub start: u32,
    pub end: u32,
    /// Scenes with the same number have the same game.
    pub game: usize,
    /// A client that has played the scene before needs no [`Replay::opening`].
    pub continues: bool,
    /// The tick that `start` stands for, once that is known.
    origin: Option<Tick>,
    checkpoint: Checkpoint,
    records: Vec<Sealed>,
}

/// What a client is handed at one moment. Either part may be empty.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Cue {
    pub at: u32,
    pub stream: Vec<u8>,
    pub datagram: Vec<u8>,
}

struct FramedGame {
    data: Arc<GameData>,
    frames: Vec<u8>,
}

impl Replay {
    /// Reads a whole journal, and keeps it compressed. `modes` are for loading its game.
    pub fn read(source: impl Read, modes: &Modes) -> Result<Self, JournalError> {
        let mut reader = Reader::new(source)?;
        let header = reader.header().clone();
        let mut reel = Self { header, games: Vec::new(), scenes: Vec::new() };
        while let Some(sealed) = reader.next_sealed()? {
            match (sealed.open()?, reel.scenes.last_mut()) {
                (Record::Game(data), _) => reel.add_game(data, modes)?,
                (Record::Checkpoint(checkpoint), _) => reel.begin_scene(checkpoint)?,
                (Record::Ticks(ticks), Some(scene)) => scene.extend(&ticks, sealed),
                _ => {}
            }
        }
        reel.scenes.pop_if(|it| it.is_empty());
        if reel.scenes.is_empty() { Err(JournalError::Unplayed) } else { Ok(reel) }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// There is at least one, and each begins where the one before ends.
    pub fn scenes(&self) -> &[Scene] {
        &self.scenes
    }

    /// The name of a scene's game.
    pub fn title(&self, scene: &Scene) -> &str {
        &self.games[scene.game].data.name
    }

    /// The stream's bytes that take a new client to the beginning of a scene.
    pub fn opening(&self, Scene { game, checkpoint, .. }: &Scene) -> Vec<u8> {
        // No player has the default id.
        let mut viewer = PlayerInfo::default();
        (viewer.name, viewer.spectator) = ("Viewer".to_owned(), true);
        let (rate, mut welcome) = (self.header.tick_rate, Welcome::default());
        welcome.roster = checkpoint.roster.iter().cloned().chain([viewer]).collect();
        (welcome.tick, welcome.status) = (checkpoint.tick, checkpoint.status.clone());
        welcome.send_rate = rate.hz() / snapshot_period(rate);
        let (mut bytes, mut recap) = (self.games[*game].frames.clone(), EventBatch::default());
        welcome.write_frame(&mut bytes);
        recap.fill(checkpoint.tick, &checkpoint.recap);
        recap.write_all(&mut bytes);
        bytes
    }

    /// In order. What was for one player or one team is left out.
    pub fn cues(&self, scene: &Scene) -> Result<Vec<Cue>, JournalError> {
        let (mut sender, mut cues) = (SnapshotSender::new(Epoch::default()), Vec::new());
        for sealed in &scene.records {
            let Record::Ticks(ticks) = sealed.open()? else { continue };
            for record in ticks.into_iter().filter(|it| !it.reloaded) {
                let cue = cue(scene.time_of(record.tick), record, &mut sender);
                if !cue.stream.is_empty() || !cue.datagram.is_empty() {
                    cues.push(cue);
                }
            }
        }
        Ok(cues)
    }

    fn add_game(&mut self, data: Arc<GameData>, modes: &Modes) -> Result<(), JournalError> {
        if self.games.last().is_none_or(|it| it.data.fingerprint != data.fingerprint) {
            let frames = frames(&data, self.header.tick_rate, modes)?;
            self.games.push(FramedGame { data, frames });
        }
        Ok(())
    }

    fn begin_scene(&mut self, checkpoint: Checkpoint) -> Result<(), JournalError> {
        let game = self.games.len().checked_sub(1).ok_or(JournalError::Unopened)?;
        self.scenes.pop_if(|it| it.is_empty());
        let last = self.scenes.last();
        let continues =
            last.is_some_and(|it| it.game == game && it.last_tick() == Some(checkpoint.tick));
        let (start, origin) = (last.map_or(0, |it| it.end), continues.then_some(checkpoint.tick));
        let records = Vec::new();
        self.scenes.push(Scene { start, end: start, game, continues, origin, checkpoint, records });
        Ok(())
    }
}

impl Scene {
    /// The tick of a reload has another game's ids. A checkpoint follows it.
    fn extend(&mut self, ticks: &[TickRecord], sealed: Sealed) {
        for record in ticks.iter().filter(|it| !it.reloaded) {
            self.origin = self.origin.or(record.snapshot.as_ref().map(|_| record.tick));
            self.end = self.end.max(self.time_of(record.tick));
        }
        self.records.push(sealed);
    }

    fn time_of(&self, tick: Tick) -> u32 {
        self.start.saturating_add(self.origin.map_or(0, |origin| origin.until(tick)))
    }

    fn last_tick(&self) -> Option<Tick> {
        Some(self.origin?.after(self.end - self.start))
    }

    fn is_empty(&self) -> bool {
        self.end == self.start
    }
}

fn frames(data: &GameData, rate: TickRate, modes: &Modes) -> Result<Vec<u8>, JournalError> {
    let game = data.load(rate, modes)?;
    let level = game.rules().level().pack();
    let frames = [level_frame(level.bytes()), game_frame(level.hash(), &game.rules().to_bytes())];
    let frames: Result<Vec<_>, _> = frames.into_iter().collect();
    frames.map(|it| it.concat()).map_err(|error| JournalError::Game(error.to_string()))
}

fn cue(at: u32, record: TickRecord, sender: &mut SnapshotSender) -> Cue {
    let (mut cue, mut batch) = (Cue { at, ..Cue::default() }, EventBatch::default());
    let is_public =
        |to| matches!(to, Audience::Everyone | Audience::Witnesses(_) | Audience::Around(_));
    batch.fill(record.tick, record.events.iter().filter(|it| is_public(it.to)).map(|it| &it.event));
    batch.write_all(&mut cue.stream);
    if let Some(entities) = record.snapshot {
        let outgoing = Outgoing {
            view: &Arc::new(View::new(record.tick, entities)),
            owner_state: &[],
            receipt: Receipt::default(),
            with_checksum: false,
            max_bytes: usize::MAX,
            weight: &|_| 1,
        };
        sender.encode(&outgoing, &mut SharedDeltas::default(), &mut cue.datagram);
        // Nothing is lost on the way, so each builds on the one before.
        let _ = sender.acknowledge(Some(record.tick));
    }
    cue
}
