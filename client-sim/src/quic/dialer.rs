//! Making connections to one server.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    sync::Arc,
    time::Duration,
};

use gavel_protocol::{Close, CloseReason, congestion::LossTolerant, stream::ResumeSecret};
use quinn::{
    AckFrequencyConfig, ConnectionError, Endpoint, EndpointConfig, Runtime, TokioRuntime,
    TransportConfig, TransportErrorCode, VarInt, crypto::rustls::QuicClientConfig,
};
use ring::rand::{SecureRandom, SystemRandom};
use rustls::AlertDescription;
use tokio::time::timeout;

use super::{
    LinkControl, QuicClient, Trust,
    impaired::ImpairedSocket,
    line::{Line, to_close},
};
use crate::ClientCore;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The shorter of this and the server's setting holds.
const IDLE_TIMEOUT_MS: u32 = 60_000;
/// Its answers show that the server lives, even while neither end has anything to say.
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const INITIAL_RTT: Duration = Duration::from_millis(100);
const DATAGRAM_INBOX_BYTES: usize = 64 << 10;
/// Each input datagram repeats what is unacknowledged, so an old one is worth nothing.
const DATAGRAM_OUTBOX_BYTES: usize = 2 << 10;
const STREAM_RECEIVE_BYTES: u32 = 256 << 10;
/// Both ends send every tick, so an acknowledgement that waits a little needs no packet of its own.
const PACKETS_PER_FORCED_ACK: u32 = 8;
/// How long [`Dialer::finish`] stays to repeat a close that was lost.
const FAREWELL: Duration = Duration::from_secs(1);

/// A server, and how to recognise it.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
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
    config: quinn::ClientConfig,
    endpoint: Endpoint,
}

impl Dialer {
    /// Must be called within a tokio runtime.
    pub fn new(target: Target) -> Result<Self, ConnectError> {
        let tls = QuicClientConfig::try_from(target.trust.tls_config()?);
        let mut config = quinn::ClientConfig::new(Arc::new(tls.map_err(ConnectError::setup)?));
        config.transport_config(Arc::new(transport()));
        Ok(Self { endpoint: bind_towards(target.address)?, target, config })
    }

    /// The same dialer, with a socket of its own.
    pub fn on_new_socket(&self) -> Result<Self, ConnectError> {
        Ok(Self { endpoint: bind_towards(self.target.address)?, ..self.clone() })
    }

    /// The same dialer, with a socket of its own behind a seeded link. The link is perfect until
    /// the control says otherwise.
    pub fn on_impaired_socket(&self, seed: u64) -> Result<(Self, LinkControl), ConnectError> {
        let open = || -> io::Result<_> {
            let real = UdpSocket::bind(local_towards(self.target.address))?;
            let socket = Arc::new(ImpairedSocket::new(TokioRuntime.wrap_udp_socket(real)?, seed));
            let (config, runtime) = (EndpointConfig::default(), Arc::new(TokioRuntime));
            let endpoint =
                Endpoint::new_with_abstract_socket(config, None, socket.clone(), runtime)?;
            Ok((Self { endpoint, ..self.clone() }, LinkControl(socket)))
        };
        open().map_err(ConnectError::setup)
    }

    /// Connects, and gives the connection to `core`, which then joins.
    pub async fn connect(&self, mut core: ClientCore) -> Result<QuicClient, ConnectError> {
        core.offer_secret(ResumeSecret::new(random()?));
        Ok(QuicClient::new(core, self.clone(), self.open_line().await?))
    }

    pub(super) async fn open_line(&self) -> Result<Line, ConnectError> {
        let connection = self.connect_bare().await?;
        let stream = timeout(CONNECT_TIMEOUT, connection.open_bi()).await;
        let stream = stream.unwrap_or(Err(ConnectionError::TimedOut));
        Ok(Line::new(connection, stream.map_err(|error| self.explain(error))?))
    }

    /// A verified connection on which nothing has been said, for tools that test a server.
    #[doc(hidden)]
    pub async fn connect_bare(&self) -> Result<quinn::Connection, ConnectError> {
        let Target { address, name, .. } = &self.target;
        let handshake = self.endpoint.connect_with(self.config.clone(), *address, name);
        let connection = timeout(CONNECT_TIMEOUT, handshake.map_err(ConnectError::setup)?).await;
        connection.unwrap_or(Err(ConnectionError::TimedOut)).map_err(|error| self.explain(error))
    }

    /// Closes what is still open on this socket, and waits briefly for the closes to arrive.
    pub async fn finish(&self) {
        self.endpoint.close(CloseReason::Left.code().into(), b"");
        let _ = timeout(FAREWELL, self.endpoint.wait_idle()).await;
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

fn bind_towards(server: SocketAddr) -> Result<Endpoint, ConnectError> {
    Endpoint::client(local_towards(server)).map_err(ConnectError::setup)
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
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(PACKETS_PER_FORCED_ACK.into());
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window(STREAM_RECEIVE_BYTES.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_INBOX_BYTES))
        .datagram_send_buffer_size(DATAGRAM_OUTBOX_BYTES)
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(INITIAL_RTT)
        .congestion_controller_factory(Arc::new(LossTolerant::default()))
        .ack_frequency_config(Some(acks));
    transport
}
