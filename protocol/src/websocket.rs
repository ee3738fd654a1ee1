//! How a WebSocket carries a connection's datagrams, its stream and its close.
//!
//! Every message is binary, and its first byte is its kind.

use crate::{Close, CloseReason};

/// Where a client upgrades, on the server's HTTP address.
pub const PATH: &str = "/play";
/// What any QUIC path carries, so that a game plays alike on both.
pub const MAX_DATAGRAM_BYTES: usize = 1200;
/// The most of the stream that one message may hold.
pub const MAX_STREAM_BYTES: usize = 64 << 10;
/// Of a whole message, with its kind.
pub const MAX_FRAME_BYTES: usize = 1 + MAX_STREAM_BYTES;

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
const CLOSE: u8 = 2;

/// One WebSocket message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame<'a> {
    Datagram(&'a [u8]),
    /// The next bytes of the stream, cut anywhere.
    Stream(&'a [u8]),
    /// The last that an end sends.
    Close(Close),
}

impl<'a> Frame<'a> {
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Datagram(bytes) => [&[DATAGRAM], *bytes].concat(),
            Self::Stream(bytes) => [&[STREAM], *bytes].concat(),
            Self::Close(Close { reason, detail }) => {
                [&[CLOSE][..], &reason.code().to_le_bytes(), detail.as_bytes()].concat()
            }
        }
    }

    /// The error is what to close the connection with.
    pub fn decode(message: &'a [u8]) -> Result<Self, Close> {
        let malformed = |why| Close::new(CloseReason::Malformed, why);
        match message {
            [DATAGRAM, bytes @ ..] if bytes.len() <= MAX_DATAGRAM_BYTES => {
                Ok(Self::Datagram(bytes))
            }
            [STREAM, bytes @ ..] if bytes.len() <= MAX_STREAM_BYTES => Ok(Self::Stream(bytes)),
            [DATAGRAM | STREAM, ..] => Err(malformed("a WebSocket message is too long")),
            [CLOSE, rest @ ..] => {
                let (code, detail) =
                    rest.split_first_chunk().ok_or_else(|| malformed("a close has no code"))?;
                Ok(Self::Close(Close::from_wire(u32::from_le_bytes(*code).into(), detail)))
            }
            _ => Err(malformed("a WebSocket message is of an unknown kind")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_its_bytes() {
        for (frame, bytes) in [
            (Frame::Datagram(b"ab"), &b"\0ab"[..]),
            (Frame::Stream(b""), b"\x01"),
            (Frame::Close(Close::new(CloseReason::Kicked, "é")), b"\x02\x0b\0\0\0\xc3\xa9"),
        ] {
            assert_eq!(frame.encode(), bytes);
            assert_eq!(Frame::decode(bytes), Ok(frame));
        }
    }

    #[test]
    fn anything_else_is_malformed() {
        let (datagram, stream) = ([0; MAX_DATAGRAM_BYTES + 2], vec![1; MAX_FRAME_BYTES + 1]);
        for bytes in [&b""[..], b"\x03", b"\x02\0\0\0", &datagram, &stream] {
            assert_eq!(Frame::decode(bytes).unwrap_err().reason, CloseReason::Malformed);
        }
        assert!(Frame::decode(&datagram[1..]).is_ok() && Frame::decode(&stream[1..]).is_ok());
    }
}
