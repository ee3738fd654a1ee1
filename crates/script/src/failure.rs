//! Turns the VM's errors into messages with a file, a line and a traceback.

use gavel_sim::ScriptMessage;
use mlua::Error;

use crate::{
    program::Modules,
    sandbox::{MAX_BYTES, PRELUDE},
};

const MAX_TEXT_BYTES: usize = 500;
const MAX_CALLS: usize = 20;
const TRACEBACK: &str = "stack traceback:";

pub(crate) fn is_out_of_memory(error: &Error) -> bool {
    matches!(innermost(error).0, Error::MemoryError(_))
}

/// The first cause, and the traceback that was taken nearest to it.
fn innermost(error: &Error) -> (&Error, &str) {
    match error {
        Error::CallbackError { cause, traceback } => match innermost(cause) {
            (cause, "") => (cause, traceback),
            found => found,
        },
        _ => (error, ""),
    }
}

/// An error that is raised in an interrupt gets none from the VM.
pub(crate) fn with_traceback(error: Error, lua: &mlua::Lua) -> Error {
    let call = |it: &mlua::debug::Debug| {
        let name = it.names().name.map(|name| format!(" in function '{name}'"));
        let (path, line) = (it.source().short_src?, it.current_line()?);
        Some(format!("\n{path}:{line}:{}", name.unwrap_or_default()))
    };
    let calls = (0..MAX_CALLS).map_while(|level| lua.inspect_stack(level, call)).flatten();
    Error::CallbackError { traceback: calls.collect(), cause: error.into() }
}

/// `path` is blamed if no file is named.
pub(crate) fn message(error: &Error, path: &str, modules: &Modules) -> ScriptMessage {
    let (cause, traceback) = innermost(error);
    let words = match cause {
        Error::RuntimeError(text) | Error::SyntaxError { message: text, .. } => text.clone(),
        Error::MemoryError(_) => format!("one call may use at most {} MiB", MAX_BYTES >> 20),
        other => other.to_string(),
    };
    let (text, traceback) = words.rsplit_once(TRACEBACK).unwrap_or((&words, traceback));
    let text = place(text, modules).map_or(text, |(_, _, rest)| rest);
    let calls = traceback.lines().filter_map(|it| place(it.trim_start(), modules));
    let calls: Vec<_> = calls.filter(|(file, ..)| *file != PRELUDE).collect();
    let (file, line, _) = calls.first().copied().unwrap_or((path, 0, ""));
    let text = text.replace(
        "attempt to modify a readonly table",
        "a table that is made as its file loads cannot change, as the change would be lost when \
         the match is restored; keep what changes in `state`",
    );
    let traceback = calls.iter().map(|&(file, line, name)| {
        let name = if name.contains('\'') { name.trim() } else { "" };
        clean(&format!("{}:{line} {name}", modules.label(file)))
    });
    ScriptMessage { traceback: traceback.collect(), ..at(modules, file, line, &text) }
}

pub(crate) fn at(modules: &Modules, path: &str, line: usize, text: &str) -> ScriptMessage {
    let file = modules.label(path).to_owned();
    ScriptMessage { is_error: true, file, line, text: clean(text), traceback: Vec::new() }
}

/// Splits `path:line: rest`.
fn place<'a>(text: &'a str, modules: &Modules) -> Option<(&'a str, usize, &'a str)> {
    let (path, rest) = text.split_once(':')?;
    let (line, rest) = rest.split_once(':')?;
    (path == PRELUDE || modules.all.contains_key(path)).then_some((path, line.parse().ok()?, rest))
}

/// It may quote a player.
fn clean(text: &str) -> String {
    let text = text.trim();
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].replace(char::is_control, " ")
}
