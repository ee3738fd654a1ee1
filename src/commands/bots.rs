//! `gavel bots`: headless clients, and the load test.

use std::{
    io::{self, IsTerminal},
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
    time::{Duration, SystemTime},
};

use gavel_client_sim::{
    ClientConfig,
    bots::{Behavior, Bots, BotsConfig, Destination, Report, TokenSource},
    link::Impairment,
    quic::{ConnectError, Dialer, ServerInfo, Target, Transport, Trust},
};
use gavel_protocol::stream::JoinToken;
use gavel_server::{Claims, Minter, ServerConfig};
use gavel_sim::MindFile;
use indicatif::ProgressBar;
use tokio::time::{Instant, sleep};

use crate::{
    bot_report,
    cache_args::CacheArgs,
    failure::{Failure, verdict},
    link_args::{LinkArgs, up_to},
    logging::LogArgs,
    loopback::{self, is_loopback},
    output,
    settings::{DEFAULT_AUDIENCE, one_to},
    signals,
};

const MAX_BOTS: u64 = 10_000;
const TOKEN_LIFE: Duration = Duration::from_secs(3600);
/// Lets a script start the server and the bots together.
const STARTUP_GRACE: Duration = Duration::from_secs(3);
const RETRY_PAUSE: Duration = Duration::from_millis(100);
/// Open files that are not a bot's TCP socket.
const SPARE_FILES: u64 = 1024;
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's HTTP address, from which the bots learn all else
    #[arg(long, value_parser = url, conflicts_with_all = ["connect", "trust"])]
    url: Option<String>,
    /// auto, quic or websocket. Without --url it is always quic
    #[arg(long, value_name = "NAME", default_value_t = Transport::Auto)]
    transport: Transport,
    /// The server's QUIC address
    #[arg(long, value_name = "HOST:PORT", value_parser = host_and_port)]
    #[arg(default_value_t = ServerConfig::DEFAULT_LISTEN.to_string())]
    connect: String,
    /// Trust only the certificate with this SHA-256 hash
    #[arg(long, value_name = "HEX", value_parser = parse_hash, group = "trust")]
    cert_hash: Option<[u8; 32]>,
    /// Trust the system's root certificates, as for a server on another machine
    #[arg(long, group = "trust")]
    system_roots: bool,
    /// Where a server on this machine tells its hash [default: 127.0.0.1:7780]
    #[arg(long, value_name = "ADDR", group = "trust")]
    http: Option<SocketAddr>,
    /// How many bots join
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = one_to::<usize>(MAX_BOTS))]
    count: usize,
    /// Seconds to play, once every bot has joined or failed to
    #[arg(long, value_name = "SECS", default_value = "10", value_parser = seconds)]
    duration: Duration,
    /// How the bots play
    #[arg(long, default_value = "fight")]
    behavior: BehaviorName,
    /// A file of minds, whose last the bots that fight have [default: the shipped `fighter`]
    #[arg(long, value_name = "FILE")]
    mind: Option<PathBuf>,
    /// Seconds from seeing an enemy to attacking it [default: the mind's]
    #[arg(long, value_name = "SECS", value_parser = up_to(10.0, "a number"))]
    reaction: Option<f64>,
    /// How far the bots' aim strays [default: the mind's]
    #[arg(long, value_name = "DEGREES", value_parser = up_to(45.0, "a number"))]
    aim_error: Option<f64>,
    /// The class that every bot plays [default: the game chooses]
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// The room that every bot joins [default: any that has a place]
    #[arg(long, value_name = "NAME")]
    room: Option<String>,
    /// A join token. It names one player, so --count must be 1
    #[arg(long, value_name = "JWT", allow_hyphen_values = true)]
    token: Option<String>,
    /// The server's --token-secret, with which each bot mints a token of its own
    #[arg(long, env = "GAVEL_TOKEN_SECRET", value_name = "SECRET", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    token_secret: Option<String>,
    /// The audience of those tokens
    #[arg(long, env = "GAVEL_TOKEN_AUDIENCE", value_name = "NAME", default_value = DEFAULT_AUDIENCE)]
    token_audience: String,
    /// Seconds for which a bot that has lost its connection tries to resume
    #[arg(long, value_name = "SECS", default_value_t = ClientConfig::DEFAULT_RESUME_FOR.as_secs())]
    resume_for: u64,
    #[command(flatten)]
    link: LinkArgs,
    /// Seeds the bots' choices and their links
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    logs: LogArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BehaviorName {
    /// Seek, aim, shoot and collect
    Fight,
    /// Walk about
    Swarm,
    /// Walk and look about
    SwarmAim,
}

/// How the server's certificate will be verified.
#[derive(Debug, PartialEq)]
enum Verification {
    Known(Trust),
    HashFrom(SocketAddr),
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let report = args.logs.run(load_test(args))?;
    if args.json {
        output::note(bot_report::summary(&report));
        output::print_json(&report)?;
    } else {
        output::print(bot_report::summary(&report))?;
    }
    Ok(verdict(report.passed()))
}

async fn load_test(args: &Args) -> Result<Report, Failure> {
    let stop_requested = signals::stop_requested()?;
    let bots =
        match config(args).await?.and_then(|config| Bots::start(config).map_err(|e| e.to_string()))
        {
            Ok(bots) => bots,
            Err(reason) => return Ok(Report::nobody_joined(args.count, reason)),
        };
    let play = async {
        bots.settled().await;
        sleep(args.duration).await;
    };
    tokio::select! {
        () = play => {}
        _ = stop_requested => {}
        () = bots.all_lost() => {}
        () = show_progress(&bots, args.count) => {}
    }
    Ok(bots.finish().await)
}

/// The inner error is a reason why no bot can join, which still makes a report.
async fn config(args: &Args) -> Result<Result<BotsConfig, String>, Failure> {
    let mind = args.mind.as_deref().map(MindFile::read).transpose().map_err(Failure::new)?;
    let mut mind = mind.unwrap_or_default();
    mind.reaction = args.reaction.map(|it| it as f32);
    mind.aim_error = args.aim_error.map(|it| (it as f32).to_radians());
    let tokens = tokens(args)?;
    Ok(destination(args).await?.map(|target| BotsConfig {
        behavior: match args.behavior {
            BehaviorName::Fight => Behavior::Fight,
            BehaviorName::Swarm => Behavior::Swarm,
            BehaviorName::SwarmAim => Behavior::SwarmAim,
        },
        mind,
        class: args.class.clone(),
        room: args.room.clone(),
        tokens,
        resume_for: Duration::from_secs(args.resume_for),
        seed: args.seed,
        impairment: args.link.each_way(),
        cache: args.cache.cache(),
        meshes: crate::nav::source(args.cache.cache()),
        ..BotsConfig::new(target, args.count)
    }))
}

/// The inner error is as for [`config`].
async fn destination(args: &Args) -> Result<Result<Destination, String>, Failure> {
    let transport = transport(args)?;
    if let Some(url) = &args.url {
        // Where this fails, so do the bots past the limit, and the report says why.
        let _ = rlimit::increase_nofile_limit(args.count as u64 + SPARE_FILES);
        let info = await_info(url).await.map_err(|it| it.to_string());
        return Ok(info.map(|_| Destination::Url(url.clone(), transport)));
    }
    let address = match resolve(&args.connect) {
        Ok(address) => address,
        Err(cause) => return Ok(Err(format!("cannot resolve {}: {cause}", args.connect))),
    };
    let trust = match verification(args, address)? {
        Verification::Known(trust) => Ok(trust),
        Verification::HashFrom(http) => cert_hash(http, address.port()).await.map(Trust::Pinned),
    };
    let host = args.connect.rsplit_once(':').map_or("", |(host, _)| host);
    Ok(trust.map(|trust| Target::new(address, host.trim_matches(['[', ']']), trust).into()))
}

fn transport(args: &Args) -> Result<Transport, Failure> {
    let is_impaired = args.link.each_way() != Impairment::default();
    match args.transport {
        Transport::WebSocket if args.url.is_none() => Err(Failure::usage(format_args!(
            "--transport websocket needs --url, such as http://{}",
            ServerConfig::DEFAULT_HTTP
        ))),
        Transport::WebSocket if is_impaired => Err(Failure::usage(
            "--latency, --jitter and --loss act on UDP packets, so they need --transport quic",
        )),
        // A bot that fell back would escape the bad link.
        _ if is_impaired => Ok(Transport::Quic),
        given => Ok(given),
    }
}

async fn await_info(url: &str) -> Result<ServerInfo, ConnectError> {
    let give_up = Instant::now() + STARTUP_GRACE;
    loop {
        match ServerInfo::fetch(url).await {
            Err(ConnectError::Unreachable { .. }) if Instant::now() < give_up => {
                sleep(RETRY_PAUSE).await;
            }
            answer => return answer,
        }
    }
}

/// The hash of the server whose routes are at `http`, provided that it is the one on `quic_port`.
async fn cert_hash(http: SocketAddr, quic_port: u16) -> Result<[u8; 32], String> {
    let advice = "give --url, --http or --cert-hash";
    match await_info(&format!("http://{http}")).await {
        Ok(info) if info.quic_port == quic_port => Ok(info.cert_sha256),
        Ok(ServerInfo { quic_port: its_port, .. }) => Err(format!(
            "the server at http://{http} plays on port {its_port}, not {quic_port}; {advice}"
        )),
        Err(error @ ConnectError::Unreachable { .. }) => {
            Err(format!("{error}; start `gavel serve`, or {advice}"))
        }
        Err(error) => Err(error.to_string()),
    }
}

fn tokens(args: &Args) -> Result<Option<TokenSource>, Failure> {
    if let Some(token) = args.token.as_deref().map(JoinToken::new) {
        let is_alone = args.count == 1;
        let why = "--token names one player, so give --count 1, or --token-secret for many";
        return if is_alone {
            Ok(Some(Arc::new(move |_| Some(token.clone()))))
        } else {
            Err(Failure::usage(why))
        };
    }
    let Some(secret) = &args.token_secret else { return Ok(None) };
    let minter = Minter::with_secret(secret).map_err(Failure::usage)?;
    let (room, audience) = (args.room.clone(), args.token_audience.clone());
    // Bots of two runs must not be taken for the same players.
    let run = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    Ok(Some(Arc::new(move |name| {
        let mut claims = Claims::new(&format!("{name}-{run:x}"), &audience, TOKEN_LIFE);
        claims.room.clone_from(&room);
        minter.mint(&claims).ok().map(|it| JoinToken::new(&it))
    })))
}

/// Plain HTTP proves nothing across a network, so a hash is fetched only within this machine.
fn verification(args: &Args, server: SocketAddr) -> Result<Verification, Failure> {
    let is_local = is_loopback(server);
    match (args.cert_hash, args.http) {
        (Some(hash), _) => Ok(Verification::Known(Trust::Pinned(hash))),
        (_, Some(http)) if is_local && is_loopback(http) => Ok(Verification::HashFrom(http)),
        (_, Some(_)) => Err(Failure::usage(
            "--http works only when it and --connect are on loopback; give --cert-hash instead",
        )),
        _ if is_local && !args.system_roots => {
            Ok(Verification::HashFrom(ServerConfig::DEFAULT_HTTP))
        }
        _ => Ok(Verification::Known(Trust::SystemRoots)),
    }
}

/// Prefers IPv4, where a server listens by default even if `localhost` is first `::1`.
fn resolve(host_and_port: &str) -> io::Result<SocketAddr> {
    let best = host_and_port.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
    best.map(loopback::reachable).ok_or_else(|| io::Error::other("the name has no address"))
}

/// A terminal gets one line that is redrawn; a file or a pipe gets a line now and then.
async fn show_progress(bots: &Bots, count: usize) {
    let start = Instant::now();
    let spinner = io::stderr().is_terminal().then(ProgressBar::new_spinner);
    loop {
        sleep(Duration::from_millis(if spinner.is_some() { 200 } else { 2000 })).await;
        let seconds = start.elapsed().as_secs();
        let line = format!("{seconds:>4} s  {}", bot_report::progress(&bots.report(), count));
        match &spinner {
            Some(spinner) => {
                spinner.set_message(line);
                spinner.tick();
            }
            None => output::note(line),
        }
    }
}

fn url(text: &str) -> Result<String, &'static str> {
    let expected = "expected a server's HTTP address, such as http://127.0.0.1:7780";
    Dialer::for_url(text, Transport::Auto).map(|_| text.to_owned()).or(Err(expected))
}

fn parse_hash(text: &str) -> Result<[u8; 32], &'static str> {
    hex::FromHex::from_hex(text.replace(':', "")).or(Err("a SHA-256 hash is 64 hexadecimal digits"))
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    match text.rsplit_once(':').map(|(host, port)| (host, port.parse::<u16>())) {
        Some((host, Ok(1..))) if !host.is_empty() => Ok(text.to_owned()),
        _ => Err("expected a host and a port, such as 127.0.0.1:7777"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MAX_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds above 0, up to a year")
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, Command, FromArgMatches};

    use super::*;

    fn decide(flags: &str) -> Option<Verification> {
        let command = Args::augment_args(Command::new("bots").no_binary_name(true));
        let args = Args::from_arg_matches(&command.get_matches_from(flags.split_whitespace()));
        let args = args.unwrap();
        verification(&args, args.connect.parse().unwrap()).ok()
    }

    #[test]
    fn a_hash_is_fetched_only_from_loopback_for_loopback() {
        let from = |address: &str| Some(Verification::HashFrom(address.parse().unwrap()));
        let roots = || Some(Verification::Known(Trust::SystemRoots));
        assert_eq!(decide(""), from("127.0.0.1:7780"));
        assert_eq!(decide("--connect [::1]:1 --http [::1]:2"), from("[::1]:2"));
        assert_eq!(decide("--system-roots"), roots());
        assert_eq!(decide("--connect 192.0.2.1:7777"), roots());
        assert_eq!(decide("--connect 192.0.2.1:7777 --http 127.0.0.1:7780"), None);
        assert_eq!(decide("--http 192.0.2.1:7780"), None);
    }
}
