//! What the simulation needs of a script language.

use std::{fmt, sync::Arc, time::Duration};

use gavel_protocol::ScriptId;
use serde::Serialize;

use crate::{Answer, Diagnostic, Game, Hook, Match};

/// Checks and compiles a game's scripts. It gives no program if it reports an error.
pub type ScriptEngine = fn(&Game, &mut dyn FnMut(Diagnostic)) -> Option<Arc<dyn Program>>;

/// A game's scripts, ready for any number of worlds.
pub trait Program: fmt::Debug + Send + Sync {
    /// Whether the script has a function for this hook.
    fn handles(&self, script: ScriptId, hook: &Hook) -> bool;
    fn start(self: Arc<Self>) -> Box<dyn Vm>;
}

/// Runs one world's scripts. It is not saved, so nothing that it keeps from one tick to the next
/// may bear on a result.
pub trait Vm: Send {
    /// None if the call failed. Its changes are then taken back, as are those of one that refuses.
    fn call(&mut self, script: ScriptId, hook: &Hook, game: &mut Match) -> Option<Answer>;
    fn begin_tick(&mut self);
    /// Those of this tick.
    fn messages(&self) -> &[ScriptMessage];
    fn costs(&self) -> &[ScriptCost];
}

/// An error of a script's, or what it printed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ScriptMessage {
    pub is_error: bool,
    pub file: String,
    /// 0 if it is on no line, as with a wrong value that a hook returned.
    pub line: usize,
    /// One line, with no control characters.
    pub text: String,
    /// The calls that led there, the innermost first.
    pub traceback: Vec<String>,
}

impl fmt::Display for ScriptMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.text)?;
        self.traceback.iter().try_for_each(|call| write!(f, "\n    at {call}"))
    }
}

/// What one script has cost in a tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScriptCost {
    pub script: ScriptId,
    pub calls: u32,
    pub steps: u64,
    /// As the engine measured it. Nothing in the simulation reads it.
    pub time: Duration,
}
