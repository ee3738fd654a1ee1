//! The one place that uses `bincode`. The crate is no longer maintained, so replacing it must
//! mean changing this file alone.

use bincode::config::{self, Config};
use serde::{Serialize, de::DeserializeOwned};

/// Bytes that do not hold the expected value.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut out = Vec::new();
    encode_into(value, &mut out);
    out
}

/// Reads what [`encode`] wrote. The caller bounds the length of `bytes`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, WireError> {
    read(bytes, config::standard())
}

/// Appends `value` with integers at full width. Fields then keep their offsets from one tick to
/// the next, which suits a byte-wise delta.
pub fn encode_fixed_into(value: &impl Serialize, out: &mut Vec<u8>) {
    write(value, out, config::legacy());
}

/// Reads what [`encode_fixed_into`] wrote.
pub fn decode_fixed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, WireError> {
    read(bytes, config::legacy())
}

fn write(value: &impl Serialize, out: &mut Vec<u8>, config: impl Config) {
    bincode::serde::encode_into_std_write(value, out, config)
        .expect("writing to a Vec cannot fail, and Gavel's types know their lengths");
}

fn read<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<T, WireError> {
    let (value, used) = bincode::serde::borrow_decode_from_slice(bytes, config)
        .map_err(|error| WireError::Malformed(error.to_string()))?;
    match bytes.len() - used {
        0 => Ok(value),
        stray => Err(WireError::TrailingBytes(stray)),
    }
}
