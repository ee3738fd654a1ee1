//! Opens connections to one server.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use gavel_protocol::{Close, CloseReason, stream::ResumeSecret};
use gavel_quic::{PacketInterceptor, Port, PortConfig, Socket, game_transport_config};
use quinn_proto::{
    ClientConfig, ConnectionError, Dir, EndpointConfig, TransportConfig, TransportErrorCode,
    VarInt, crypto::rustls::QuicClientConfig,
};
use ring::rand::{SecureRandom, SystemRandom};
use rustls::AlertDescription;
use tokio::{
    runtime::Handle,
    task::JoinSet,
    time::{sleep, timeout},
};

use super::{
    ImpairedLink, QuicClient, Trust,
    connection::{Connection, to_close},
};
use crate::ClientCore;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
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
/// How long [`Dialer::finish`] stays to repeat a close that was lost.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// A server, and how to recognise it.
#[derive(Clone, Debug)]
pub struct Target {
    pub address: SocketAddr,
    /// The host name or IP address that its certificate must be valid for, unless it is pinned.
    pub name: String,
    pub trust: Trust,
}

impl Target {
    pub fn new(address: SocketAddr, name: impl Into<String>, trust: Trust) -> Self {
        Self { address, name: name.into(), trust }
    }
}

/// Why no connection was made.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot set up a connection: {0}")]
    Setup(String),
    #[error("this system has no root certificates; pin the server's certificate hash")]
    NoRoots,
    #[error("the server's certificate does not have the pinned hash")]
    WrongCertificate,
    #[error("the server's certificate is not trusted ({0}); if it is self-signed, pin its hash")]
    Untrusted(String),
    #[error("the server refused the connection: it has too many, in all or from this address")]
    Refused,
    #[error("no answer from {0}")]
    NoAnswer(SocketAddr),
    #[error(transparent)]
    Closed(Close),
}

impl ConnectError {
    pub(super) fn setup(cause: impl ToString) -> Self {
        Self::Setup(cause.to_string())
    }
}

/// A UDP socket from which any number of clients can connect to one server. A clone shares it.
#[derive(Clone)]
pub struct Dialer {
    target: Target,
    config: ClientConfig,
    port: Arc<Port>,
    /// The tasks that read the socket. They end with the last clone.
    tasks: Arc<JoinSet<()>>,
}

impl Dialer {
    /// Must be called within a tokio runtime.
    pub fn new(target: Target) -> Result<Self, ConnectError> {
        let tls = QuicClientConfig::try_from(target.trust.tls_config()?);
        let mut config = ClientConfig::new(Arc::new(tls.map_err(ConnectError::setup)?));
        config.transport_config(Arc::new(transport()));
        Self::open(target, config, None)
    }

    /// The same dialer, with a socket of its own.
    #[cfg(feature = "bots")]
    pub(crate) fn on_new_socket(&self) -> Result<Self, ConnectError> {
        Self::open(self.target.clone(), self.config.clone(), None)
    }

    /// The same dialer, with a socket of its own behind a seeded link. The link is perfect until
    /// it is told otherwise.
    pub fn on_impaired_socket(&self, seed: u64) -> Result<(Self, Arc<ImpairedLink>), ConnectError> {
        let link = Arc::new(ImpairedLink::new(seed));
        let dialer = Self::open(self.target.clone(), self.config.clone(), Some(link.clone()))?;
        Ok((dialer, link))
    }

    fn open(
        target: Target,
        config: ClientConfig,
        link: Option<Arc<ImpairedLink>>,
    ) -> Result<Self, ConnectError> {
        let socket = Socket::bind(local_towards(target.address)).map_err(ConnectError::setup)?;
        let settings = PortConfig {
            endpoint: EndpointConfig::default(),
            server: None,
            mailbox: MAILBOX_PACKETS,
            close_on_drop: (CloseReason::Left.code().into(), ""),
            interceptor: link.clone().map(|it| it as Arc<dyn PacketInterceptor>),
        };
        let (port, mut tasks) = (Port::new(socket, settings), JoinSet::new());
        let reader = port.clone();
        tasks.spawn(async move { reader.keep_reading().await });
        if let Some(link) = link {
            tasks.spawn(link.carry(port.clone()));
        }
        Ok(Self { target, config, port, tasks: Arc::new(tasks) })
    }

    /// Connects, and gives the connection to `core`, which then joins.
    pub async fn connect(&self, mut core: ClientCore) -> Result<QuicClient, ConnectError> {
        core.offer_secret(ResumeSecret::new(random()?));
        Ok(QuicClient::new(core, self.clone(), self.open_connection().await?))
    }

    pub(super) async fn open_connection(&self) -> Result<Connection, ConnectError> {
        let Target { address, name, .. } = &self.target;
        let peer = self.port.connect(self.config.clone(), *address, name);
        let mut peer = peer.map_err(ConnectError::setup)?;
        let opening = timeout(CONNECT_TIMEOUT, async {
            peer.connected().await?;
            peer.open_stream(Dir::Bi).await
        });
        let stream = opening.await.unwrap_or(Err(ConnectionError::TimedOut));
        Ok(Connection::new(peer, stream.map_err(|error| self.explain(error))?))
    }

    /// Takes no more connections, and waits briefly for the closes of its clients to arrive. Drop
    /// those first.
    pub async fn finish(&self) {
        let _ = timeout(CLOSE_TIMEOUT, self.port.close(CloseReason::Left.code().into())).await;
    }

    /// Keeps the socket's tasks for as long as a close may need them.
    pub(super) fn linger(&self) {
        if let Ok(runtime) = Handle::try_current() {
            let tasks = Arc::clone(&self.tasks);
            runtime.spawn(async move {
                sleep(CLOSE_TIMEOUT).await;
                drop(tasks);
            });
        }
    }

    fn explain(&self, error: ConnectionError) -> ConnectError {
        use AlertDescription::{AccessDenied, BadCertificate, CertificateExpired, UnknownCA};
        let alert = |alert: AlertDescription| TransportErrorCode::crypto(alert.into());
        match error {
            ConnectionError::TimedOut => ConnectError::NoAnswer(self.target.address),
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
                if [UnknownCA, BadCertificate, CertificateExpired]
                    .map(alert)
                    .contains(&ours.code) =>
            {
                ConnectError::Untrusted(Close::new(CloseReason::ConnectionLost, ours.reason).detail)
            }
            error => ConnectError::Closed(to_close(&error)),
        }
    }
}

pub(super) fn random<const N: usize>() -> Result<[u8; N], ConnectError> {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).map_err(ConnectError::setup).map(|()| bytes)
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
