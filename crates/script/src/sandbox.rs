//! A VM in which a game's scripts have been loaded, and can change nothing of it any more.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
};

use gavel_sim::{ScriptMessage, suggest};
use mlua::{
    Error, Function, LightUserData, Lua, LuaOptions, LuaString, MultiValue, Result, StdLib, Table,
    Value, VmState,
    chunk::{ChunkMode, Compiler},
};

use crate::{
    api::{self, Op},
    failure,
    freeze::freeze,
    handle::Handle,
    program::Modules,
};

pub(crate) const PRELUDE: &str = "(gavel)";
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 10;
/// For running the files themselves, which only define things.
const LOAD_STEPS: i64 = 1_000_000;
/// The most that loading, or one call, may allocate.
pub(crate) const MAX_BYTES: usize = 32 << 20;

/// The steps that a call has left.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<AtomicI64>);

impl Meter {
    pub fn left(&self) -> i64 {
        self.0.load(Relaxed)
    }

    pub fn set(&self, steps: i64) {
        self.0.store(steps, Relaxed);
    }

    pub fn charge(&self, steps: usize) -> Result<()> {
        self.set(self.left().saturating_sub(steps.try_into().unwrap_or(i64::MAX)));
        match self.left() {
            0.. => Ok(()),
            _ => Err(Error::runtime(
                "this has run for too long in one tick; is there an endless loop?",
            )),
        }
    }
}

pub(crate) struct Sandbox {
    pub lua: Lua,
    pub meter: Meter,
    /// The prelude's `run(host, function, ...)`.
    pub run: Function,
    /// A function for each of the API's members.
    pub stubs: Vec<Function>,
    pub settings: Value,
    pub teams: Value,
    /// What each file returned, by its path.
    pub loaded: RefCell<BTreeMap<String, Value>>,
    globals: Table,
    /// The files whose loading has begun and not ended.
    loading: RefCell<Vec<String>>,
}

pub(crate) fn compiler() -> Compiler {
    // Level 2 would work out calls such as `math.sin(1)` with the platform's own library.
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}

impl Sandbox {
    /// Runs each file that the game's data names, and those that they require.
    pub fn load(modules: &Modules) -> std::result::Result<Self, ScriptMessage> {
        let failed = |path: &str, error| failure::message(&error, path, modules);
        let sandbox = Self::empty(modules).map_err(|it| failed(PRELUDE, it))?;
        for path in &modules.roots {
            sandbox.meter.set(LOAD_STEPS);
            sandbox.load_root(path, modules).map_err(|it| failed(path, it))?;
        }
        for (path, value) in &*sandbox.loaded.borrow() {
            freeze(&sandbox.lua, value, path, modules)?;
        }
        Ok(sandbox)
    }

    fn empty(modules: &Modules) -> Result<Self> {
        let libraries =
            StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::BIT | StdLib::VECTOR;
        let (lua, meter) = (Lua::new_with(libraries, LuaOptions::new())?, Meter::default());
        // Garbage is collected between calls, so that no script can tell when.
        lua.gc_stop();
        lua.set_memory_limit(MAX_BYTES)?;
        let native = lua.create_table()?;
        let charged = meter.clone();
        let charge = move |_: &Lua, steps: f64| {
            charged.charge(if steps.is_nan() { usize::MAX } else { steps as usize })
        };
        native.set("charge", lua.create_function(charge)?)?;
        native.set("math", maths(&lua)?)?;
        native.set("members", api::members().len())?;
        native.set("max_text", MAX_TEXT_BYTES)?;
        native.set("ops", lua.create_table_from(Op::NAMED.map(|(name, op)| (name, op.code())))?)?;
        let prelude = lua.load(include_str!("prelude.luau")).set_compiler(compiler());
        let made: Table = prelude.set_name(format!("={PRELUDE}")).call(native)?;

        let globals: Table = made.get("globals")?;
        for (name, handle) in
            [("game", Handle::Game), ("hud", Handle::Hud), ("state", Handle::State)]
        {
            globals.set(name, handle.value())?;
        }
        lua.set_type_metatable::<LuaString>(made.get("string_metatable")?);
        lua.set_type_metatable::<LightUserData>(made.get("handle_metatable")?);
        let (settings, teams) = (from_json(&lua, &modules.settings)?, modules.team_names());
        let teams = Value::Table(lua.create_sequence_from(teams)?);
        let (run, stubs) = (made.get("run")?, made.get("stubs")?);
        let built_in = lua.type_metatable::<mlua::Vector>().map(Value::Table);
        for value in [Value::Table(made), settings.clone(), teams.clone()].iter().chain(&built_in) {
            freeze(&lua, value, PRELUDE, modules).map_err(Error::runtime)?;
        }
        let (counted, weight) = (meter.clone(), modules.step_weight);
        lua.set_interrupt(move |lua| match counted.charge(weight) {
            Ok(()) => Ok(VmState::Continue),
            Err(error) => Err(failure::with_traceback(error, lua)),
        });
        let (loaded, loading) = Default::default();
        Ok(Self { lua, meter, run, stubs, settings, teams, loaded, globals, loading })
    }

    fn load_root(&self, path: &str, modules: &Modules) -> Result<()> {
        self.lua.scope(|scope| {
            let host = scope.create_function(|_, (op, args): (i32, MultiValue)| {
                self.serve_while_loading(op, &args, modules)
            })?;
            let require = scope.create_function(|_, ()| self.require(path, modules))?;
            self.run.call((host, require))
        })
    }

    /// There is no match yet, so only what is the same in all of them can be had.
    fn serve_while_loading(&self, op: i32, args: &MultiValue, modules: &Modules) -> Result<Value> {
        let text =
            |index| args.get(index).and_then(Value::as_string).map(|it| it.to_string_lossy());
        let constant = match (Op::of(op), args.front().and_then(Handle::of)) {
            (Some(Op::Require), _) => {
                let from = self.loading.borrow().last().cloned().unwrap_or_default();
                let path = modules.resolve(&text(0).unwrap_or_default(), &from)?;
                return self.require(path, modules);
            }
            (Some(Op::Print), _) => Some(Value::Nil),
            (Some(Op::Get), Some(handle)) => self.constant(handle, &text(1).unwrap_or_default()),
            _ => None,
        };
        constant.ok_or_else(|| {
            Error::runtime("there is no match while a file loads; do this in a hook")
        })
    }

    /// A member that is the same at all times.
    pub fn constant(&self, of: Handle, name: &str) -> Option<Value> {
        match (of, name) {
            (Handle::Game, "settings") => Some(self.settings.clone()),
            (Handle::Game, "teams") => Some(self.teams.clone()),
            (Handle::Game, "vars") => Some(Handle::Variables(gavel_protocol::Holder::Room).value()),
            _ => {
                let index = api::find(of, name).filter(|&it| api::members()[it].is_function())?;
                Some(Value::Function(self.stubs[index].clone()))
            }
        }
    }

    fn require(&self, path: &str, modules: &Modules) -> Result<Value> {
        if let Some(value) = self.loaded.borrow().get(path) {
            return Ok(value.clone());
        }
        if let Some(first) = self.loading.borrow().iter().position(|it| it == path) {
            let circle = self.loading.borrow()[first..].join(" -> ");
            return Err(Error::runtime(format!(
                "these require each other in a circle: {circle} -> {path}"
            )));
        }
        let Some(module) = modules.all.get(path) else {
            let hint = suggest(path, modules.all.keys().map(String::as_str)).unwrap_or_default();
            return Err(Error::runtime(format!("there is no script {path:?}; {hint}")));
        };
        self.loading.borrow_mut().push(path.to_owned());
        let chunk = self.lua.load(&module.bytecode[..]).set_mode(ChunkMode::Binary);
        let value: Value =
            chunk.set_name(format!("={path}")).set_environment(self.globals.clone()).call(())?;
        self.loading.borrow_mut().pop();
        self.loaded.borrow_mut().insert(path.to_owned(), value.clone());
        Ok(value)
    }
}

/// The names of the globals, as a script may write them.
pub(crate) fn global_names(modules: &Modules) -> Vec<(String, Vec<String>)> {
    let keys = |table: &Table| table.pairs::<String, Value>().flatten().collect::<Vec<_>>();
    let Ok(sandbox) = Sandbox::empty(modules) else { return Vec::new() };
    let all = keys(&sandbox.globals).into_iter().map(|(name, value)| {
        let members = value.as_table().map(keys).unwrap_or_default();
        (name, members.into_iter().map(|(name, _)| name).collect())
    });
    all.collect()
}

/// The platform's own library gives other last digits on other machines.
fn maths(lua: &Lua) -> Result<Table> {
    type OfOne = fn(f64) -> f64;
    let of_one: [(&str, OfOne); 8] = [
        ("sin", libm::sin),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("exp", libm::exp),
        ("log10", libm::log10),
    ];
    let all = lua.create_table()?;
    for (name, run) in of_one {
        all.set(name, lua.create_function(move |_, x| Ok(run(x)))?)?;
    }
    all.set("atan2", lua.create_function(|_, (y, x)| Ok(libm::atan2(y, x)))?)?;
    all.set("pow", lua.create_function(|_, (x, y)| Ok(libm::pow(x, y)))?)?;
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    all.set("log", lua.create_function(log)?)?;
    Ok(all)
}

fn from_json(lua: &Lua, json: &serde_json::Value) -> Result<Value> {
    use serde_json::Value as Json;
    Ok(match json {
        Json::Null => Value::Table(lua.create_table()?),
        Json::Bool(it) => Value::Boolean(*it),
        Json::Number(it) => Value::Number(it.as_f64().unwrap_or_default()),
        Json::String(it) => Value::String(lua.create_string(it)?),
        Json::Array(all) => {
            let all: Vec<_> = all.iter().map(|it| from_json(lua, it)).collect::<Result<_>>()?;
            Value::Table(lua.create_sequence_from(all)?)
        }
        Json::Object(all) => {
            let all = all.iter().map(|(key, it)| Ok((key.as_str(), from_json(lua, it)?)));
            Value::Table(lua.create_table_from(all.collect::<Result<BTreeMap<_, _>>>()?)?)
        }
    })
}
