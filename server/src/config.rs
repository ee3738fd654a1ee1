//! How a server is set up.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use crate::{AdminConfig, MeshSource, core::CoreConfig};

const LOCALHOST: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// All that [`Server::start`](crate::Server::start) needs besides a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerConfig {
    /// The UDP address for QUIC. With port 0 the system picks one.
    pub listen: SocketAddr,
    /// The TCP address for the HTTP routes. With port 0 the system picks one.
    pub http: SocketAddr,
    /// Makes the HTTP address speak HTTPS, and nothing else.
    pub https: Option<Https>,
    /// A folder to serve at `/`, instead of the embedded browser client.
    pub web_dir: Option<PathBuf>,
    /// The certificate of the QUIC port.
    pub certificate: CertificateSource,
    /// The age at which a generated certificate is replaced: from a second to
    /// [`ServerConfig::MAX_CERTIFICATE_AGE`], which is the default.
    pub renew_certificate_after: Duration,
    /// Seeds the world. Random if `None`.
    pub seed: Option<u64>,
    pub room: CoreConfig,
    pub limits: Limits,
    /// Asked only in a game with enemies, or a room that is filled with bots.
    pub meshes: MeshSource,
    pub admin: AdminConfig,
}

impl ServerConfig {
    pub const DEFAULT_LISTEN: SocketAddr = SocketAddr::new(LOCALHOST, 7777);
    pub const DEFAULT_HTTP: SocketAddr = SocketAddr::new(LOCALHOST, 7780);
    /// Ten days, which leaves a generated certificate three to spare.
    pub const MAX_CERTIFICATE_AGE: Duration = Duration::from_secs(10 * 24 * 60 * 60);

    pub fn new(certificate: CertificateSource) -> Self {
        Self {
            listen: Self::DEFAULT_LISTEN,
            http: Self::DEFAULT_HTTP,
            https: None,
            web_dir: None,
            certificate,
            renew_certificate_after: Self::MAX_CERTIFICATE_AGE,
            seed: None,
            room: CoreConfig::default(),
            limits: Limits::default(),
            meshes: MeshSource::default(),
            admin: AdminConfig::default(),
        }
    }
}

/// Where the TLS certificate comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum CertificateSource {
    /// PEM files: the chain, leaf first, and its private key.
    Given { chain: PathBuf, key: PathBuf },
    /// Self-signed, and kept in this data folder for the next start.
    Kept(PathBuf),
    /// Self-signed, and never written anywhere.
    Ephemeral,
}

/// The certificate of the HTTP address.
#[derive(Clone, Debug)]
pub struct Https {
    pub(crate) chain: PathBuf,
    pub(crate) key: PathBuf,
}

impl Https {
    /// PEM files: the chain, leaf first, and its private key.
    pub fn new(chain: PathBuf, key: PathBuf) -> Self {
        Self { chain, key }
    }
}

/// Bounds on connections, whether or not they ever become players.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Connections in all. If `None`, the room's places plus [`Limits::SPARE_CONNECTIONS`].
    pub connections: Option<usize>,
    /// Connections from one IPv4 address or one IPv6 /64.
    pub connections_per_address: usize,
    /// Whether the limit per address holds for loopback too.
    pub limit_loopback: bool,
    /// The time a client has to finish the handshake and open its stream.
    pub handshake_timeout: Duration,
    /// The silence after which a connection counts as lost.
    pub idle_timeout: Duration,
}

impl Limits {
    /// Room for handshakes under way, and for telling latecomers that the room is full.
    pub const SPARE_CONNECTIONS: usize = 256;

    pub const DEFAULT: Self = Self {
        connections: None,
        connections_per_address: 16,
        limit_loopback: false,
        handshake_timeout: Duration::from_secs(5),
        idle_timeout: Duration::from_secs(10),
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
