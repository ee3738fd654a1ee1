//! The WebSocket protocol between two buffers, so that the pump decides when the socket is used.

use std::io::{self, Read, Write};

use gavel_protocol::{Close, CloseReason, websocket::MAX_FRAME_BYTES};
use tungstenite::{
    Error, Message,
    protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext, frame::coding::CloseCode},
};

/// The most that is read at once.
pub(crate) const READ_BYTES: usize = 4 << 10;

pub(crate) struct Codec {
    context: WebSocketContext,
    /// What is to be written to the socket. Reading adds the answers to pings.
    pub output: Vec<u8>,
}

struct Buffers<'a, 'b> {
    input: &'a mut &'b [u8],
    output: &'a mut Vec<u8>,
}

impl Codec {
    pub fn new(role: Role) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BYTES)
            .write_buffer_size(0)
            .max_frame_size(Some(MAX_FRAME_BYTES))
            .max_message_size(Some(MAX_FRAME_BYTES));
        Self { context: WebSocketContext::new(role, Some(config)), output: Vec::new() }
    }

    /// The next message, or none once all of `input` is taken.
    pub fn read(&mut self, input: &mut &[u8]) -> Result<Option<Message>, Close> {
        match self.context.read(&mut Buffers { input, output: &mut self.output }) {
            Ok(message) => Ok(Some(message)),
            Err(Error::Io(_)) => Ok(None),
            Err(error) => Err(Close::new(CloseReason::Malformed, error.to_string())),
        }
    }

    /// Nothing is written after a close.
    pub fn write(&mut self, message: Message) {
        let buffers = &mut Buffers { input: &mut &[][..], output: &mut self.output };
        let _ = self.context.write(buffers, message);
    }

    /// Begins the protocol's own close, or answers the other end's.
    pub fn close(&mut self) {
        let frame = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        let buffers = &mut Buffers { input: &mut &[][..], output: &mut self.output };
        let _ = self.context.close(buffers, Some(frame));
    }
}

impl Read for Buffers<'_, '_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.input.is_empty() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.input.read(into)
    }
}

impl Write for Buffers<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
