//! Loads the rules of the menus, the journal's entries and the map's regions.

use std::sync::Arc;

use gavel_protocol::{JournalEntry, Region, RegionId, StateId, to_units};
use glam::Vec3;

use crate::{
    data::Fields,
    defs::{JournalDef, Menu, MenuRules, RegionDef, Table},
    load::{Draft, Names, inheritance::is_built_in, outcomes, sections::declare},
};

/// Of entries, and of regions.
pub(crate) const MAX_FINDINGS: usize = 256;

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    let fields = draft.sections.fields("menus");
    let states = Menu::ALL.map(|menu| names.state_left_by(menu.verbs().1));
    let is_own = |&state: &StateId| !is_built_in(names.declared_states[state]);
    draft.rules.menus = MenuRules {
        is_declared: fields.value().is_present() || states.iter().flatten().any(is_own),
        states,
        away_after: fields.ticks("away_after", names.rate),
        photo_leash: fields.number("photo_leash"),
        photo_speed: fields.number("photo_speed"),
    };
    draft.secrets.journal = names.journal.read(|id, fields| {
        let texts = fields.get("text").numbered(fields.path() + ".text");
        let paragraphs = texts.filter_map(|(key, text)| text.phrase(key)).collect();
        JournalDef {
            entry: Arc::new(JournalEntry { id, title: fields.title(), paragraphs }),
            outcomes: outcomes::load(fields.get("outcomes"), names),
        }
    });
}

pub(crate) fn regions(level: &Fields, names: &Names) -> Table<RegionId, RegionDef> {
    let too_many = format_args!("a level may have at most {MAX_FINDINGS} regions");
    declare(level.get("region").entries(), "region", MAX_FINDINGS, too_many).read(|id, fields| {
        let (min, max) = fields.corners().unwrap_or((Vec3::ZERO, Vec3::ONE));
        if min.cmpge(max).any() {
            fields.error("a region's `min` must be below its `max` on every axis");
        }
        let region =
            Arc::new(Region { id, name: fields.title(), min: to_units(min), max: to_units(max) });
        RegionDef { region, outcomes: outcomes::load(fields.get("outcomes"), names) }
    })
}
