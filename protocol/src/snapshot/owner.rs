//! A character's private state, as the runs of bytes that differ from the baseline's.

use crate::{
    MAX_OWNER_STATE_BYTES,
    bits::{BitReader, BitWriter, Malformed, OUT_OF_RANGE},
};

const LENGTH_ORDER: u32 = 7;
const GAP_ORDER: u32 = 3;
const WORD: usize = 8;

/// Bytes past the end of `old` count as zero.
pub(super) fn write(bits: &mut BitWriter, old: &[u8], new: &[u8]) {
    if bits.flag(new.len() != old.len()) {
        bits.count(LENGTH_ORDER, new.len());
    }
    let differs = |at: usize| at < new.len() && new[at] != old.get(at).copied().unwrap_or(0);
    let mut done = 0;
    while let Some(start) = (equal_until(old, new, done)..new.len()).find(|&at| differs(at)) {
        // One equal byte costs no more than starting another run.
        let mut end = start + 1;
        while differs(end) || differs(end + 1) {
            end += 1;
        }
        bits.flag(true);
        bits.count(GAP_ORDER, start - done);
        bits.count(0, end - start - 1);
        new[start..end].iter().for_each(|&byte| bits.raw(u8::BITS, byte.into()));
        done = end;
    }
    bits.flag(false);
}

/// Skips whole words that are the same in both, which most are.
fn equal_until(old: &[u8], new: &[u8], from: usize) -> usize {
    let [old, new] = [old, new].map(|it| it.get(from..).unwrap_or_default().as_chunks::<WORD>().0);
    from + WORD * old.iter().zip(new).take_while(|(old, new)| old == new).count()
}

pub(super) fn read(bits: &mut BitReader, old: &[u8]) -> Result<Vec<u8>, Malformed> {
    let mut state = old.to_vec();
    if bits.flag()? {
        state.resize(bits.count(LENGTH_ORDER, MAX_OWNER_STATE_BYTES)?, 0);
    }
    let mut done = 0;
    while bits.flag()? {
        let start = done + bits.count(GAP_ORDER, state.len())?;
        done = start + bits.count(0, state.len())? + 1;
        for byte in state.get_mut(start..done).ok_or(OUT_OF_RANGE)? {
            *byte = bits.raw(u8::BITS)? as u8;
        }
    }
    Ok(state)
}
