//! A character's private state, as the runs of bytes that differ from the baseline's.
//!
//! Bytes past the end of the baseline count as zero, so unused room costs nothing. A difference
//! that is too long for one snapshot is cut short, and later snapshots build on what arrived.

use std::ops::Range;

use super::MAX_OWNER_DELTA_BYTES;
use crate::{
    MAX_OWNER_STATE_BYTES,
    bits::{BitReader, BitWriter, Malformed, OUT_OF_RANGE, unsigned_length},
};

const LENGTH_ORDER: u32 = 7;
const GAP_ORDER: u32 = 3;
const WORD: usize = 8;
/// A shorter difference than this is not worth the search for bytes that have moved.
const SEARCH_FROM_BITS: usize = 8 * 96;
const INDEX_BITS: u32 = 12;

/// Bytes that are sent as they are.
struct Run {
    bytes: Range<usize>,
    /// Where the baseline has the bytes that follow, if they have moved, as in a list that has
    /// lost an item.
    jump: Option<usize>,
}

impl Run {
    /// At most, after a run that ended at `done`.
    fn bits(&self, done: usize) -> usize {
        2 + unsigned_length(GAP_ORDER, self.bytes.start - done)
            + unsigned_length(0, self.bytes.len())
            + 8 * self.bytes.len()
            + self.jump.map_or(0, |to| unsigned_length(LENGTH_ORDER, to))
    }
}

/// Returns how many bytes of `new` it told.
pub(super) fn write(bits: &mut BitWriter, old: &[u8], new: &[u8]) -> usize {
    let mut runs = find_runs(old, new, |_| None);
    if total_bits(&runs) > SEARCH_FROM_BITS {
        let moved = find_runs(old, new, index(old));
        runs = std::cmp::min_by_key(runs, moved, |it| total_bits(it));
    }
    let told = cut_to_fit(&mut runs).unwrap_or(new.len());
    let (has_jumps, is_partial) = (runs.iter().any(|it| it.jump.is_some()), told < new.len());
    if bits.flag(told != old.len() || has_jumps || is_partial) {
        bits.count(LENGTH_ORDER, told);
        bits.flag(has_jumps);
        bits.flag(is_partial);
    }
    let mut done = 0;
    for Run { bytes, jump } in runs {
        bits.flag(true);
        bits.count(GAP_ORDER, bytes.start - done);
        bits.count(0, bytes.len() - 1);
        done = bytes.end;
        new[bytes].iter().for_each(|&byte| bits.raw(u8::BITS, byte.into()));
        if has_jumps && bits.flag(jump.is_some()) {
            bits.count(LENGTH_ORDER, jump.unwrap_or_default());
        }
    }
    bits.flag(false);
    told
}

/// The bytes told, and whether they are only the first part of the state.
pub(super) fn read(bits: &mut BitReader, mut old: &[u8]) -> Result<(Vec<u8>, bool), Malformed> {
    let (length, has_jumps, is_partial) = match bits.flag()? {
        true => (bits.count(LENGTH_ORDER, MAX_OWNER_STATE_BYTES)?, bits.flag()?, bits.flag()?),
        false => (old.len(), false, false),
    };
    let (baseline, mut state, mut done) = (old, vec![0; length], 0);
    loop {
        let end = if bits.flag()? { Some(done + bits.count(GAP_ORDER, length)?) } else { None };
        let same = state.get_mut(done..end.unwrap_or(length)).ok_or(OUT_OF_RANGE)?;
        let known = same.len().min(old.len());
        same[..known].copy_from_slice(&old[..known]);
        let Some(start) = end else { return Ok((state, is_partial)) };
        let end = start + bits.count(0, length)? + 1;
        for byte in state.get_mut(start..end).ok_or(OUT_OF_RANGE)? {
            *byte = bits.raw(u8::BITS)? as u8;
        }
        old = match has_jumps && bits.flag()? {
            true => &baseline[bits.count(LENGTH_ORDER, baseline.len())?..],
            false => skip(old, end - done),
        };
        done = end;
    }
}

/// `find` gives a place in `baseline` that begins as some bytes do.
fn find_runs(baseline: &[u8], new: &[u8], find: impl Fn(&[u8]) -> Option<usize>) -> Vec<Run> {
    let (mut runs, mut old, mut done) = (Vec::new(), baseline, 0);
    loop {
        let differs = |at: usize| at < new.len() && new[at] != *old.get(at - done).unwrap_or(&0);
        let unsure = done + equal_words(old, &new[done..]);
        let Some(start) = (unsure..new.len()).find(|&at| differs(at)) else { return runs };
        let (mut end, mut jump) = (start + 1, find(&new[start..]));
        // One equal byte costs no more than starting another run.
        while jump.is_none() && (differs(end) || differs(end + 1)) {
            (end, jump) = (end + 1, find(&new[end..]));
        }
        let jump = jump.map(|last_sent| last_sent + 1);
        old = jump.map_or(skip(old, end - done), |to| &baseline[to..]);
        done = end;
        runs.push(Run { bytes: start..end, jump });
    }
}

fn skip(bytes: &[u8], count: usize) -> &[u8] {
    bytes.get(count..).unwrap_or_default()
}

/// The length of the whole words that begin both, which most bytes are in.
fn equal_words(old: &[u8], new: &[u8]) -> usize {
    let [old, new] = [old, new].map(|it| it.as_chunks::<WORD>().0);
    WORD * old.iter().zip(new).take_while(|(old, new)| old == new).count()
}

/// Looks up where `old` has the first word of some bytes. It misses the few whose hashes collide.
fn index(old: &[u8]) -> impl Fn(&[u8]) -> Option<usize> {
    let slot = |word: &[u8; WORD]| {
        (u64::from_le_bytes(*word).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS))
            as usize
    };
    let mut places = vec![0_u16; 1 << INDEX_BITS];
    for (at, word) in (0..old.len()).rev().filter_map(|at| Some((at, old[at..].first_chunk()?))) {
        places[slot(word)] = at as u16;
    }
    move |bytes| {
        let word = bytes.first_chunk()?;
        Some(usize::from(places[slot(word)])).filter(|&at| old[at..].starts_with(word))
    }
}

fn total_bits(runs: &[Run]) -> usize {
    runs.iter().fold((0, 0), |(sum, done), run| (sum + run.bits(done), run.bytes.end)).0
}

/// Keeps what fits in one snapshot. If that is not all, returns how many bytes it then tells.
fn cut_to_fit(runs: &mut Vec<Run>) -> Option<usize> {
    let (mut room, mut done) = (8 * MAX_OWNER_DELTA_BYTES, 0);
    for (at, run) in runs.iter_mut().enumerate() {
        let Some(left) = room.checked_sub(run.bits(done)) else {
            let told = run.bytes.end.saturating_sub((run.bits(done) - room).div_ceil(8));
            (run.bytes.end, run.jump) = (told.max(run.bytes.start), None);
            let (told, kept) = (run.bytes.end, at + usize::from(!run.bytes.is_empty()));
            runs.truncate(kept);
            return Some(told);
        };
        (room, done) = (left, run.bytes.end);
    }
    None
}
