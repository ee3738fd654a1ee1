//! A connection of either transport, on which a test says what it likes.

use std::{io::ErrorKind, net::TcpStream, time::Duration};

use gavel_client_sim::quic::Transport;
use gavel_protocol::{Close, websocket::Frame};
use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use tokio::time::sleep;
use tungstenite::{Error, HandshakeError, Message, WebSocket, client::ClientRequestBuilder};

use super::{PATIENCE, Server, connect_bare};

pub enum Raw {
    /// Its stream is opened by the first write.
    Quic(Connection, Option<(SendStream, RecvStream)>),
    WebSocket(Box<RawSocket>),
}

pub struct RawSocket {
    pub socket: WebSocket<TcpStream>,
    has_heard: bool,
    close: Option<Close>,
}

impl Raw {
    /// Over the server's transport. None if it is refused.
    pub async fn connect(server: &Server) -> Option<Self> {
        if server.transport == Transport::WebSocket {
            return Self::upgrade(server, &[]).ok();
        }
        let connection = connect_bare(server.quic).await.ok()?;
        // The server's side of the handshake ends later, and no reason can be sent before.
        while connection.stats().frame_rx.handshake_done == 0 && connection.close_reason().is_none()
        {
            sleep(Duration::from_millis(5)).await;
        }
        Some(Self::Quic(connection, None))
    }

    /// Opens a WebSocket with these headers, or gives the status of the refusal.
    pub fn upgrade(server: &Server, headers: &[(&str, &str)]) -> Result<Self, u16> {
        let request =
            ClientRequestBuilder::new(format!("ws://{}/play", server.http).parse().unwrap());
        let request =
            headers.iter().fold(request, |it, &(name, value)| it.with_header(name, value));
        let stream = TcpStream::connect(server.http).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => {
                socket.get_ref().set_nonblocking(true).unwrap();
                Ok(Self::WebSocket(Box::new(RawSocket { socket, has_heard: false, close: None })))
            }
            Err(HandshakeError::Failure(Error::Http(answer))) => Err(answer.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        match self {
            Self::Quic(connection, stream) => {
                if stream.is_none() {
                    *stream = Some(connection.open_bi().await.unwrap());
                }
                stream.as_mut().unwrap().0.write_all(bytes).await.unwrap();
            }
            Self::WebSocket(it) => it.send(Message::binary(Frame::Stream(bytes).encode())),
        }
    }

    pub async fn send_datagram(&mut self, bytes: Vec<u8>) {
        match self {
            Self::Quic(connection, _) => _ = connection.send_datagram_wait(bytes.into()).await,
            Self::WebSocket(it) => it.send(Message::binary(Frame::Datagram(&bytes).encode())),
        }
    }

    /// Waits for the first of the server's stream.
    pub async fn admitted(&mut self) {
        match self {
            Self::Quic(_, stream) => stream.as_mut().unwrap().1.read_exact(&mut [0]).await.unwrap(),
            Self::WebSocket(it) => it.until(|it| it.has_heard).await,
        }
    }

    pub fn is_closed(&mut self) -> bool {
        match self {
            Self::Quic(connection, _) => connection.close_reason().is_some(),
            Self::WebSocket(it) => {
                it.read();
                it.close.is_some()
            }
        }
    }

    /// Waits for the server to close it.
    pub async fn closed(&mut self) -> Close {
        match self {
            Self::Quic(connection, _) => match connection.closed().await {
                ConnectionError::ApplicationClosed(close) => {
                    Close::from_wire(close.error_code.into_inner(), &close.reason)
                }
                other => panic!("closed without a reason: {other}"),
            },
            Self::WebSocket(it) => {
                it.until(|it| it.close.is_some()).await;
                it.close.clone().unwrap()
            }
        }
    }
}

impl RawSocket {
    /// What the socket does not take now goes with the next read.
    pub fn send(&mut self, message: Message) {
        let _ = self.socket.send(message);
    }

    fn read(&mut self) {
        let _ = self.socket.flush();
        while self.close.is_none() {
            match self.socket.read() {
                Ok(Message::Binary(message)) => match Frame::decode(&message).unwrap() {
                    Frame::Close(close) => self.close = Some(close),
                    _ => self.has_heard = true,
                },
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return,
                Err(error) => panic!("closed without a reason: {error}"),
            }
        }
    }

    async fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            assert_eq!(self.close, None);
            sleep(Duration::from_millis(5)).await;
            self.read();
        }
    }
}
