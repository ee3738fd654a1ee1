//! Events in a designer's words: names in place of ids.

use std::fmt;

use gavel_protocol::{
    Actor, DefId, EntityId, Event, Field, PlayerId, PropId, PropStateId, Tick, Value, to_metres,
};
use glam::Vec3;
use serde::{Serialize, Serializer};

use super::{Audience, Notice, World, plain::Plain, records::Owner};
use crate::{Rules, defs::AnyTable, features::hooks, secrets::Secrets};

/// The word for a change of a variable that was declared as a `[flag]`.
pub(crate) const FLAG_CHANGED: &str = "flag_changed";

/// An event's kind and its fields. A field with no value, such as a fall's killer, is left out.
/// It serializes as a map of its fields.
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) kind: &'static str,
    /// Each in words, and as a value if it is one.
    fields: Vec<(String, Datum, Option<Value>)>,
}

/// Puts events and values into words, by what the server or a client knows.
pub struct Describer<'a> {
    rules: &'a Rules,
    secrets: Option<&'a Secrets>,
    now: Tick,
    name_of: Box<dyn Fn(Actor) -> String + 'a>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Datum {
    Nothing,
    Flag(bool),
    Number(f32),
    Name(String),
    Names(Vec<String>),
}

/// A number without the digits that are only rounding error.
pub(crate) struct Rounded(pub f32);

impl Datum {
    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    fn is_empty(&self) -> bool {
        *self == Self::Nothing || *self == Self::Names(Vec::new())
    }

    /// To the centimetre.
    pub fn point(at: Vec3) -> Self {
        let [x, y, z] = ((at * 100.0).round() / 100.0).to_array().map(Rounded);
        Self::Name(format!("[{x}, {y}, {z}]"))
    }

    /// The name that a variant without fields has in data files.
    pub fn variant(variant: impl Serialize) -> Self {
        toml::Value::try_from(variant)
            .ok()
            .and_then(|value| value.as_str().map(Self::name))
            .unwrap_or(Self::Nothing)
    }
}

impl World {
    /// A player's name, or what a character that owns itself is.
    pub(crate) fn name_of(&self, actor: Actor) -> String {
        match (actor.player, self.character_of(actor)) {
            (Some(player), _) => self.player_name(player),
            (None, Some(it)) => {
                format!("{} #{}", self.game.rules.classes.name(it.class()), actor.entity)
            }
            (None, None) => match self.state.entities.get_as::<Plain>(actor.entity) {
                Some((_, it)) => {
                    format!("{} #{}", self.game.rules.entities.name(it.def), actor.entity)
                }
                None => format!("#{}", actor.entity),
            },
        }
    }

    fn player_name(&self, player: PlayerId) -> String {
        self.info(player).map_or_else(|| format!("player {player}"), |info| info.name.clone())
    }

    /// A notice of the last step, by name. None for one that only keeps a client up to date.
    pub fn describe_notice(&self, notice: &Notice) -> Option<Description> {
        self.describe_told(&notice.event, notice.audience, &|it| self.name_of(it))
    }

    /// The same for an event of any world of this game, whose characters `name_of` knows.
    pub fn describe_told(
        &self,
        event: &Event,
        audience: Audience,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        let notice = Notice { audience, event: event.clone(), stopped: None };
        let mut description = self.describe_addressed(&notice, name_of)?;
        if let Event::Refused { refusal, .. } = event {
            let reasons = refusal.blockers.iter().map(ToString::to_string).collect();
            description.fields.push(("why".into(), Datum::Names(reasons), None));
        }
        Some(description)
    }

    /// As [`Self::describe`], and says whose a refusal is, which only its address tells.
    pub(crate) fn describe_addressed(
        &self,
        notice: &Notice,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        let mut description = self.describe(&notice.event, name_of)?;
        let owner = match notice.audience {
            Audience::Only([player, _]) => Some(Actor { entity: EntityId::default(), player }),
            Audience::Itself(entity) => Some(Actor { entity, player: None }),
            Audience::Everyone
            | Audience::Witnesses(_)
            | Audience::Around(_)
            | Audience::Team(_) => None,
        };
        if let (Event::Refused { .. }, Some(owner)) = (&notice.event, owner) {
            description.fields.insert(0, ("who".into(), Datum::Name(name_of(owner)), None));
        }
        Some(description)
    }

    pub(crate) fn describe(
        &self,
        event: &Event,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        self.describer(name_of).describe(event)
    }

    pub(crate) fn datum(&self, value: Option<Value>, name_of: &dyn Fn(Actor) -> String) -> Datum {
        self.describer(name_of).datum(value)
    }

    fn describer<'a>(&'a self, name_of: &'a dyn Fn(Actor) -> String) -> Describer<'a> {
        let name_of = |Actor { entity, player }| {
            let player = player.or_else(|| self.owner_of_pawn(entity).and_then(Owner::player));
            name_of(Actor { entity, player })
        };
        let secrets = Some(&self.game.secrets);
        Describer { secrets, ..Describer::new(&self.game.rules, self.tick(), name_of) }
    }
}

impl<'a> Describer<'a> {
    /// Deadlines are counted from `now`.
    pub fn new(rules: &'a Rules, now: Tick, name_of: impl Fn(Actor) -> String + 'a) -> Self {
        Self { rules, secrets: None, now, name_of: Box::new(name_of) }
    }

    /// Gives `None` for the events that only keep a client up to date.
    pub fn describe(&self, event: &Event) -> Option<Description> {
        let (rules, mut kind, mut fields) = (self.rules, event.word(), Vec::new());
        let word = |key: &str, datum| (key.to_owned(), datum, None);
        let typed = |key: &str, value| (key.to_owned(), self.datum(value), value);
        let mut add = |field| fields.push(field);
        let mut prop = None;
        event.visit_fields(|key, field| match field {
            Field::Nothing => {}
            Field::Flag(it) => add(typed(key, Some(Value::Flag(it)))),
            Field::Number(it) => add(typed(key, Some(Value::Number(it)))),
            Field::Value(it) => add(typed(key, Some(it))),
            Field::Player(it) => add(typed(key, Some(Value::Player(it)))),
            Field::Holder(it) => add(typed(key, it.as_value())),
            // Places would bury the rest of a line.
            Field::Position(it) => add((key.to_owned(), Datum::Nothing, Some(Value::Position(it)))),
            Field::Actor(it) => {
                let name = Datum::Name((self.name_of)(it));
                add((key.to_owned(), name, Some(Value::Entity(it.entity))));
            }
            Field::Keyword(it) => add(word(key, Datum::name(it))),
            Field::Bytes(it) => {
                add(word(key, Datum::Name(String::from_utf8_lossy(it).escape_debug().to_string())))
            }
            Field::Players(all) => {
                add(word(key, Datum::Names(all.iter().map(|&it| self.player_name(it)).collect())))
            }
            Field::Cause(it) => add(word(key, Datum::name(rules.cause_name(it)))),
            Field::Definition(table, index) => {
                let named = rules.props.get(PropId::from_index(index));
                prop = prop.or(named.filter(|_| table == PropId::KIND));
                let states = prop.filter(|_| table == PropStateId::KIND);
                let table = (states.map(|it| &it.states as &dyn AnyTable))
                    .or(rules.table_of(table))
                    .or(self.secrets.and_then(|it| it.table_of(table)));
                add(word(key, Datum::name(table.and_then(|it| it.name_at(index)).unwrap_or("?"))));
            }
            Field::Refusal(it) => {
                let (kinds, names) = it
                    .blockers
                    .iter()
                    .map(|it| (it.kind.key().to_owned(), it.name.clone()))
                    .unzip();
                add(word("action", Datum::name(&it.action)));
                add(word("kind", Datum::Names(kinds)));
                add(word("name", Datum::Names(names)));
            }
            Field::Story(news) => {
                let own;
                (kind, own) = hooks::describe_story(news, rules).unzip();
                own.into_iter().flatten().for_each(|(key, datum)| add(word(key, datum)));
            }
            Field::GameFields(all) => {
                let Event::Game { event, .. } = *event else { return };
                let defs = rules.events.get(event).into_iter().flat_map(|it| &it.fields);
                defs.zip(all).for_each(|(def, field)| add(typed(&def.name, field.value)));
            }
        });
        if let Event::VariableChanged { variable, value, .. } = *event {
            let def = rules.variables.get(variable)?;
            fields.extend(value.is_none().then(|| typed("value", def.default)));
            if def.is_flag {
                kind = Some(FLAG_CHANGED);
                let named = fields.iter_mut().filter(|it| it.0 == "variable");
                named.for_each(|it| it.0 = "flag".to_owned());
            }
        }
        fields.retain(|(_, datum, value)| value.is_some() || !datum.is_empty());
        Some(Description { kind: kind?, fields })
    }

    /// A value by name. A deadline is the seconds that are left.
    pub fn words(&self, value: Value) -> String {
        self.datum(Some(value)).to_string()
    }

    fn datum(&self, value: Option<Value>) -> Datum {
        let rules = self.rules;
        value.map_or(Datum::Nothing, |value| match value {
            Value::Flag(it) => Datum::Flag(it),
            Value::Integer(it) => Datum::Number(it as f32),
            Value::Number(it) => Datum::Number(it),
            Value::Text(it) => Datum::name(rules.texts.name(it)),
            Value::Position(it) => Datum::point(to_metres(it)),
            Value::Player(it) => Datum::Name(self.player_name(it)),
            Value::Entity(entity) => Datum::Name((self.name_of)(Actor { entity, player: None })),
            Value::Team(it) => Datum::name(rules.teams.name(it)),
            Value::Deadline(at) => Datum::Number(rules.tick_rate.seconds(self.now.until(at))),
        })
    }

    fn player_name(&self, player: PlayerId) -> String {
        (self.name_of)(Actor { entity: EntityId::NOBODY, player: Some(player) })
    }
}

impl Description {
    /// What a script printed.
    pub(crate) fn printed(text: String) -> Self {
        Self { kind: "print", fields: vec![("text".to_owned(), Datum::Name(text), None)] }
    }

    /// Such as `died` or `refused`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    pub(crate) fn field(&self, key: &str) -> &Datum {
        self.worded().find(|(own, _)| *own == key).map_or(&Datum::Nothing, |(_, datum)| datum)
    }

    /// Each field's key, its words, and its value unless it is only a name.
    pub fn fields(&self) -> impl Iterator<Item = (&str, String, Option<Value>)> {
        self.fields.iter().map(|(key, datum, value)| (key.as_str(), datum.to_string(), *value))
    }

    fn worded(&self) -> impl Iterator<Item = (&String, &Datum)> {
        self.fields.iter().map(|(key, datum, _)| (key, datum)).filter(|it| !it.1.is_empty())
    }
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.worded())
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        self.worded().try_for_each(|(key, datum)| write!(f, " {key}={datum}"))
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => Rounded(*number).fmt(f),
            Self::Name(name) => f.write_str(name),
            Self::Names(names) => f.write_str(&names.join(",")),
        }
    }
}

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        (libm::round(f64::from(self.0) * 1000.0) / 1000.0 + 0.0).fmt(f)
    }
}
