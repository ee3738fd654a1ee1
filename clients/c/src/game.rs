//! The names and traits of the game's definitions.

use std::{ffi::c_char, mem::MaybeUninit};

use gavel_client_sim::view::Definition;
use gavel_sim::{Rules, defs::AnyTable};

use crate::{
    client::{GavelClient, with_session},
    constants::{Numbered, TABLES},
    error::{Error, GavelResult},
    memory::{self, Out, growable},
    values::{GAVEL_NONE, GavelString, GavelText, GavelVec3},
};

/// What an id stands for.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelDefinition {
    pub size: u32,
    /// `GAVEL_TRAIT_*`, or-ed together.
    pub traits: u32,
    /// Its name in the game's data, by which to choose a model or a sound.
    pub name: GavelString,
    /// What players call it.
    pub title: GavelText,
    /// Of an item.
    pub description: GavelText,
    /// The box around an area, a loose object, a plain entity, a projectile or a prop.
    pub extent: GavelVec3,
    /// How far from the eye a prop can be used.
    pub reach: f32,
    /// Its `meta` table as a JSON object, or empty.
    pub meta: GavelString,
}
growable!(GavelDefinition);

/// The `GAVEL_TABLE_*` of this name.
pub(crate) fn table_number(name: &str) -> u32 {
    TABLES.iter().find(|it| it.1 == name).map_or(GAVEL_NONE, |it| it.0)
}

fn listing(rules: &Rules, table: u32) -> Result<(&'static str, &dyn AnyTable), Error> {
    let name = TABLES.iter().find(|it| it.0 == table).map(|it| it.1);
    let found = rules.definition_tables().into_iter().find(|it| Some(it.0) == name);
    found.ok_or_else(|| Error::argument(format!("`table` is {table}, which is no GAVEL_TABLE_*")))
}

/// How many definitions a `GAVEL_TABLE_*` has.
#[unsafe(no_mangle)]
pub extern "C" fn gavel_count_definitions(
    client: Option<&GavelClient>,
    table: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        let count = count.ok_or_else(|| Error::null("count"))?;
        count.write(listing(&*session.rules()?, table)?.1.all_names().len() as u32);
        Ok(())
    })
}

/// What `id` stands for in a `GAVEL_TABLE_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_definition(
    client: Option<&GavelClient>,
    table: u32,
    id: u32,
    out: *mut GavelDefinition,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for a struct of its stated size.
        let (out, rules) = (unsafe { Out::new(out) }?, session.rules()?);
        let def = Definition::new(listing(&rules, table)?.0, id as usize, &rules);
        let def = def.ok_or_else(|| Error::not_found(format!("the table has no id {id}")))?;
        let strings = &mut session.view.strings;
        out.fill(&GavelDefinition {
            size: 0,
            traits: def.traits.iter().map(|it| it.number()).sum(),
            name: strings.keep(&def.name),
            title: strings.text(&def.title),
            description: strings.optional(def.description.as_ref()),
            extent: def.size.into(),
            reach: def.reach,
            meta: strings.keep(def.meta.as_deref().unwrap_or_default()),
        });
        Ok(())
    })
}

/// The id that has this name in a `GAVEL_TABLE_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_find_definition(
    client: Option<&GavelClient>,
    table: u32,
    name: *const c_char,
    id: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for null or a string, which is not kept.
        let name = unsafe { memory::required_text(name, "name") }?;
        let id = id.ok_or_else(|| Error::null("id"))?;
        let rules = session.rules()?;
        let found = listing(&rules, table)?.1.all_names().iter().position(|&it| it == name);
        id.write(found.ok_or_else(|| Error::not_found(format!("the table has no {name}")))? as u32);
        Ok(())
    })
}
