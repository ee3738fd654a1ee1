//! The names and traits of the game's definitions.

use std::{ffi::c_char, mem::MaybeUninit};

use gavel_protocol::{DefId, Text};
use gavel_sim::{Rules, defs::Table};
use glam::Vec3;

use crate::{
    client::{GavelClient, with_session},
    error::{Error, GavelResult},
    memory::{self, Out, growable},
    values::{GavelString, GavelText, GavelVec3, Strings},
};

/// The tables of definitions. In each, ids count from 0.
pub const GAVEL_TABLE_ACTIONS: u32 = 0;
pub const GAVEL_TABLE_ABILITIES: u32 = 1;
pub const GAVEL_TABLE_AREAS: u32 = 2;
pub const GAVEL_TABLE_ATTRIBUTES: u32 = 3;
pub const GAVEL_TABLE_CLASSES: u32 = 4;
pub const GAVEL_TABLE_CUES: u32 = 5;
pub const GAVEL_TABLE_EFFECTS: u32 = 6;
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
    /// The box around an area, a loose object, a projectile or a prop.
    pub extent: GavelVec3,
    /// How far from the eye a prop can be used.
    pub reach: f32,
}
growable!(GavelDefinition);

/// What only some kinds of definition have.
#[derive(Default)]
struct Details<'a> {
    title: Option<&'a Text>,
    description: Option<&'a Text>,
    traits: u32,
    extent: Vec3,
    reach: f32,
}

impl<'a> Details<'a> {
    fn titled(title: &'a Text) -> Self {
        Self { title: Some(title), ..Self::default() }
    }

    fn sized(self, extent: Vec3) -> Self {
        Self { extent, ..self }
    }

    fn with(self, bit: u32, has_it: bool) -> Self {
        Self { traits: self.traits | if has_it { bit } else { 0 }, ..self }
    }
}

/// A table of any kind.
trait Listing {
    fn find(&self, name: &str) -> Option<usize>;
    fn count(&self) -> usize;
    fn describe(&self, index: usize, strings: &mut Strings) -> Option<GavelDefinition>;
}

impl<'a, I: DefId, D, F: Fn(I, &'a D) -> Details<'a>> Listing for (&'a Table<I, D>, F) {
    fn find(&self, name: &str) -> Option<usize> {
        self.0.id(name).map(I::index)
    }

    fn count(&self) -> usize {
        self.0.len()
    }

    fn describe(&self, index: usize, strings: &mut Strings) -> Option<GavelDefinition> {
        let (table, details) = self;
        let id = (index < table.len()).then(|| I::from_index(index))?;
        let Details { title, description, traits, extent, reach } = details(id, table.get(id)?);
        Some(GavelDefinition {
            size: 0,
            traits,
            name: strings.keep(table.name(id)),
            title: strings.text(title.unwrap_or(&table.label(id))),
            description: strings.optional(description),
            extent: extent.into(),
            reach,
        })
    }
}

fn listing(rules: &Rules, table: u32) -> Result<Box<dyn Listing + '_>, Error> {
    fn of<'a, I: DefId, D>(
        table: &'a Table<I, D>,
        details: impl Fn(I, &'a D) -> Details<'a> + 'a,
    ) -> Box<dyn Listing + 'a> {
        Box::new((table, details))
    }
    let plain = Details::default;
    Ok(match table {
        GAVEL_TABLE_ACTIONS => of(rules.actions(), move |_, _| plain()),
        GAVEL_TABLE_ABILITIES => of(rules.abilities(), |_, def| {
            Details::titled(&def.name)
                .with(GAVEL_TRAIT_NEEDS_TARGET, def.aimed.is_some())
                .with(GAVEL_TRAIT_TRIGGERED, def.trigger.is_some())
        }),
        GAVEL_TABLE_AREAS => of(rules.areas(), move |_, def| {
            plain().sized(Vec3::new(2.0 * def.radius, def.height, 2.0 * def.radius))
        }),
        GAVEL_TABLE_ATTRIBUTES => of(rules.attributes(), |_, def| Details::titled(&def.name)),
        GAVEL_TABLE_CLASSES => of(rules.classes(), |_, def| {
            Details::titled(&def.name).with(GAVEL_TRAIT_PLAYABLE, def.playable)
        }),
        GAVEL_TABLE_CUES => of(rules.cues(), move |_, _| plain()),
        GAVEL_TABLE_EFFECTS => of(rules.effects(), |_, def| Details::titled(&def.name)),
        GAVEL_TABLE_FLAGS => of(rules.variables(), move |_, _| plain()),
        GAVEL_TABLE_ITEMS => of(rules.items(), |_, def| {
            Details { description: def.description.as_ref(), ..Details::titled(&def.name) }
                .with(GAVEL_TRAIT_USABLE, def.usage.is_some())
                .with(GAVEL_TRAIT_WEARABLE, def.equipment.is_some())
        }),
        GAVEL_TABLE_LOOSE => {
            of(rules.loose(), |_, def| Details::titled(&def.name).sized(Vec3::splat(def.size)))
        }
        GAVEL_TABLE_PHASES => of(rules.phases(), move |_, _| plain()),
        GAVEL_TABLE_PICKUPS => of(rules.pickups(), |_, def| Details::titled(&def.name)),
        GAVEL_TABLE_PROJECTILES => {
            of(rules.projectiles(), move |_, def| plain().sized(Vec3::splat(2.0 * def.radius)))
        }
        GAVEL_TABLE_PROPS => of(rules.props(), |_, def| {
            Details { reach: def.reach, ..Details::titled(&def.name) }
                .sized(def.size)
                .with(GAVEL_TRAIT_TALKS, def.dialogue.is_some())
                .with(GAVEL_TRAIT_PUZZLE, def.puzzle.is_some())
                .with(GAVEL_TRAIT_SEAT, def.seat.is_some())
                .with(GAVEL_TRAIT_HIDING_PLACE, def.hide.is_some())
        }),
        GAVEL_TABLE_STATES => of(rules.states(), move |_, _| plain()),
        GAVEL_TABLE_TEAMS => of(rules.teams(), move |id, _| {
            plain().with(GAVEL_TRAIT_PLAYABLE, rules.player_teams().any(|team| team == id))
        }),
        GAVEL_TABLE_WEAPONS => of(rules.weapons(), |_, def| Details::titled(&def.name)),
        _ => return Err(Error::argument(format!("`table` is {table}, which is no GAVEL_TABLE_*"))),
    })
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
        count.write(listing(&*session.rules()?, table)?.count() as u32);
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
        let found = listing(&rules, table)?.describe(id as usize, &mut session.view.strings);
        out.fill(&found.ok_or_else(|| Error::not_found(format!("the table has no id {id}")))?);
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
        let found = listing(&*session.rules()?, table)?.find(name);
        id.write(found.ok_or_else(|| Error::not_found(format!("the table has no {name}")))? as u32);
        Ok(())
    })
}
