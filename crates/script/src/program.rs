//! Checks and compiles a game's scripts.

use std::{collections::BTreeMap, fmt, sync::Arc};

use full_moon::LuaVersion;
use gavel_protocol::{DefId, ScriptId, Text};
use gavel_sim::{Diagnostic, Game, Hook, Program, Rules, ScriptMessage, Severity, Vm, suggest};
use mlua::{Error, Value};

use crate::{
    analysis::{Analysis, Link, Word},
    hooks::{self, HOOKS},
    names::{Fault, NameCheck, name_sets},
    rewrite::{RESERVED, rewrite},
    sandbox::{Sandbox, compiler, global_names},
    vm::Luau,
};

const MAX_FILE_BYTES: usize = 512 << 10;
/// The VM counts a step only at a call or a loop's turn. So in a game that has a function longer
/// than this, each step counts for more.
const BYTES_PER_STEP: usize = 16 << 10;
/// The parser recurses, as deeply as the compiler has allowed before it.
const PARSER_STACK_BYTES: usize = 512 << 20;

/// One file, compiled.
pub(crate) struct Module {
    pub bytecode: Vec<u8>,
    pub outer_writes: BTreeMap<usize, Word>,
}

/// All that a VM is made from.
pub(crate) struct Modules {
    pub all: BTreeMap<String, Module>,
    /// The files that the game's data names.
    pub roots: Vec<String>,
    labels: BTreeMap<String, String>,
    pub settings: serde_json::Value,
    pub step_weight: usize,
    rules: Arc<Rules>,
}

impl Modules {
    pub fn label<'a>(&'a self, path: &'a str) -> &'a str {
        self.labels.get(path).map_or(path, String::as_str)
    }

    pub fn team_names(&self) -> impl Iterator<Item = &str> {
        self.rules.player_teams().map(|it| self.rules.teams().name(it))
    }

    /// The file that `require(name)` means within the file `from`. A name that begins with a dot is
    /// counted from that file's folder, and any other from the game's.
    pub fn resolve(&self, name: &str, from: &str) -> mlua::Result<&str> {
        let mut parts: Vec<&str> =
            if name.starts_with('.') { from.split('/').collect() } else { Vec::new() };
        parts.pop();
        for part in name.trim_end_matches(".luau").split('/') {
            match part {
                "." => {}
                ".." if parts.pop().is_some() => {}
                ".." => {
                    return Err(Error::runtime(format!("{name:?} is outside the game's folder")));
                }
                part => parts.push(part),
            }
        }
        let path = parts.join("/") + ".luau";
        self.labels.get_key_value(&path).map(|(path, _)| &**path).ok_or_else(|| {
            let hint = suggest(&path, self.labels.keys().map(String::as_str));
            Error::runtime(format!("there is no script {path:?}; {}", hint.unwrap_or_default()))
        })
    }
}

/// A script that the game's data names.
pub(crate) struct Entry {
    pub path: String,
    /// The name of its function for each of [`HOOKS`] that it has, and the line of that.
    pub functions: Vec<Option<(String, usize)>>,
}

pub(crate) struct Compiled {
    pub modules: Modules,
    pub entries: Vec<Entry>,
    /// By their names in `[text]`, and by their keys.
    pub texts: BTreeMap<String, Text>,
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.modules.all.keys()).finish()
    }
}

impl Program for Compiled {
    fn handles(&self, script: ScriptId, hook: &Hook) -> bool {
        self.entries[script.index()].functions[hooks::index_of(hook)].is_some()
    }

    fn start(self: Arc<Self>) -> Box<dyn Vm> {
        Box::new(Luau::new(self))
    }
}

/// The [`ScriptEngine`](gavel_sim::ScriptEngine) for `.luau` files.
pub fn luau(game: &Game, report: &mut dyn FnMut(Diagnostic)) -> Option<Arc<dyn Program>> {
    let mut builder = Builder { game, faults: Vec::new() };
    let compiled = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
        thread.spawn_scoped(scope, || builder.build()).ok()?.join().ok()
    });
    if compiled.is_none() {
        let path = game.scripts().entries.iter().next().map_or("", |(_, it)| &it.path);
        builder.error(path, 0, "the scripts could not be compiled");
    }
    builder.faults.into_iter().for_each(report);
    Some(Arc::new(compiled??))
}

struct Builder<'a> {
    game: &'a Game,
    faults: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn build(&mut self) -> Option<Compiled> {
        let (scripts, rules) = (self.game.scripts(), self.game.rules());
        let mut modules = Modules {
            all: BTreeMap::new(),
            roots: scripts.entries.iter().map(|(_, it)| it.path.clone()).collect(),
            labels: scripts.labels.clone(),
            settings: serde_json::from_str(&scripts.settings).unwrap_or_default(),
            step_weight: 1,
            rules: Arc::clone(rules),
        };
        self.compile_all(&mut modules);
        self.has_no_errors()?;
        let sandbox = Sandbox::load(&modules).map_err(|it| self.failed(it)).ok()?;
        let entries = scripts.entries.iter().map(|(_, it)| {
            let exports = sandbox.loaded.borrow().get(&it.path).cloned().unwrap_or_default();
            self.entry(&it.path, it.function.as_deref(), &exports)
        });
        let entries = entries.collect();
        self.has_no_errors()?;
        let by_key = self.game.texts().into_iter().map(|it| (it.key.clone(), it));
        let by_name =
            rules.texts().iter().map(|(id, it)| (rules.texts().name(id).into(), it.clone()));
        Some(Compiled { modules, entries, texts: by_key.chain(by_name).collect() })
    }

    fn has_no_errors(&self) -> Option<()> {
        self.faults.iter().all(|it| it.severity != Severity::Error).then_some(())
    }

    /// The files that the data names, those that they require, and so on.
    fn compile_all(&mut self, modules: &mut Modules) {
        let (game, scripts) = (self.game, self.game.scripts());
        let (sets, globals) = (&name_sets(game), &global_names(modules));
        let of_mode = scripts.of_mode.map(|it| &scripts.entries[it].path);
        let (mut waiting, mut seen) = (modules.roots.clone(), Vec::new());
        while let Some(path) = waiting.pop() {
            if seen.contains(&path) {
                continue;
            }
            seen.push(path.clone());
            let Some((bytecode, analysis)) = self.compile(&path) else { continue };
            let is_the_mode = of_mode == Some(&path);
            let mut check = NameCheck { game, sets, globals, is_the_mode, faults: Vec::new() };
            check.run(&analysis);
            check.faults.into_iter().for_each(|fault| self.add(&path, fault));
            for (global, links) in &analysis.chains {
                let Some(require) = global.as_ref().filter(|it| it.name == "require") else {
                    continue;
                };
                let name = match links.first() {
                    Some(Link::Call { args, .. }) => args.first().cloned().flatten(),
                    _ => None,
                };
                match name.map(|it| modules.resolve(&it.name, &path)) {
                    Some(Ok(required)) => waiting.push(required.to_owned()),
                    Some(Err(Error::RuntimeError(text))) => self.error(&path, require.line, &text),
                    _ => self.error(
                        &path,
                        require.line,
                        "give `require` the name of a file in quotes",
                    ),
                }
            }
            modules.step_weight =
                modules.step_weight.max(1 + analysis.longest_function / BYTES_PER_STEP);
            modules.all.insert(path, Module { bytecode, outer_writes: analysis.outer_writes });
        }
    }

    fn source(&self, path: &str) -> &str {
        self.game.scripts().files.get(path).map_or("", |it| it.trim_start_matches('\u{feff}'))
    }

    fn compile(&mut self, path: &str) -> Option<(Vec<u8>, Analysis)> {
        let compiled = compile(self.source(path));
        compiled.map_err(|(line, text)| self.error(path, line, &text)).ok()
    }

    /// Finds the hooks that would never be called, or be given the wrong arguments.
    fn check_hooks(&mut self, path: &str, exports: &Value) {
        let Some(table) = exports.as_table() else { return };
        let source = self.source(path).to_owned();
        let line_with =
            |text: &str| source.lines().position(|it| it.contains(text)).map_or(1, |it| it + 1);
        for name in hooks::names() {
            let own = table.raw_get::<Value>(name).unwrap_or_default();
            let line = own.as_function().and_then(|it| it.info().line_defined);
            let head = line.and_then(|it| source.lines().nth(it.saturating_sub(1)));
            if !own.is_nil() && !own.is_function() {
                self.error(path, line_with(name), &format!("the hook {name:?} must be a function"));
            } else if head
                .is_some_and(|it| it.starts_with("function ") && it.contains(&format!(":{name}(")))
            {
                let text = format!("write `.` before the hook {name:?}, and not `:`");
                self.error(path, line.unwrap_or(1), &text);
            }
        }
        if table.metatable().is_some() {
            let text =
                "hooks are not inherited through a metatable: begin with `table.clone(base)`";
            self.error(path, line_with("setmetatable"), text);
        }
    }

    fn entry(&mut self, path: &str, function: Option<&str>, exports: &Value) -> Entry {
        let all =
            exports.as_table().into_iter().flat_map(|it| it.pairs::<String, Value>().flatten());
        let line_of = |it: &Value| Some(it.as_function()?.info().line_defined.unwrap_or(0));
        let lines: BTreeMap<_, _> =
            all.filter_map(|(name, it)| Some((name, line_of(&it)?))).collect();
        let find = |name: &str| lines.get(name).map(|&line| (name.to_owned(), line));

        if !exports.is_table() {
            let last = self.source(path).lines().count();
            self.error(
                path,
                last,
                "the file must end by returning a table of functions, as in `return mode`",
            );
        } else if let Some(name) = function.filter(|it| find(it).is_none()) {
            let hint = suggest(name, lines.keys().map(String::as_str)).unwrap_or_default();
            self.error(
                path,
                1,
                &format!("an outcome calls {name:?}, which this file does not return; {hint}"),
            );
        }
        self.check_hooks(path, exports);
        let entries = &self.game.scripts().entries;
        let is_called = |name| {
            entries.iter().any(|(_, it)| it.path == path && it.function.as_ref() == Some(name))
        };
        for (name, &line) in lines.iter().filter(|(name, _)| function.is_none() && !is_called(name))
        {
            // Any other is the script's own helper.
            let hint = suggest(name, hooks::names());
            let is_like_a_hook = ["on_", "may_", "choose_"].iter().any(|it| name.starts_with(it))
                || hint.as_ref().is_some_and(|it| it.starts_with("did you mean"));
            if is_like_a_hook && hooks::names().all(|it| it != name) {
                let column = self
                    .source(path)
                    .lines()
                    .nth(line.saturating_sub(1))
                    .and_then(|it| it.find(name));
                let at = Word { name: name.clone(), line, column: column.unwrap_or(0) + 1 };
                let message = format!("unknown hook {name:?}");
                self.add(path, Fault { severity: Severity::Error, at, message, hint });
            }
        }
        let functions = HOOKS.iter().map(|hook| match (function, hook.name()) {
            (Some(name), hooks::CALL) => find(name),
            (None, name) if name != hooks::CALL => find(name),
            _ => None,
        });
        Entry { path: path.to_owned(), functions: functions.collect() }
    }

    fn failed(&mut self, failure: ScriptMessage) {
        let labels = &self.game.scripts().labels;
        let path = labels.iter().find(|(_, label)| **label == failure.file).map(|(path, _)| path);
        self.error(path.unwrap_or(&failure.file), failure.line, &failure.text);
    }

    /// A fault of a whole line.
    fn error(&mut self, path: &str, line: usize, message: &str) {
        let text = self.source(path).lines().nth(line.wrapping_sub(1)).unwrap_or_default();
        let column = text.chars().take_while(|it| it.is_whitespace()).count() + 1;
        let at = Word { name: text.trim().to_owned(), line, column };
        self.add(
            path,
            Fault { severity: Severity::Error, at, message: message.into(), hint: None },
        );
    }

    fn add(&mut self, path: &str, Fault { severity, at, message, hint }: Fault) {
        const MAX_EXCERPT_BYTES: usize = 2000;
        let file = self.game.scripts().labels.get(path).map_or(path, String::as_str);
        let line = self.source(path).lines().nth(at.line.wrapping_sub(1));
        self.faults.push(Diagnostic {
            column: at.column,
            end_column: at.column + at.name.chars().count(),
            excerpt: line.filter(|it| it.len() <= MAX_EXCERPT_BYTES).unwrap_or_default().to_owned(),
            hint,
            ..Diagnostic::about(severity, file, at.line, "", message)
        });
    }
}

/// Gives the line and the words of a fault.
fn compile(source: &str) -> Result<(Vec<u8>, Analysis), (usize, String)> {
    if source.len() > MAX_FILE_BYTES {
        return Err((
            0,
            format!("a script may have at most {} KiB; split it", MAX_FILE_BYTES >> 10),
        ));
    }
    if let Some(line) = source.lines().position(|it| it.contains(RESERVED)) {
        return Err((line + 1, format!("names with {RESERVED:?} in them are Gavel's own")));
    }
    let bytecode = |source: &str| {
        compiler().compile(source).map_err(|error| {
            let text = if let Error::SyntaxError { message, .. } = error {
                message
            } else {
                error.to_string()
            };
            let (line, rest) = text.split_once(':').unwrap_or_default();
            line.parse().map_or((0, text.clone()), |line| (line, rest.trim().to_owned()))
        })
    };
    // First, as its messages are the better ones, and it refuses what is nested too deeply.
    bytecode(source)?;
    let ast =
        full_moon::parse_fallible(source, LuaVersion::luau()).into_result().map_err(|errors| {
            let first =
                errors.first().map(|it| (it.range().0.line(), it.error_message().into_owned()));
            first.unwrap_or_default()
        })?;
    let rewritten = rewrite(source, &ast).map_err(|(line, text)| (line, text.to_owned()))?;
    Ok((bytecode(&rewritten)?, Analysis::of(&ast)))
}
