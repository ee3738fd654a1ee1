//! A start: restores the rooms that were running, and opens the first room.

use std::{
    fs::File,
    io::BufReader,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::Arc,
};

use gavel_journal::{End, JournalError, Restored, RoomSpec};
use gavel_sim::{Game, Source};

use super::{OpenError, Rooms, opening::Opening};
use crate::{
    Reloader,
    journal::{Journals, Place},
};

/// Starts that a journal may bring down before its room has run for a second. One or two may have
/// been chance kills.
const MAX_ATTEMPTS: u32 = 3;

/// Why a running journal's room does not go on.
enum Left {
    /// It had ended, or held nothing to go on with.
    Over,
    Unwanted(String),
    Broken(String),
}

impl Rooms {
    /// `game` is the first room's, and what `source` loads as. Gives that room's reloader.
    /// None ticks before [`Self::serve`], or players' time to resume would be running out.
    pub(crate) fn begin(&self, source: &Source, game: &Arc<Game>) -> Result<Reloader, OpenError> {
        let spec = self.0.config.first_room.clone();
        // Settings that no room could have must stop the start before any journal is blamed.
        self.0.config.room.check(game.rules().tick_rate())?;
        self.0.journals.iter().for_each(|journals| self.restore_all(journals, game));
        let Some(restored) = self.get(&spec.name) else {
            return Ok(self
                .launch(self.afresh(spec, source, game.clone())?, None)?
                .reloader
                .clone());
        };
        if restored.first_fingerprint != game.fingerprint() {
            let offered = restored.reloader.reload(source, game.clone());
            offered.unwrap_or_else(|error| restored.reloader.refuse(error));
        }
        Ok(restored.reloader.clone())
    }

    fn restore_all(&self, journals: &Journals, first: &Game) {
        let mut restored = Vec::new();
        for path in journals.shelf.running() {
            let attempts = journals.shelf.attempts(&path);
            let attempt = AssertUnwindSafe(|| self.restore(&path, attempts, journals, first));
            let crashed =
                |_| Err(Left::Broken("it crashed while it was being restored".to_owned()));
            match catch_unwind(attempt).unwrap_or_else(crashed) {
                Ok(()) => {
                    // It is not to blame if the next one brings the start down.
                    journals.shelf.note_attempts(&path, attempts);
                    restored.push((path, attempts + 1));
                }
                Err(Left::Over) => drop(journals.shelf.put(&path, Place::Finished)),
                Err(Left::Unwanted(cause)) => {
                    let file = journals.shelf.put(&path, Place::Finished);
                    tracing::warn!(cause, file = %file.display(), "a room is not restored; its journal is kept");
                }
                Err(Left::Broken(cause)) => {
                    let file = journals.shelf.put(&path, Place::SetAside);
                    self.0.registry.failed_restores().increment(1);
                    tracing::error!(cause, file = %file.display(), "a room cannot be restored; its journal is set aside");
                }
            }
        }
        self.0.registry.restores().increment(restored.len() as u64);
        restored.iter().for_each(|(path, attempts)| journals.shelf.note_attempts(path, *attempts));
    }

    fn restore(
        &self,
        path: &Path,
        attempts: u32,
        journals: &Journals,
        first: &Game,
    ) -> Result<(), Left> {
        if !journals.restores {
            return Err(Left::Over);
        }
        if attempts >= MAX_ATTEMPTS {
            return Err(Left::Broken(format!(
                "{MAX_ATTEMPTS} starts have ended while restoring it"
            )));
        }
        journals.shelf.note_attempts(path, attempts + 1);
        let file = File::open(path).map_err(JournalError::from)?;
        let Restored { mut header, game, world, seats, mut lineage, whole_bytes, end, .. } =
            gavel_journal::restore(BufReader::new(file), &self.0.config.modes)?;
        let has_ended = end.is_some_and(|end| end != End::Suspended);
        if has_ended || self.get(&header.room.name).is_some() {
            return Err(Left::Over);
        }
        if self.is_first(&header.room) {
            let asked = &self.0.config.first_room;
            let game_of = |it: &RoomSpec| (it.game.clone(), it.map.clone(), it.table.clone());
            if seats.is_empty() {
                return Err(Left::Over);
            } else if game_of(&header.room) != game_of(asked)
                || header.tick_rate != first.rules().tick_rate()
            {
                let cause = "the server was started with another game, map, table or tick rate";
                return Err(Left::Unwanted(cause.to_owned()));
            }
            header.room.clone_from(asked);
        }
        let (name, tick, people) = (header.room.name.clone(), world.tick().0, seats.len());
        lineage.restores = lineage.restores.saturating_add(1);
        let kept = Some((path.to_owned(), whole_bytes));
        let opening = Opening { header, game, world, seats, lineage, kept };
        self.launch(opening, None).map_err(|error| Left::Broken(error.to_string()))?;
        tracing::info!(room = name, tick, people, "restored a room");
        Ok(())
    }
}

impl From<JournalError> for Left {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::Unopened => Self::Over,
            JournalError::OtherSimulation(_) | JournalError::LaterFormat(_) => {
                Self::Unwanted(error.to_string())
            }
            _ => Self::Broken(error.to_string()),
        }
    }
}
