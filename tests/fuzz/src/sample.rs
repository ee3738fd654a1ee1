//! A journal to start from. Only its own simulation version restores one, so the stored match's
//! inputs are played and recorded again.

use std::sync::{Arc, LazyLock};

use gavel_journal::{Encoder, GameData, Header, Reader, Record, Recorder, RecoveryState};
use gavel_protocol::EntityId;
use gavel_sim::{Modes, World};

const STORED: &[u8] = include_bytes!("../../stored/v1/match.gavel");

pub(crate) static JOURNAL: LazyLock<Vec<u8>> = LazyLock::new(|| record().expect("a journal"));

fn record() -> Option<Vec<u8>> {
    let mut reader = Reader::new(STORED).ok()?;
    let header = Header::new(reader.header().room.clone(), 0, reader.header().tick_rate);
    let Record::Game(stored) = reader.next()?.ok()? else { return None };
    let game = stored.load(header.tick_rate, &Modes::default()).ok()?;
    let data = Arc::new(GameData::new(stored.source.clone(), &game));
    let ticks =
        reader.flatten().flat_map(|it| if let Record::Ticks(it) = it { it } else { vec![] });
    let ticks: Vec<_> = ticks.collect();

    let mut world = World::starting_at(game, 1, ticks.first()?.tick.before(1), EntityId(1));
    let mut recorder = Recorder::new(data, &world, Vec::new(), RecoveryState::default());
    for tick in ticks {
        world.step(&tick.input);
        recorder.record(&world, &tick.input, &[], Vec::new);
    }
    let (mut encoder, mut entries) = (Encoder::default(), recorder.batches());
    let mut first = entries.next()?;
    let mut bytes =
        encoder.encode(&mut first).and_then(|_| encoder.file_start(&header, &first)).ok()?;
    for mut entry in entries {
        bytes.extend(encoder.encode(&mut entry).ok()?);
    }
    Some(bytes)
}
