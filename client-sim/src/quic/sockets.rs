//! The sockets that a dialer and its clones share.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use gavel_protocol::CloseReason;
use gavel_quic::{PacketInterceptor, Port, PortConfig, Socket, game_transport_config};
use gavel_websocket::Role;
use quinn_proto::{
    ClientConfig, ConnectionError, Dir, EndpointConfig, TransportConfig, TransportErrorCode,
    VarInt, crypto::rustls::QuicClientConfig,
};
use rustls::AlertDescription;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::watch,
    task::JoinSet,
    time::timeout,
};

use super::{
    ConnectError, ImpairedLink,
    connection::{Connection, to_close},
    error::clean,
};

/// The shorter of this and the server's setting holds.
const IDLE_TIMEOUT_MS: u32 = 60_000;
/// Its answers show that the server lives, even while neither end has anything to say.
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// Holds all that a stream's window lets come at once.
const MAILBOX_PACKETS: usize = 512;
const DATAGRAM_INBOX_BYTES: usize = 64 << 10;
/// Each input datagram repeats what is unacknowledged, so an old one is worth nothing.
const DATAGRAM_OUTBOX_BYTES: usize = 2 << 10;
const STREAM_RECEIVE_BYTES: u32 = 256 << 10;
/// A server pings every second.
const WEBSOCKET_IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// Twice the server's, so that a queue of its snapshots ahead of a pong holds no input back.
const MAX_QUEUE_DELAY: Duration = Duration::from_millis(240);

#[derive(Default)]
pub(super) struct Sockets {
    /// It carries the packets of one UDP socket.
    link: Option<Arc<ImpairedLink>>,
    udp: Mutex<Udp>,
    /// Each WebSocket holds a receiver.
    websockets: watch::Sender<()>,
}

#[derive(Default)]
struct Udp {
    /// By local address. Each is opened when first needed.
    ports: HashMap<SocketAddr, Arc<Port>>,
    /// They read the sockets, and end with this.
    tasks: JoinSet<()>,
}

impl Sockets {
    pub fn behind(link: Option<Arc<ImpairedLink>>) -> Self {
        Self { link, ..Self::default() }
    }

    /// Must be called within a tokio runtime.
    pub fn port_towards(&self, server: SocketAddr) -> Result<Arc<Port>, ConnectError> {
        let (mut udp, local) = (self.udp(), local_towards(server));
        if let Some(port) = udp.ports.get(&local) {
            return Ok(port.clone());
        } else if self.link.is_some() && !udp.ports.is_empty() {
            return Err(ConnectError::setup("an impaired link has only one socket"));
        }
        let settings = PortConfig {
            endpoint: EndpointConfig::default(),
            server: None,
            mailbox: MAILBOX_PACKETS,
            close_on_drop: (CloseReason::Left.code().into(), ""),
            interceptor: self.link.clone().map(|it| it as Arc<dyn PacketInterceptor>),
        };
        let port = Port::new(Socket::bind(local).map_err(ConnectError::setup)?, settings);
        let reader = port.clone();
        udp.tasks.spawn(async move { reader.keep_reading().await });
        if let Some(link) = self.link.clone() {
            udp.tasks.spawn(link.carry(port.clone()));
        }
        udp.ports.insert(local, port.clone());
        Ok(port)
    }

    pub async fn open_quic(
        &self,
        config: ClientConfig,
        (address, name): (SocketAddr, &str),
        patience: Duration,
    ) -> Result<Connection, ConnectError> {
        let peer = self.port_towards(address)?.connect(config, address, name);
        let mut peer = peer.map_err(ConnectError::setup)?;
        let opening = timeout(patience, async {
            peer.connected().await?;
            peer.open_stream(Dir::Bi).await
        });
        let stream = opening.await.unwrap_or(Err(ConnectionError::TimedOut));
        Ok(Connection::over_quic(peer, stream.map_err(|error| explain(address, error))?))
    }

    pub fn open_websocket(
        &self,
        socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    ) -> Connection {
        let config = gavel_websocket::Config {
            role: Role::Client,
            idle_timeout: WEBSOCKET_IDLE_TIMEOUT,
            max_queue_delay: MAX_QUEUE_DELAY,
            stream_receive_bytes: STREAM_RECEIVE_BYTES as usize,
            max_bytes_per_second: usize::MAX,
            close_on_drop: CloseReason::Left.into(),
        };
        let ((peer, pump), open) =
            (gavel_websocket::open(socket, config), self.websockets.subscribe());
        tokio::spawn(async move {
            pump.await;
            drop(open);
        });
        Connection::over_websocket(peer)
    }

    /// Resolves when every connection has ended.
    pub async fn close(&self) {
        let ports = Vec::from_iter(self.udp().ports.values().cloned());
        for port in ports {
            port.close(CloseReason::Left.code().into()).await;
        }
        self.websockets.closed().await;
    }

    fn udp(&self) -> MutexGuard<'_, Udp> {
        self.udp.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn quic_config(tls: rustls::ClientConfig) -> Result<ClientConfig, ConnectError> {
    let tls = QuicClientConfig::try_from(tls).map_err(ConnectError::setup)?;
    let mut config = ClientConfig::new(Arc::new(tls));
    config.transport_config(Arc::new(transport()));
    Ok(config)
}

fn explain(address: SocketAddr, error: ConnectionError) -> ConnectError {
    use AlertDescription::{AccessDenied, BadCertificate, CertificateExpired, UnknownCA};
    let alert = |alert: AlertDescription| TransportErrorCode::crypto(alert.into());
    match error {
        ConnectionError::TimedOut => ConnectError::NoAnswer(address),
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
        {
            ConnectError::Refused
        }
        // The alert that rustls raises for the pin's verdict.
        ConnectionError::TransportError(ours) if ours.code == alert(AccessDenied) => {
            ConnectError::WrongCertificate
        }
        ConnectionError::TransportError(ours)
            if [UnknownCA, BadCertificate, CertificateExpired].map(alert).contains(&ours.code) =>
        {
            ConnectError::Untrusted(clean(ours.reason))
        }
        error => ConnectError::Closed(to_close(&error)),
    }
}

/// A client of a server on loopback has no reason to be reachable from anywhere else.
fn local_towards(server: SocketAddr) -> SocketAddr {
    let local: IpAddr = match (server.is_ipv4(), server.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    (local, 0).into()
}

fn transport() -> TransportConfig {
    let mut transport = game_transport_config();
    transport
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window(STREAM_RECEIVE_BYTES.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_INBOX_BYTES))
        .datagram_send_buffer_size(DATAGRAM_OUTBOX_BYTES)
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE));
    transport
}
