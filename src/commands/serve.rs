//! `gavel serve`: the dedicated server.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use gavel_protocol::TickRate;
use gavel_server::{OpenError, Server, ServerConfig, StartError, TokenSource, core::CoreError};
use gavel_sim::{Game, Modes, Source};

use crate::{
    admin,
    failure::Failure,
    game,
    loopback::is_loopback,
    output,
    settings::{Settings, warn_of_misspelt_variables},
    signals::{Signals, Stop},
    watch::Watch,
};

pub(crate) fn run(settings: &Settings, modes: &Modes) -> Result<ExitCode, Failure> {
    settings.logs.run(async {
        let mut signals = Signals::catch()?;
        warn_of_misspelt_variables();
        let config = settings.server_config()?;
        let is_ephemeral = config.agones_port.is_some();
        let map = settings.map.as_deref();
        // It reads the files before they are loaded, so that no edit falls between the two.
        let watch = settings.watch.then(|| Watch::new(&settings.game, map)).transpose()?;
        let (token, rate) = (config.admin.token.clone(), settings.tick_rate); let room = config.first_room.clone();
        let (server, game) = match game::load(&room, rate, modes)
        {
            Ok((source, game)) => (start(&source, game.clone(), config, modes)?, Some(game)),
            Err(fault) => (restore(fault, rate, config, modes)?, None),
        };
        let playing = game.as_ref().map(|it| it.fingerprint());
        let _watching = watch
            .map(|it| it.start(playing, room, modes.clone(), server.reloader()))
            .transpose()?;
        tracing::info!(
            quic = %server.quic_addr(),
            http = %server.http_addr(),
            admin_http = %server.admin_addr(),
            cert_sha256 = %hex::encode(server.cert_sha256()),
            game = game.as_ref().map_or(&*settings.game, |it| it.rules().name()),
            mode = game.as_ref().map(|it| it.rules().mode()), table = settings.table,
            tick_rate = settings.tick_rate.hz(),
            "listening"
        );
        if let TokenSource::Kept(file) = token {
            tracing::info!(file = %file.display(), "the admin token is kept in a file");
            // Any other output may be collected as a log.
            if io::stdout().is_terminal() {
                output::print(format_args!("Dashboard: {}", admin::link(&server)))?;
            }
        }
        tokio::select! {
            stop = signals.next_stop() => {
                tracing::info!("shutting down");
                if stop == Stop::Terminate {
                    let limit = Duration::from_secs(settings.drain_timeout);
                    let is_late = times_out(server.drain(), limit, &server, &mut signals).await;
                    // A pod's files go with it, so all of its grace period is used.
                    if is_late && is_ephemeral {
                        times_out(server.halt(), Server::WEBHOOK_GRACE, &server, &mut signals).await;
                    }
                }
            }
            () = server.failed() => {}
        }
        server.stop()?;
        Ok(ExitCode::SUCCESS)
    })
}

/// Waits for `work`, unless another signal comes. Tells whether `limit` came first.
async fn times_out(
    work: impl Future,
    limit: Duration,
    server: &Server,
    signals: &mut Signals,
) -> bool {
    tokio::select! {
        biased;
        _ = work => false,
        () = tokio::time::sleep(limit) => true,
        _ = signals.next_stop() => false,
        () = server.failed() => false,
    }
}

pub(super) fn start(
    source: &Source,
    game: Arc<Game>,
    config: ServerConfig,
    modes: &Modes,
) -> Result<Server, Failure> {
    let config = with_loader(config, game.rules().tick_rate(), modes);
    started(Server::start(source, game, config))
}

/// Starts from the journals alone. `fault` is why the game does not load.
fn restore(
    fault: Failure,
    rate: TickRate,
    config: ServerConfig,
    modes: &Modes,
) -> Result<Server, Failure> {
    match Server::restore(rate, with_loader(config, rate, modes)) {
        Err(StartError::NothingToRestore) => Err(fault),
        server => started(server).inspect(|it| it.reloader().refuse(&fault.message)),
    }
}

fn with_loader(mut config: ServerConfig, rate: TickRate, modes: &Modes) -> ServerConfig {
    config.loader = Some(admin::loader(&config.first_room, rate, modes));
    config.modes = modes.clone();
    config
}

/// Adds advice about flags to a start error.
fn started(server: Result<Server, StartError>) -> Result<Server, Failure> {
    let server = server.map_err(|error| match error {
        StartError::Unguarded { .. } => Failure::usage(format_args!(
            "{error}; have `gavel serve` ask for tokens with --token-secret or --token-key, or \
             give --allow-anonymous"
        )),
        StartError::GuessableToken { .. } => Failure::usage(error),
        StartError::DataFolderInUse { .. } => {
            Failure::new(format_args!("{error} (--data-dir chooses another)"))
        }
        StartError::PortInUse { protocol: "admin HTTP", .. } => {
            Failure::new(format_args!("{error} (--admin-http needs an address of its own)"))
        }
        StartError::KeptToken { .. } => {
            Failure::new(format_args!("{error} (with --admin-token no file is needed)"))
        }
        StartError::PortInUse { .. } => Failure::new(format_args!(
            "{error} (is another server running? --listen and --http choose other addresses)"
        )),
        StartError::Room(OpenError::Room(CoreError::SendRate { .. } | CoreError::Fill { .. })) => {
            Failure::usage(error)
        }
        _ => error.into(),
    })?;
    if server.has_page() && !server.is_https() && !is_loopback(server.http_addr()) {
        tracing::warn!(
            "without HTTPS, browsers on other machines get only an unencrypted WebSocket: give \
             `gavel serve` --https-cert and --https-key, or put a reverse proxy in front"
        );
    }
    Ok(server)
}
