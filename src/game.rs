//! Finding and loading the game that a command names.

use std::{path::Path, sync::Arc};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Loaded, Modes, Source, SourceError, scenario::Suite};

use crate::failure::Failure;

pub(crate) fn load(
    game: &str,
    map: Option<&Path>,
    table: &str,
    rate: TickRate,
    modes: &Modes,
) -> Result<Loaded, SourceError> {
    let mut source = Source::find(game)?.with_table(table);
    if let Some(map) = map {
        source = source.with_level(map)?;
    }
    Ok(Game::load_with(&source, rate, modes))
}

pub(crate) fn scenarios(game: &str, modes: &Modes) -> Result<Suite, SourceError> {
    Ok(Suite::load(&Source::find(game)?, modes))
}

/// Fails with every error, or logs the warnings.
pub(crate) fn playable(
    game: &str,
    map: Option<&Path>,
    table: &str,
    rate: TickRate,
    modes: &Modes,
) -> Result<Arc<Game>, Failure> {
    let loaded = load(game, map, table, rate, modes)?;
    // If the game is sound by its default table, the fault is the command line's.
    if loaded.game.is_none()
        && table != Source::DEFAULT_TABLE
        && let Some(sound) = load(game, map, Source::DEFAULT_TABLE, rate, modes)?.game
    {
        sound.rules().check_table(table).map_err(Failure::usage)?;
    }
    if loaded.game.is_some() {
        for warning in &loaded.diagnostics {
            tracing::warn!("{warning}");
        }
    }
    Ok(loaded.into_game()?)
}
