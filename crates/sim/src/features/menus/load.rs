//! Loads the rules of the menus, the journal's entries and the map's regions.

use std::sync::Arc;

use gavel_protocol::{DefId, JournalEntry, JournalId, Region, RegionId, to_units};

use crate::{
    data::{Fields, Value},
    defs::{JournalDef, Menu, MenuRules, RegionDef, Table},
    load::{Names, outcomes, sections::Sections},
};

/// Of entries, and of regions.
pub(crate) const MAX_FINDINGS: usize = 256;

pub(crate) fn rules(sections: &Sections, names: &Names) -> MenuRules {
    let fields = sections.single("menus", false).fields();
    let state_of = |menu: Menu| {
        let (_, close) = menu.verbs();
        names.states.iter().find(|(_, def)| def.exits.contains(&close.id())).map(|(id, _)| id)
    };
    let away_after = fields.number("away_after");
    MenuRules {
        states: Menu::ALL.map(state_of),
        away_after: names.rate.ticks(away_after),
        photo_leash: fields.number("photo_leash"),
        photo_speed: fields.number("photo_speed"),
    }
}

pub(crate) fn journal(names: &Names) -> Table<JournalId, JournalDef> {
    names.journal.map(|id, entry| {
        let (fields, name) = (entry.fields(), entry.key());
        let paragraph = |(index, text): (usize, Value)| match index {
            0 => text.phrase(format_args!("journal.{name}.text")),
            _ => text.phrase(format_args!("journal.{name}.text.{}", index + 1)),
        };
        let texts = fields.need("text").one_or_many().enumerate();
        let paragraphs = texts.filter_map(paragraph).collect();
        JournalDef {
            entry: Arc::new(JournalEntry::new(id, fields.title("journal"), paragraphs)),
            outcomes: outcomes::load(fields.get("outcomes"), names),
        }
    })
}

pub(crate) fn regions(level: &Fields, names: &Names) -> Table<RegionId, RegionDef> {
    let mut regions = Table::new("region");
    for entry in level.get("region").entries() {
        if regions.len() == MAX_FINDINGS {
            entry.error(format_args!("a level may have at most {MAX_FINDINGS} regions"));
            break;
        }
        entry.check_name(entry.key());
        let fields = entry.fields();
        let [min, max] = ["min", "max"].map(|key| fields.need(key).point());
        if min.zip(max).is_some_and(|(min, max)| min.cmpge(max).any()) {
            fields.error("a region's `min` must be below its `max` on every axis");
        }
        let [min, max] = [min, max].map(|corner| to_units(corner.unwrap_or_default()));
        let id = RegionId::from_index(regions.len());
        let region = Arc::new(Region::new(id, fields.title("region"), min, max));
        let outcomes = outcomes::load(fields.get("outcomes"), names);
        regions.push(entry.key(), RegionDef { region, outcomes });
    }
    regions
}
