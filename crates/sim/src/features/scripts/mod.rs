//! A game's scripts. The language is another crate's, behind [`ScriptEngine`].

pub(crate) mod defs;
mod engine;
pub(crate) mod load;
mod value;
mod world;

pub(crate) use self::world::*;
pub use self::{
    defs::{ScriptDef, Scripts},
    engine::{Program, ScriptCost, ScriptEngine, ScriptMessage, Vm},
    value::ScriptValue,
};
