//! The declaration of every key, read from the files in `keys/`. `types.toml` describes their format.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::LazyLock};

use gavel_protocol::{BlockerKind, Preference, stream::MAX_BODY_BYTES};
use strum::VariantNames;
use toml::de::{DeTable, DeValue};

use super::FileKind;
use crate::{
    Matter,
    character::{MAX_ABILITIES, MAX_WEAPONS},
    defs::{MAX_COUNT, MAX_INTEGER, ValueType},
    features::spawners,
    level, load, mode, scenario,
};

const TYPES: &str = include_str!("keys/types.toml");
const FILES: [(FileKind, &str); 3] = [
    (FileKind::Game, include_str!("keys/game.toml")),
    (FileKind::Level, include_str!("keys/level.toml")),
    (FileKind::Scenario, include_str!("keys/scenario.toml")),
];

static DECLARED: LazyLock<Declarations> = LazyLock::new(Declarations::read);

/// One way in which a value can be written.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Flag,
    False,
    /// With what it is called: text, or a condition.
    Text(&'static str),
    /// With its unit.
    Number(&'static str, RangeInclusive<f64>),
    Integer(RangeInclusive<i128>),
    /// With the range of each part, if that is narrower than any coordinate's.
    Point(Option<RangeInclusive<f64>>),
    Choice(Vec<&'static str>),
    /// Of a definition in one of these sections.
    Name(Vec<&'static str>),
    /// With `or_one`, the forms of an item come before it too.
    List {
        of: Vec<Form>,
        most: Option<usize>,
        or_one: bool,
    },
    /// A table whose keys the author chooses, or takes from the names in a section.
    Map {
        keys: Option<&'static str>,
        of: Vec<Form>,
    },
    Table(&'static str),
    FreeTable,
}

/// What a key's absence means.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Absence {
    Nothing,
    Fault,
    /// The value, and how it is written.
    Default(&'static DeValue<'static>, &'static str),
    /// Words for a default that the loader works out.
    Otherwise(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    /// One such as `<attribute>` stands for each name in that section.
    pub name: &'static str,
    pub forms: Vec<Form>,
    pub absence: Absence,
    pub help: &'static str,
}

/// A table whose keys are fixed.
pub(crate) struct KeyTable {
    pub name: &'static str,
    pub file: FileKind,
    /// None if it is only a part of other tables.
    pub help: Option<&'static str>,
    pub keys: Vec<Key>,
}

impl Key {
    pub fn new(name: &'static str, forms: Vec<Form>, help: &'static str) -> Self {
        Self { name, forms, absence: Absence::Nothing, help }
    }
}

impl KeyTable {
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

/// In the order of their declarations.
pub(crate) fn tables() -> impl Iterator<Item = &'static KeyTable> {
    DECLARED.order.iter().map(|name| table(name))
}

pub(crate) fn table(name: &str) -> &'static KeyTable {
    DECLARED.tables.get(name).unwrap_or_else(|| panic!("the table {name} is not declared"))
}

/// One of `types.toml`, or `table.key`.
pub(crate) fn named(name: &str) -> &'static Key {
    let key = match name.split_once('.') {
        Some((of, key)) => table(of).key(key),
        None => DECLARED.types.get(name),
    };
    key.unwrap_or_else(|| panic!("the type {name} is not declared"))
}

struct Declarations {
    types: BTreeMap<&'static str, Key>,
    tables: BTreeMap<&'static str, KeyTable>,
    order: Vec<&'static str>,
}

type Raw = &'static DeValue<'static>;

impl Declarations {
    fn read() -> Self {
        let mut all = Self { types: BTreeMap::new(), tables: BTreeMap::new(), order: Vec::new() };
        let constants = constants();
        for (name, written) in entries(parse(TYPES, &constants).1) {
            let forms = all.forms(written.as_str().unwrap_or_default());
            all.types.insert(name, Key::new(name, forms, ""));
        }
        let fields = scenario::event_fields().into_iter();
        let fields =
            fields.map(|(name, of, help)| Key::new(name, all.forms(of.leak()), help.leak()));
        let (name, file) = ("event_fields", FileKind::Scenario);
        all.tables.insert(name, KeyTable { name, file, help: None, keys: fields.collect() });

        let mut includes = Vec::new();
        for (file, written) in FILES {
            let (source, root) = parse(written, &constants);
            for (name, table) in entries(root) {
                let keys = table.get("keys").into_iter().flat_map(|it| entries(it.get_ref()));
                let keys = keys.map(|(name, key)| all.key(name, key, source)).collect();
                all.tables.insert(name, KeyTable { name, file, help: text(table, "help"), keys });
                all.order.push(name);
                let parts = table.get("include").and_then(|it| it.get_ref().as_array());
                let parts = parts.into_iter().flat_map(|parts| parts.iter());
                includes.extend(parts.filter_map(|part| Some((name, part.get_ref().as_str()?))));
            }
        }
        for (name, part) in includes {
            let mut keys = all.tables[part].keys.clone();
            keys.retain(|key| all.tables[name].key(key.name).is_none());
            all.tables.entry(name).and_modify(|table| table.keys.append(&mut keys));
        }
        all
    }

    fn key(&self, name: &'static str, key: Raw, source: &'static str) -> Key {
        let absence = match (key.get("default"), text(key, "otherwise"), key.get("required")) {
            (Some(value), ..) => Absence::Default(value.get_ref(), &source[value.span()]),
            (_, Some(words), _) => Absence::Otherwise(words),
            (.., Some(_)) => Absence::Fault,
            _ => Absence::Nothing,
        };
        let need = |part| text(key, part).unwrap_or_else(|| panic!("{name} has no {part}"));
        Key { name, forms: self.forms(need("type")), absence, help: need("help") }
    }

    fn forms(&self, written: &'static str) -> Vec<Form> {
        let read = |one| self.form(one).unwrap_or_else(|| panic!("{one:?} is no type"));
        written.split(" | ").flat_map(read).collect()
    }

    fn form(&self, written: &'static str) -> Option<Vec<Form>> {
        let rest = |words: usize| written.splitn(words + 1, ' ').last().unwrap_or_default();
        let list = |words, most, or_one| {
            let of = self.form(rest(words))?;
            let alone = if or_one { of.clone() } else { Vec::new() };
            Some(alone.into_iter().chain([Form::List { of, most, or_one }]).collect())
        };
        let form = match written.split(' ').collect::<Vec<_>>()[..] {
            ["flag"] => Form::Flag,
            ["false"] => Form::False,
            ["table"] => Form::FreeTable,
            [noun @ ("text" | "condition" | "expression")] => Form::Text(noun),
            [unit @ ("number" | "seconds" | "metres" | "degrees"), ends] => {
                Form::Number(unit, range(ends)?)
            }
            ["integer", ends] => Form::Integer(range(ends)?),
            ["point"] => Form::Point(None),
            ["point", ends] => Form::Point(Some(range(ends)?)),
            ["one", "of", ref words @ ..] => Form::Choice(words.to_vec()),
            ["name", "of", ref sections @ ..] => Form::Name(sections.to_vec()),
            ["list", "of", ..] => return list(2, None, false),
            ["up", "to", most, ..] => return list(3, Some(most.parse().ok()?), false),
            ["one", "or", "more", ..] => return list(3, None, true),
            ["one", "or", "up", "to", most, ..] => return list(5, Some(most.parse().ok()?), true),
            ["map", "of", ..] => Form::Map { keys: None, of: self.form(rest(2))? },
            ["map", "from", keys, "to", ..] => {
                Form::Map { keys: Some(keys), of: self.form(rest(4))? }
            }
            [name] if name.starts_with('[') => Form::Table(name.trim_matches(['[', ']'])),
            _ => return self.types.get(written).map(|known| known.forms.clone()),
        };
        Some(vec![form])
    }
}

/// The limits and the words that other code has too. In `help`, words get commas between them.
fn constants() -> Vec<(&'static str, String)> {
    fn words<'a>(all: impl Iterator<Item = &'a str>) -> String {
        all.collect::<Vec<_>>().join(" ")
    }
    vec![
        ("MAX_ABILITIES", MAX_ABILITIES.to_string()),
        ("MAX_AMOUNT", load::attributes::MAX_AMOUNT.to_string()),
        ("MAX_BODY_BYTES", MAX_BODY_BYTES.to_string()),
        ("MAX_COUNT", MAX_COUNT.to_string()),
        ("MAX_DEFINITIONS", load::MAX_DEFINITIONS.to_string()),
        ("MAX_INTEGER", MAX_INTEGER.to_string()),
        ("MAX_POINTS", mode::MAX_POINTS.to_string()),
        ("MAX_SCENARIO_SECONDS", scenario::MAX_SECONDS.to_string()),
        ("MAX_SPAWNED", spawners::load::MAX_SPAWNED.to_string()),
        ("MAX_SPEED", load::outcomes::MAX_SPEED.to_string()),
        ("MAX_STAIRS", level::MAX_STEPS.to_string()),
        ("MAX_WEAPONS", MAX_WEAPONS.to_string()),
        ("BLOCKER_KINDS", words(BlockerKind::ALL.iter().map(|kind| kind.key()))),
        ("EVENTS", words(scenario::event_kinds().map(|(word, _)| word))),
        ("MATTERS", words(Matter::ALL.iter().map(|matter| matter.name()))),
        ("META_KINDS", words(load::meta::kinds())),
        ("SETTINGS", words(Preference::ALL.iter().map(|setting| setting.key()))),
        ("SHORT_ACTIONS", words(scenario::short_actions())),
        ("VALUE_TYPES", words(ValueType::VARIANTS.iter().copied())),
    ]
}

/// The text with its constants filled in, and its top table. Both last as long as the program.
fn parse(written: &str, constants: &[(&str, String)]) -> (&'static str, Raw) {
    let fill = |text: String, (name, value): &(&str, String)| {
        let listed = format!(": `{}`", value.replace(' ', "`, `"));
        text.replace(&format!(": {{{name}}}"), &listed).replace(&format!("{{{name}}}"), value)
    };
    let source: &str = constants.iter().fold(written.to_owned(), fill).leak();
    let root = DeTable::parse(source).unwrap_or_else(|error| panic!("{error}"));
    (source, Box::leak(Box::new(DeValue::Table(root.into_inner()))))
}

fn entries(table: Raw) -> impl Iterator<Item = (&'static str, Raw)> {
    let entries = table.as_table().into_iter().flatten();
    entries.map(|(name, value)| (name.get_ref().as_ref(), value.get_ref()))
}

fn text(table: Raw, key: &str) -> Option<&'static str> {
    table.get(key)?.get_ref().as_str()
}

fn range<T: std::str::FromStr>(written: &str) -> Option<RangeInclusive<T>> {
    let (low, high) = written.split_once("..")?;
    Some(low.parse().ok()?..=high.parse().ok()?)
}
