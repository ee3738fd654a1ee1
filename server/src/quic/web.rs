//! WebTransport: the HTTP/3 session in which a browser has its stream and datagrams.
//!
//! A connection carries one session, requested on its first stream.

use std::{
    error::Error,
    sync::{Arc, OnceLock},
};

use gavel_protocol::{Close, CloseReason};
use quinn::{Connection, ConnectionError, RecvStream, SendStream, crypto::rustls::HandshakeData};
use tokio::io::AsyncReadExt;
use web_transport_proto::{
    Capsule, ConnectRequest, ConnectResponse, Frame, Http3CapsuleReader, Settings, SettingsError,
    VarInt, http::StatusCode,
};

pub(super) const ALPN: &[u8] = b"h3";
/// HTTP/3's control stream and QPACK's two, which a client must be able to open at once.
pub(super) const UNI_STREAMS: u32 = 3;
/// The request, and the game's stream.
const BIDI_STREAMS: u32 = 2;
const PATH: &str = "/play";
/// The id of the request's stream.
const SESSION_ID: VarInt = VarInt::from_u32(0);
/// A quarter of the session's id.
pub(super) const DATAGRAM_HEADER: &[u8] = &[0];
/// What is read of a client's settings, and of its capsules. The library sets no limit on either.
const MAX_CONTROL_BYTES: u64 = 4 << 10;
const MAX_REQUEST_BYTES: u64 = 16 << 10;
const H3_NO_ERROR: u32 = 0x100;

pub(super) type Fault = Box<dyn Error + Send + Sync>;

pub(super) struct Session {
    connection: Connection,
    response: SendStream,
    /// How the session ended, by whichever side was first.
    farewell: Arc<OnceLock<Close>>,
    /// To end any of HTTP/3's own streams is to break the connection.
    _critical: (SendStream, Vec<RecvStream>),
}

pub(super) fn is_spoken_on(connection: &Connection) -> bool {
    let handshake = connection.handshake_data().and_then(|it| it.downcast::<HandshakeData>().ok());
    handshake.is_some_and(|it| it.protocol.as_deref() == Some(ALPN))
}

impl Session {
    /// Waits on the client, so the caller sets a deadline.
    pub async fn accept(connection: &Connection) -> Result<Self, Fault> {
        connection.set_max_concurrent_bi_streams(BIDI_STREAMS.into());
        let mut control = connection.open_uni().await?;
        let mut settings = Settings::default();
        settings.enable_webtransport(1);
        settings.write(&mut control).await?;
        let theirs = await_settings(connection).await?;

        let (mut response, mut request) = connection.accept_bi().await?;
        let asked = ConnectRequest::read(&mut (&mut request).take(MAX_REQUEST_BYTES)).await?;
        if asked.url.path() != PATH {
            ConnectResponse::new(StatusCode::NOT_FOUND).write(&mut response).await?;
            response.finish()?;
            response.stopped().await?;
            return Err(format!("the only path is {PATH}").into());
        }
        ConnectResponse::OK.write(&mut response).await?;
        let farewell = Arc::default();
        tokio::spawn(await_farewell(connection.clone(), request, Arc::clone(&farewell)));
        let connection = connection.clone();
        Ok(Self { connection, response, farewell, _critical: (control, theirs) })
    }

    /// The game's stream, with its header read off.
    pub async fn accept_stream(&self) -> Result<(SendStream, RecvStream), Fault> {
        let (send, mut recv) = self.connection.accept_bi().await?;
        let header = (Frame(VarInt::read(&mut recv).await?), VarInt::read(&mut recv).await?);
        if header != (Frame::WEBTRANSPORT, SESSION_ID) {
            return Err("the second stream is not the session's".into());
        }
        Ok((send, recv))
    }

    /// How the client ended the session or its connection, if it did.
    pub fn farewell(&self) -> Option<Close> {
        // The code of a QUIC close is HTTP/3's here, and not a `CloseReason`.
        let has_left =
            matches!(self.connection.close_reason(), Some(ConnectionError::ApplicationClosed(_)));
        self.farewell.get().cloned().or_else(|| has_left.then(|| CloseReason::Left.into()))
    }

    /// A browser shows a page only a reason that came in a capsule, and only if the connection
    /// outlives it, even past the browser's answer. So this leaves the connection for the client to
    /// end, and the caller sets a deadline.
    pub async fn close(&mut self, close: &Close) {
        let _ = self.farewell.set(close.clone());
        let (code, reason) = (close.reason.code(), close.detail.clone());
        let (mut capsule, mut frame) = (Vec::new(), Vec::new());
        Capsule::CloseWebTransportSession { code, reason }.encode(&mut capsule);
        Frame::DATA.encode(&mut frame);
        VarInt::from_u32(capsule.len() as u32).encode(&mut frame);
        frame.extend(capsule);
        if self.response.write_all(&frame).await.is_ok() && self.response.finish().is_ok() {
            self.connection.closed().await;
        }
    }
}

/// Returns the streams that it had to look at. There are [`UNI_STREAMS`] at most, as none is let go.
async fn await_settings(connection: &Connection) -> Result<Vec<RecvStream>, Fault> {
    let mut streams = Vec::new();
    while streams.len() < UNI_STREAMS as usize {
        let mut stream = connection.accept_uni().await?;
        let settings = Settings::read(&mut (&mut stream).take(MAX_CONTROL_BYTES)).await;
        streams.push(stream);
        match settings {
            Ok(settings) if settings.supports_webtransport() > 0 => return Ok(streams),
            Ok(_) => break,
            Err(SettingsError::UnexpectedStreamType(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Err("this port serves only WebTransport".into())
}

/// Ends the connection when the client ends the session.
async fn await_farewell(
    connection: Connection,
    mut request: RecvStream,
    farewell: Arc<OnceLock<Close>>,
) {
    let mut capsules = Http3CapsuleReader::new((&mut request).take(MAX_CONTROL_BYTES));
    let said = loop {
        match capsules.read().await {
            Ok(Some(Capsule::CloseWebTransportSession { code, reason })) => {
                break Some(Close::from_wire(code.into(), reason.as_bytes()));
            }
            Ok(Some(_)) => {}
            Ok(None) | Err(_) => break None,
        }
    };
    let is_open = connection.close_reason().is_none();
    if let Some(close) = said.or_else(|| is_open.then(|| CloseReason::Left.into()))
        && farewell.set(close).is_ok()
    {
        connection.close(H3_NO_ERROR.into(), b"");
    }
}
