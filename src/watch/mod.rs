//! `--watch`: polls the game's files, and hot reloads each new version.
//!
//! Comparing what the loader would read needs no guess at how an editor saves, and works where
//! the system tells of no changes: in a container's mounts, on a network drive, through links.

mod debounce;

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use gavel_server::Reloader;
use gavel_sim::{Modes, Severity, Source, SourceError};

use self::debounce::{Debouncer, Reading};
use crate::{
    diagnostics,
    failure::Failure,
    game::{self, OnMap},
};

const PERIOD: Duration = Duration::from_millis(150);
/// A large folder is read less often, so that reading takes at most one part in this many.
const DUTY: u32 = 20;

pub(crate) struct Watch {
    files: Files,
    debounce: Debouncer,
}

/// Where a running game was read from.
pub(crate) struct Files {
    game: String,
    /// Then only the map can change.
    is_embedded: bool,
    map: Option<PathBuf>,
}

/// Watching stops when this is dropped.
pub(crate) struct WatchGuard {
    _stop: Sender<()>,
}

impl Watch {
    pub fn new(game: &str, map: Option<&Path>) -> Result<Self, Failure> {
        let files = Files::new(game, map);
        if files.is_embedded && map.is_none() {
            return Err(Failure::usage(format_args!(
                "--watch needs a game's folder, and {game:?} is built into the binary (make a \
                 copy with `gavel init DIR`, then run `gavel serve --game DIR --watch`)"
            )));
        }
        let debounce = Debouncer::new(files.reading(&files.source()));
        Ok(Self { files, debounce })
    }

    /// `playing` is the fingerprint of what the files loaded as, if they did.
    pub fn start(
        mut self,
        mut playing: Option<u64>,
        room: gavel_server::RoomSpec,
        modes: Modes,
        server: Reloader,
    ) -> io::Result<WatchGuard> {
        let (stop, stopped) = mpsc::channel();
        let map = self.files.map.as_deref().map(|it| it.display().to_string());
        tracing::info!(game = self.files.game, map, "watching");
        thread::Builder::new().name("gavel-watch".to_owned()).spawn(move || {
            let mut pause = PERIOD;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let began = Instant::now();
                let source = self.files.source();
                pause = PERIOD.max(began.elapsed() * DUTY);
                if self.debounce.is_ready(self.files.reading(&source)) {
                    let source = source.map(|it| room.apply_to(it));
                    match offer(source, self.files.map.as_deref(), playing, &modes, &server) {
                        Ok(fingerprint) => playing = Some(fingerprint),
                        Err(reason) => server.refuse(reason),
                    }
                }
            }
        })?;
        Ok(WatchGuard { _stop: stop })
    }
}

impl Files {
    pub fn new(game: &str, map: Option<&Path>) -> Self {
        let is_embedded =
            Source::embedded(game).is_some() && !Path::new(game).join("game.toml").exists();
        Self { game: game.to_owned(), is_embedded, map: map.map(Path::to_owned) }
    }

    /// Were a folder's `game.toml` missing, an embedded game of its name is no stand-in.
    pub fn source(&self) -> Result<Source, SourceError> {
        let embedded = self.is_embedded.then(|| Source::embedded(&self.game)).flatten();
        embedded.map_or_else(|| Source::folder(Path::new(&self.game)), Ok)
    }

    fn reading(&self, source: &Result<Source, SourceError>) -> Reading {
        let source = source.as_ref().map_err(ToString::to_string)?;
        let folders = [source].into_iter().chain(source.libraries()).enumerate();
        let files = folders.flat_map(|(depth, folder)| {
            folder.files().map(move |(path, text)| (format!("{depth}/{path}"), text.to_owned()))
        });
        Ok(files
            .chain(self.map.as_deref().into_iter().flat_map(stamps))
            .collect::<BTreeMap<_, _>>())
    }
}

/// A map may be large, so its size and the time when it was saved stand for it. A glTF file's
/// buffer is saved beside it.
fn stamps(map: &Path) -> impl Iterator<Item = (String, String)> {
    [map.to_owned(), map.with_extension("bin")].into_iter().filter_map(|path| {
        let saved = path.metadata().ok().filter(|it| it.len() > 0)?;
        Some((path.display().to_string(), format!("{} {:?}", saved.len(), saved.modified().ok())))
    })
}

/// Returns the fingerprint of the game that the server now has.
fn offer(
    source: Result<Source, SourceError>,
    map: Option<&Path>,
    playing: Option<u64>,
    modes: &Modes,
    server: &Reloader,
) -> Result<u64, Box<dyn std::error::Error>> {
    let OnMap { loaded, source, .. } = game::on_map(source?, map, server.tick_rate(), modes)?;
    for fault in &loaded.diagnostics {
        match fault.severity {
            Severity::Error => tracing::error!("{}", diagnostics::render(fault)),
            _ => tracing::warn!("{}", diagnostics::render(fault)),
        }
    }
    let (game, source) = loaded.game.zip(source).ok_or("the game's data has errors")?;
    let fingerprint = game.fingerprint();
    if Some(fingerprint) == playing {
        tracing::info!("the files describe the game that is running");
    } else {
        server.reload(&source, game)?;
    }
    Ok(fingerprint)
}
