//! Loads variables, flags, `[text]` and a game's own events, and the values that are given for them.

use gavel_protocol as protocol;
use gavel_protocol::{GameEventId, TeamId, Text, TextId, TickRate, VariableId, to_units};

use super::{Declared, MAX_DEFINITIONS, Names, Sections};
use crate::{
    data::{Fields, Value},
    defs::{
        GameEventDef, GameFieldDef, HolderKind, Outcome, Party, Readers, Table, ValueSource,
        ValueType, VariableDef, VariableLifetime,
    },
};

const MAX_FIELDS: usize = 16;
const PARTIES: &[(&str, Party)] = &[("target", Party::Target), ("instigator", Party::Instigator)];
/// In JSON, an event's fields stand beside these.
const RESERVED_FIELDS: &[&str] = &["event", "kind", "name", "tick"];

/// What a value may name.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub texts: &'a Table<TextId, Text>,
    pub teams: &'a Table<TeamId>,
    pub rate: TickRate,
}

pub(super) fn texts(sections: &Sections) -> Table<TextId, Text> {
    let declared: Declared<TextId> = sections.declare("text", "text", MAX_DEFINITIONS);
    declared.map(|_, it| it.phrase(format_args!("text.{}", it.key())).unwrap_or_default())
}

/// The flags come first.
pub(super) fn load(sections: &Sections, words: Vocabulary) -> Table<VariableId, VariableDef> {
    let flags: Declared<VariableId> = sections.declare("flag", "flag", MAX_DEFINITIONS);
    let variables: Declared<VariableId> = sections.declare("variable", "variable", MAX_DEFINITIONS);
    let mut all = Table::new("flag or variable");
    all.append(flags.read(|_, it| flag(it)));
    for (_, it) in variables.iter().filter(|(_, it)| flags.id(it.key()).is_some()) {
        it.error(format_args!("{:?} is already a flag", it.key()));
    }
    all.append(variables.read(|_, it| variable(it, words)));
    all
}

fn flag(fields: &Fields) -> VariableDef {
    let [personal, secret] = ["personal", "secret"].map(|key| fields.flag(key));
    let name = fields.key();
    VariableDef {
        name: fields.value().keyed(Text::new(format!("flag.{name}.name"), name)),
        value_type: ValueType::Integer,
        on: if personal { HolderKind::Player } else { HolderKind::Room },
        audience: match (secret, personal) {
            (true, _) => Readers::Server,
            (false, true) => Readers::Owner,
            (false, false) => Readers::All,
        },
        lifetime: VariableLifetime::Match,
        default: Some(protocol::Value::Integer(0)),
        is_flag: true,
    }
}

fn variable(fields: &Fields, words: Vocabulary) -> VariableDef {
    let value_type = fields.get("type").word().unwrap_or(ValueType::Integer);
    let on = fields.word("on");
    let audience = fields.word("audience");
    let lifetime = fields.word("lifetime");
    match (on, audience) {
        (HolderKind::Room, Readers::Team | Readers::Owner) | (HolderKind::Team, Readers::Owner) => {
            fields.get("audience").error("its holder has none, so nobody could read it");
        }
        (HolderKind::Entity, Readers::All) => fields.get("audience").error(
            "only those who see an entity can be told of it; give the entity `relevance = \"always\"`",
        ),
        _ => {}
    }
    if lifetime == VariableLifetime::Life && matches!(on, HolderKind::Room | HolderKind::Team) {
        fields.get("lifetime").error("only a player or an entity has a life");
    }
    let default = fields.get("default");
    let default = match source(default, value_type, words) {
        Some(ValueSource::Fixed(value)) => value,
        Some(_) => {
            default.error("a default must be known before the match begins");
            None
        }
        None => match value_type {
            ValueType::Flag => Some(protocol::Value::Flag(false)),
            ValueType::Integer => Some(protocol::Value::Integer(0)),
            ValueType::Number => Some(protocol::Value::Number(0.0)),
            _ => None,
        },
    };
    let name = fields.title();
    VariableDef { name, value_type, on, audience, lifetime, default, is_flag: false }
}

pub(super) fn events(sections: &Sections) -> Table<GameEventId, GameEventDef> {
    let declared: Declared<GameEventId> = sections.declare("event", "event", MAX_DEFINITIONS);
    declared.read(|_, table| {
        let fields: Vec<_> = table.get("fields").entries().map(event_field).collect();
        if fields.len() > MAX_FIELDS {
            let too_many = format_args!("an event may have at most {MAX_FIELDS} fields");
            table.get("fields").error(too_many);
        }
        GameEventDef { audience: table.word("audience"), fields }
    })
}

/// A type, or `{ type, public }`.
fn event_field(entry: Value) -> GameFieldDef {
    let name = entry.key();
    entry.check_name(name);
    let table = entry.is_table().then(|| entry.fields());
    let value_type: Option<ValueType> = table.as_ref().map_or(entry, |it| it.get("type")).word();
    let public = table.as_ref().map(|it| it.get("public"));
    if let Some(public) = public.filter(|_| value_type.is_some_and(|it| it != ValueType::Position))
    {
        public.warn_unused("only a position is withheld unless it is public");
    }
    if RESERVED_FIELDS.contains(&name) {
        entry.error(format_args!("every event has a {name:?} already; name the field otherwise"));
    }
    GameFieldDef {
        name: name.to_owned(),
        value_type: value_type.unwrap_or(ValueType::Integer),
        is_public: public.is_some_and(|it| it.or_default(Value::flag)),
    }
}

/// A value of that type. `false` unsets one that is no flag.
pub(crate) fn source(value: Value, wanted: ValueType, words: Vocabulary) -> Option<ValueSource> {
    if wanted != ValueType::Flag && value.is_false() {
        return Some(ValueSource::Fixed(None));
    }
    let fixed = match wanted {
        ValueType::Flag => protocol::Value::Flag(value.flag()?),
        ValueType::Integer => protocol::Value::Integer(value.typed("integer_value").integer()?),
        ValueType::Number => protocol::Value::Number(value.typed("number_value").number()?),
        ValueType::Text => protocol::Value::Text(value.id(words.texts)?),
        ValueType::Deadline => {
            return value.typed("time").ticks(words.rate).map(ValueSource::After);
        }
        ValueType::Position if value.is_list() => {
            protocol::Value::Position(to_units(value.point()?))
        }
        ValueType::Team if PARTIES.iter().all(|(name, _)| value.text() != Some(name)) => {
            protocol::Value::Team(value.id(words.teams)?)
        }
        ValueType::Position | ValueType::Team | ValueType::Player | ValueType::Entity => {
            return value.choice(PARTIES).map(ValueSource::Party);
        }
    };
    Some(ValueSource::Fixed(Some(fixed)))
}

/// The outcomes `{ var, to }` and `{ var, add }`, and the same with `flag`.
pub(super) fn change(name: Value, fields: &Fields, names: &Names) -> Option<Outcome> {
    let (to, add) = (fields.get("to"), fields.get("add"));
    let of = fields.choice("of", PARTIES);
    if to.is_present() && add.is_present() {
        fields.error("give `to` or `add`, not both");
    }
    let variable = name.id(&names.variables)?;
    let value_type = names.variables[variable].value_type;
    let fixed = |value| ValueSource::Fixed(Some(value));
    let value = match value_type {
        ValueType::Integer | ValueType::Number if add.is_present() => {
            let amount = computed(add, value_type, names)?;
            if amount == ValueSource::Fixed(None) {
                add.error("give a number to add");
            }
            return Some(Outcome::AddToVariable { variable, of, amount });
        }
        _ if add.is_present() => {
            add.error(format_args!("nothing can be added to a {}", value_type.key()));
            return None;
        }
        ValueType::Flag if !to.is_present() => fixed(protocol::Value::Flag(true)),
        ValueType::Integer if !to.is_present() => fixed(protocol::Value::Integer(1)),
        _ => computed(fields.need("to"), value_type, names)?,
    };
    Some(Outcome::SetVariable { variable, of, value })
}

/// The outcome `{ emit, with }`.
pub(super) fn emit(name: Value, fields: &Fields, names: &Names) -> Option<Outcome> {
    let (with, of) = (fields.get("with"), fields.choice("of", PARTIES));
    let event = name.id(&names.events)?;
    let declared = &names.events[event].fields;
    let mut values = vec![ValueSource::Fixed(None); declared.len()];
    for entry in with.entries() {
        if let Some(at) = entry.position("field", entry.key(), declared.iter().map(|it| &*it.name))
        {
            values[at] = computed(entry, declared[at].value_type, names)?;
        }
    }
    Some(Outcome::Emit { event, of, values })
}

/// As [`source`], where it may be an expression or a place.
fn computed(value: Value, wanted: ValueType, names: &Names) -> Option<ValueSource> {
    let range = match wanted {
        ValueType::Position if value.is_text() || value.is_table() => {
            return super::locations::location(value, names).map(ValueSource::Place);
        }
        ValueType::Integer | ValueType::Number | ValueType::Flag if value.is_text() => {
            "computed_value"
        }
        ValueType::Deadline if value.is_text() => "computed_time",
        _ => return source(value, wanted, names.vocabulary()),
    };
    names.on_hit().amount(value.typed(range)).map(ValueSource::Computed)
}
