//! Gathers the scripts that a game's data names.

use std::{cell::RefCell, collections::BTreeMap};

use gavel_protocol::{DefId, ScriptId};

use super::{ScriptDef, Scripts};
use crate::{
    Diagnostic, Game, Modes, Source,
    data::{Fields, Report, Value},
    defs::{Outcome, Table},
    load::{Declared, MAX_DEFINITIONS, Names, inheritance::File},
};

#[derive(Default)]
pub(crate) struct ScriptNames<'a> {
    files: Vec<&'a File<'a>>,
    entries: RefCell<Table<ScriptId, ScriptDef>>,
    can_run: bool,
}

impl<'a> ScriptNames<'a> {
    pub fn new(files: &'a [File<'a>], modes: &Modes) -> Self {
        let files = files.iter().filter(|it| Source::is_script(&it.path)).collect();
        Self { files, entries: Table::new("script").into(), can_run: modes.scripts.is_some() }
    }

    /// The script at the path that `value` gives.
    pub fn named(&self, value: Value, function: Option<&str>) -> Option<ScriptId> {
        let path = Source::normal_path(value.text()?);
        let (paths, mut entries) =
            (self.files.iter().map(|it| &*it.path), self.entries.borrow_mut());
        if !self.can_run {
            value.error("this program runs no scripts: load the game with `Modes::with_scripts`");
        } else if paths.clone().all(|known| known != path) {
            value.unknown("script", &path, paths);
        } else if entries.len() == MAX_DEFINITIONS {
            value.error(format_args!("a game may name at most {MAX_DEFINITIONS} scripts"));
        } else {
            let name = function.map_or(path.clone(), |function| format!("{path}:{function}"));
            let def = ScriptDef { path, function: function.map(Into::into) };
            return entries.id(&name).or_else(|| Some(entries.push(&name, def)));
        }
        None
    }

    /// Of each definition that has a `script`.
    fn of_each<I: DefId + Ord>(&self, all: &Declared<I>) -> BTreeMap<I, ScriptId> {
        all.iter().filter_map(|(id, it)| Some((id, self.named(it.peek("script"), None)?))).collect()
    }
}

/// The outcome `{ call, script }`.
pub(crate) fn call(function: Value, fields: &Fields, names: &Names) -> Option<Outcome> {
    let script = fields.need("script");
    names.scripts.named(script, Some(function.text()?)).map(Outcome::Call)
}

/// Call it last, when every outcome has been read.
pub(crate) fn load(names: &Names, mode: Value) -> Scripts {
    let own = &names.scripts;
    let of_mode = own.named(mode.peek("script"), None);
    let (of_entities, of_classes) = (own.of_each(&names.entities), own.of_each(&names.classes));
    let entries = own.entries.replace(Table::new("script"));
    // A game that names none is the same game whatever lies in its folder.
    let files = own.files.iter().filter(|_| !entries.is_empty());
    Scripts {
        files: files.clone().map(|it| (it.path.clone(), it.text.replace("\r\n", "\n"))).collect(),
        labels: files.map(|it| (it.path.clone(), it.label.clone())).collect(),
        settings: mode.peek("settings").json().to_string(),
        entries,
        of_mode,
        of_entities,
        of_classes,
    }
}

/// None if a script has errors.
pub(crate) fn compile(mut game: Game, report: &Report) -> Option<Game> {
    if let Some(engine) = game.modes.scripts.filter(|_| !game.scripts().entries.is_empty()) {
        let mut add = |fault: Diagnostic| report.add(&fault);
        game.program = engine(&game, &mut add);
    }
    (!report.has_errors()).then_some(game)
}
