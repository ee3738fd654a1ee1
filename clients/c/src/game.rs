//! The names and traits of the game's definitions.

use std::{ffi::c_char, mem::MaybeUninit};

use gavel_client_sim::view::{Definition, Trait};
use gavel_sim::{Rules, defs::AnyTable};

use crate::{
    client::{GavelClient, with_session},
    error::{Error, GavelResult},
    memory::{self, Out, growable},
    values::{GAVEL_NONE, GavelString, GavelText, GavelVec3},
};

/// The tables of definitions. In each, ids count from 0.
pub const GAVEL_TABLE_ACTIONS: u32 = 0;
pub const GAVEL_TABLE_ABILITIES: u32 = 1;
pub const GAVEL_TABLE_AREAS: u32 = 2;
pub const GAVEL_TABLE_ATTRIBUTES: u32 = 3;
pub const GAVEL_TABLE_CLASSES: u32 = 4;
pub const GAVEL_TABLE_CUES: u32 = 5;
pub const GAVEL_TABLE_EFFECTS: u32 = 6;
/// The variables, of which flags are one sort.
pub const GAVEL_TABLE_FLAGS: u32 = 7;
pub const GAVEL_TABLE_ITEMS: u32 = 8;
pub const GAVEL_TABLE_LOOSE: u32 = 9;
pub const GAVEL_TABLE_PHASES: u32 = 10;
pub const GAVEL_TABLE_PICKUPS: u32 = 11;
pub const GAVEL_TABLE_PROJECTILES: u32 = 12;
pub const GAVEL_TABLE_PROPS: u32 = 13;
pub const GAVEL_TABLE_STATES: u32 = 14;
pub const GAVEL_TABLE_TEAMS: u32 = 15;
pub const GAVEL_TABLE_WEAPONS: u32 = 16;
pub const GAVEL_TABLE_DAMAGE_TYPES: u32 = 17;
/// The kinds of plain entity.
pub const GAVEL_TABLE_ENTITIES: u32 = 18;
pub const GAVEL_TABLE_EQUIPMENT_SLOTS: u32 = 19;
/// The events that the game declares.
pub const GAVEL_TABLE_EVENTS: u32 = 20;
pub const GAVEL_TABLE_SLOTS: u32 = 21;
pub const GAVEL_TABLE_TAGS: u32 = 22;
pub const GAVEL_TABLE_TEXTS: u32 = 23;

/// Each with its name in the rules.
const TABLES: &[(u32, &str)] = &[
    (GAVEL_TABLE_ACTIONS, "actions"),
    (GAVEL_TABLE_ABILITIES, "abilities"),
    (GAVEL_TABLE_AREAS, "areas"),
    (GAVEL_TABLE_ATTRIBUTES, "attributes"),
    (GAVEL_TABLE_CLASSES, "classes"),
    (GAVEL_TABLE_CUES, "cues"),
    (GAVEL_TABLE_EFFECTS, "effects"),
    (GAVEL_TABLE_FLAGS, "variables"),
    (GAVEL_TABLE_ITEMS, "items"),
    (GAVEL_TABLE_LOOSE, "loose"),
    (GAVEL_TABLE_PHASES, "phases"),
    (GAVEL_TABLE_PICKUPS, "pickups"),
    (GAVEL_TABLE_PROJECTILES, "projectiles"),
    (GAVEL_TABLE_PROPS, "props"),
    (GAVEL_TABLE_STATES, "states"),
    (GAVEL_TABLE_TEAMS, "teams"),
    (GAVEL_TABLE_WEAPONS, "weapons"),
    (GAVEL_TABLE_DAMAGE_TYPES, "damage_types"),
    (GAVEL_TABLE_ENTITIES, "entities"),
    (GAVEL_TABLE_EQUIPMENT_SLOTS, "equipment_slots"),
    (GAVEL_TABLE_EVENTS, "events"),
    (GAVEL_TABLE_SLOTS, "slots"),
    (GAVEL_TABLE_TAGS, "tags"),
    (GAVEL_TABLE_TEXTS, "texts"),
];

/// A class or a team that players may choose.
pub const GAVEL_TRAIT_PLAYABLE: u32 = 1;
/// An ability whose intent needs a `target`.
pub const GAVEL_TRAIT_NEEDS_TARGET: u32 = 2;
/// An ability that an event starts, and no intent.
pub const GAVEL_TRAIT_TRIGGERED: u32 = 4;
/// An item that can be used.
pub const GAVEL_TRAIT_USABLE: u32 = 8;
/// An item that can be equipped.
pub const GAVEL_TRAIT_WEARABLE: u32 = 16;
/// A prop that is the subject of `Action.Dialogue.Start`.
pub const GAVEL_TRAIT_TALKS: u32 = 32;
/// A prop that is the subject of `Action.Puzzle.Use`.
pub const GAVEL_TRAIT_PUZZLE: u32 = 64;
/// A prop that is the subject of `Action.Move.Sit`.
pub const GAVEL_TRAIT_SEAT: u32 = 128;
/// A prop that is the subject of `Action.Hide.Enter`.
pub const GAVEL_TRAIT_HIDING_PLACE: u32 = 256;
/// A plain entity that stops bodies or sight.
pub const GAVEL_TRAIT_SOLID: u32 = 512;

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

fn bit(of: Trait) -> u32 {
    match of {
        Trait::Playable => GAVEL_TRAIT_PLAYABLE,
        Trait::NeedsTarget => GAVEL_TRAIT_NEEDS_TARGET,
        Trait::Triggered => GAVEL_TRAIT_TRIGGERED,
        Trait::Usable => GAVEL_TRAIT_USABLE,
        Trait::Wearable => GAVEL_TRAIT_WEARABLE,
        Trait::Talks => GAVEL_TRAIT_TALKS,
        Trait::Puzzle => GAVEL_TRAIT_PUZZLE,
        Trait::Seat => GAVEL_TRAIT_SEAT,
        Trait::HidingPlace => GAVEL_TRAIT_HIDING_PLACE,
        Trait::Solid => GAVEL_TRAIT_SOLID,
    }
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
            traits: def.traits.iter().map(|&it| bit(it)).sum(),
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
