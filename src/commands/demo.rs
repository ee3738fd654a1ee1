//! `gavel demo`: a server and its bots in one process.

use std::{io, net::SocketAddr, path::PathBuf, process::ExitCode};

use gavel_client_sim::{
    bots::{Bots, BotsConfig},
    quic::{Target, Trust},
};
use gavel_protocol::TickRate;
use gavel_server::{Access, CertificateSource, Server, ServerConfig};
use gavel_sim::{Modes, Source};

use super::serve;
use crate::{
    admin, async_writer::AsyncWriter, cache_args::CacheArgs, failure::Failure, feed, game,
    logging::LogArgs, loopback::reachable, output, settings::one_to, signals,
};

/// Places left for others to join.
const SPARE_PLACES: usize = 24;

#[derive(clap::Args)]
#[command(mut_arg("log_level", |level| level.default_value("warn")))]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(long, default_value = Source::DEFAULT_GAME)]
    game: String,
    /// A level to play instead of the game's own: .map, .gltf, .glb or .toml
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    mode: game::ModeArg,
    /// The gating table that the room plays by
    #[arg(long, value_name = "NAME", default_value = Source::DEFAULT_TABLE)]
    table: String,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = one_to::<usize>(200))]
    bots: usize,
    /// The UDP address for QUIC. Port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value_t = ServerConfig::DEFAULT_LISTEN)]
    listen: SocketAddr,
    /// The TCP address for HTTP. Port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value_t = ServerConfig::DEFAULT_HTTP)]
    http: SocketAddr,
    /// Let anyone join who can reach a --listen beyond loopback
    #[arg(long)]
    allow_anonymous: bool,
    /// A folder to serve at / instead of the embedded browser client
    #[arg(long, value_name = "DIR")]
    web_dir: Option<PathBuf>,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    args.logs.run(async {
        let stop_requested = signals::stop_requested()?;
        let config = server_config(args);
        let (source, game) = game::load(&config.first_room, TickRate::DEFAULT, modes)?;
        let server = serve::start(&source, game.clone(), config, modes)?;
        let screen =
            AsyncWriter::new(io::stdout(), |count| format!("({count} lines were dropped)"))?;
        screen.send(output::line(banner(game.rules().name(), &server)));

        let target = Target::new(
            reachable(server.quic_addr()),
            "localhost",
            Trust::Pinned(server.cert_sha256()),
        );
        let bots = Bots::start(BotsConfig {
            meshes: crate::nav::source(args.cache.cache()),
            observer: Some(feed::observer(screen.clone())),
            ..BotsConfig::new(target, args.bots)
        })?;
        let trouble = tokio::select! {
            biased;
            _ = stop_requested => None,
            () = screen.closed() => None,
            () = server.failed() => None,
            why = could_not_join(&bots) => why,
        };
        bots.finish().await;
        screen.drain();
        server.stop()?;
        trouble.map_or(Ok(ExitCode::SUCCESS), |why| {
            Err(Failure::new(format_args!("a bot could not play: {why}")))
        })
    })
}

/// Resolves only if a bot never gets in. One that goes later, as when it is kicked, ends nothing.
async fn could_not_join(bots: &Bots) -> Option<String> {
    bots.settled().await;
    let report = bots.report();
    if report.failed == 0 {
        std::future::pending::<()>().await;
    }
    report.reasons.into_keys().next()
}

fn server_config(args: &Args) -> ServerConfig {
    let mut config = ServerConfig::new(CertificateSource::Ephemeral);
    config.listen = args.listen;
    config.http = args.http;
    config.web_dir = args.web_dir.clone();
    config.meshes = crate::nav::source(args.cache.cache());
    config.first_room = args.mode.room(&args.game, args.map.as_deref(), &args.table);
    config.access = if args.allow_anonymous { Access::Anyone } else { Access::Local };
    config.room.max_players = args.bots + SPARE_PLACES;
    config
}

fn banner(game: &str, server: &Server) -> String {
    let (quic, http) = (reachable(server.quic_addr()), reachable(server.http_addr()));
    let play = if server.has_page() {
        format!("http://{http}/")
    } else {
        "scripts/web-demo builds the browser client".to_owned()
    };
    [
        format!("Gavel is serving {game} to bots over QUIC. Press Ctrl-C to stop.\n"),
        format!("  play       {play}"),
        format!("  dashboard  {}", admin::link(server)),
        format!("  QUIC       {quic}"),
        format!("  info       http://{http}/info"),
        format!("  metrics    http://{}/metrics", server.admin_addr()),
        format!("  more bots  gavel bots --connect {quic} --http {http}\n"),
    ]
    .join("\n")
}
