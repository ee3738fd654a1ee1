//! A journal as the bytes that a spectator would have been sent. It simulates nothing, so it plays
//! the journals of every simulation version.

use std::{io::Read, sync::Arc};

use gavel_protocol::{
    Epoch, PlayerInfo, Tick,
    snapshot::{Outgoing, Receipt, SharedDeltas, SnapshotSender, View},
    stream::{EventBatch, Welcome, game_frame, level_frame},
};
use gavel_sim::{Audience, Game, Modes, Renames};

use crate::{
    Checkpoint, GameData, Header, JournalError, Reader, Record, TickRecord, reader::RawRecord,
    recorder::snapshot_period,
};

/// A match, cut into chapters at its checkpoints. Times are ticks from its beginning, not counting
/// those that the journal leaves out.
pub struct Replay {
    header: Header,
    games: Vec<FramedGame>,
    chapters: Vec<Chapter>,
}

/// What lies between two checkpoints.
pub struct Chapter {
    pub start: u32,
    pub end: u32,
    /// Chapters with the same number have the same game.
    pub game: usize,
    /// A client that has played the previous chapter needs no [`Replay::opening`].
    pub continues: bool,
    /// The tick that `start` stands for, once that is known.
    origin: Option<Tick>,
    checkpoint: Checkpoint,
    records: Vec<RawRecord>,
}

/// The bytes that a client receives at one moment. Either part may be empty.
#[derive(Debug, Default)]
pub struct ReplayPacket {
    pub at: u32,
    pub stream: Vec<u8>,
    pub datagram: Vec<u8>,
}

struct FramedGame {
    data: Arc<GameData>,
    frames: Vec<u8>,
    renames: Option<Renames>,
}

impl Replay {
    /// Reads a whole journal, and keeps it compressed. `modes` are for loading its game.
    pub fn read(source: impl Read, modes: &Modes) -> Result<Self, JournalError> {
        let mut reader = Reader::new(source)?;
        let header = reader.header().clone();
        let mut replay = Self { header, games: Vec::new(), chapters: Vec::new() };
        while let Some(raw) = reader.next_raw()? {
            let renames = replay.games.last().and_then(|it| it.renames.as_ref());
            match (raw.decode()?.renamed(renames), replay.chapters.last_mut()) {
                (Record::Game(data), _) => replay.add_game(data, modes)?,
                (Record::Checkpoint(checkpoint), _) => replay.begin_chapter(checkpoint)?,
                (Record::Ticks(ticks), Some(chapter)) => chapter.extend(&ticks, raw),
                (Record::Ticks(_), None) | (Record::End(_), _) => {}
            }
        }
        replay.chapters.pop_if(|it| it.is_empty());
        if replay.chapters.is_empty() { Err(JournalError::NeverPlayed) } else { Ok(replay) }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// There is at least one, and each begins where the one before ends.
    pub fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    /// The name of a chapter's game.
    pub fn title(&self, chapter: &Chapter) -> &str {
        &self.games[chapter.game].data.name
    }

    /// The stream's bytes that take a new client to the beginning of a chapter.
    pub fn opening(&self, Chapter { game, checkpoint, .. }: &Chapter) -> Vec<u8> {
        // No player has the default id.
        let mut viewer = PlayerInfo::default();
        (viewer.name, viewer.spectator) = ("Viewer".to_owned(), true);
        let rate = self.header.tick_rate;
        let welcome = Welcome {
            roster: checkpoint.roster.iter().cloned().chain([viewer]).collect(),
            tick: checkpoint.tick,
            status: checkpoint.status.clone(),
            send_rate: rate.hz() / snapshot_period(rate),
            ..Welcome::default()
        };
        let (mut bytes, mut recap) = (self.games[*game].frames.clone(), EventBatch::default());
        welcome.write_frame(&mut bytes);
        recap.fill(checkpoint.tick, &checkpoint.recap);
        recap.write_all(&mut bytes);
        bytes
    }

    /// A chapter's packets, in order. Events for one player or one team are left out.
    pub fn packets(&self, chapter: &Chapter) -> Result<Vec<ReplayPacket>, JournalError> {
        let (mut sender, mut packets) = (SnapshotSender::new(Epoch::default()), Vec::new());
        let renames = self.games[chapter.game].renames.as_ref();
        for raw in &chapter.records {
            let Record::Ticks(ticks) = raw.decode()?.renamed(renames) else { continue };
            for record in ticks.into_iter().filter(|it| !it.reloaded) {
                let packet = to_packet(chapter.time_of(record.tick), record, &mut sender);
                if !packet.stream.is_empty() || !packet.datagram.is_empty() {
                    packets.push(packet);
                }
            }
        }
        Ok(packets)
    }

    fn add_game(&mut self, data: Arc<GameData>, modes: &Modes) -> Result<(), JournalError> {
        if self.games.last().is_none_or(|it| it.data.fingerprint != data.fingerprint) {
            let game = data.load(self.header.tick_rate, modes)?;
            let renames = Renames::from_names(&data.names, game.rules());
            self.games.push(FramedGame { data, frames: frames(&game)?, renames });
        }
        Ok(())
    }

    fn begin_chapter(&mut self, checkpoint: Checkpoint) -> Result<(), JournalError> {
        let game = self.games.len().checked_sub(1).ok_or(JournalError::NoCheckpoint)?;
        self.chapters.pop_if(|it| it.is_empty());
        let last = self.chapters.last();
        let continues =
            last.is_some_and(|it| it.game == game && it.last_tick() == Some(checkpoint.tick));
        let (start, origin) = (last.map_or(0, |it| it.end), continues.then_some(checkpoint.tick));
        let (end, records) = (start, Vec::new());
        self.chapters.push(Chapter { start, end, game, continues, origin, checkpoint, records });
        Ok(())
    }
}

impl Chapter {
    /// The tick of a reload has another game's ids. A checkpoint follows it.
    fn extend(&mut self, ticks: &[TickRecord], raw: RawRecord) {
        for record in ticks.iter().filter(|it| !it.reloaded) {
            self.origin = self.origin.or(record.snapshot.as_ref().map(|_| record.tick));
            self.end = self.end.max(self.time_of(record.tick));
        }
        self.records.push(raw);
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

fn frames(game: &Game) -> Result<Vec<u8>, JournalError> {
    let level = game.rules().level().pack();
    let frames = [level_frame(level.bytes()), game_frame(level.hash(), &game.rules().to_bytes())];
    let frames: Result<Vec<_>, _> = frames.into_iter().collect();
    frames.map(|it| it.concat()).map_err(|error| JournalError::Game(error.to_string()))
}

fn to_packet(at: u32, record: TickRecord, sender: &mut SnapshotSender) -> ReplayPacket {
    let (mut packet, mut batch) =
        (ReplayPacket { at, ..ReplayPacket::default() }, EventBatch::default());
    let is_public =
        |to| matches!(to, Audience::Everyone | Audience::Witnesses(_) | Audience::Around(_));
    batch.fill(record.tick, record.events.iter().filter(|it| is_public(it.to)).map(|it| &it.event));
    batch.write_all(&mut packet.stream);
    if let Some(entities) = record.snapshot {
        let outgoing = Outgoing {
            view: &Arc::new(View::new(record.tick, entities)),
            owner_state: &[],
            receipt: Receipt::default(),
            with_checksum: false,
            max_bytes: usize::MAX,
            weight: &|_| 1,
        };
        sender.encode(&outgoing, &mut SharedDeltas::default(), &mut packet.datagram);
        // Nothing is lost on the way, so each builds on the one before.
        let _ = sender.acknowledge(Some(record.tick));
    }
    packet
}
