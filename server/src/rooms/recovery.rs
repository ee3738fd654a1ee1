//! Crash recovery at startup: restores the rooms that were running, and opens the first room.

use std::{
    fs,
    hint::black_box,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
};

use gavel_journal::{End, JournalError, Restored};
use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
use sysinfo::System;

use super::{OpenError, Rooms, opening::RoomSetup, recording::salvage, same_game::is_same_game};
use crate::{
    Reloader, StartError,
    context::ServerContext,
    journal::{JournalFolder, JournalStore, Journals, after_result_saved},
    navigation::MeshCache,
};

/// How many starts in a row may die on one journal before its room has run for a second. One or two
/// may have been unrelated kills.
const MAX_ATTEMPTS: u32 = 3;
/// With less memory free than this, a start that dies is not the journal's fault.
const AMPLE_MEMORY: usize = 128 << 20;

/// The game that the server was started with.
#[derive(Clone, Copy)]
pub(crate) enum FirstGame<'a> {
    /// Its files, and what they load as.
    Loaded(&'a Source, &'a Arc<Game>),
    /// Its files do not load, so only a journal can give it.
    Broken(TickRate),
}

/// Why a running journal's room is not restored.
enum SkipReason {
    /// It had ended, or held nothing to go on with.
    Over,
    Unwanted(String),
    Broken(String),
}

enum RestoreError {
    /// The journal is given up.
    Skipped(SkipReason),
    /// The fault is not the journal's. The start fails, and the next finds the journal as it was.
    Postponed(StartError),
}

impl FirstGame<'_> {
    fn loaded(&self) -> Option<&Game> {
        match self {
            Self::Loaded(_, game) => Some(game),
            Self::Broken(_) => None,
        }
    }

    fn tick_rate(&self) -> TickRate {
        match self {
            Self::Loaded(_, game) => game.rules().tick_rate(),
            Self::Broken(rate) => *rate,
        }
    }
}

impl Rooms {
    /// Gives the first room's reloader. No room ticks before [`Self::serve`], or players' time to
    /// resume would be running out.
    pub(crate) fn begin(&self, first: FirstGame) -> Result<Reloader, StartError> {
        let spec = self.context.config.first_room.clone();
        // Settings that no room could have must stop the start before any journal is blamed.
        self.context.config.room.check(first.tick_rate()).map_err(OpenError::from)?;
        self.context.journals.iter().try_for_each(|journals| self.restore_all(journals, first))?;
        match (self.get(&spec.name), first) {
            (Some(restored), FirstGame::Loaded(source, game))
                if restored.first_fingerprint != game.fingerprint() =>
            {
                let offered = restored.reloader.reload(source, game.clone());
                offered.unwrap_or_else(|error| restored.reloader.refuse(error));
                Ok(restored.reloader.clone())
            }
            (Some(restored), _) => Ok(restored.reloader.clone()),
            (None, FirstGame::Loaded(source, game)) => {
                Ok(self.launch(self.new_setup(spec, source, game.clone())?, None)?.reloader.clone())
            }
            (None, FirstGame::Broken(_)) if self.all().is_empty() => {
                Err(StartError::NothingToRestore)
            }
            (None, FirstGame::Broken(rate)) => Ok(self.open_first_when_fixed(rate)),
        }
    }

    fn open_first_when_fixed(&self, rate: TickRate) -> Reloader {
        let (ServerContext { config, metrics, threads, .. }, rooms) =
            (&*self.context, self.clone());
        let meshes = MeshCache::new(config.meshes.clone(), config.room.fill > 0);
        let reloader = Reloader::new(rate, metrics.failed_reloads.clone(), meshes);
        let (spec, own) = (config.first_room.clone(), reloader.clone());
        threads[0].spawn(async move { rooms.reopen(&spec, &own).await });
        reloader
    }

    fn restore_all(&self, journals: &Journals, first: FirstGame) -> Result<(), StartError> {
        let store = &journals.store;
        let unreadable =
            |cause| StartError::KeptFile { path: store.folder(JournalFolder::Running), cause };
        let mut paths = store.running().map_err(unreadable)?;
        // Whether the first room must go on without its files depends on the others.
        if first.loaded().is_none() {
            paths.sort_by_key(|it| {
                JournalStore::room_of(it) == Some(&self.context.config.first_room.name)
            });
        }
        let (mut restored, mut matches) = (Vec::new(), Vec::new());
        for path in paths {
            let attempts = store.attempts(&path);
            let with_this = attempts.saturating_add(has_ample_memory().into());
            store.set_attempts(&path, with_this);
            let bytes = fs::read(&path).map_err(|error| {
                store.set_attempts(&path, attempts);
                StartError::Journal { path: path.clone(), cause: error.to_string() }
            })?;
            let attempt = AssertUnwindSafe(|| self.restore(&path, &bytes, attempts, first));
            let crashed =
                |_| SkipReason::Broken("it crashed while it was being restored".to_owned());
            let outcome = catch_unwind(attempt).unwrap_or_else(|panic| Err(crashed(panic).into()));
            // It is not to blame if the next one brings the start down.
            store.set_attempts(&path, attempts);
            match outcome {
                Ok(match_id) => {
                    restored.push((path, with_this));
                    matches.push(match_id);
                }
                Err(RestoreError::Skipped(why)) => {
                    self.give_up(path, &bytes, why, journals, &matches)
                }
                Err(RestoreError::Postponed(error)) => return Err(error),
            }
        }
        self.context.metrics.restores.increment(restored.len() as u64);
        restored.iter().for_each(|(path, attempts)| store.set_attempts(path, *attempts));
        Ok(())
    }

    /// The one place where a start takes a journal out of `running/`.
    /// `restored` are the matches that go on in other files.
    fn give_up(
        &self,
        path: PathBuf,
        bytes: &[u8],
        why: SkipReason,
        journals: &Journals,
        restored: &[String],
    ) {
        let result =
            self.context.results.as_ref().and_then(|it| salvage(&path, bytes, it, restored));
        let Journals { store, metrics, .. } = journals.clone();
        let archive = move || match why {
            SkipReason::Over => drop(store.move_to(&path, JournalFolder::Finished)),
            SkipReason::Unwanted(cause) => {
                let file = store.move_to(&path, JournalFolder::Finished);
                tracing::warn!(cause, file = %file.display(), "a room is not restored; its journal is kept");
            }
            SkipReason::Broken(cause) => {
                let file = store.move_to(&path, JournalFolder::SetAside);
                metrics.failed_restores.increment(1);
                tracing::error!(cause, file = %file.display(), "a room cannot be restored; its journal is set aside");
            }
        };
        match result.filter(|it| !it.is_durable()) {
            None => archive(),
            unsaved => after_result_saved(journals.io_worker.clone(), unsaved, archive),
        }
    }

    /// Gives the id of the room's latest match.
    fn restore(
        &self,
        path: &Path,
        bytes: &[u8],
        attempts: u32,
        first: FirstGame,
    ) -> Result<String, RestoreError> {
        if !self.context.config.restores() {
            return Err(SkipReason::Over.into());
        }
        if attempts >= MAX_ATTEMPTS {
            let cause = format!("{MAX_ATTEMPTS} starts have ended while restoring it");
            return Err(SkipReason::Broken(cause).into());
        }
        let read = gavel_journal::restore(bytes, &self.context.config.modes);
        let Restored { mut header, game, world, seats, mut recovery, whole_bytes, end } = read
            .map_err(|error| match error {
                JournalError::NoCheckpoint => SkipReason::Over,
                JournalError::OtherSimulation(_)
                | JournalError::OtherVerbs
                | JournalError::LaterFormat(_) => SkipReason::Unwanted(error.to_string()),
                _ => SkipReason::Broken(error.to_string()),
            })?;
        let has_ended = end.is_some_and(|end| end != End::Suspended);
        if has_ended || self.get(&header.room.name).is_some() {
            return Err(SkipReason::Over.into());
        }
        if self.context.is_first_room(&header.room) {
            let asked = &self.context.config.first_room;
            let is_same = header.tick_rate == first.tick_rate()
                && is_same_game((&header.room, world.game()), (asked, first.loaded()));
            let is_needless = seats.is_empty() && end.is_some() && self.all().is_empty();
            match first {
                // A mistyped name must not cost a match, and a designer wants the game's errors.
                FirstGame::Broken(_) if !is_same || is_needless => {
                    return Err(RestoreError::Postponed(StartError::NothingToRestore));
                }
                FirstGame::Loaded(..) if seats.is_empty() => return Err(SkipReason::Over.into()),
                FirstGame::Loaded(..) if !is_same => {
                    let cause =
                        "the server was started with another game, map, mode, table or tick rate";
                    return Err(SkipReason::Unwanted(cause.to_owned()).into());
                }
                _ => header.room.clone_from(asked),
            }
        }
        let (name, tick, people) = (header.room.name.clone(), world.tick().0, seats.len());
        recovery.restores = recovery.restores.saturating_add(1);
        let match_id = recovery.match_id.clone();
        let kept = Some((path.to_owned(), whole_bytes));
        let opening = RoomSetup { header, game, world, seats, recovery, kept };
        self.launch(opening, None).map_err(|error| match error {
            OpenError::System(cause) => {
                RestoreError::Postponed(StartError::Journal { path: path.to_owned(), cause })
            }
            _ => SkipReason::Broken(error.to_string()).into(),
        })?;
        tracing::info!(room = name, tick, people, "restored a room");
        Ok(match_id)
    }
}

impl From<SkipReason> for RestoreError {
    fn from(why: SkipReason) -> Self {
        Self::Skipped(why)
    }
}

/// A process that runs out of memory is ended with no chance to say so, so this is asked first.
fn has_ample_memory() -> bool {
    let mut system = System::new();
    system.refresh_memory();
    let of_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    // It reads as 0 where the system does not say.
    let of_machine = Some(system.available_memory()).filter(|&it| it > 0);
    let is_free = of_container.into_iter().chain(of_machine).all(|it| it >= AMPLE_MEMORY as u64);
    // Threads reserve far more address space than they use. These blocks are never touched.
    let mut blocks: [Vec<u8>; 8] = Default::default();
    is_free && blocks.iter_mut().all(|it| black_box(it).try_reserve_exact(AMPLE_MEMORY).is_ok())
}
