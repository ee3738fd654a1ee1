//! Reading and writing a connection's streams.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
};

use quinn_proto::{ConnectionError, Dir, ReadError, StreamId, WriteError};
use tokio::io::{AsyncRead, ReadBuf};

use crate::Peer;

/// A stream, for a parser that awaits its bytes. One that was reset ends as any other.
pub struct StreamReader<'a> {
    peer: &'a mut Peer,
    stream: StreamId,
}

impl Peer {
    /// Hands over what has come on a stream, and tells whether more can come.
    pub fn read(&mut self, stream: StreamId, deliver: impl FnMut(&[u8])) -> bool {
        self.read_at_most(stream, usize::MAX, deliver)
    }

    pub fn reader(&mut self, stream: StreamId) -> StreamReader<'_> {
        StreamReader { peer: self, stream }
    }

    /// Gives how many of `bytes` the stream took, or `None` if it will never take any.
    pub fn write(&mut self, stream: StreamId, bytes: &[u8]) -> Option<usize> {
        match self.send_stream(stream).write(bytes) {
            Ok(taken) => Some(taken),
            Err(WriteError::Blocked) => Some(0),
            Err(WriteError::Stopped(_) | WriteError::ClosedStream) => None,
        }
    }

    /// Resolves when the stream has taken all of `bytes`, or will never take them.
    pub async fn write_all(
        &mut self,
        stream: StreamId,
        mut bytes: &[u8],
    ) -> Result<(), ConnectionError> {
        self.until(|peer| {
            bytes = &bytes[peer.write(stream, bytes).unwrap_or(bytes.len())..];
            bytes.is_empty().then_some(())
        })
        .await
    }

    /// Ends a stream, and resolves when the other end has all of it or wants no more.
    pub async fn finish(&mut self, stream: StreamId) -> Result<(), ConnectionError> {
        if self.send_stream(stream).finish().is_err() {
            return Ok(());
        }
        // quinn forgets a stream once all of it is acknowledged.
        self.until(|it| (it.send_stream(stream).stopped() != Ok(None)).then_some(())).await
    }

    pub async fn open_stream(&mut self, dir: Dir) -> Result<StreamId, ConnectionError> {
        self.until(|peer| peer.streams().open(dir)).await
    }

    pub async fn accept_stream(&mut self, dir: Dir) -> Result<StreamId, ConnectionError> {
        self.until(|peer| peer.streams().accept(dir)).await
    }

    fn read_at_most(
        &mut self,
        stream: StreamId,
        mut most: usize,
        mut deliver: impl FnMut(&[u8]),
    ) -> bool {
        let mut stream = self.recv_stream(stream);
        let Ok(mut chunks) = stream.read(true) else { return false };
        while most > 0 {
            match chunks.next(most) {
                Ok(Some(chunk)) => {
                    most -= chunk.bytes.len();
                    deliver(&chunk.bytes);
                }
                Err(ReadError::Blocked) => break,
                Ok(None) | Err(ReadError::Reset(_)) => return false,
            }
        }
        true
    }
}

impl AsyncRead for StreamReader<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        out: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let (stream, room) = (self.stream, out.remaining());
        let check = |peer: &mut Peer| {
            let is_open = peer.read_at_most(stream, room, |bytes| out.put_slice(bytes));
            (!is_open || room == 0 || out.remaining() < room).then_some(())
        };
        self.peer.poll_until(cx, check).map_err(io::Error::from)
    }
}
