//! What a room's scripts cost, and their errors and prints, for the log and the dashboard.

use std::collections::{BTreeMap, VecDeque};

use gavel_protocol::Tick;
use gavel_sim::{ScriptMessage, World};
use serde::Serialize;

/// So many different errors are kept, and as many prints.
const MOST_KEPT: usize = 25;
/// Of each kind, so that prints cannot crowd errors out.
const LOGGED_PER_SECOND: u32 = 20;

/// Totals since the room opened.
#[derive(Clone, Default, Serialize)]
pub(in crate::admin) struct ScriptReport {
    ticks: u64,
    /// By file.
    scripts: BTreeMap<String, Cost>,
    errors: Messages,
    prints: Messages,
}

#[derive(Clone, Default, Serialize)]
struct Cost {
    calls: u64,
    steps: u64,
    ms: f64,
    /// In one tick.
    most_ms: f64,
}

/// The newest last.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
struct Messages {
    kept: VecDeque<Message>,
    #[serde(skip)]
    logged: u32,
}

#[derive(Clone, Serialize)]
struct Message {
    file: String,
    line: usize,
    text: String,
    traceback: Vec<String>,
    count: u64,
    /// Of the last time.
    tick: Tick,
}

impl ScriptReport {
    pub fn record(&mut self, room: &str, world: &World) {
        self.ticks += 1;
        if self.ticks.is_multiple_of(world.game().rules().tick_rate().hz().into()) {
            (self.errors.logged, self.prints.logged) = (0, 0);
        }
        for cost in world.script_costs() {
            let Some(def) = world.game().scripts().entries.get(cost.script) else { continue };
            let (total, ms) = (self.scripts.entry(def.path.clone()), cost.time.as_secs_f64() * 1e3);
            let total = total.or_default();
            total.calls += u64::from(cost.calls);
            total.steps += cost.steps;
            total.ms += ms;
            total.most_ms = total.most_ms.max(ms);
        }
        for message in world.script_messages() {
            let list = if message.is_error { &mut self.errors } else { &mut self.prints };
            let Some(count) = list.add(message, world.tick()) else { continue };
            let (at, text) = (format!("{}:{}", message.file, message.line), &message.text);
            if message.is_error {
                let traceback = message.traceback.join(" < ");
                tracing::warn!(room, at, error = text, traceback, count, "a script failed");
            } else {
                tracing::info!(room, at, text, count, "a script printed");
            }
        }
    }
}

impl Messages {
    /// If it is to be logged, how often it has come: that is the first time, the tenth, and so on.
    fn add(&mut self, new: &ScriptMessage, tick: Tick) -> Option<u64> {
        let ScriptMessage { file, line, text, traceback, .. } = new.clone();
        let is_same = |it: &Message| it.line == line && it.file == file && it.text == text;
        let before = self.kept.iter().position(is_same).and_then(|at| self.kept.remove(at));
        let count = before.map_or(1, |it| it.count + 1);
        self.kept.push_back(Message { file, line, text, traceback, count, tick });
        self.kept.drain(..self.kept.len().saturating_sub(MOST_KEPT));
        let is_logged = count == 10u64.pow(count.ilog10()) && self.logged < LOGGED_PER_SECOND;
        self.logged += u32::from(is_logged);
        is_logged.then_some(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(text: impl ToString) -> ScriptMessage {
        let (file, text) = ("mode.luau".to_owned(), text.to_string());
        ScriptMessage { is_error: true, file, line: 3, text, traceback: Vec::new() }
    }

    #[test]
    fn a_flood_of_messages_grows_neither_the_list_nor_the_log() {
        let mut list = Messages::default();
        let logged = Vec::from_iter((0..500).filter_map(|_| list.add(&message("x"), Tick(1))));
        assert_eq!((logged, list.kept.len()), (vec![1, 10, 100], 1));
        let logged = (0..500).filter_map(|it| list.add(&message(it), Tick(1))).count();
        assert_eq!((logged, list.kept.len()), (17, MOST_KEPT));
    }
}
