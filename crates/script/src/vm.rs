//! Calls one world's scripts, within their limits.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc, time::Instant};

use gavel_protocol::{DefId, ScriptId};
use gavel_sim::{Answer, Hook, Match, ScriptCost, ScriptMessage, Vm};
use mlua::{Error, Function, MultiValue, Result, Value};

use crate::{
    failure, hooks,
    host::Host,
    program::Compiled,
    sandbox::{MAX_BYTES, Sandbox},
};

/// The steps that each hook of each script has in a tick, so that one which runs away starves no
/// other. All of them together have [`HOOKS_PER_TICK`] times as many.
const STEPS: i64 = 50_000;
const STEPS_PER_PLAYER: i64 = 500;
const HOOKS_PER_TICK: i64 = 8;
/// What a call costs before it has done anything.
const STEPS_PER_CALL: i64 = 20;
/// What a call may allocate in a VM that has been used before. How much that is depends a little
/// on what earlier calls left behind, so one that needs more is run again in a new VM, with
/// [`MAX_BYTES`], and only that run decides.
const USUAL_BYTES: usize = 4 << 20;
const MAX_GARBAGE_BYTES: usize = 1 << 20;
const MAX_MESSAGES: usize = 32;

pub(crate) struct Luau {
    program: Arc<Compiled>,
    /// With the bytes that it used when its garbage was last collected.
    sandbox: Option<(Sandbox, usize)>,
    /// In this tick, by script and hook.
    spent: BTreeMap<(ScriptId, usize), i64>,
    messages: Vec<ScriptMessage>,
    costs: Vec<ScriptCost>,
}

/// What came of one run of a call.
struct Run {
    result: Result<Answer>,
    steps: i64,
    printed: Vec<ScriptMessage>,
}

impl Luau {
    pub fn new(program: Arc<Compiled>) -> Self {
        let (sandbox, spent, messages, costs) = Default::default();
        Self { program, sandbox, spent, messages, costs }
    }

    fn run(&mut self, call: (ScriptId, &Hook), game: &mut Match, steps: i64, bytes: usize) -> Run {
        let program = &*self.program;
        let loaded = self.sandbox.take().map(Ok).unwrap_or_else(|| {
            Sandbox::load(&program.modules).map(|it| (it, 0)).map_err(Error::runtime)
        });
        let mut printed = Vec::new();
        let (result, steps) = match loaded {
            Ok((sandbox, mut settled)) => {
                if sandbox.lua.used_memory() > settled + MAX_GARBAGE_BYTES || settled == 0 {
                    sandbox.lua.gc_collect().ok();
                    sandbox.lua.gc_stop();
                    settled = sandbox.lua.used_memory();
                }
                sandbox.lua.set_memory_limit(sandbox.lua.used_memory() + bytes).ok();
                sandbox.meter.set(steps - STEPS_PER_CALL);
                let result = call_hook(Host::new(&sandbox, program, game, &mut printed), call);
                let spent = steps - sandbox.meter.left().max(0);
                sandbox.lua.set_memory_limit(0).ok();
                self.sandbox = Some((sandbox, settled));
                (result, spent)
            }
            Err(error) => (Err(error), steps),
        };
        Run { result, steps, printed }
    }

    fn note(&mut self, script: ScriptId, steps: i64, began: Instant) {
        let known = self.costs.iter().position(|it| it.script == script);
        let index = known.unwrap_or_else(|| {
            self.costs.push(ScriptCost { script, ..ScriptCost::default() });
            self.costs.len() - 1
        });
        let cost = &mut self.costs[index];
        cost.calls += 1;
        cost.steps += steps.unsigned_abs();
        cost.time += began.elapsed();
    }

    /// Printing never crowds out an error.
    fn report(&mut self, message: ScriptMessage) {
        let alike = self.messages.iter().filter(|it| it.is_error == message.is_error);
        if alike.count() < MAX_MESSAGES && !(message.is_error && self.messages.contains(&message)) {
            self.messages.push(message);
        }
    }
}

fn call_hook(host: Host, (script, hook): (ScriptId, &Hook)) -> Result<Answer> {
    let (sandbox, entry) = (host.sandbox, &host.program.entries[script.index()]);
    let Some((name, _)) = &entry.functions[hooks::index_of(hook)] else { return Ok(Answer::Pass) };
    let exports = sandbox.loaded.borrow().get(&entry.path).and_then(Value::as_table).cloned();
    let function: Option<Function> = exports.map(|it| it.raw_get(name.as_str())).transpose()?;
    let args = hooks::arguments(hook, &host)?;
    let host = RefCell::new(host);
    let returned: Value = sandbox.lua.scope(|scope| {
        let serve = scope.create_function(|_, (op, args): (i32, MultiValue)| {
            host.try_borrow_mut().map_err(Error::runtime)?.serve(op, args)
        })?;
        sandbox.run.call((serve, function, args))
    })?;
    let mut host = host.into_inner();
    let answer = hooks::answer(hook, returned, &host)?;
    host.save_state()?;
    Ok(answer)
}

impl Vm for Luau {
    fn call(&mut self, script: ScriptId, hook: &Hook, game: &mut Match) -> Option<Answer> {
        let (began, key) = (Instant::now(), (script, hooks::index_of(hook)));
        let each = STEPS + STEPS_PER_PLAYER * game.world().players().count() as i64;
        let in_all =
            each * HOOKS_PER_TICK - self.costs.iter().map(|it| it.steps as i64).sum::<i64>();
        let steps = (each - self.spent.get(&key).unwrap_or(&0)).min(in_all).max(0);
        let is_out_of_memory =
            |run: &Run| run.result.as_ref().is_err_and(failure::is_out_of_memory);
        let mut run = self.run((script, hook), game, steps, USUAL_BYTES);
        if is_out_of_memory(&run) {
            game.undo();
            self.sandbox = None;
            run = self.run((script, hook), game, steps, MAX_BYTES);
        }
        // Filling the memory takes time that no step counts.
        let spent = if is_out_of_memory(&run) { steps } else { run.steps };
        *self.spent.entry(key).or_default() += spent;
        self.note(script, spent, began);
        run.printed.into_iter().for_each(|it| self.report(it));
        let (program, entry) = (Arc::clone(&self.program), script.index());
        let failed = |error| {
            let entry = &program.entries[entry];
            let mut message = failure::message(&error, &entry.path, &program.modules);
            if let (0, Some((_, line))) = (message.line, &entry.functions[key.1]) {
                message.line = *line;
            }
            self.report(message);
        };
        run.result.map_err(failed).ok()
    }

    fn begin_tick(&mut self) {
        self.spent.clear();
        self.messages.clear();
        self.costs.clear();
    }

    fn messages(&self) -> &[ScriptMessage] {
        &self.messages
    }

    fn costs(&self) -> &[ScriptCost] {
        &self.costs
    }
}
