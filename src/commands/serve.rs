//! `gavel serve`: the dedicated server.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
    sync::Arc,
};

use gavel_server::{Server, ServerConfig, StartError, TokenSource, core::CoreError};
use gavel_sim::{Game, Modes};

use crate::{
    admin,
    failure::Failure,
    game,
    local_info::is_loopback,
    output,
    settings::{Settings, warn_of_misspelt_variables},
    signals,
    watch::Watch,
};

pub(crate) fn run(settings: &Settings, modes: &Modes) -> Result<ExitCode, Failure> {
    settings.logs.run(async {
        let stop_requested = signals::stop_requested()?;
        warn_of_misspelt_variables();
        let mut config = settings.server_config()?;
        let map = settings.map.as_deref();
        // It reads the files before they are loaded, so that no edit falls between the two.
        let watch = settings.watch.then(|| Watch::new(&settings.game, map)).transpose()?;
        let game = game::playable(&settings.game, map, &settings.table, settings.tick_rate, modes)?;
        config.admin.loader =
            Some(admin::loader(&settings.game, map, &settings.table, settings.tick_rate, modes));
        let token = config.admin.token.clone();
        let server = start(game.clone(), config)?;
        let _watching =
            watch.map(|it| it.start(&game, modes.clone(), server.reloader())).transpose()?;
        tracing::info!(
            quic = %server.quic_addr(),
            http = %server.http_addr(),
            admin_http = %server.admin_addr(),
            cert_sha256 = %hex::encode(server.cert_sha256()),
            game = game.rules().name(),
            table = game.rules().table(),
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
            () = stop_requested => tracing::info!("shutting down"),
            () = server.failed() => {}
        }
        server.stop()?;
        Ok(ExitCode::SUCCESS)
    })
}

pub(super) fn start(game: Arc<Game>, config: ServerConfig) -> Result<Server, Failure> {
    let server = Server::start(game, config).map_err(|error| match error {
        StartError::PortInUse { protocol: "admin HTTP", .. } => {
            Failure::new(format_args!("{error} (--admin-http needs an address of its own)"))
        }
        StartError::KeptToken { .. } => {
            Failure::new(format_args!("{error} (with --admin-token no file is needed)"))
        }
        StartError::PortInUse { .. } => Failure::new(format_args!(
            "{error} (is another server running? --listen and --http choose other addresses)"
        )),
        StartError::Room(CoreError::SendRate { .. } | CoreError::Fill { .. }) => {
            Failure::usage(error)
        }
        _ => error.into(),
    })?;
    if server.has_page() && !server.is_https() && !is_loopback(server.http_addr()) {
        tracing::warn!(
            "browsers on other machines can play only over HTTPS: give `gavel serve` \
             --https-cert and --https-key, or put a reverse proxy in front"
        );
    }
    Ok(server)
}
