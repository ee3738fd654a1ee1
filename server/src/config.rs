//! How a server is set up.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    num::NonZeroUsize,
    path::PathBuf,
    thread,
    time::Duration,
};

use gavel_journal::RoomSpec;
use gavel_sim::{Modes, Source};

use crate::{
    Access, AdminConfig, GameLoader, JournalConfig, MeshSource, Origins, TrustedProxies, Webhook,
    core::CoreConfig,
};

const LOCALHOST: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// All that [`Server::start`](crate::Server::start) needs besides a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerConfig {
    /// The UDP address for QUIC. With port 0 the system picks one.
    pub listen: SocketAddr,
    /// The TCP address for the HTTP routes and WebSocket. With port 0 the system picks one.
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
    pub access: Access,
    /// The web pages that may read `/info` and connect, besides the server's own.
    pub allowed_origins: Origins,
    /// The reverse proxies whose `X-Forwarded-For` gives a player's address.
    pub trusted_proxies: TrustedProxies,
    /// Where journals, bans and results are kept. With none there are no journals or results, and
    /// bans end with the server.
    pub data_dir: Option<PathBuf>,
    /// With none, no match is recorded or restored.
    pub journals: Option<JournalConfig>,
    /// Of `results.jsonl` and the files that it is rotated into, together.
    pub results_max_bytes: u64,
    pub webhook: Option<Webhook>,
    /// The HTTP port of Agones's sidecar. With one, the server plays the one match that it is
    /// allocated, and restores no room.
    pub agones_port: Option<u16>,
    /// Seeds each room's world. Random if `None`.
    pub seed: Option<u64>,
    /// The room that the server starts with, and which never expires.
    pub first_room: RoomSpec,
    /// The settings of every room, but for what its [`RoomSpec`] says.
    pub room: CoreConfig,
    /// How long any other room may stay without people.
    pub room_expiry: Duration,
    /// How many threads the rooms are spread over. By default, one for each core.
    pub threads: NonZeroUsize,
    /// Without one, a request to open a room or to reload is refused.
    pub loader: Option<GameLoader>,
    /// What the games in journals are loaded with.
    pub modes: Modes,
    pub limits: Limits,
    /// Used only in a game with enemies, or a room that is filled with bots.
    pub meshes: MeshSource,
    pub admin: AdminConfig,
}

impl ServerConfig {
    pub const DEFAULT_LISTEN: SocketAddr = SocketAddr::new(LOCALHOST, 7777);
    pub const DEFAULT_HTTP: SocketAddr = SocketAddr::new(LOCALHOST, 7780);
    /// The name of the room that a server starts with.
    pub const FIRST_ROOM: &str = "main";
    pub const DEFAULT_RESULTS_MAX_BYTES: u64 = 1 << 30;
    pub const DEFAULT_ROOM_EXPIRY: Duration = Duration::from_secs(300);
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
            access: Access::default(),
            allowed_origins: Origins::default(),
            trusted_proxies: TrustedProxies::default(),
            data_dir: None,
            journals: Some(JournalConfig::DEFAULT),
            results_max_bytes: Self::DEFAULT_RESULTS_MAX_BYTES,
            webhook: None,
            agones_port: None,
            seed: None,
            first_room: RoomSpec::new(Self::FIRST_ROOM, Source::DEFAULT_GAME),
            room: CoreConfig::default(),
            room_expiry: Self::DEFAULT_ROOM_EXPIRY,
            threads: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            loader: None,
            modes: gavel_script::modes(),
            limits: Limits::default(),
            meshes: MeshSource::default(),
            admin: AdminConfig::default(),
        }
    }

    /// Whether a start restores the rooms that were running.
    pub(crate) fn restores(&self) -> bool {
        self.data_dir.is_some()
            && self.journals.is_some_and(|it| it.restore)
            && self.agones_port.is_none()
    }
}

/// Where the TLS certificate comes from.
#[derive(Clone, Debug)]
pub enum CertificateSource {
    /// PEM files: the chain, leaf first, and its private key. They are read again when they change.
    Given { chain: PathBuf, key: PathBuf },
    /// Self-signed, and kept in this data folder for the next start.
    Kept(PathBuf),
    /// Self-signed, and never written anywhere.
    Ephemeral,
}

/// The certificate of the HTTP address.
#[derive(Clone, Debug)]
pub struct Https(pub(crate) CertificateSource);

impl Https {
    /// PEM files: the chain, leaf first, and its private key. They are read again when they change.
    pub fn new(chain: PathBuf, key: PathBuf) -> Self {
        Self(CertificateSource::Given { chain, key })
    }
}

/// Bounds on rooms, and on connections whether or not they ever become players.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    pub rooms: usize,
    /// Connections in all. If `None`, the default places of that many rooms, plus
    /// 256.
    pub connections: Option<usize>,
    /// Connections from one IPv4 address or one IPv6 /64 that have shown no token. If `None`, twice
    /// the places of the largest room, and at least 64.
    pub connections_per_address: Option<usize>,
    /// Handshakes in a minute from one such address that led to no token. If `None`, eight for each
    /// place of the largest room, and at least 256.
    pub handshakes_per_address: Option<u32>,
    /// Whether the limits per address hold for loopback too.
    pub limit_loopback: bool,
    /// The time a client has to finish the handshake and open its stream.
    pub handshake_timeout: Duration,
    /// The silence after which a connection counts as lost.
    pub idle_timeout: Duration,
}

impl Limits {
    /// Room for handshakes under way, and for telling latecomers that the room is full.
    pub(crate) const SPARE_CONNECTIONS: usize = 256;

    pub const DEFAULT: Self = Self {
        rooms: 64,
        connections: None,
        connections_per_address: None,
        handshakes_per_address: None,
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
