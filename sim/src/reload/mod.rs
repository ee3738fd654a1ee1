//! Another version of a game, for a running world to take up.

mod renames;
mod transcribe;

use std::{collections::BTreeMap, sync::Arc};

pub use renames::Renames;
use serde::{Deserialize, Serialize};

use crate::{Game, Source};

/// A game's files, as a [`TickInput`](crate::TickInput) carries them. The loaded game is not
/// serialised, so a world loads one that was read back as it steps, and ignores it if that fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reload {
    files: Arc<BTreeMap<String, String>>,
    /// The gating table to play by.
    table: String,
    #[serde(skip)]
    game: Option<Arc<Game>>,
}

impl Reload {
    /// `game` must be what `source` loads as. Having it spares the step the loading.
    pub fn new(source: &Source, game: Arc<Game>) -> Self {
        // It is built when first asked for, which would be in a step.
        game.rules.prop_index();
        let files = source.files().filter(|(path, _)| !path.starts_with(Source::SCENARIOS));
        let files = files.map(|(path, text)| (path.to_owned(), text.to_owned()));
        Self {
            files: Arc::new(files.collect()),
            table: source.table().to_owned(),
            game: Some(game),
        }
    }

    /// The game at the tick rate of the one that is `running`, which cannot change.
    pub(crate) fn game_after(&self, running: &Game) -> Option<Arc<Game>> {
        let rate = running.rules.tick_rate;
        self.game.clone().filter(|game| game.rules.tick_rate == rate).or_else(|| {
            let source = Source::of_files((*self.files).clone()).with_table(&self.table);
            Game::load_with(&source, rate, &running.modes).game
        })
    }
}

impl PartialEq for Reload {
    fn eq(&self, other: &Self) -> bool {
        (&self.files, &self.table) == (&other.files, &other.table)
    }
}
