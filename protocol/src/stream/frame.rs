//! Cuts a stream into frames: a length in LEB128, then that many bytes.

use std::mem;

use super::StreamError;

const MORE: u8 = 0x80;
const DIGIT_BITS: u32 = 7;
const MAX_DIGITS: u32 = 4;

/// Appends the frame that holds `parts`, one after another.
pub(super) fn write_frame<'a>(parts: impl Iterator<Item = &'a [u8]> + Clone, out: &mut Vec<u8>) {
    let mut length: usize = parts.clone().map(<[u8]>::len).sum();
    while length >= usize::from(MORE) {
        out.push(length as u8 | MORE);
        length >>= DIGIT_BITS;
    }
    out.push(length as u8);
    parts.for_each(|part| out.extend_from_slice(part));
}

/// Holds at most one frame, and only as much of it as has really arrived.
#[derive(Debug, Default)]
pub(super) struct FrameReader {
    length: usize,
    digits: u32,
    length_known: bool,
    body: Vec<u8>,
}

impl FrameReader {
    /// Takes from `bytes` up to the end of a frame, and returns the frame if that was reached.
    pub fn read(&mut self, bytes: &mut &[u8], max: usize) -> Result<Option<Vec<u8>>, StreamError> {
        while !self.length_known {
            let Some(&digit) = bytes.split_off_first() else { return Ok(None) };
            if self.digits == MAX_DIGITS {
                return Err(StreamError::TooLong(max));
            }
            self.length |= usize::from(digit & !MORE) << (DIGIT_BITS * self.digits);
            if self.length > max {
                return Err(StreamError::TooLong(max));
            }
            self.digits += 1;
            self.length_known = digit & MORE == 0;
        }
        let (taken, rest) = bytes.split_at(bytes.len().min(self.length - self.body.len()));
        self.body.extend_from_slice(taken);
        *bytes = rest;
        Ok((self.body.len() == self.length).then(|| mem::take(self).body))
    }
}
