//! JSON Schemas for a game's files. Nothing here knows a key: the loader is given trial files, and
//! the schemas say what it asked of them. So a key that the loader learns is in them at once.

mod json;
mod trials;

use gavel_protocol::TickRate;

use self::trials::Trials;
use crate::{
    Game, Modes, Source,
    data::shapes::{Recorder, Shapes},
    scenario::Suite,
};

/// Trial files that are loaded together.
const BATCH: usize = 500;
const EMPTY: &str = "version = 1";

/// The kinds of file in a game, each with a schema of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Game,
    Level,
    Scenario,
}

impl FileKind {
    pub const ALL: &[Self] = &[Self::Game, Self::Level, Self::Scenario];

    /// The kind of the file at this path within a game.
    pub fn of(path: &str) -> Self {
        match path {
            Source::LEVEL => Self::Level,
            _ if path.starts_with(Source::SCENARIOS) => Self::Scenario,
            _ => Self::Game,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Level => "level",
            Self::Scenario => "scenario",
        }
    }

    fn trial_path(self, number: usize) -> String {
        match self {
            Self::Game => format!("trial{number:04}.toml"),
            Self::Level => Source::LEVEL.to_owned(),
            Self::Scenario => format!("{}trial{number:04}.toml", Source::SCENARIOS),
        }
    }
}

/// A draft 7 schema for each kind of file. They suggest the names that `source` defines, and take
/// any other. `source` may have errors.
pub fn schemas(source: &Source, modes: &Modes) -> Vec<(FileKind, serde_json::Value)> {
    let recorder = Recorder::default();
    let roots: Vec<usize> = FileKind::ALL.iter().map(|_| recorder.lock().add_root()).collect();
    let blank = Source::blank().with_file(Source::MANIFEST, EMPTY).with_file(Source::LEVEL, EMPTY);
    // Scenarios are read only in a game that loads.
    let is_sound = Game::load_with(source, TickRate::DEFAULT, modes).game.is_some();
    let sound = Source::embedded(Source::DEFAULT_GAME).filter(|_| !is_sound);
    let sound = sound.unwrap_or_else(|| source.clone()).without_scenarios();

    for &kind in FileKind::ALL {
        let base = if kind == FileKind::Scenario { &sound } else { &blank };
        let mut trials = Trials::new(roots[kind as usize]);
        let most = if kind == FileKind::Level { 1 } else { BATCH };
        loop {
            let files = trials.next(&mut recorder.lock(), most, |number| {
                let path = kind.trial_path(number);
                (base.label(&path), path)
            });
            if files.is_empty() {
                break;
            }
            let tried =
                files.into_iter().fold(base.clone(), |it, (at, text)| it.with_file(&at, text));
            Suite::load(&tried.recorded_by(&recorder), modes);
        }
    }

    watch_the_game(&mut recorder.lock(), source, &roots);
    Suite::load(&source.clone().recorded_by(&recorder), modes);
    let shapes = recorder.lock();
    let schema = |&kind: &FileKind| (kind, json::schema(&shapes, roots[kind as usize], kind));
    FileKind::ALL.iter().map(schema).collect()
}

/// The game's own files come last. They give the names, and whatever no trial reached.
fn watch_the_game(shapes: &mut Shapes, source: &Source, roots: &[usize]) {
    shapes.stop_watching();
    shapes.names.clear();
    for (path, _) in source.files() {
        shapes.watch(source.label(path), roots[FileKind::of(path) as usize]);
    }
}
