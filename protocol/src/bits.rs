//! Bit streams, most significant bit first, with Exp-Golomb and Rice codes.
//!
//! Either code of order `k` takes `k + 1` bits for a value below `2^k`. Exp-Golomb takes two more
//! each time the range doubles. Rice takes one more for each further `2^k`, which is shorter where
//! the spread is known.

use bitstream_io::{BigEndian, BitRead, BitWrite};

/// Bytes that no honest peer sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(crate) &'static str);

const TRUNCATED: Malformed = Malformed("it ends too soon");
pub(crate) const OUT_OF_RANGE: Malformed = Malformed("a number is out of range");

/// A capped code gives up after this many doublings and holds the value raw.
const CAPPED_DOUBLINGS: u32 = 3;
/// A Rice code does so after this many steps.
const RICE_STEPS: u32 = 10;

pub(crate) fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

pub(crate) fn unzigzag(code: u32) -> i32 {
    (code >> 1) as i32 ^ -((code & 1) as i32)
}

/// The bits that [`BitWriter::count`] takes.
pub(crate) fn unsigned_length(order: u32, value: usize) -> usize {
    (2 * (value + (1 << order)).ilog2() + 1 - order) as usize
}

/// The bits that [`BitWriter::capped`] takes.
pub(crate) fn capped_length(order: u32, width: u32, value: u32) -> u32 {
    match ((value >> order) + 1).ilog2() {
        doublings @ ..CAPPED_DOUBLINGS => 2 * doublings + 1 + order,
        _ => CAPPED_DOUBLINGS + width,
    }
}

/// The bits that [`BitWriter::rice`] takes.
pub(crate) fn rice_length(order: u32, width: u32, value: u32) -> u32 {
    match value >> order {
        steps @ ..RICE_STEPS => steps + 1 + order,
        _ => RICE_STEPS + width,
    }
}

/// Gathers bits into words, since a write costs nearly the same however short it is.
pub(crate) struct BitWriter<'a> {
    stream: bitstream_io::BitWriter<&'a mut Vec<u8>, BigEndian>,
    /// Its low `held` bits are yet to be written.
    word: u64,
    held: u32,
}

impl<'a> BitWriter<'a> {
    /// Appends to `out`. The last bits reach it in [`Self::finish`].
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { stream: bitstream_io::BitWriter::new(out), word: 0, held: 0 }
    }

    /// Writes `bit` and returns it, for the `if` that writes what it announces.
    pub fn flag(&mut self, bit: bool) -> bool {
        self.raw(1, bit.into());
        bit
    }

    /// The low `width` bits of `value`.
    pub fn raw(&mut self, width: u32, value: u64) {
        if self.held + width > u64::BITS {
            self.flush();
        }
        let low = value & u64::MAX.unbounded_shr(u64::BITS - width);
        (self.word, self.held) = (self.word.unbounded_shl(width) | low, self.held + width);
    }

    pub fn unsigned(&mut self, order: u32, value: u32) {
        let shifted = u64::from(value) + (1 << order);
        let top = shifted.ilog2();
        let (zeros, digits) = (top - order, top + 1);
        // One write costs half as much as two, and all but the longest code fit in one.
        let apart = (zeros + digits).saturating_sub(u64::BITS);
        self.raw(apart, 0);
        self.raw(zeros + digits - apart, shifted);
    }

    pub fn signed(&mut self, order: u32, value: i32) {
        self.unsigned(order, zigzag(value));
    }

    /// A length or an index, all of which are far below 2^32.
    pub fn count(&mut self, order: u32, value: usize) {
        self.unsigned(order, value as u32);
    }

    /// For a value of `width` bits that is mostly small, and otherwise could be anything.
    pub fn capped(&mut self, order: u32, width: u32, value: u32) {
        if value < ((1 << CAPPED_DOUBLINGS) - 1) << order {
            self.unsigned(order, value);
        } else {
            self.raw(CAPPED_DOUBLINGS, 0);
            self.raw(width, value.into());
        }
    }

    /// For a value of `width` bits that is seldom many times `2^order`.
    pub fn rice(&mut self, order: u32, width: u32, value: u32) {
        let code = match value >> order {
            ..RICE_STEPS => 1 << order | value & ((1 << order) - 1),
            _ => value,
        };
        self.raw(rice_length(order, width, value), code.into());
    }

    /// Pads with zeros to a whole byte.
    pub fn finish(mut self) {
        self.flush();
        self.stream.byte_align().expect("writing to a Vec cannot fail");
    }

    fn flush(&mut self) {
        self.stream.write_var(self.held, self.word).expect("each value was cut to its width");
        (self.word, self.held) = (0, 0);
    }
}

pub(crate) struct BitReader<'a>(bitstream_io::BitReader<&'a [u8], BigEndian>);

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bitstream_io::BitReader::new(bytes))
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        self.0.read_bit().map_err(|_| TRUNCATED)
    }

    pub fn raw(&mut self, width: u32) -> Result<u64, Malformed> {
        self.0.read_var(width).map_err(|_| TRUNCATED)
    }

    pub fn unsigned(&mut self, order: u32) -> Result<u32, Malformed> {
        let doublings = self.zeros(u32::BITS + 1)?.ok_or(OUT_OF_RANGE)?;
        self.after_prefix(order, doublings)
    }

    pub fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        self.unsigned(order).map(unzigzag)
    }

    pub fn count(&mut self, order: u32, max: usize) -> Result<usize, Malformed> {
        Some(self.unsigned(order)? as usize).filter(|&count| count <= max).ok_or(OUT_OF_RANGE)
    }

    pub fn capped(&mut self, order: u32, width: u32) -> Result<u32, Malformed> {
        match self.zeros(CAPPED_DOUBLINGS)? {
            Some(doublings) => self.after_prefix(order, doublings),
            None => Ok(self.raw(width)? as u32),
        }
    }

    pub fn rice(&mut self, order: u32, width: u32) -> Result<u32, Malformed> {
        match self.zeros(RICE_STEPS)? {
            Some(steps) => Ok(steps << order | self.raw(order)? as u32),
            None => Ok(self.raw(width)? as u32),
        }
    }

    /// The bytes after the padding.
    pub fn rest(mut self) -> Result<&'a [u8], Malformed> {
        while !self.0.byte_aligned() {
            if self.flag()? {
                return Err(Malformed("its padding is not zero"));
            }
        }
        Ok(self.0.into_reader())
    }

    pub fn finish(self) -> Result<(), Malformed> {
        if self.rest()?.is_empty() { Ok(()) } else { Err(Malformed("stray bytes follow it")) }
    }

    /// Counts zeros up to a one, or gives up after `limit` of them.
    fn zeros(&mut self, limit: u32) -> Result<Option<u32>, Malformed> {
        for zeros in 0..limit {
            if self.flag()? {
                return Ok(Some(zeros));
            }
        }
        Ok(None)
    }

    fn after_prefix(&mut self, order: u32, doublings: u32) -> Result<u32, Malformed> {
        let top = order + doublings;
        u32::try_from((1 << top | self.raw(top)?) - (1 << order)).map_err(|_| OUT_OF_RANGE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_codes_read_back_and_are_as_long_as_reckoned() {
        const WIDTH: u32 = 14;
        for (order, value) in (0..WIDTH).flat_map(|k| (0..1 << WIDTH).map(move |it| (k, it))) {
            // Eight of a code take as many bytes as one takes bits.
            let mut bytes = Vec::new();
            let mut bits = BitWriter::new(&mut bytes);
            for _ in 0..8 {
                bits.rice(order, WIDTH, value);
                bits.capped(order, WIDTH, value);
            }
            bits.finish();
            let length = rice_length(order, WIDTH, value) + capped_length(order, WIDTH, value);
            assert_eq!(bytes.len(), length as usize, "{value} in order {order}");
            let mut bits = BitReader::new(&bytes);
            assert_eq!([bits.rice(order, WIDTH), bits.capped(order, WIDTH)], [Ok(value); 2]);
        }
    }
}
