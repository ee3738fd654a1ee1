//! Opens connections to one server.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use gavel_protocol::{Close, CloseReason, stream::ResumeSecret};
use quinn_proto::ClientConfig;
use ring::rand::{SecureRandom, SystemRandom};
use tokio::{
    runtime::Handle,
    time::{sleep, timeout},
};

use super::{
    ConnectError, ImpairedLink, QuicClient, Transport, Trust,
    connection::Connection,
    hosts,
    race::race,
    site::Site,
    sockets::{Sockets, quic_config},
    trust::SystemRoots,
};
use crate::ClientCore;

/// For each step of a first connection.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A handshake takes two round trips, so this is enough for a long one that loses a packet.
const QUIC_HEAD_START: Duration = Duration::from_secs(1);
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

/// The way to one server, by which any number of clients can connect. A clone shares its UDP socket.
#[derive(Clone)]
pub struct Dialer {
    route: Route,
    sockets: Arc<Sockets>,
}

#[derive(Clone)]
enum Route {
    Direct(Target, ClientConfig),
    Url(Arc<Site>, Transport),
}

impl Dialer {
    /// Connects over QUIC, to a known port. Must be called within a tokio runtime.
    pub fn new(target: Target) -> Result<Self, ConnectError> {
        let config = quic_config(target.trust.tls_config(&SystemRoots::default())?)?;
        Self::open(Route::Direct(target, config), None)
    }

    /// Connects by the server's HTTP address: `http://host:port`, `https://host/path/` or
    /// `host:port`. This only reads the address.
    ///
    /// Before each connection it fetches `/info`, for the UDP port and the certificate's hash. Only
    /// HTTPS proves who gave those. `?room=NAME` is the room of a client whose config names none.
    pub fn for_url(url: &str, transport: Transport) -> Result<Self, ConnectError> {
        Self::open(Route::Url(Arc::new(Site::new(url)?), transport), None)
    }

    /// The same dialer, with a socket of its own.
    #[cfg(feature = "bots")]
    pub(crate) fn on_new_socket(&self) -> Result<Self, ConnectError> {
        Self::open(self.route.clone(), None)
    }

    /// The same dialer, with a UDP socket of its own behind a seeded link. The link is perfect until
    /// it is told otherwise. A WebSocket does not pass through it.
    pub fn on_impaired_socket(&self, seed: u64) -> Result<(Self, Arc<ImpairedLink>), ConnectError> {
        if matches!(self.route, Route::Url(_, Transport::WebSocket)) {
            return Err(ConnectError::setup("only QUIC can have an impaired link"));
        }
        let link = Arc::new(ImpairedLink::new(seed));
        Ok((Self::open(self.route.clone(), Some(link.clone()))?, link))
    }

    fn open(route: Route, link: Option<Arc<ImpairedLink>>) -> Result<Self, ConnectError> {
        let sockets = Arc::new(Sockets::behind(link));
        if let Route::Direct(target, _) = &route {
            sockets.port_towards(target.address)?;
        }
        Ok(Self { route, sockets })
    }

    /// Connects, and gives the connection to `core`, which then joins.
    pub async fn connect(&self, mut core: ClientCore) -> Result<QuicClient, ConnectError> {
        core.offer_secret(ResumeSecret::new(random()?));
        if let Route::Url(site, _) = &self.route {
            core.offer_room(site.url.room.as_deref());
        }
        let connection = match self.open_connection(CONNECT_TIMEOUT).await {
            // The certificate may have been renewed just after `/info` was read.
            Err(ConnectError::WrongCertificate) if matches!(self.route, Route::Url(..)) => {
                self.open_connection(CONNECT_TIMEOUT).await
            }
            opened => opened,
        };
        Ok(QuicClient::new(core, self.clone(), connection?))
    }

    /// Each step has `patience` to itself.
    pub(super) async fn open_connection(
        &self,
        patience: Duration,
    ) -> Result<Connection, ConnectError> {
        match &self.route {
            Route::Direct(Target { address, name, .. }, config) => {
                self.sockets.open_quic(config.clone(), (*address, name), patience).await
            }
            Route::Url(site, transport) => self.open_by_url(site, *transport, patience).await,
        }
    }

    async fn open_by_url(
        &self,
        site: &Site,
        transport: Transport,
        patience: Duration,
    ) -> Result<Connection, ConnectError> {
        let addresses = site.resolve().await?;
        let (info, answered) = site.info(&addresses, patience).await?;
        let open = async |transport| {
            if transport == Transport::WebSocket {
                return Ok(self.sockets.open_websocket(site.upgrade(answered, patience).await?));
            }
            let trust = if info.pin { Trust::Pinned(info.cert_sha256) } else { Trust::SystemRoots };
            let config = quic_config(trust.tls_config(&site.roots)?)?;
            let attempt = |address| {
                let server = (SocketAddr::new(address, info.quic_port), &*site.url.host);
                self.sockets.open_quic(config.clone(), server, patience)
            };
            let addresses = hosts::for_quic(&addresses, answered, info.quic_ip);
            race(addresses.into_iter().map(attempt).collect(), hosts::HEAD_START).await
        };
        match transport {
            Transport::Auto => {
                race(vec![open(Transport::Quic), open(Transport::WebSocket)], QUIC_HEAD_START).await
            }
            only => open(only).await,
        }
    }

    /// The close for a client whose attempt to resume failed so, if another would fail too.
    pub(super) fn final_close(&self, error: ConnectError) -> Option<Close> {
        match (error, &self.route) {
            (ConnectError::WrongCertificate, Route::Direct(..)) => {
                Some(CloseReason::WrongCertificate.into())
            }
            (ConnectError::Untrusted(why), _) => Some(Close::new(CloseReason::Untrusted, why)),
            (ConnectError::Closed(close), _) => {
                Some(close).filter(|it| it.reason == CloseReason::VersionMismatch)
            }
            _ => None,
        }
    }

    /// Waits briefly for the closes of its clients to arrive. Drop those first, and make no more.
    pub async fn finish(&self) {
        let _ = timeout(CLOSE_TIMEOUT, self.sockets.close()).await;
    }

    /// Keeps the socket's tasks for as long as a close may need them.
    pub(super) fn linger(&self) {
        if let Ok(runtime) = Handle::try_current() {
            let sockets = Arc::clone(&self.sockets);
            runtime.spawn(async move {
                sleep(CLOSE_TIMEOUT).await;
                drop(sockets);
            });
        }
    }
}

pub(super) fn random<const N: usize>() -> Result<[u8; N], ConnectError> {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).map_err(ConnectError::setup).map(|()| bytes)
}
