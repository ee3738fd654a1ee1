//! `--watch`: reads the game's files again and again, and hands the server each new version.
//!
//! Comparing what the loader would read needs no guess at how an editor saves, and works where
//! the system tells of no changes: in a container's mounts, on a network drive, through links.

mod settling;

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use gavel_server::Reloader;
use gavel_sim::{Game, Modes, Severity, Source, SourceError};

use self::settling::{Reading, Settling};
use crate::{failure::Failure, faults};

const PERIOD: Duration = Duration::from_millis(150);
/// A large folder is read less often, so that reading takes at most one part in this many.
const DUTY: u32 = 20;

pub(crate) struct Watch {
    folder: PathBuf,
    map: Option<PathBuf>,
    settling: Settling,
}

/// Watching stops when this is dropped.
pub(crate) struct Watching {
    _stop: Sender<()>,
}

impl Watch {
    pub fn new(game: &str, map: Option<&Path>) -> Result<Self, Failure> {
        let (folder, map) = (PathBuf::from(game), map.map(Path::to_owned));
        if Source::embedded(game).is_some() && !folder.join("game.toml").exists() {
            return Err(Failure::usage(format_args!(
                "--watch needs a game's folder, and {game:?} is built into the binary (make a \
                 copy with `gavel init DIR`, then run `gavel serve --game DIR --watch`)"
            )));
        }
        let settling = Settling::new(reading(&read(&folder, map.as_deref())));
        Ok(Self { folder, map, settling })
    }

    pub fn start(mut self, game: &Game, modes: Modes, server: Reloader) -> io::Result<Watching> {
        let (stop, stopped) = mpsc::channel();
        let (mut playing, table) = (game.fingerprint(), game.rules().table().to_owned());
        tracing::info!(folder = %self.folder.display(), "watching");
        thread::Builder::new().name("gavel-watch".to_owned()).spawn(move || {
            let mut pause = PERIOD;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let began = Instant::now();
                let source = read(&self.folder, self.map.as_deref());
                pause = PERIOD.max(began.elapsed() * DUTY);
                if self.settling.is_ready(reading(&source)) {
                    match offer(source.map(|it| it.with_table(&table)), playing, &modes, &server) {
                        Ok(fingerprint) => playing = fingerprint,
                        Err(reason) => server.refuse(reason),
                    }
                }
            }
        })?;
        Ok(Watching { _stop: stop })
    }
}

/// Only ever the folder: were its `game.toml` missing, an embedded game of its name is no stand-in.
fn read(folder: &Path, map: Option<&Path>) -> Result<Source, SourceError> {
    let source = Source::folder(folder)?;
    match map {
        Some(map) => source.with_level(map),
        None => Ok(source),
    }
}

fn reading(source: &Result<Source, SourceError>) -> Reading {
    let files = source.as_ref().map_err(ToString::to_string)?.files();
    Ok(files.map(|(path, text)| (path.to_owned(), text.to_owned())).collect::<BTreeMap<_, _>>())
}

/// Returns the fingerprint of the game that the server now has.
fn offer(
    source: Result<Source, SourceError>,
    playing: u64,
    modes: &Modes,
    server: &Reloader,
) -> Result<u64, Box<dyn std::error::Error>> {
    let source = source?;
    let loaded = Game::load_with(&source, server.tick_rate(), modes);
    for fault in &loaded.diagnostics {
        match fault.severity {
            Severity::Error => tracing::error!("{}", faults::render(fault)),
            _ => tracing::warn!("{}", faults::render(fault)),
        }
    }
    let game = loaded.game.ok_or("the game's data has errors")?;
    let fingerprint = game.fingerprint();
    if fingerprint == playing {
        tracing::info!("the files describe the game that is running");
    } else {
        server.reload(&source, game)?;
    }
    Ok(fingerprint)
}
