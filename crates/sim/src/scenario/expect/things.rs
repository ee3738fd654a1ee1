//! Expectations of the inventory, of loose objects and of the menus.

use gavel_protocol::{Actor, EntityKind, Preference};

use super::{KeyReader, Reader, Want, entries, filled, label, named};
use crate::{PlayerState, World, data::Value, world::Datum};

pub(super) const KEYS: &[(&str, KeyReader)] = &[
    ("free_slots", |r, v| {
        r.recorded(v, v.key().to_owned(), Want::number(v), |world, who| {
            of(world, who, |own| Datum::Number(own.free_slots(world.game().rules()).into()))
        });
    }),
    ("wears", |r, v| {
        for (entry, item) in entries(v, &r.rules.items) {
            whether(r, v, entry, move |own| own.wears(item));
        }
    }),
    ("dropped", |r, v| r.entities(v, &r.rules.items, &[EntityKind::Stack])),
    ("loose", |r, v| r.entities(v, &r.rules.loose, &[EntityKind::Loose])),
    ("load", |r, v| {
        let want = Want::name(v, "loose object", r.rules.loose.names());
        r.own(v, want, |it, _, rules| named(&rules.loose, it.carried().map(|load| load.object)));
    }),
    ("journal", |r, v| {
        for (entry, id) in entries(v, &r.secrets.journal) {
            whether(r, v, entry, move |own| own.has_entry(id));
        }
    }),
    ("regions", |r, v| {
        for (entry, id) in entries(v, &r.secrets.regions) {
            whether(r, v, entry, move |own| own.map().all().iter().any(|it| it.id == id));
        }
    }),
    ("unread", |r, v| how_many(r, v, |own| own.journal().unseen().len())),
    ("unseen_regions", |r, v| how_many(r, v, |own| own.map().unseen().len())),
    ("settings", |r, v| {
        for entry in filled(v).entries() {
            match Preference::ALL.iter().find(|it| it.key() == entry.key()) {
                Some(&setting) => whether(r, v, entry, move |own| own.prefers(setting)),
                None => {
                    entry.unknown("setting", entry.key(), Preference::ALL.iter().map(|it| it.key()))
                }
            }
        }
    }),
    ("away", |r, v| {
        r.recorded(v, v.key().to_owned(), Want::flag(v), |world, who| {
            Datum::Flag(who.player.and_then(|it| world.info(it)).is_some_and(|info| info.away))
        });
    }),
    ("camera_distance", |r, v| {
        r.own(v, Want::number(v), |it, _, _| {
            Datum::Number(it.photo_offset().unwrap_or_default().length())
        });
    }),
];

fn of(world: &World, who: Actor, measure: impl Fn(&PlayerState) -> Datum) -> Datum {
    world.facts(Some(who)).who.map_or(Datum::Nothing, |(_, own)| measure(own))
}

fn whether(
    reader: &mut Reader,
    table: Value,
    entry: Value,
    holds: impl Fn(&PlayerState) -> bool + Send + Sync + 'static,
) {
    reader.recorded(entry, label(table, entry.key()), Want::flag(entry), move |world, who| {
        of(world, who, |own| Datum::Flag(holds(own)))
    });
}

fn how_many(reader: &mut Reader, value: Value, count: fn(&PlayerState) -> usize) {
    reader.recorded(value, value.key().to_owned(), Want::number(value), move |world, who| {
        of(world, who, |own| Datum::Number(count(own) as f32))
    });
}
