//! The level that a scenario is played on, and the gating table that it is played by.

use std::{cell::RefCell, collections::BTreeMap, fmt::Write, sync::Arc};

use gavel_protocol::TickRate;

use crate::{
    Game, Modes, Source,
    data::{Fields, Value},
};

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

/// A gating table, whether the level is the game's own, and whether the props stand in it.
type Variant = (String, bool, bool);

/// Loads one mode of a game on the levels that its scenarios ask for.
pub(super) struct Floors<'a> {
    source: Source,
    modes: &'a Modes,
    own: Arc<Game>,
    /// The games without walls.
    loaded: RefCell<BTreeMap<Variant, Option<Arc<Game>>>>,
}

impl<'a> Floors<'a> {
    pub fn new(source: &'a Source, modes: &'a Modes, own: Arc<Game>) -> Self {
        let known = ((source.table().to_owned(), true, true), Some(Arc::clone(&own)));
        let source = source.clone().with_mode(own.rules.mode());
        Self { source, modes, own, loaded: RefCell::new([known].into()) }
    }

    /// Those of the mode that `value` names, if it has been loaded, or with none named the first.
    pub fn of_mode<'f>(all: &'f [Self], value: Value) -> Option<&'f Self> {
        let Some(name) = value.text() else { return all.first() };
        value.position("mode", name, all.first()?.own.rules.modes())?;
        all.iter().find(|it| it.own.rules.mode() == name)
    }

    /// After a fault, which is reported, the game on its own level.
    pub fn choose(&self, scenario: &Fields) -> Arc<Game> {
        let walls = scenario.get("walls");
        let is_own = scenario.choice("level", &[("flat", false), ("game", true)]);
        let table = self.table(scenario.get("table"));
        let has_props = scenario.flag("props");
        let load = |walls| {
            self.load(table, walls).inspect(|game| {
                if !has_props {
                    game.rules.clear_props_away()
                }
            })
        };
        let game = match (is_own, walls.is_present()) {
            (true, true) => {
                walls.error("walls can be added only to the flat level");
                None
            }
            (false, true) => load(Some(walls)),
            (_, false) => {
                let load = || load((!is_own).then_some(walls));
                let mut loaded = self.loaded.borrow_mut();
                loaded.entry((table.to_owned(), is_own, has_props)).or_insert_with(load).clone()
            }
        };
        game.unwrap_or_else(|| Arc::clone(&self.own))
    }

    fn table(&self, value: Value) -> &str {
        let tables = &self.own.rules.tables;
        let find = |name| value.position("gating table", name, self.own.rules.tables());
        value.text().and_then(find).map_or(self.source.table(), |at| &tables[at])
    }

    /// The flat level with `walls` and the game's points and zones, or with none given the game's own.
    fn load(&self, table: &str, walls: Option<Value>) -> Option<Arc<Game>> {
        let source = self.source.clone().with_table(table);
        let Some(walls) = walls else {
            return Game::load_with(&source, TickRate::DEFAULT, self.modes).game;
        };
        let mut level = FLOOR.to_owned();
        for wall in walls.list().map(Value::fields) {
            if let Some((min, max)) = wall.corners() {
                writeln!(level, "[[box]]\nmin = {min}\nmax = {max}").ok()?;
            }
        }
        for (id, place) in self.own.places().iter() {
            level += &place.to_toml(self.own.places().name(id), &self.own.rules);
        }
        let source = source.moved_to(level);
        let loaded = Game::load_with(&source, TickRate::DEFAULT, self.modes).into_game();
        for fault in loaded.as_ref().err().iter().flat_map(|error| &error.errors) {
            walls.error(format_args!("the flat level cannot be built: {}", fault.message));
        }
        loaded.ok()
    }
}
