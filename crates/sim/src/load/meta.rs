//! Loads `meta`: a free table on a definition, which Gavel only hands to clients.

use std::collections::BTreeMap;

use gavel_protocol::DefId;

use super::{Names, Sections};
use crate::{Rules, data::Value, defs::Table, features::props::load::prop_kinds::ancestors};

const MAX_BYTES: usize = 64 << 10;
/// A client is sent all of it as it joins, in one message with the rest of the rules.
const MAX_TOTAL_BYTES: usize = 8 << 20;
const PROP_KIND: &str = "prop_kind";

/// The kinds of definition that can have it.
pub(crate) fn kinds() -> impl Iterator<Item = &'static str> {
    Rules::KINDS.iter().copied().chain([PROP_KIND])
}

/// By kind and name: the tables that make up a definition's `meta`. A later one's keys win.
type Layers<'a> = BTreeMap<(&'a str, &'a str), Vec<Value<'a>>>;

pub(crate) struct MetaLoader<'a> {
    layers: Layers<'a>,
    /// Each `[meta.KIND.NAME]`, with its kind.
    by_name: Vec<(&'a str, Value<'a>)>,
    total_bytes: usize,
}

impl<'a> MetaLoader<'a> {
    pub(super) fn new(
        sections: &Sections<'a>,
        Names { props, prop_kinds, .. }: &Names<'a>,
    ) -> Self {
        let mut layers = Layers::new();
        for kind in kinds() {
            // Some kinds are only names, and a list of them has no entries.
            let all = sections.peek(kind).filter(|section| section.is_table());
            for entry in all.flat_map(Value::entries) {
                let own = Some(entry.peek("meta")).filter(|it| it.is_present());
                layers.entry((kind, entry.key())).or_default().extend(own);
            }
        }
        let mut by_name = Vec::new();
        // A game's own files come before those that it inherits, and have the last word.
        for of_kind in sections.all("meta").into_iter().rev().flat_map(Value::entries) {
            let kind = of_kind.key();
            if of_kind.position("kind of definition", kind, kinds()).is_none() {
                continue;
            }
            for entry in of_kind.entries() {
                let earlier = layers.entry((kind, entry.key())).or_default();
                check_repeats(entry, earlier);
                earlier.push(entry);
                by_name.push((kind, entry));
            }
        }
        for (_, &prop) in props.iter() {
            let kinds = ancestors(prop, prop_kinds).into_iter().rev();
            let inherited = kinds.filter_map(|kind| layers.get(&(PROP_KIND, kind.key())));
            let inherited: Vec<Value> = inherited.flatten().copied().collect();
            layers.entry(("prop", prop.key())).or_default().splice(..0, inherited);
        }
        let loader = Self { layers, by_name, total_bytes: 0 };
        loader.check_names(prop_kinds, &[PROP_KIND]);
        loader
    }

    /// Gives each definition of `table`, which files call by one of `kinds`, its `meta`.
    pub fn fill<I: DefId, D>(&mut self, table: &mut Table<I, D>, kinds: &[&'static str]) {
        self.check_names(table, kinds);
        table.set_meta(|name| {
            let layers = kinds.iter().filter_map(|&kind| self.layers.get(&(kind, name)));
            merge(&layers.flatten().copied().collect::<Vec<_>>(), &mut self.total_bytes)
        });
    }

    /// A library may describe what this game has done away with.
    fn check_names<I: DefId, D>(&self, table: &Table<I, D>, kinds: &[&str]) {
        for (kind, entry) in &self.by_name {
            if kinds.contains(kind) && !entry.is_inherited() {
                entry.key_id(table);
            }
        }
    }
}

/// Only what is inherited can be overridden, or the order of the files would matter.
fn check_repeats(table: Value, earlier: &[Value]) {
    let own = earlier.iter().filter(|it| !it.is_inherited() && !table.is_inherited());
    let given: BTreeMap<&str, Value> =
        own.flat_map(|it| it.entries()).map(|it| (it.key(), it)).collect();
    for entry in table.entries() {
        if let Some(first) = given.get(entry.key()) {
            entry.error(format_args!("{:?} is already given at {}", entry.key(), first.place()));
        }
    }
}

fn merge(layers: &[Value], total_bytes: &mut usize) -> Option<String> {
    let nearest = layers.last().filter(|_| *total_bytes <= MAX_TOTAL_BYTES)?;
    let entries = layers.iter().flat_map(|layer| layer.entries());
    let json = entries.map(|it| (it.key(), it.json())).collect::<serde_json::Value>().to_string();
    *total_bytes += json.len();
    if json.len() > MAX_BYTES {
        let (most, found) = (MAX_BYTES >> 10, json.len().div_ceil(1 << 10));
        nearest.error(format_args!("a `meta` may have at most {most} KiB as JSON, not {found}"));
    } else if *total_bytes > MAX_TOTAL_BYTES {
        let most = MAX_TOTAL_BYTES >> 20;
        nearest.error(format_args!("a game may have at most {most} MiB of `meta` in all"));
    }
    Some(json)
}
