//! Events in a designer's words: names in place of ids.

use std::fmt;

use gavel_protocol::{
    Actor, DefId, EntityId, Event, Field, Holder, PlayerId, PropId, PropStateId, Value, to_metres,
};
use glam::Vec3;
use serde::{Serialize, Serializer};

use super::{Audience, Notice, World, plain::Plain, records::Owner};
use crate::{defs::AnyTable, features::hooks};

/// The word for a change of a variable that was declared as a `[flag]`.
pub(crate) const FLAG_CHANGED: &str = "flag_changed";

/// An event's kind and its fields. A field with no value, such as a fall's killer, is left out.
/// It serializes as a map of its fields.
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) kind: &'static str,
    pub(crate) fields: Vec<(String, Datum)>,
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
            description.fields.push(("why".into(), Datum::Names(reasons)));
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
            description.fields.insert(0, ("who".into(), Datum::Name(name_of(owner))));
        }
        Some(description)
    }

    /// Gives `None` for the events that only keep a client up to date.
    pub(crate) fn describe(
        &self,
        event: &Event,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        let (rules, mut kind, mut fields) = (&self.game.rules, event.word(), Vec::new());
        let player_name =
            |player| name_of(Actor { entity: EntityId::NOBODY, player: Some(player) });
        let mut add = |key: &str, datum| fields.push((key.to_owned(), datum));
        let mut prop = None;
        event.visit_fields(|key, field| match field {
            Field::Nothing | Field::Position(_) | Field::Holder(Holder::Room) => {}
            Field::Flag(it) => add(key, Datum::Flag(it)),
            Field::Number(it) => add(key, Datum::Number(it)),
            Field::Keyword(it) => add(key, Datum::name(it)),
            Field::Bytes(it) => {
                add(key, Datum::Name(String::from_utf8_lossy(it).escape_debug().to_string()))
            }
            Field::Actor(it) => add(key, Datum::Name(name_of(it))),
            Field::Player(it) | Field::Holder(Holder::Player(it)) => {
                add(key, Datum::Name(player_name(it)))
            }
            Field::Players(all) => {
                add(key, Datum::Names(all.iter().map(|&it| player_name(it)).collect()))
            }
            Field::Holder(Holder::Team(it)) => add(key, Datum::name(rules.teams.name(it))),
            Field::Holder(Holder::Entity(it)) => {
                add(key, self.datum(Some(Value::Entity(it)), name_of))
            }
            Field::Cause(it) => add(key, Datum::name(rules.cause_name(it))),
            Field::Value(it) => add(key, self.datum(Some(it), name_of)),
            Field::Definition(table, index) => {
                prop = prop.or(rules
                    .props
                    .get(PropId::from_index(index))
                    .filter(|_| table == PropId::KIND));
                let states = prop
                    .filter(|_| table == PropStateId::KIND)
                    .map(|it| &it.states as &dyn AnyTable);
                let name = states
                    .or(rules.table_of(table))
                    .or(self.game.secrets.table_of(table))
                    .and_then(|it| it.name_at(index));
                add(key, Datum::name(name.unwrap_or("?")));
            }
            Field::Refusal(it) => {
                add("action", Datum::name(&it.action));
                add(
                    "kind",
                    Datum::Names(it.blockers.iter().map(|it| it.kind.key().to_owned()).collect()),
                );
                add("name", Datum::Names(it.blockers.iter().map(|it| it.name.clone()).collect()));
            }
            Field::Story(news) => {
                let (word, own) = hooks::describe_story(news, rules).unzip();
                kind = word;
                own.into_iter().flatten().for_each(|(key, datum)| add(key, datum));
            }
            Field::GameFields(all) => {
                let Event::Game { event, .. } = *event else { return };
                for (def, field) in
                    rules.events.get(event).into_iter().flat_map(|it| &it.fields).zip(all)
                {
                    add(&def.name, self.datum(field.value, name_of));
                }
            }
        });
        if let Event::VariableChanged { variable, value, .. } = *event {
            let def = rules.variables.get(variable)?;
            fields.extend(
                value.is_none().then(|| ("value".to_owned(), self.datum(def.default, name_of))),
            );
            if def.is_flag {
                kind = Some(FLAG_CHANGED);
                fields
                    .iter_mut()
                    .filter(|(key, _)| key == "variable")
                    .for_each(|it| it.0 = "flag".to_owned());
            }
        }
        fields.retain(|(_, datum)| *datum != Datum::Nothing && *datum != Datum::Names(Vec::new()));
        Some(Description { kind: kind?, fields })
    }

    /// A variable's value by name. A deadline is the seconds that are left.
    pub(crate) fn datum(&self, value: Option<Value>, name_of: &dyn Fn(Actor) -> String) -> Datum {
        let rules = &self.game.rules;
        value.map_or(Datum::Nothing, |value| match value {
            Value::Flag(it) => Datum::Flag(it),
            Value::Integer(it) => Datum::Number(it as f32),
            Value::Number(it) => Datum::Number(it),
            Value::Text(it) => Datum::name(rules.texts.name(it)),
            Value::Position(it) => Datum::point(to_metres(it)),
            Value::Player(it) => {
                Datum::Name(name_of(Actor { entity: EntityId::NOBODY, player: Some(it) }))
            }
            Value::Entity(entity) => {
                let player = self.owner_of_pawn(entity).and_then(Owner::player);
                Datum::Name(name_of(Actor { entity, player }))
            }
            Value::Team(it) => Datum::name(rules.teams.name(it)),
            Value::Deadline(at) => Datum::Number(rules.tick_rate.seconds(self.tick().until(at))),
        })
    }
}

impl Description {
    /// Such as `died` or `refused`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    pub(crate) fn field(&self, key: &str) -> &Datum {
        self.fields.iter().find(|(own, _)| own == key).map_or(&Datum::Nothing, |(_, datum)| datum)
    }
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields.iter().map(|(key, datum)| (key, datum)))
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        self.fields.iter().try_for_each(|(key, datum)| write!(f, " {key}={datum}"))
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
