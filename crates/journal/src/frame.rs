//! Records as checksummed bytes.
//!
//! A file is [`MAGIC`], the format's version in 4 bytes, and then frames. A frame is its kind (1
//! byte), its body's length (4), the body's XXH3 (8), the low half of the XXH3 of those 13 bytes
//! (4), and the body: deflated CBOR. All is little-endian. The head has a checksum of its own, so
//! that a damaged length does not pass for a file that was cut short.

use std::io::{self, Read};

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) const MAGIC: &[u8; 8] = b"GAVELJNL";
pub(crate) const HEADER: u8 = b'H';
pub(crate) const GAME: u8 = b'G';
pub(crate) const CHECKPOINT: u8 = b'C';
pub(crate) const TICKS: u8 = b'T';
pub(crate) const END: u8 = b'E';

const CHECKED_BYTES: usize = 13;
const HEAD_BYTES: usize = CHECKED_BYTES + 4;
/// The limit on a body, deflated or not.
const MAX_BODY_BYTES: usize = 128 << 20;
const FASTEST: u8 = 1;

pub(crate) struct Frame {
    pub kind: u8,
    body: Vec<u8>,
}

pub(crate) enum FrameError {
    /// The bytes end within a frame.
    CutShort,
    Damaged(String),
    Io(io::Error),
}

impl From<io::Error> for FrameError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub(crate) fn write(kind: u8, value: &impl Serialize, out: &mut Vec<u8>) -> io::Result<()> {
    let mut plain = Vec::with_capacity(16 << 10);
    ciborium::into_writer(value, &mut plain).map_err(io::Error::other)?;
    let body = miniz_oxide::deflate::compress_to_vec(&plain, FASTEST);
    if plain.len().max(body.len()) > MAX_BODY_BYTES {
        return Err(io::Error::other(format!("a record is over {} MiB", MAX_BODY_BYTES >> 20)));
    }
    let start = out.len();
    out.push(kind);
    out.extend((body.len() as u32).to_le_bytes());
    out.extend(xxh3_64(&body).to_le_bytes());
    out.extend((xxh3_64(&out[start..]) as u32).to_le_bytes());
    out.extend(body);
    Ok(())
}

impl Frame {
    /// None where the bytes end between two frames.
    pub fn read(source: &mut impl Read) -> Result<Option<Self>, FrameError> {
        let head = read_up_to(HEAD_BYTES, source)?;
        if head.len() < HEAD_BYTES {
            return if head.is_empty() { Ok(None) } else { Err(FrameError::CutShort) };
        }
        let number = |from: usize, to: usize| {
            head[from..to].iter().rev().fold(0, |sum: u64, &byte| sum << 8 | u64::from(byte))
        };
        if !has_valid_head(&head) {
            return Err(classify_damage(&head, source, "its head does not match its checksum"));
        }
        let length = number(1, 5) as usize;
        if length > MAX_BODY_BYTES {
            return Err(FrameError::Damaged(format!("it is over {} MiB", MAX_BODY_BYTES >> 20)));
        }
        let body = read_up_to(length, source)?;
        if body.len() < length {
            Err(FrameError::CutShort)
        } else if number(5, CHECKED_BYTES) != xxh3_64(&body) {
            Err(classify_damage(&body, source, "its body does not match its checksum"))
        } else {
            Ok(Some(Self { kind: head[0], body }))
        }
    }

    /// Every frame that passes its checksums, wherever it begins.
    pub fn scan_intact(mut bytes: &[u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            loop {
                bytes = &bytes[bytes.windows(HEAD_BYTES).position(has_valid_head)?..];
                let frame = Self::read(&mut &*bytes).ok().flatten();
                bytes = &bytes[frame.as_ref().map_or(1, |it| it.size() as usize)..];
                if frame.is_some() {
                    return frame;
                }
            }
        })
    }

    pub fn size(&self) -> u64 {
        (HEAD_BYTES + self.body.len()) as u64
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, String> {
        let plain = miniz_oxide::inflate::decompress_to_vec_with_limit(&self.body, MAX_BODY_BYTES);
        ciborium::from_reader(&plain.map_err(|it| it.to_string())?[..]).map_err(|it| it.to_string())
    }
}

fn has_valid_head(head: &[u8]) -> bool {
    let (checked, sum) = head.split_at(CHECKED_BYTES);
    sum == (xxh3_64(checked) as u32).to_le_bytes()
}

fn read_up_to(length: usize, source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// After a power cut, a file may have its full length with zeros for what never reached the disk.
/// They may begin at any byte of a record.
fn classify_damage(faulty: &[u8], rest: &mut impl Read, cause: &str) -> FrameError {
    let mut is_blank = faulty.ends_with(&[0]);
    while is_blank {
        match read_up_to(64 << 10, rest) {
            Ok(more) if more.is_empty() => return FrameError::CutShort,
            Ok(more) => is_blank = more.iter().all(|&byte| byte == 0),
            Err(error) => return error.into(),
        }
    }
    FrameError::Damaged(cause.to_owned())
}
