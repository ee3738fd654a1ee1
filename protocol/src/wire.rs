//! The one place that uses `bincode`. The crate is no longer maintained, so replacing it must
//! mean changing this file alone.

use bincode::{
    Decode,
    config::{self, Config},
    de::{Decoder, DecoderImpl, read::Reader},
    error::DecodeError,
    serde::Compat,
};
use serde::{Serialize, de::DeserializeOwned};

/// bincode counts what it decodes against this constant; [`read`] lowers it to suit the input.
const LIMIT: usize = usize::MAX / 2;

/// bincode counts an integer at its full width, and a `u128` may take a single byte.
const COUNTED_PER_BYTE: usize = size_of::<u128>();

/// Bytes that do not hold the expected value.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    #[error("malformed message: {0}")]
    Malformed(String),
    #[error("{0} stray bytes follow the message")]
    TrailingBytes(usize),
}

/// Appends `value` to `out`, with integers as short as their values allow.
pub fn encode_into(value: &impl Serialize, out: &mut Vec<u8>) {
    write(value, out, config::standard());
}

/// As bincode.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut out = Vec::new();
    encode_into(value, &mut out);
    out
}

/// Reads what [`encode`] wrote. The caller bounds the length of `bytes`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, WireError> {
    read(bytes, config::standard().with_limit::<LIMIT>())
}

/// Appends `value` with integers at full width. Fields then keep their offsets from one tick to
/// the next, which suits a byte-wise delta.
pub fn encode_fixed_into(value: &impl Serialize, out: &mut Vec<u8>) {
    write(value, out, config::legacy());
}

/// Reads what [`encode_fixed_into`] wrote.
pub fn decode_fixed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, WireError> {
    read(bytes, config::legacy().with_limit::<LIMIT>())
}

fn write(value: &impl Serialize, out: &mut Vec<u8>, config: impl Config) {
    bincode::serde::encode_into_std_write(value, out, config)
        .expect("writing to a Vec cannot fail, and Gavel's types know their lengths");
}

/// bincode allocates a string's claimed length before it reads a byte of it, unless that passes
/// its limit. So all of the limit is used up first, but for what `bytes` could really hold.
/// Sequences need no such care: serde reserves at most 1 MiB for one, whatever it claims.
fn read<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<T, WireError> {
    let mut decoder = DecoderImpl::new(Unread(bytes), config, ());
    let Compat(value) = decoder
        .claim_bytes_read(LIMIT.saturating_sub(bytes.len().saturating_mul(COUNTED_PER_BYTE)))
        .and_then(|()| Compat::decode(&mut decoder))
        .map_err(|error| WireError::Malformed(error.to_string()))?;
    match decoder.reader().0.len() {
        0 => Ok(value),
        stray => Err(WireError::TrailingBytes(stray)),
    }
}

/// bincode's own slice reader does not tell how much is left.
struct Unread<'a>(&'a [u8]);

impl Reader for Unread<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<(), DecodeError> {
        let Some(taken) = self.0.split_off(..bytes.len()) else {
            return Err(DecodeError::UnexpectedEnd { additional: bytes.len() - self.0.len() });
        };
        bytes.copy_from_slice(taken);
        Ok(())
    }
}
