//! Every setting of `gavel serve`. A field here is a flag, a variable and a key of the file.

mod access;
mod file;
mod records;
mod schema;
mod variables;

use std::{net::SocketAddr, num::NonZeroUsize, ops::RangeInclusive, path::PathBuf, time::Duration};

use access::AccessArgs;
pub(crate) use access::{DEFAULT_AUDIENCE, read_key};
use clap::{ArgAction, builder::RangedU64ValueParser};
pub(crate) use file::flags_from_file;
use gavel_protocol::TickRate;
use gavel_server::{
    AdminToken, CertificateSource, Https, Limits, ServerConfig, TokenSource, core::CoreConfig,
};
use gavel_sim::Source;
use records::RecordArgs;
pub(crate) use schema::schema;
pub(crate) use variables::warn_of_misspelt_variables;

use crate::{cache_args::CacheArgs, failure::Failure, logging::LogArgs, nav};

const MAX_PLAYERS: u64 = CoreConfig::MAX_PLAYERS as u64;
const MAX_ROOMS: u64 = 4096;
const MAX_THREADS: u64 = 256;
const DAY_SECS: u64 = 24 * 3600;
const MAX_CONNECTIONS: u64 = 1 << 20;
const MAX_TIMEOUT_SECS: u64 = 3600;
/// The least still pays for a few of the largest snapshots a second, which keeps a client playing.
const SNAPSHOT_BUDGETS: RangeInclusive<u64> = 4000..=1_000_000;
/// A quarter is kept for looking ahead, and at the least it still pays for a whole search.
const SIGHT_RAYS: RangeInclusive<u64> = 512..=1 << 24;

#[derive(clap::Parser)]
pub(crate) struct Settings {
    /// A TOML file of these settings. A flag beats a variable, and a variable beats the file
    #[arg(long, env = "GAVEL_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// A game's folder, or the name of an embedded game
    #[arg(long, env = "GAVEL_GAME", default_value = Source::DEFAULT_GAME)]
    pub game: String,
    /// A level to play instead of the game's own: .map, .gltf, .glb or .toml
    // A journal keeps it as text, so it must be Unicode.
    #[arg(long, env = "GAVEL_MAP", value_name = "FILE", value_parser = str::parse::<PathBuf>)]
    pub map: Option<PathBuf>,
    /// One of the game's modes [default: its first]
    #[arg(long, env = "GAVEL_MODE", value_name = "NAME")]
    mode: Option<String>,
    /// The gating table that the room plays by
    #[arg(long, env = "GAVEL_TABLE", value_name = "NAME", default_value = Source::DEFAULT_TABLE)]
    pub table: String,
    /// Reload the game whenever its folder, or --map, changes
    #[arg(long, env = "GAVEL_WATCH", value_name = "BOOL", default_value_t = false)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    pub watch: bool,
    /// The UDP address for QUIC. Port 0 picks a free one
    #[arg(long, env = "GAVEL_LISTEN", value_name = "ADDR")]
    #[arg(default_value_t = ServerConfig::DEFAULT_LISTEN)]
    listen: SocketAddr,
    /// The TCP address for HTTP and WebSocket
    #[arg(long, env = "GAVEL_HTTP", value_name = "ADDR")]
    #[arg(default_value_t = ServerConfig::DEFAULT_HTTP)]
    http: SocketAddr,
    /// A PEM certificate chain with which --http speaks HTTPS
    #[arg(long, env = "GAVEL_HTTPS_CERT", value_name = "FILE")]
    https_cert: Option<PathBuf>,
    /// The PEM private key of --https-cert
    #[arg(long, env = "GAVEL_HTTPS_KEY", value_name = "FILE")]
    https_key: Option<PathBuf>,
    /// A folder to serve at / instead of the embedded browser client
    #[arg(long, env = "GAVEL_WEB_DIR", value_name = "DIR")]
    web_dir: Option<PathBuf>,
    /// A private TCP address for /admin and /metrics [default: --http if that is on loopback, and
    /// else a free port of loopback]
    #[arg(long, env = "GAVEL_ADMIN_HTTP", value_name = "ADDR")]
    admin_http: Option<SocketAddr>,
    /// The secret that opens /admin [default: generated, and kept in --data-dir]
    #[arg(long, env = "GAVEL_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    admin_token: Option<String>,
    /// Where journals, results, bans and generated secrets are kept
    #[arg(long, env = "GAVEL_DATA_DIR", value_name = "DIR", default_value = "gavel-data")]
    data_dir: PathBuf,
    /// A PEM certificate chain for QUIC, instead of a generated certificate
    #[arg(long, env = "GAVEL_CERT", value_name = "FILE")]
    cert: Option<PathBuf>,
    /// The PEM private key of --cert
    #[arg(long, env = "GAVEL_KEY", value_name = "FILE")]
    key: Option<PathBuf>,
    /// The age in seconds at which a generated certificate is replaced
    #[arg(long, env = "GAVEL_RENEW_CERT_AFTER", value_name = "SECS")]
    #[arg(default_value_t = ServerConfig::MAX_CERTIFICATE_AGE.as_secs())]
    #[arg(value_parser = one_to::<u64>(ServerConfig::MAX_CERTIFICATE_AGE.as_secs()))]
    renew_cert_after: u64,
    /// Simulation steps a second
    #[arg(long, env = "GAVEL_TICK_RATE", value_name = "HZ", default_value = "60")]
    #[arg(value_parser = tick_rate)]
    pub tick_rate: TickRate,
    /// Snapshots a second [default: the tick rate]
    #[arg(long, env = "GAVEL_SEND_RATE", value_name = "HZ")]
    #[arg(value_parser = one_to::<u32>(u64::from(*TickRate::RANGE.end())))]
    send_rate: Option<u32>,
    /// Bytes of snapshots a second for each client
    #[arg(long, env = "GAVEL_SNAPSHOT_BUDGET", value_name = "BYTES")]
    #[arg(default_value_t = CoreConfig::DEFAULT_SNAPSHOT_BUDGET)]
    #[arg(value_parser = RangedU64ValueParser::<u32>::new().range(SNAPSHOT_BUDGETS))]
    snapshot_budget: u32,
    /// Places in a room
    #[arg(long, env = "GAVEL_MAX_PLAYERS", value_name = "N", default_value_t = 32)]
    #[arg(value_parser = one_to::<usize>(MAX_PLAYERS))]
    max_players: usize,
    /// Bots that the server plays bring a room up to this many, and give way to people
    #[arg(long, env = "GAVEL_FILL", value_name = "N", default_value_t = 0)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=MAX_PLAYERS))]
    fill: usize,
    /// Rooms that may be open at once
    #[arg(long, env = "GAVEL_MAX_ROOMS", value_name = "N", default_value_t = Limits::DEFAULT.rooms)]
    #[arg(value_parser = one_to::<usize>(MAX_ROOMS))]
    max_rooms: usize,
    /// Seconds for which a room other than the first may stay without people
    #[arg(long, env = "GAVEL_ROOM_EXPIRY", value_name = "SECS", value_parser = one_to::<u64>(30 * DAY_SECS))]
    #[arg(default_value_t = ServerConfig::DEFAULT_ROOM_EXPIRY.as_secs())]
    room_expiry: u64,
    /// Threads that the rooms are spread over [default: one for each core]
    #[arg(long, env = "GAVEL_THREADS", value_name = "N", value_parser = one_to::<usize>(MAX_THREADS))]
    threads: Option<usize>,
    /// Seconds for which a dropped player's body and place are kept
    #[arg(long, env = "GAVEL_RESUME_GRACE", value_name = "SECS")]
    #[arg(default_value_t = CoreConfig::DEFAULT_RESUME_GRACE.as_secs())]
    #[arg(value_parser = RangedU64ValueParser::<u64>::new().range(0..=MAX_TIMEOUT_SECS))]
    resume_grace: u64,
    /// Seconds for which matches may go on after SIGTERM, before they are checkpointed
    #[arg(long, env = "GAVEL_DRAIN_TIMEOUT", value_name = "SECS", default_value_t = 5)]
    #[arg(value_parser = RangedU64ValueParser::<u64>::new().range(0..=DAY_SECS))]
    pub drain_timeout: u64,
    /// Rays and sweeps that a tick may cast to find who sees what
    #[arg(long, env = "GAVEL_SIGHT_RAYS", value_name = "N")]
    #[arg(default_value_t = CoreConfig::DEFAULT_SIGHT_RAYS)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(SIGHT_RAYS))]
    sight_rays: usize,
    /// Seeds the world [default: random]
    #[arg(long, env = "GAVEL_SEED", value_name = "N", hide_env_values = true)]
    seed: Option<u64>,
    /// Connections in all, players or not [default: --max-rooms times --max-players, plus 256]
    #[arg(long, env = "GAVEL_MAX_CONNECTIONS", value_name = "N")]
    #[arg(value_parser = one_to::<usize>(MAX_CONNECTIONS))]
    max_connections: Option<usize>,
    /// Connections with no token from one IPv4 address or IPv6 /64 [default: twice the largest
    /// room's places, and at least 64]
    #[arg(long, env = "GAVEL_MAX_CONNECTIONS_PER_ADDRESS", value_name = "N")]
    #[arg(value_parser = one_to::<usize>(MAX_CONNECTIONS))]
    max_connections_per_address: Option<usize>,
    /// Handshakes in a minute from one such address that lead to no token [default: eight times
    /// the largest room's places, and at least 256]
    #[arg(long, env = "GAVEL_MAX_HANDSHAKES_PER_ADDRESS", value_name = "N")]
    #[arg(value_parser = one_to::<u32>(MAX_CONNECTIONS))]
    max_handshakes_per_address: Option<u32>,
    /// Apply the limits per address to loopback too
    #[arg(long, env = "GAVEL_LIMIT_LOOPBACK", value_name = "BOOL", default_value_t = false)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    limit_loopback: bool,
    /// Seconds for a client to finish its handshake and open its stream
    #[arg(long, env = "GAVEL_HANDSHAKE_TIMEOUT", value_name = "SECS")]
    #[arg(default_value_t = Limits::DEFAULT.handshake_timeout.as_secs())]
    #[arg(value_parser = one_to::<u64>(MAX_TIMEOUT_SECS))]
    handshake_timeout: u64,
    /// Seconds of silence after which a connection counts as lost
    #[arg(long, env = "GAVEL_IDLE_TIMEOUT", value_name = "SECS")]
    #[arg(default_value_t = Limits::DEFAULT.idle_timeout.as_secs())]
    #[arg(value_parser = one_to::<u64>(MAX_TIMEOUT_SECS))]
    idle_timeout: u64,
    /// Run under Agones, whose sidecar is on AGONES_SDK_HTTP_PORT
    #[arg(long, env = "GAVEL_AGONES", value_name = "BOOL", default_value_t = false)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    agones: bool,
    #[command(flatten)]
    access: AccessArgs,
    #[command(flatten)]
    records: RecordArgs,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    pub logs: LogArgs,
}

impl Settings {
    pub fn server_config(&self) -> Result<ServerConfig, Failure> {
        let given = together(&self.cert, &self.key, "--cert and --key")?;
        let mut config = ServerConfig::new(match given {
            Some((chain, key)) => CertificateSource::Given { chain, key },
            None => CertificateSource::Kept(self.data_dir.clone()),
        });
        config.listen = self.listen;
        config.http = self.http;
        config.admin.http = self.admin_http;
        config.admin.token = self.token()?;
        let https = together(&self.https_cert, &self.https_key, "--https-cert and --https-key")?;
        config.https = https.map(|(chain, key)| Https::new(chain, key));
        config.web_dir = self.web_dir.clone();
        config.renew_certificate_after = Duration::from_secs(self.renew_cert_after);
        config.seed = self.seed;
        config.agones_port = self.agones.then(sidecar_port).transpose()?;
        config.access = self.access.access()?;
        config.allowed_origins = self.access.allowed_origins.clone();
        config.trusted_proxies = self.access.trusted_proxies.clone().unwrap_or_default();
        config.data_dir = Some(self.data_dir.clone());
        self.records.apply(&mut config)?;
        let mode = crate::game::ModeArg { mode: self.mode.clone() };
        config.first_room = mode.room(&self.game, self.map.as_deref(), &self.table);
        config.room_expiry = Duration::from_secs(self.room_expiry);
        config.threads = self.threads.and_then(NonZeroUsize::new).unwrap_or(config.threads);
        config.room.resume_grace = Duration::from_secs(self.resume_grace);
        config.limits.rooms = self.max_rooms;
        config.limits.handshakes_per_address = self.max_handshakes_per_address;
        config.meshes = nav::source(self.cache.cache());
        config.room.max_players = self.max_players;
        config.room.fill = self.fill;
        config.room.sight_rays = self.sight_rays;
        config.room.send_rate = self.send_rate;
        config.room.snapshot_budget = self.snapshot_budget;
        config.limits.connections = self.max_connections;
        config.limits.connections_per_address = self.max_connections_per_address;
        config.limits.limit_loopback = self.limit_loopback;
        config.limits.handshake_timeout = Duration::from_secs(self.handshake_timeout);
        config.limits.idle_timeout = Duration::from_secs(self.idle_timeout);
        Ok(config)
    }

    /// It is checked here and not by clap, whose message would quote it.
    fn token(&self) -> Result<TokenSource, Failure> {
        match &self.admin_token {
            Some(text) => AdminToken::new(text).map(TokenSource::Given).map_err(Failure::usage),
            None => Ok(TokenSource::Kept(self.data_dir.join(crate::admin::TOKEN_FILE))),
        }
    }
}

/// The values of two flags that need each other.
fn together<T: Clone>(
    a: &Option<T>,
    b: &Option<T>,
    flags: &str,
) -> Result<Option<(T, T)>, Failure> {
    if a.is_some() != b.is_some() {
        return Err(Failure::usage(format_args!("{flags} go together: give both or neither")));
    }
    Ok(a.clone().zip(b.clone()))
}

fn sidecar_port() -> Result<u16, Failure> {
    let port = std::env::var("AGONES_SDK_HTTP_PORT").ok().and_then(|it| it.parse().ok());
    port.ok_or_else(|| Failure::usage("--agones needs AGONES_SDK_HTTP_PORT, which Agones sets"))
}

fn tick_rate(text: &str) -> Result<TickRate, Box<dyn std::error::Error + Send + Sync>> {
    Ok(text.parse::<u32>()?.try_into()?)
}

pub(crate) fn one_to<T: TryFrom<u64>>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn flags_variables_and_keys_are_spelt_alike() {
        for setting in Settings::command().get_arguments() {
            let key = setting.get_id().as_str();
            assert_eq!(setting.get_long().unwrap(), key.replace('_', "-"));
            assert_eq!(setting.get_env().unwrap(), &*format!("GAVEL_{}", key.to_uppercase()));
        }
    }

    #[test]
    fn the_ray_budget_reaches_the_room() {
        let parse =
            |rays| <Settings as clap::Parser>::try_parse_from(["serve", "--sight-rays", rays]);
        let config = parse("512").unwrap().server_config().ok().unwrap();
        assert_eq!(config.room.sight_rays, 512);
        assert!(parse("511").is_err() && parse("16777217").is_err());
    }
}
