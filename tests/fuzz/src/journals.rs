//! Journals. A fuzzer cannot forge a checksum, so most inputs are records that this seals.

use std::sync::LazyLock;

use gavel_journal::{Reader, Replay, restore, salvage, verify};
use gavel_sim::Modes;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};
use xxhash_rust::xxh3::xxh3_64;

use crate::{joined, pieces, sample::JOURNAL};

/// The magic and the version.
const START_BYTES: usize = 12;
const HEAD_BYTES: usize = 17;
/// A piece of this kind goes into the file as it is.
const RAW: u8 = 0;
/// One of this kind stands for the stored match's game, which is large.
const STORED_GAME: u8 = 1;

/// Each as its kind and its CBOR.
static RECORDS: LazyLock<Vec<(u8, Vec<u8>)>> = LazyLock::new(|| {
    let mut rest = &JOURNAL[START_BYTES..];
    let next = || {
        let length = u32::from_le_bytes(*rest.get(1..)?.first_chunk()?) as usize;
        let record = (rest[0], decompress_to_vec(&rest[HEAD_BYTES..][..length]).ok()?);
        rest = &rest[HEAD_BYTES + length..];
        Some(record)
    };
    std::iter::from_fn(next).collect()
});
static GAME: LazyLock<Vec<u8>> = LazyLock::new(|| sealed(b'G', &RECORDS[1].1));

pub(crate) fn run(bytes: &[u8]) -> bool {
    let mut file = JOURNAL[..START_BYTES].to_vec();
    for (kind, bytes) in pieces(bytes).take(8) {
        match kind {
            RAW => file.extend(bytes),
            STORED_GAME => file.extend(&*GAME),
            kind => file.extend(sealed(kind, bytes)),
        }
    }
    salvage(&file);
    if !Reader::new(&file[..]).is_ok_and(|mut records| records.all(|it| it.is_ok())) {
        return false;
    }
    // Each loads the game, which is slow, so an input gets one of them.
    let modes = Modes::default();
    match xxh3_64(bytes) % 3 {
        0 => verify(&file[..], &modes).is_ok(),
        1 => restore(&file[..], &modes).is_ok(),
        _ => Replay::read(&file[..], &modes).is_ok_and(|replay| {
            replay
                .chapters()
                .iter()
                .all(|it| !replay.opening(it).is_empty() && replay.packets(it).is_ok())
        }),
    }
}

/// The header and the game, and then a checkpoint with the ticks that follow it.
pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let runs = RECORDS.windows(2).filter(|it| (it[0].0, it[1].0) == (b'C', b'T'));
    let start = [RECORDS[0].clone(), (STORED_GAME, Vec::new())];
    let raw = start.iter().skip(1).cloned();
    let unsealed = [(RAW, sealed(RECORDS[0].0, &RECORDS[0].1))]
        .into_iter()
        .chain(raw)
        .chain([(RAW, sealed(RECORDS[2].0, &RECORDS[2].1))]);
    runs.take(4)
        .map(|run| joined(start.iter().chain(run).cloned()))
        .chain([joined(unsealed)])
        .collect()
}

fn sealed(kind: u8, plain: &[u8]) -> Vec<u8> {
    let body = compress_to_vec(plain, 0);
    let head =
        [&[kind][..], &(body.len() as u32).to_le_bytes(), &xxh3_64(&body).to_le_bytes()].concat();
    [&head[..], &(xxh3_64(&head) as u32).to_le_bytes(), &body].concat()
}
