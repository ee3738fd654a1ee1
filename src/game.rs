//! Finding and loading the game that a command names.

use std::{path::Path, sync::Arc};

use gavel_import::ImportSummary;
use gavel_protocol::TickRate;
use gavel_server::{RoomSpec, ServerConfig};
use gavel_sim::{Diagnostic, Game, Loaded, Modes, Severity, Source, SourceError};

use crate::failure::Failure;

/// A game that was put on a level.
pub(crate) struct OnMap {
    /// Its diagnostics begin with those of the import.
    pub loaded: Loaded,
    /// What that was loaded from. None if the import failed.
    pub source: Option<Source>,
    /// What the level's file held, if it was imported.
    pub found: Option<ImportSummary>,
}

pub(crate) fn on_map(
    game: Source,
    map: Option<&Path>,
    rate: TickRate,
    modes: &Modes,
) -> Result<OnMap, SourceError> {
    let own = map.map(|map| (map, game.clone()));
    let (source, warnings, found) = match map {
        None => (game, Vec::new(), None),
        Some(map) if is_native(map) => (game.with_level(map)?, Vec::new(), None),
        Some(map) => match gavel_import::import(map, game) {
            Ok(imported) => (imported.source, imported.warnings, Some(imported.found)),
            Err(error) => {
                let loaded = Loaded::failed(error.diagnostics);
                return Ok(OnMap { loaded, source: None, found: None });
            }
        },
    };
    let mut loaded = Game::load_with(&source, rate, modes);
    if let Some((map, own)) = own.filter(|_| loaded.game.is_none()) {
        explain_level_mismatch(&mut loaded.diagnostics, map, || Game::load_with(&own, rate, modes));
    }
    loaded.diagnostics.splice(..0, warnings);
    Ok(OnMap { loaded, source: Some(source), found })
}

/// Whether it is a level in Gavel's own format.
fn is_native(map: &Path) -> bool {
    map.extension().is_none_or(|it| it.eq_ignore_ascii_case("toml"))
}

/// Explains errors that lie in a game's files, if the game has none on its own level.
fn explain_level_mismatch(
    faults: &mut Vec<Diagnostic>,
    map: &Path,
    on_own: impl FnOnce() -> Loaded,
) {
    let map = map.display().to_string();
    let mut errors = faults.iter().filter(|it| it.severity == Severity::Error);
    if errors.all(|it| it.file != map) && on_own().game.is_some() {
        let message = "the game is written for its own level: its files use props or other things \
                       of that level, which this one lacks. Choose another game, or change those \
                       files in a copy from `gavel init`";
        faults.push(Diagnostic::about(Severity::Error, &map, 0, "", message));
    }
}

/// The flag that chooses one of a game's modes.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct ModeArg {
    /// One of the game's modes
    #[arg(long, value_name = "NAME")]
    pub mode: Option<String>,
}

impl ModeArg {
    /// The first room of a server that plays `game` in this mode.
    pub fn room(&self, game: &str, map: Option<&Path>, table: &str) -> RoomSpec {
        let mut room = RoomSpec::new(ServerConfig::FIRST_ROOM, game);
        (room.map, room.mode) = (map.map(Path::to_owned), self.mode.clone());
        room.table = table.to_owned();
        room
    }

    pub fn find(&self, game: &str) -> Result<Source, Failure> {
        find(&self.room(game, None, Source::DEFAULT_TABLE))
    }
}

fn find(room: &RoomSpec) -> Result<Source, Failure> {
    let source = room.apply_to(Source::find(&room.game)?);
    source.check_mode().map_err(Failure::usage)?;
    Ok(source)
}

/// A room's game, with what it was loaded from. It fails with every error, or logs the warnings.
pub(crate) fn load(
    room: &RoomSpec,
    rate: TickRate,
    modes: &Modes,
) -> Result<(Source, Arc<Game>), Failure> {
    let (found, map, table) = (find(room)?, room.map.as_deref(), &room.table);
    let OnMap { loaded, source, .. } = on_map(found.clone(), map, rate, modes)?;
    // If the game is sound by its default table, the fault is the command line's.
    if loaded.game.is_none()
        && table != Source::DEFAULT_TABLE
        && let Some(sound) =
            on_map(found.with_table(Source::DEFAULT_TABLE), map, rate, modes)?.loaded.game
    {
        sound.rules().check_table(table).map_err(Failure::usage)?;
    }
    if loaded.game.is_some() {
        for warning in &loaded.diagnostics {
            tracing::warn!("{warning}");
        }
    }
    let game = loaded.into_game()?;
    Ok((source.ok_or_else(|| Failure::new("the level could not be imported"))?, game))
}
