//! `gavel serve`: the dedicated server.

use std::{process::ExitCode, sync::Arc};

use gavel_server::{Server, ServerConfig, StartError, core::CoreError};
use gavel_sim::{Game, Modes};

use crate::{
    failure::Failure,
    game,
    settings::{Settings, warn_of_misspelt_variables},
    signals,
    watch::Watch,
};

pub(crate) fn run(settings: &Settings, modes: &Modes) -> Result<ExitCode, Failure> {
    settings.logs.run(async {
        let stop_requested = signals::stop_requested()?;
        warn_of_misspelt_variables();
        let config = settings.server_config()?;
        let map = settings.map.as_deref();
        // It reads the files before they are loaded, so that no edit falls between the two.
        let watch = settings.watch.then(|| Watch::new(&settings.game, map)).transpose()?;
        let game = game::playable(&settings.game, map, &settings.table, settings.tick_rate, modes)?;
        let server = start(game.clone(), config)?;
        let _watching =
            watch.map(|it| it.start(&game, modes.clone(), server.reloader())).transpose()?;
        tracing::info!(
            quic = %server.quic_addr(),
            http = %server.http_addr(),
            cert_sha256 = %hex::encode(server.cert_sha256()),
            game = game.rules().name(),
            table = game.rules().table(),
            tick_rate = settings.tick_rate.hz(),
            "listening"
        );
        tokio::select! {
            () = stop_requested => tracing::info!("shutting down"),
            () = server.failed() => {}
        }
        server.stop()?;
        Ok(ExitCode::SUCCESS)
    })
}

pub(super) fn start(game: Arc<Game>, config: ServerConfig) -> Result<Server, Failure> {
    Server::start(game, config).map_err(|error| match error {
        StartError::PortInUse { .. } => Failure::new(format_args!(
            "{error} (is another server running? --listen and --http choose other addresses)"
        )),
        StartError::Room(CoreError::SendRate { .. } | CoreError::Fill { .. }) => {
            Failure::usage(error)
        }
        _ => error.into(),
    })
}
