//! Values on their way between a script and the game API. Each that comes in is checked here.

use std::cell::RefCell;

use gavel_protocol::{
    AbilityId, Angle, AreaId, AttributeId, Blocker, BlockerKind, ClassId, CueId, EffectId,
    EntityDefId, EntityId, GameEventId, ItemId, Label, LabelValue, Op, PickupId, PlaceId, PlayerId,
    PropId, StateId, TagId, TeamId, Term, Text, VariableId, WeaponId, Winner,
};
use gavel_sim::{Viewers, inspection::Subject};
use glam::Vec3;
use mlua::{LuaString, Result, Table, Value, Vector};

use crate::{
    handle::{Handle, type_of},
    host::{Host, fault, unknown, within},
};

/// Beyond any level, and small enough that no sum of such coordinates overflows a position.
const MAX_COORDINATE: f32 = 100_000.0;
const MAX_SECONDS: f32 = 86_400.0;
const MAX_NAME_BYTES: usize = 64;
const MAX_LABEL_VALUES: usize = 8;
const MAX_TERMS: usize = 8;
const OPS: [(&str, Op); 6] = [
    ("<", Op::Less),
    ("<=", Op::AtMost),
    ("==", Op::Equal),
    ("~=", Op::NotEqual),
    (">=", Op::AtLeast),
    (">", Op::Greater),
];

pub(crate) trait FromScript: Sized {
    fn read(value: Value, host: &Host) -> Result<Self>;
}

pub(crate) trait ToScript {
    fn write(self, host: &Host) -> Result<Value>;
}

pub(crate) fn expected<T>(what: &str, value: &Value) -> Result<T> {
    fault(format!("expected {what}, and got {}", type_of(value)))
}

/// One of a few words.
pub(crate) fn choice<T: Copy>(noun: &str, word: &str, options: &[(&str, T)]) -> Result<T> {
    let found = options.iter().find(|(name, _)| *name == word).map(|(_, it)| *it);
    found.map_or_else(|| unknown(noun, word, options.iter().map(|(name, _)| *name)), Ok)
}

/// A duration, which a script gives in seconds.
pub(crate) struct Ticks(pub u32);

/// A script's own word for a timer, a widget or the like.
pub(crate) struct Name(pub String);

/// A place, or a vector.
pub(crate) struct Position(pub Vec3, pub Option<Angle>);

/// A table of named arguments, which may be left out.
pub(crate) struct Options {
    table: Option<Table>,
    asked: RefCell<Vec<&'static str>>,
}

impl Options {
    pub fn get<T: FromScript>(&self, key: &'static str, host: &Host) -> Result<T> {
        self.asked.borrow_mut().push(key);
        let value = self.table.as_ref().map(|it| it.raw_get(key)).transpose()?;
        within(T::read(value.unwrap_or_default(), host), || format!("`{key}`"))
    }

    /// Fails for a key that nobody has asked for.
    pub fn finish(self) -> Result<()> {
        let asked = self.asked.into_inner();
        self.table.iter().try_for_each(|table| {
            table.for_each(|key: Value, _: Value| {
                match key.as_string().map(LuaString::to_string_lossy) {
                    Some(key) if asked.contains(&&*key) => Ok(()),
                    Some(key) => unknown("key", &key, asked.iter().copied()),
                    None => expected("a name as each key", &key),
                }
            })
        })
    }
}

/// Makes a table of named values.
macro_rules! record {
    ($host:expr, { $($key:ident: $value:expr),* $(,)? }) => {{
        let table = $host.lua().create_table()?;
        $(table.raw_set(stringify!($key), $crate::convert::ToScript::write($value, $host)?)?;)*
        mlua::Value::Table(table)
    }};
}
pub(crate) use record;

macro_rules! readers {
    ($($type:ty: |$value:ident, $host:pat_param| $read:expr;)*) => {$(
        impl FromScript for $type {
            fn read($value: Value, $host: &Host) -> Result<Self> {
                $read
            }
        }
    )*};
}

readers! {
    Value: |value, _| Ok(value);
    bool: |value, _| value.as_boolean().map_or_else(|| expected("true or false", &value), Ok);
    f64: |value, _| match value {
        Value::Integer(it) => Ok(it as f64),
        Value::Number(it) if it.is_finite() => Ok(it),
        Value::Number(it) => fault(format!("expected a finite number, and got {it}")),
        other => expected("a number", &other),
    };
    f32: |value, host| Ok(f64::read(value, host)?.clamp(-1e30, 1e30) as f32);
    i32: |value, host| Ok(f64::read(value, host)?.round() as i32);
    u16: |value, host| Ok(f64::read(value, host)?.round() as u16);
    Angle: |value, host| Ok(Angle::from_radians(((f64::read(value, host)? % 360.0) as f32).to_radians()));
    Ticks: |value, host| match f32::read(value, host)? {
        seconds if seconds <= MAX_SECONDS => Ok(Ticks(host.rules().tick_rate().ticks(seconds.max(0.0)))),
        _ => fault(format!("a time may be at most {MAX_SECONDS} seconds")),
    };
    LuaString: |value, _| if let Value::String(it) = value { Ok(it) } else { expected("a string", &value) };
    String: |value, host| {
        let text = LuaString::read(value, host)?.to_string_lossy();
        host.charge(text.len() / 64).map(|()| text)
    };
    Name: |value, host| match String::read(value, host)? {
        name if (1..=MAX_NAME_BYTES).contains(&name.len()) => Ok(Name(name)),
        _ => fault(format!("a name has from 1 to {MAX_NAME_BYTES} bytes")),
    };
    Vec3: |value, _| match value {
        Value::Vector(it) => match Vec3::new(it.x(), it.y(), it.z()) {
            it if it.is_finite() && it.abs().max_element() <= MAX_COORDINATE => Ok(it),
            it => fault(format!("expected a vector of finite numbers up to {MAX_COORDINATE}, and got {it}")),
        },
        other => expected("a vector", &other),
    };
    Position: |value, host| match Handle::of(&value) {
        Some(Handle::Place(id)) => {
            let place = &host.world().game().places()[id];
            Ok(Position(place.at, Some(place.yaw)))
        }
        _ if value.is_vector() => Ok(Position(Vec3::read(value, host)?, None)),
        _ => expected("a vector or a Place", &value),
    };
    Handle: |value, _| Handle::of(&value).map_or_else(|| expected("a handle", &value), Ok);
    PlayerId: |value, _| match Handle::of(&value) {
        Some(Handle::Player(id)) => Ok(id),
        _ => expected("a Player", &value),
    };
    PlaceId: |value, _| match Handle::of(&value) {
        Some(Handle::Place(id)) => Ok(id),
        _ => expected("a Place", &value),
    };
    Subject: |value, _| match Handle::of(&value) {
        Some(Handle::Player(id)) => Ok(id.into()),
        Some(Handle::Entity(id)) => Ok(id.into()),
        _ => expected("a Player or an Entity", &value),
    };
    EntityId: |value, host| Ok(match Subject::read(value, host)? {
        Subject::Entity(id) => id,
        Subject::Player(id) => host.world().character(id).and_then(|it| it.entity()).unwrap_or(EntityId::NOBODY),
    });
    Viewers: |value, host| match value {
        Value::String(ref it) if *it == "all" => Ok(Viewers::All),
        Value::String(_) => TeamId::read(value, host).map(Viewers::Team),
        _ => PlayerId::read(value, host).map(Viewers::Player),
    };
    Winner: |value, host| match value {
        Value::Nil => Ok(Winner::Draw),
        Value::String(_) => TeamId::read(value, host).map(Winner::Team),
        _ => PlayerId::read(value, host).map(Winner::Player),
    };
    Op: |value, host| choice("comparison", &String::read(value, host)?, &OPS);
    Options: |value, _| match value {
        Value::Nil | Value::Table(_) => Ok(Options { table: value.as_table().cloned(), asked: RefCell::default() }),
        other => expected("a table", &other),
    };
    Text: |value, host| {
        let (name, texts) = (String::read(value, host)?, &host.program.texts);
        texts.get(&name).cloned().map_or_else(|| unknown("text", &name, host.rules().texts().names()), Ok)
    };
}

macro_rules! definitions {
    ($($id:ty: $table:ident, $noun:literal;)*) => {$(
        impl FromScript for $id {
            fn read(value: Value, host: &Host) -> Result<Self> {
                let (name, table) = (LuaString::read(value, host)?.to_str()?, host.rules().$table());
                table.id(&name).map_or_else(|| unknown($noun, &name, table.names()), Ok)
            }
        }

        impl ToScript for $id {
            fn write(self, host: &Host) -> Result<Value> {
                host.rules().$table().name(self).write(host)
            }
        }
    )*};
}

definitions! {
    AbilityId: abilities, "ability";
    AreaId: areas, "area";
    AttributeId: attributes, "attribute";
    ClassId: classes, "class";
    CueId: cues, "cue";
    EffectId: effects, "effect";
    EntityDefId: entities, "entity";
    GameEventId: events, "event";
    ItemId: items, "item";
    PickupId: pickups, "pickup";
    PropId: props, "prop";
    StateId: states, "state";
    TagId: tags, "tag";
    TeamId: teams, "team";
    VariableId: variables, "variable";
    WeaponId: weapons, "weapon";
}

impl<T: FromScript> FromScript for Option<T> {
    fn read(value: Value, host: &Host) -> Result<Self> {
        (!value.is_nil()).then(|| T::read(value, host)).transpose()
    }
}

impl<T: FromScript> FromScript for Vec<T> {
    fn read(value: Value, host: &Host) -> Result<Self> {
        let Value::Table(list) = value else { return expected("a list", &value) };
        host.charge(list.raw_len())?;
        let item = |(index, it): (usize, Result<Value>)| {
            within(T::read(it?, host), || format!("item {}", index + 1))
        };
        list.sequence_values().enumerate().map(item).collect()
    }
}

/// A text's name, or `{ "name", placeholder = value }`.
impl FromScript for Label {
    fn read(value: Value, host: &Host) -> Result<Self> {
        let Value::Table(table) = value else {
            return Ok(Self { text: Text::read(value, host)?, values: Vec::new() });
        };
        let mut values = Vec::new();
        table.for_each(|key: Value, value: Value| {
            if key.as_integer() == Some(1) {
                return Ok(());
            }
            let Name(key) = Name::read(key, host)?;
            values
                .push((key.clone(), within(LabelValue::read(value, host), || format!("`{key}`"))?));
            match values.len() {
                ..=MAX_LABEL_VALUES => Ok(()),
                _ => fault(format!("a label may have at most {MAX_LABEL_VALUES} values")),
            }
        })?;
        values.sort_by(|a, b| a.0.cmp(&b.0));
        let text = Text::read(table.raw_get(1)?, host)?;
        match values.iter().find(|(name, _)| !text.text.contains(&format!("{{{name}}}"))) {
            Some((name, _)) => fault(format!("the text {:?} has no {{{name}}}", text.text)),
            None => Ok(Self { text, values }),
        }
    }
}

impl FromScript for LabelValue {
    fn read(value: Value, host: &Host) -> Result<Self> {
        let teams = host.rules().teams();
        let team = value.as_string().and_then(|it| teams.id(&it.to_string_lossy()));
        match (team, &value) {
            (Some(team), _) => Ok(Self::Text(teams.label(team))),
            (_, Value::String(_)) => Text::read(value, host).map(Self::Text),
            (_, Value::Integer(_) | Value::Number(_)) => f32::read(value, host).map(Self::Number),
            _ => PlayerId::read(value, host).map(Self::Player),
        }
    }
}

/// What [`ToScript`] makes of one, so that a hook can pass on a refusal of the API's.
impl FromScript for Blocker {
    fn read(value: Value, host: &Host) -> Result<Self> {
        let fields = Options::read(value, host)?;
        let kinds: Vec<_> = BlockerKind::ALL.iter().map(|&it| (it.key(), it)).collect();
        let kind = choice("kind of refusal", &fields.get::<String>("kind", host)?, &kinds)?;
        let (name, terms) =
            (fields.get::<String>("name", host)?, fields.get::<Vec<Term>>("terms", host)?);
        if name.len() > 4 * MAX_NAME_BYTES || terms.len() > MAX_TERMS {
            return fault(format!("a refusal has a short name, and at most {MAX_TERMS} terms"));
        }
        Ok(Self { reason: fields.get("reason", host)?, terms, ..Self::new(kind, name) })
    }
}

impl FromScript for Term {
    fn read(value: Value, host: &Host) -> Result<Self> {
        let it = Options::read(value, host)?;
        let Name(name) = it.get("name", host)?;
        Ok(Self::new(name, it.get("have", host)?, it.get("op", host)?, it.get("want", host)?))
    }
}

macro_rules! writers {
    ($($type:ty: |$value:pat_param, $host:pat_param| $write:expr;)*) => {$(
        impl ToScript for $type {
            fn write(self, $host: &Host) -> Result<Value> {
                let $value = self;
                $write
            }
        }
    )*};
}

writers! {
    Value: |it, _| Ok(it);
    (): |(), _| Ok(Value::Nil);
    bool: |it, _| Ok(Value::Boolean(it));
    f32: |it, _| Ok(Value::Number(it.into()));
    i32: |it, _| Ok(Value::Number(it.into()));
    u16: |it, _| Ok(Value::Number(it.into()));
    u32: |it, _| Ok(Value::Number(it.into()));
    &str: |it, host| host.lua().create_string(it).map(Value::String);
    String: |it, host| it.as_str().write(host);
    Vec3: |it, _| Ok(Value::Vector(Vector::new(it.x, it.y, it.z)));
    Angle: |it, host| it.radians().to_degrees().write(host);
    Ticks: |Ticks(it), host| Ok(Value::Number(f64::from(it) / f64::from(host.rules().tick_rate().hz())));
    Handle: |it, _| Ok(it.value());
    PlayerId: |it, _| Ok(Handle::Player(it).value());
    EntityId: |it, _| Ok(Handle::Entity(it).value());
    PlaceId: |it, _| Ok(Handle::Place(it).value());
    Winner: |it, host| match it {
        Winner::Player(player) => player.write(host),
        Winner::Team(team) => team.write(host),
        Winner::Draw | Winner::Nobody => Ok(Value::Nil),
    };
    Term: |it, host| {
        let op = OPS.iter().find(|(_, op)| *op == it.op).map(|(name, _)| *name);
        Ok(record!(host, { name: it.name, have: it.have, op: op, want: it.want }))
    };
    Blocker: |it, host| Ok(record!(host, {
        message: it.to_string(),
        kind: it.kind.key(),
        name: it.name,
        reason: it.reason.map(|it| it.key),
        terms: it.terms,
    }));
    std::result::Result<(), Blocker>: |it, host| it.err().write(host);
}

impl<T: ToScript> ToScript for Option<T> {
    fn write(self, host: &Host) -> Result<Value> {
        self.map_or(Ok(Value::Nil), |it| it.write(host))
    }
}

impl<T: ToScript> ToScript for Vec<T> {
    fn write(self, host: &Host) -> Result<Value> {
        host.charge(self.len())?;
        let items = self.into_iter().map(|it| it.write(host)).collect::<Result<Vec<_>>>()?;
        host.lua().create_sequence_from(items).map(Value::Table)
    }
}
