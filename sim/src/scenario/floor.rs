//! The level that a scenario is played on.

use std::{cell::OnceCell, fmt::Write, sync::Arc};

use gavel_protocol::TickRate;

use crate::{
    Game, Modes, Source,
    data::{Fields, Value},
};

const MAX_WALLS: usize = 64;
/// The spawns are far from the middle, so that one who respawns is out of the way.
const FLOOR: &str = "version = 1
bounds = { min = [-100, -1, -100], max = [100, 100, 100] }
spawn = [
    { at = [-90, 0, 90] }, { at = [-60, 0, 90] }, { at = [-30, 0, 90] }, { at = [0, 0, 90] },
    { at = [30, 0, 90] }, { at = [60, 0, 90] }, { at = [90, 0, 90] },
]
[[box]]
min = [-100, -1, -100]
max = [100, 0, 100]
";

/// Loads one game on the levels that its scenarios ask for.
pub(super) struct Floors<'a> {
    source: &'a Source,
    modes: &'a Modes,
    own: Arc<Game>,
    bare: OnceCell<Option<Arc<Game>>>,
}

impl<'a> Floors<'a> {
    pub fn new(source: &'a Source, modes: &'a Modes, own: Arc<Game>) -> Self {
        Self { source, modes, own, bare: OnceCell::new() }
    }

    /// After a fault, which is reported, the game on its own level.
    pub fn choose(&self, scenario: &Fields) -> Arc<Game> {
        let walls = scenario.get("walls");
        let is_own = scenario.get("level").choice(&[("flat", false), ("game", true)]) == Some(true);
        let game = match (is_own, walls.is_present()) {
            (true, true) => {
                walls.error("walls can be added only to the flat level");
                None
            }
            (true, false) => None,
            (false, true) => self.load(walls),
            (false, false) => self.bare.get_or_init(|| self.load(walls)).clone(),
        };
        game.unwrap_or_else(|| Arc::clone(&self.own))
    }

    fn load(&self, walls: Value) -> Option<Arc<Game>> {
        let mut level = FLOOR.to_owned();
        for wall in walls.at_most(MAX_WALLS).list().take(MAX_WALLS).map(Value::fields) {
            if let [Some(min), Some(max)] = ["min", "max"].map(|key| wall.need(key).point()) {
                writeln!(level, "[[box]]\nmin = {min}\nmax = {max}").ok()?;
            }
        }
        let source = self.source.clone().with_file(Source::LEVEL, level);
        let loaded = Game::load_with(&source, TickRate::DEFAULT, self.modes).into_game();
        for fault in loaded.as_ref().err().iter().flat_map(|error| &error.errors) {
            walls.error(format_args!("the flat level cannot be built: {}", fault.message));
        }
        loaded.ok()
    }
}
