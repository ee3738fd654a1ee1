//! Rust's side of one call: it serves what the script asks of the match.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use gavel_sim::{Match, Rules, ScriptMessage, World, suggest};
use mlua::{Error, Lua, MultiValue, Result, Value};

use crate::{
    api::{self, Op, variables},
    convert::{FromScript, ToScript},
    failure,
    handle::{Handle, type_of},
    program::Compiled,
    sandbox::Sandbox,
};

/// What asking anything of the match costs, beside the work that grows with the world.
const STEPS_PER_REQUEST: usize = 4;
const MAX_PRINTED: usize = 32;

pub(crate) struct Host<'a, 'w> {
    pub sandbox: &'a Sandbox,
    pub program: &'a Compiled,
    pub game: &'a mut Match<'w>,
    /// The entries of `state` that this call has read or set.
    pub touched: BTreeMap<String, Value>,
    /// A function's second result.
    pub second: Option<Value>,
    printed: &'a mut Vec<ScriptMessage>,
    /// What is left of the request's arguments, and how many have been taken.
    args: RefCell<MultiValue>,
    taken: Cell<usize>,
}

pub(crate) fn fault<T>(text: impl ToString) -> Result<T> {
    Err(Error::runtime(text.to_string()))
}

pub(crate) fn unknown<'n, T>(
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'n str>,
) -> Result<T> {
    let hint = suggest(name, known).map(|it| format!(" ({it})")).unwrap_or_default();
    fault(format!("unknown {noun} {name:?}{hint}"))
}

/// Says where a wrong value was given.
pub(crate) fn within<T>(result: Result<T>, place: impl FnOnce() -> String) -> Result<T> {
    result.map_err(|error| match error {
        Error::RuntimeError(text) => Error::RuntimeError(format!("{}: {text}", place())),
        other => other,
    })
}

impl<'a, 'w> Host<'a, 'w> {
    pub fn new(
        sandbox: &'a Sandbox,
        program: &'a Compiled,
        game: &'a mut Match<'w>,
        printed: &'a mut Vec<ScriptMessage>,
    ) -> Self {
        let (touched, second, args, taken) = Default::default();
        Self { sandbox, program, game, touched, second, printed, args, taken }
    }

    pub fn lua(&self) -> &'a Lua {
        &self.sandbox.lua
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    pub fn rules(&self) -> &Rules {
        self.game.rules()
    }

    pub fn charge(&self, steps: usize) -> Result<()> {
        self.sandbox.meter.charge(steps)
    }

    /// For a request that may look at every entity.
    pub fn charge_for_entities(&self) -> Result<()> {
        self.charge(self.world().entity_count() / 4)
    }

    /// The next argument.
    pub fn arg<T: FromScript>(&self) -> Result<T> {
        let value = self.args.borrow_mut().pop_front().unwrap_or_default();
        let number = self.taken.replace(self.taken.get() + 1);
        within(T::read(value, self), || match number {
            0 => "what it is called on (write `:` before a method, and not `.`)".to_owned(),
            number => format!("argument {number}"),
        })
    }

    pub fn serve(&mut self, op: i32, args: MultiValue) -> Result<MultiValue> {
        self.charge(STEPS_PER_REQUEST)?;
        (self.args, self.taken) = (args.into(), 1.into());
        let first = match Op::of(op) {
            None => {
                let member = api::members()[op as usize];
                self.taken.set(usize::from(!member.is_method()));
                within((member.run)(self), || format!("`{}`", member.name()))
            }
            Some(Op::Get) => self.get(),
            Some(Op::Set) => self.set().map(|()| Value::Nil),
            Some(Op::Describe) => self.describe()?.write(self),
            Some(Op::Entries) => match self.arg()? {
                Handle::State => self.whole_state(),
                other => fault(format!("a loop cannot go through a {}", other.type_name())),
            },
            Some(Op::Random) => self.random(),
            Some(Op::Print) => self.print().map(|()| Value::Nil),
            Some(Op::Require) => fault("call `require` at the top of a file, and not in a hook"),
        };
        Ok([first?].into_iter().chain(self.second.take()).collect())
    }

    fn member_name(&self) -> Result<(Handle, mlua::BorrowedStr)> {
        match (self.arg()?, self.arg()?) {
            (handle, Value::String(name)) => Ok((handle, name.to_str()?)),
            (handle, other) => fault(format!(
                "the keys of a {} are strings, and this is a {}",
                Handle::type_name(handle),
                type_of(&other)
            )),
        }
    }

    fn get(&mut self) -> Result<Value> {
        let (handle, name) = self.member_name()?;
        match (handle, api::find(handle, &name)) {
            (Handle::State, _) => self.state_entry(&name),
            (Handle::Variables(holder), _) => variables::get(self, holder, &name),
            (_, Some(index)) if api::members()[index].is_function() => {
                Ok(Value::Function(self.sandbox.stubs[index].clone()))
            }
            (_, Some(index)) => {
                self.args.get_mut().push_front(handle.value());
                (api::members()[index].run)(self)
            }
            (_, None) => {
                unknown(&format!("member of {},", handle.type_name()), &name, api::names_of(handle))
            }
        }
    }

    fn set(&mut self) -> Result<()> {
        let ((handle, name), value) = (self.member_name()?, self.arg()?);
        match handle {
            Handle::State => Ok(_ = self.touched.insert(name.to_string(), value)),
            Handle::Variables(holder) => variables::set(self, holder, &name, value),
            other => fault(format!(
                "a {}'s {:?} cannot be set; call a method, or keep it in `vars` or in `state`",
                other.type_name(),
                &*name
            )),
        }
    }

    fn describe(&self) -> Result<String> {
        Ok(match self.arg()? {
            Handle::Player(id) => {
                self.world().info(id).map_or(format!("player {id}"), |it| it.name.clone())
            }
            Handle::Entity(id) => format!("entity #{id}"),
            Handle::Place(id) => self.world().game().places().name(id).to_owned(),
            other => other.type_name().to_owned(),
        })
    }

    /// As Luau's own `math.random`, from the world's seed.
    fn random(&mut self) -> Result<Value> {
        let (low, high) = match (self.arg::<Option<i32>>()?, self.arg::<Option<i32>>()?) {
            (None, _) => return Ok(Value::Number(self.game.random().into())),
            (Some(high), None) => (1, high),
            (Some(low), Some(high)) => (low, high),
        };
        if low > high {
            return fault(format!("`math.random`: there is no number from {low} to {high}"));
        }
        self.game.random_between(low, high).write(self)
    }

    fn print(&mut self) -> Result<()> {
        let (text, modules) =
            (self.arg::<mlua::LuaString>()?.to_string_lossy(), &self.program.modules);
        let caller = (1..8).find_map(|level| {
            let place = |it: &mlua::debug::Debug| {
                Some((it.source().short_src?.into_owned(), it.current_line()?))
            };
            self.lua()
                .inspect_stack(level, place)?
                .filter(|(path, _)| modules.all.contains_key(path))
        });
        let (path, line) = caller.unwrap_or_default();
        if self.printed.len() < MAX_PRINTED {
            self.printed.push(ScriptMessage {
                is_error: false,
                ..failure::at(modules, &path, line, &text)
            });
        }
        Ok(())
    }
}
