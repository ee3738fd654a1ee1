//! Makes sure that nothing which a loaded file has made can change, so that a match which is
//! restored in a new VM goes on as it would have.

use std::collections::BTreeSet;

use gavel_sim::ScriptMessage;
use mlua::{Function, Lua, Value, ffi};

use crate::{failure, program::Modules};

/// Makes every table that can be reached from `root` read-only. It fails for a function that can be
/// reached and assigns to a local outside itself, as that local would outlive a call.
pub(crate) fn freeze(
    lua: &Lua,
    root: &Value,
    path: &str,
    modules: &Modules,
) -> Result<(), ScriptMessage> {
    let failed = |error| failure::message(&error, path, modules);
    let (mut waiting, mut seen) = (vec![root.clone()], BTreeSet::new());
    while let Some(value) = waiting.pop() {
        match value {
            Value::Table(table) if seen.insert(table.to_pointer()) => {
                if !table.raw_get::<Value>("__mode").map_err(failed)?.is_nil() {
                    let text = "a weak table would lose its entries at other times on each server";
                    return Err(failure::at(modules, path, 0, text));
                }
                table.set_readonly(true);
                waiting.extend(table.metatable().map(Value::Table));
                // Keys are never tables or functions.
                let note = |_: Value, it: Value| {
                    waiting.extend((it.is_table() || it.is_function()).then_some(it));
                    Ok(())
                };
                table.for_each(note).map_err(failed)?;
            }
            Value::Function(function) if seen.insert(function.to_pointer()) => {
                let info = function.info();
                let Some((file, module)) =
                    info.short_src.and_then(|it| modules.all.get_key_value(&it))
                else {
                    continue;
                };
                if let Some(write) = info.line_defined.and_then(|it| module.outer_writes.get(&it)) {
                    let name = &write.name;
                    let text = format!(
                        "the local `{name}` would keep its value from one call to the next, and lose it \
                         when the match is restored; keep it in `state.{name}`"
                    );
                    return Err(failure::at(modules, file, write.line, &text));
                }
                for index in 1..=info.num_upvalues {
                    waiting.push(upvalue(lua, &function, index).map_err(failed)?);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[allow(unsafe_code)]
fn upvalue(lua: &Lua, function: &Function, index: u8) -> mlua::Result<Value> {
    // SAFETY: `exec_raw` puts the function on a stack with room for three more values.
    // `lua_getupvalue` pushes one, or none for an index that is out of range.
    unsafe {
        lua.exec_raw(function, |state| {
            ffi::lua_getupvalue(state, 1, index.into());
            ffi::lua_remove(state, 1);
        })
    }
}
