//! Expected events.

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::{
    CutsceneId, DefId, Event, FieldType, NodeId, PropStateId, TrialId, VariableId,
};

use super::{Miss, cast::Scope, refusals, want::Want};
use crate::{
    Rules,
    data::{Fields, Value},
    defs::{AnyTable, ValueType},
    features::hooks,
    world::{Datum, Description, FLAG_CHANGED},
};

const WHO: (&str, FieldType) = ("who", FieldType::Character);
const FLAG_FIELDS: &[(&str, FieldType)] =
    &[("flag", FieldType::Definition(VariableId::KIND)), ("value", FieldType::Number)];
/// The cause of what the scenario itself sets.
const DIRECTIVE: &str = "directive";

type EventKind = (&'static str, &'static [(&'static str, FieldType)]);

/// Each event's word, and its fields.
pub(crate) fn event_kinds() -> impl Iterator<Item = EventKind> {
    let built_in = Event::KINDS.iter().filter_map(|it| Some((it.word?, it.fields)));
    built_in.chain(hooks::STORY_EVENT_KINDS.iter().copied()).chain([(FLAG_CHANGED, FLAG_FIELDS)])
}

/// The keys that events add to a step, each with its declared type and its help.
pub(crate) fn event_fields() -> Vec<(&'static str, String, String)> {
    let mut all: BTreeMap<&str, (BTreeSet<String>, Vec<&str>)> = BTreeMap::new();
    for (word, &(key, of)) in
        event_kinds().flat_map(|(word, all)| all.iter().map(move |it| (word, it)))
    {
        let written = match of {
            FieldType::Flag => "flag".to_owned(),
            FieldType::Number => "expected_number".to_owned(),
            FieldType::Keyword(words) => format!("one of {}", words.join(" ")),
            FieldType::Definition(_) => format!("name of {key} | false"),
            FieldType::Text => "text".to_owned(),
            FieldType::Character | FieldType::Cause => "text_or_none".to_owned(),
            FieldType::Refusal | FieldType::Declared | FieldType::Unlisted => continue,
        };
        let (types, events) = all.entry(key).or_default();
        types.insert(written);
        events.push(word);
    }
    let declare = |(key, (types, events)): (_, (BTreeSet<String>, Vec<&str>))| {
        let help = format!("With `event`: a field of `{}`.", events.join("`, `"));
        (key, Vec::from_iter(types).join(" | "), help)
    };
    all.into_iter().map(declare).collect()
}

pub(super) struct EventCheck {
    kind: &'static str,
    fields: Vec<(String, Want)>,
    count: Want,
    /// Events before this tick do not count.
    since: u32,
    about: Vec<usize>,
}

impl EventCheck {
    pub fn read(step: Fields, scope: Scope) -> Option<Self> {
        let kinds: Vec<_> = event_kinds().map(|kind| (kind.0, kind)).collect();
        let Some((kind, keys)) = step.get("event").choice(&kinds) else {
            step.abandon();
            return None;
        };
        let keys = [&WHO].into_iter().chain(keys.iter().filter(|it| **it != WHO));
        let fields: Vec<_> = keys.flat_map(|&(key, of)| wants(&step, key, of, scope)).collect();
        let roles = ["who", "by"].into_iter().filter_map(|key| {
            let (_, want) = fields.iter().find(|(own, _)| own == key)?;
            scope.names().position(|name| want.is_met_by(&Datum::name(name)))
        });
        let since = step.number("since");
        Some(Self {
            kind,
            about: roles.collect(),
            fields,
            count: Want::number(step.get("count")).unwrap_or(Want::SOME),
            since: scope.rules.tick_rate.ticks(since),
        })
    }

    /// `log` has each event with the tick in which it happened.
    pub fn judge(&self, log: &[(u32, Description)]) -> Result<(), Miss> {
        let recent = log.iter().filter(|(tick, _)| *tick >= self.since);
        let count = recent.filter(|(_, event)| self.matches(event)).count();
        if self.count.is_met_by(&Datum::Number(count as f32)) {
            return Ok(());
        }
        let fields: String = self.fields.iter().map(|(key, it)| format!(" {key}={it}")).collect();
        Err(Miss {
            expected: format!("{} of: {}{fields}", self.count, self.kind),
            actual: format!("{count} of them"),
            about: self.about.clone(),
        })
    }

    fn matches(&self, event: &Description) -> bool {
        let is_set_up = matches!(self.kind, "damaged" | "restored")
            && *event.field("cause") == Datum::name(DIRECTIVE)
            && self.fields.iter().all(|(key, _)| key != "cause");
        event.kind == self.kind
            && !is_set_up
            && self.fields.iter().all(|(key, want)| want.is_met_by(event.field(key)))
    }
}

/// What the step expects of one field. Names are checked here, or a misspelt one would pass every
/// `count = 0`.
fn wants(step: &Fields, key: &'static str, of: FieldType, scope: Scope) -> Vec<(String, Want)> {
    let rules = scope.rules;
    let want = match of {
        FieldType::Unlisted => None,
        FieldType::Flag => Want::flag(step.get(key)),
        FieldType::Number => Want::number(step.get(key)),
        FieldType::Keyword(words) => Want::name(step.get(key), key, words.iter().copied()),
        FieldType::Text => step.get(key).text().map(|text| Want::Exactly(Datum::name(text))),
        FieldType::Character => Want::name(step.get(key), "character", scope.names()),
        FieldType::Definition(kind) => definition(step, key, kind, scope),
        FieldType::Cause => Want::name(step.get(key), key, causes(rules)),
        FieldType::Refusal => return refusal(step, rules),
        FieldType::Declared if key == "value" => {
            let variable = step.get("variable").text().and_then(|it| rules.variables.id(it));
            if step.has(key) {
                step.need("variable");
            }
            variable.and_then(|it| value(step.get(key), rules.variables[it].value_type, scope))
        }
        FieldType::Declared => return game_fields(step, scope),
    };
    want.map(|it| (key.to_owned(), it)).into_iter().collect()
}

fn definition(step: &Fields, key: &'static str, kind: &str, scope: Scope) -> Option<Want> {
    let (rules, value) = (scope.rules, step.get(key));
    let table = match kind {
        NodeId::KIND | TrialId::KIND | CutsceneId::KIND => {
            return super::story::name(value, &scope.secrets.story);
        }
        PropStateId::KIND => {
            let named = step.get("prop").text().and_then(|name| rules.props.id(name));
            let props = rules.props.iter().filter(|(id, _)| named.is_none_or(|named| named == *id));
            return Want::name(value, key, props.flat_map(|(_, def)| def.states.names()));
        }
        _ => scope.secrets.table_of(kind).or(rules.table_of(kind))?,
    };
    let noun = if ["pool", "flag"].contains(&key) { key } else { table.noun() };
    Want::name(value, noun, table.all_names())
}

fn causes(rules: &Rules) -> impl Iterator<Item = &str> {
    let tables: [&dyn AnyTable; 9] = [
        &rules.weapons,
        &rules.abilities,
        &rules.effects,
        &rules.pickups,
        &rules.areas,
        &rules.actions,
        &rules.props,
        &rules.items,
        &rules.loose,
    ];
    let others = ["finding", "story", "drowning", "fall", "forfeit", "mode", DIRECTIVE];
    tables.into_iter().flat_map(AnyTable::all_names).chain(others)
}

fn refusal(step: &Fields, rules: &Rules) -> Vec<(String, Want)> {
    let action = Want::name(step.get("action"), "action", rules.actions.names());
    let kind = refusals::read_kind(step.get("kind"));
    let name = refusals::read_name(step.get("name"), kind, rules);
    let exactly = |name: &str| Want::Exactly(Datum::name(name));
    let wants = [
        ("action", action),
        ("kind", kind.map(|it| exactly(it.key()))),
        ("name", name.map(|it| exactly(&it))),
    ];
    wants.into_iter().filter_map(|(key, want)| Some((key.to_owned(), want?))).collect()
}

/// `with = { field = value }`, for the game's event that `name` names.
fn game_fields(step: &Fields, scope: Scope) -> Vec<(String, Want)> {
    let (with, events) = (step.get("with"), &scope.rules.events);
    let name = if with.is_present() { step.need("name") } else { step.get("name") };
    let Some(def) = name.text().and_then(|it| events.get(events.id(it)?)) else {
        return Vec::new();
    };
    let want = |entry: Value| {
        let at = entry.position("field", entry.key(), def.fields.iter().map(|it| &*it.name))?;
        Some((entry.key().to_owned(), value(entry, def.fields[at].value_type, scope)?))
    };
    with.entries().filter_map(want).collect()
}

/// What is expected of a variable or a field of this type. `false` is for one that is unset.
pub(super) fn value(value: Value, of: ValueType, scope: Scope) -> Option<Want> {
    match of {
        ValueType::Flag => Want::flag(value),
        ValueType::Text => Want::name(value, "text", scope.rules.texts.names()),
        ValueType::Team => Want::name(value, "team", scope.rules.teams.names()),
        ValueType::Player | ValueType::Entity => Want::name(value, "character", scope.names()),
        _ if value.is_false() => Some(Want::Exactly(Datum::Nothing)),
        ValueType::Integer | ValueType::Number | ValueType::Deadline => Want::number(value),
        ValueType::Position => value.point().map(|at| Want::Exactly(Datum::point(at))),
    }
}
