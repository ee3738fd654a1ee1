//! Variables and the fields of events, read alike whatever a game declares.

use std::collections::BTreeSet;

use gavel_protocol::{EntityId, Event, Field, Holder, Text, Tick, Value, VariableId, to_metres};
use gavel_sim::{
    Describer,
    defs::{Readers, ValueType},
};
use glam::Vec3;
use serde::Serialize;

use super::{ViewModel, title};

/// The value of a variable, or of an event's field.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct NamedValue {
    /// The variable's or the field's name in the game's data.
    pub name: String,
    /// A variable's `type`, or `name` for a field that only has words, such as a cause.
    pub kind: &'static str,
    /// A flag as 0 or 1; a number; a deadline's seconds left; or the id of a text, a player, an
    /// entity or a team. An entity that the client cannot see is 0.
    pub number: f64,
    /// Of a position, in metres.
    pub position: Vec3,
    /// In words. Only a `text` has a key.
    pub text: Text,
}

/// One holder's value of a variable.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct VariableView {
    pub variable: VariableId,
    /// What players call it.
    pub title: String,
    /// It was declared as a `[flag]`.
    pub is_flag: bool,
    /// The team, player or entity that has it. None for the room.
    pub holder: Option<NamedValue>,
    pub value: NamedValue,
}

/// An event, by the names that scenarios use. A game's own is a `game_event` with a field `name`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct EventView {
    pub kind: &'static str,
    /// Such as `died who=Ann by=Bob cause=rifle`.
    pub text: String,
    /// The entity that did it or to which it was done, and the one that did it to that, if in view.
    pub entity: Option<u32>,
    pub by_entity: Option<u32>,
    /// One that is empty, or that the client may not know, is left out.
    pub fields: Vec<NamedValue>,
}

impl ViewModel {
    /// None for an event that only keeps a client up to date.
    pub fn event(&self, event: &Event) -> Option<EventView> {
        let told = self.describer().describe(event)?;
        let fields = told.fields().map(|(name, words, value)| {
            let (name, text) = (name.to_owned(), Text::new("", words));
            let named = NamedValue { name, kind: "name", text, ..NamedValue::default() };
            value.map(|value| self.value(&named.name, value)).unwrap_or(named)
        });
        let (mut entity, mut by_entity) = (None, None);
        event.visit_fields(|key, field| match (key, field) {
            (_, Field::Actor(it)) if it.entity == EntityId::NOBODY => {}
            ("who", Field::Actor(it)) => entity = Some(it.entity.0),
            ("by", Field::Actor(it)) => by_entity = Some(it.entity.0),
            _ => {}
        });
        let (kind, text) = (told.kind(), told.to_string());
        Some(EventView { kind, text, entity, by_entity, fields: fields.collect() })
    }

    /// All that have a value for the room, a team or the own player, and those of other players
    /// and entities that differ from their defaults. They are in order of holder.
    pub fn variables(&self) -> Vec<VariableView> {
        let teams = self.rules.player_teams().map(Holder::Team);
        let holders = teams.chain([Holder::Room, Holder::Player(self.me)]);
        let all = holders.flat_map(|it| self.rules.variables().iter().map(move |(id, _)| (it, id)));
        let listed: BTreeSet<_> = all.chain(self.variables.iter().map(|it| (it.0, it.1))).collect();
        listed.into_iter().filter_map(|(holder, id)| self.variable(id, holder)).collect()
    }

    /// What `holder` has, or else the default. None if it is unset, or not for this client to read.
    pub fn variable(&self, variable: VariableId, holder: Holder) -> Option<VariableView> {
        let def = self.rules.variables().get(variable).filter(|def| def.on.admits(holder))?;
        let default = || def.default.filter(|_| self.is_among(def.audience, holder));
        let value = self.variables.stored(variable, holder).or_else(default)?;
        Some(VariableView {
            variable,
            title: title(&def.name),
            is_flag: def.is_flag,
            holder: holder.as_value().map(|it| self.value("", it)),
            value: self.value(self.rules.variables().name(variable), value),
        })
    }

    fn is_among(&self, readers: Readers, holder: Holder) -> bool {
        let team_of = |player| self.player(player).and_then(|it| it.team);
        let (owner, team) = match holder {
            Holder::Room => (None, None),
            Holder::Team(team) => (None, Some(team)),
            Holder::Player(player) => (Some(player), team_of(player)),
            Holder::Entity(id) => match self.entity(id) {
                Some(entity) => (entity.player.or(entity.owner), entity.team),
                None => return false,
            },
        };
        let is_mine = owner == Some(self.me);
        match readers {
            Readers::All | Readers::Visible => true,
            Readers::Team => is_mine || team.is_some() && team == team_of(self.me),
            Readers::Owner => is_mine,
            Readers::Server => false,
        }
    }

    pub(super) fn value(&self, name: &str, value: Value) -> NamedValue {
        let (mut position, mut text) = (Vec3::ZERO, Text::new("", self.describer().words(value)));
        let number = match value {
            Value::Flag(it) => it.into(),
            Value::Integer(it) => it.into(),
            Value::Number(it) => it.into(),
            Value::Player(it) => it.0.into(),
            Value::Entity(it) => it.0.into(),
            Value::Team(it) => it.0.into(),
            Value::Deadline(at) => self.seconds_until(at).into(),
            Value::Text(it) => {
                text = self.rules.texts().get(it).cloned().unwrap_or_default();
                it.0.into()
            }
            Value::Position(at) => {
                position = to_metres(at);
                0.0
            }
        };
        let kind = ValueType::of(value).key();
        NamedValue { name: name.to_owned(), kind, number, position, text }
    }

    pub(super) fn seconds_until(&self, tick: Tick) -> f32 {
        self.rules.tick_rate().seconds(self.now().until(tick))
    }

    fn now(&self) -> Tick {
        self.snapshot.as_ref().map(|it| it.tick()).unwrap_or_default()
    }

    fn describer(&self) -> Describer<'_> {
        Describer::new(&self.rules, self.now(), |actor| self.name_of(actor))
    }
}
