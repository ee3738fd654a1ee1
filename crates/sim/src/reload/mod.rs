//! Another version of a game, for a running world to take up.

mod renames;
mod transcribe;

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::TickRate;
pub use renames::Renames;
use serde::{Deserialize, Serialize};

use crate::{Game, Loaded, Modes, Source, data::Inherited};

/// A game's files, as a [`TickInput`](crate::TickInput) carries them. The loaded game is not
/// serialised, so a world loads one that was read back as it steps, and ignores it if that fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reload {
    files: Arc<BTreeMap<String, String>>,
    /// A later release may have changed its own.
    inherited: Inherited,
    /// The gating table to play by.
    table: String,
    #[serde(default)]
    mode: Option<String>,
    #[serde(default)]
    map: Option<String>,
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
            inherited: source.inherited_files(),
            table: source.table().to_owned(),
            mode: source.mode().map(Into::into),
            map: source.map().map(Into::into),
            game: Some(game),
        }
    }

    /// The game at the tick rate of the one that is `running`, which cannot change.
    pub(crate) fn game_after(&self, running: &Game) -> Option<Arc<Game>> {
        let rate = running.rules.tick_rate;
        let given = self.game.clone().filter(|game| game.rules.tick_rate == rate);
        given.or_else(|| self.load(rate, &running.modes).game)
    }

    /// Whether a world that has `game` has taken it up. False for one that was read back.
    pub fn is_of(&self, game: &Arc<Game>) -> bool {
        self.game.as_ref().is_some_and(|own| Arc::ptr_eq(own, game))
    }

    /// Loads its files afresh.
    pub fn load(&self, rate: TickRate, modes: &Modes) -> Loaded {
        let source = Source::recorded((*self.files).clone(), Arc::clone(&self.inherited));
        let source = source.with_table(&self.table).with_map(self.map.clone());
        Game::load_with(&self.mode.iter().fold(source, |it, mode| it.with_mode(mode)), rate, modes)
    }
}

impl PartialEq for Reload {
    fn eq(&self, other: &Self) -> bool {
        (&self.files, &self.inherited, &self.table)
            == (&other.files, &other.inherited, &other.table)
            && (&self.mode, &self.map) == (&other.mode, &other.map)
    }
}
