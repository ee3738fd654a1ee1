//! WebTransport: the HTTP/3 session in which a browser has its stream and datagrams.
//!
//! A connection carries one session, requested on its first stream.

use std::{
    error::Error,
    pin::pin,
    task::{Context, Poll, Waker},
};

use gavel_protocol::{Close, CloseReason, websocket::PATH};
use gavel_quic::Peer;
use quinn_proto::{Dir, StreamId, crypto::rustls::HandshakeData};
use tokio::{io::AsyncReadExt, task::unconstrained, time::timeout};
use web_transport_proto::{
    Capsule, ConnectRequest, ConnectResponse, Frame, Http3CapsuleReader, Settings, SettingsError,
    VarInt, http::StatusCode,
};

use crate::{access::ForbiddenOrigin, context::ServerContext};

pub(super) const ALPN: &[u8] = b"h3";
/// HTTP/3's control stream and QPACK's two, which a client must be able to open at once.
pub(super) const UNI_STREAMS: u32 = 3;
/// The request, and the game's stream.
const BIDI_STREAMS: u32 = 2;
/// The id of the request's stream.
const SESSION_ID: VarInt = VarInt::from_u32(0);
/// A quarter of the session's id.
pub(super) const DATAGRAM_HEADER: &[u8] = &[0];
/// What is read of a client's settings, and of its capsules. The library sets no limit on either.
const MAX_CONTROL_BYTES: usize = 4 << 10;
/// The times that capsules may come. All are read again each time.
const MAX_CAPSULE_READS: u32 = 8;
const MAX_REQUEST_BYTES: u64 = 16 << 10;
pub(super) const H3_NO_ERROR: quinn_proto::VarInt = quinn_proto::VarInt::from_u32(0x100);

pub(super) type WebError = Box<dyn Error + Send + Sync>;

pub(super) struct Session {
    request: StreamId,
    /// All that has followed the request.
    capsules: Vec<u8>,
    reads: u32,
    /// The client has ended it.
    is_over: bool,
}

pub(super) fn is_negotiated(peer: &Peer) -> bool {
    let handshake = peer.crypto_session().handshake_data();
    let handshake = handshake.and_then(|it| it.downcast::<HandshakeData>().ok());
    handshake.is_some_and(|it| it.protocol.as_deref() == Some(ALPN))
}

impl Session {
    /// Waits on the client, so the caller sets a deadline.
    pub async fn accept(peer: &mut Peer, context: &ServerContext) -> Result<Self, WebError> {
        peer.set_max_concurrent_streams(Dir::Bi, BIDI_STREAMS.into());
        let (mut settings, mut bytes) = (Settings::default(), Vec::new());
        settings.enable_webtransport(1);
        settings.encode(&mut bytes);
        let control = peer.open_stream(Dir::Uni).await?;
        peer.write_all(control, &bytes).await?;
        await_settings(peer).await?;

        let request = peer.accept_stream(Dir::Bi).await?;
        let asked = ConnectRequest::read(&mut peer.reader(request).take(MAX_REQUEST_BYTES)).await?;
        let own = (asked.url.host_str().unwrap_or_default(), Some(context.http_port));
        let refusal: Option<(_, WebError)> = if asked.url.path() != PATH {
            Some((StatusCode::NOT_FOUND, format!("the only path is {PATH}").into()))
        } else if !context.config.allowed_origins.allow(&asked.headers, Some(own)) {
            Some((StatusCode::FORBIDDEN, ForbiddenOrigin.into()))
        } else {
            None
        };
        bytes.clear();
        let status = refusal.as_ref().map_or(StatusCode::OK, |it| it.0);
        ConnectResponse::new(status).encode(&mut bytes)?;
        peer.write_all(request, &bytes).await?;
        if let Some((_, why)) = refusal {
            // The refusal is the cause, whether or not the client stays to acknowledge it.
            let _ = timeout(super::link::LINGER, peer.finish(request)).await;
            return Err(why);
        }
        Ok(Self { request, capsules: Vec::new(), reads: 0, is_over: false })
    }

    /// The game's stream, with its header read off.
    pub async fn accept_stream(&mut self, peer: &mut Peer) -> Result<StreamId, WebError> {
        let opened = peer.until(|peer| match self.poll_close(peer) {
            Some(_) => Some(None),
            None => peer.streams().accept(Dir::Bi).map(Some),
        });
        let stream = opened.await?.ok_or("the session ended before its stream")?;
        let reader = &mut peer.reader(stream);
        let header = (Frame(VarInt::read(reader).await?), VarInt::read(reader).await?);
        if header != (Frame::WEBTRANSPORT, SESSION_ID) {
            return Err("the second stream is not the session's".into());
        }
        Ok(stream)
    }

    /// How the client ended the session, if it did.
    pub fn poll_close(&mut self, peer: &mut Peer) -> Option<Close> {
        let before = self.capsules.len();
        let is_open = peer.read(self.request, |bytes| self.capsules.extend_from_slice(bytes));
        self.reads += u32::from(self.capsules.len() > before);
        let is_over =
            !is_open || self.capsules.len() > MAX_CONTROL_BYTES || self.reads > MAX_CAPSULE_READS;
        self.capsules.truncate(MAX_CONTROL_BYTES);
        let said = (self.capsules.len() > before).then(|| find_close(&self.capsules)).flatten();
        self.is_over |= is_over || said.is_some();
        let meant = said.filter(|it| *it != CloseReason::Left.into());
        meant.or_else(|| self.is_over.then(page_gone))
    }

    /// A browser shows a page only a reason that came in a capsule, and only if the connection
    /// outlives it, even past the browser's answer. So this leaves the connection for the client to
    /// end, and the caller sets a deadline. A client that has ended the session needs no reason.
    pub async fn close(&self, peer: &mut Peer, close: &Close) {
        if self.is_over {
            return;
        }
        let (code, reason) = (close.reason.code(), close.detail.clone());
        let (mut capsule, mut frame) = (Vec::new(), Vec::new());
        Capsule::CloseWebTransportSession { code, reason }.encode(&mut capsule);
        Frame::DATA.encode(&mut frame);
        VarInt::from_u32(capsule.len() as u32).encode(&mut frame);
        frame.extend(capsule);
        if peer.write_all(self.request, &frame).await.is_ok()
            && peer.send_stream(self.request).finish().is_ok()
        {
            peer.ended().await;
        }
    }
}

/// A browser ends the session of a page that is reloaded or closed, with no words. That page may
/// come back for its seat.
pub(super) fn page_gone() -> Close {
    Close::new(CloseReason::ConnectionLost, "the browser ended the session")
}

/// To end any of HTTP/3's own streams is to break the connection, so the others are left unread.
async fn await_settings(peer: &mut Peer) -> Result<(), WebError> {
    for _ in 0..UNI_STREAMS {
        let stream = peer.accept_stream(Dir::Uni).await?;
        match Settings::read(&mut peer.reader(stream).take(MAX_CONTROL_BYTES as u64)).await {
            Ok(settings) if settings.supports_webtransport() > 0 => return Ok(()),
            Ok(_) => break,
            Err(SettingsError::UnexpectedStreamType(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Err("this port serves only WebTransport".into())
}

/// The library's reader is async, but it never waits for bytes that are in memory.
fn find_close(bytes: &[u8]) -> Option<Close> {
    let search = unconstrained(async {
        let mut capsules = Http3CapsuleReader::new(bytes);
        loop {
            if let Capsule::CloseWebTransportSession { code, reason } =
                capsules.read().await.ok()??
            {
                return Some(Close::from_wire(code.into(), reason.as_bytes()));
            }
        }
    });
    match pin!(search).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(close) => close,
        Poll::Pending => None,
    }
}
