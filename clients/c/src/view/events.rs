//! What happened since the last frame.

use gavel_client_sim::view::ViewModel;
use gavel_protocol::{Event, Field, to_metres};
use gavel_sim::Rules;
use serde_json::Value;

use super::{View, variables::GavelValue};
use crate::{
    constants::{EVENTS, GAVEL_EVENT_OTHER},
    memory::growable,
    values::{GAVEL_NONE, GavelBool, GavelRange, GavelString, GavelVec3, player_id},
};

/// Something to play or announce. Each is in one frame only. Its kind says which fields it uses.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelEvent {
    pub size: u32,
    /// A `GAVEL_EVENT_*`.
    pub kind: u32,
    /// Its kind as a word, such as "died" or "weapon_taken".
    pub name: GavelString,
    /// All its fields, as a JSON object.
    pub json: GavelString,
    /// The name of a weapon, an ability, an action or other means.
    pub cause: GavelString,
    pub text: GavelString,
    /// Who did it, or to whom it was done. 0 for nobody, or somebody out of view.
    pub entity: u32,
    pub player: u32,
    /// Who did it to them.
    pub by_entity: u32,
    pub by_player: u32,
    pub definition: u32,
    pub intent: u32,
    pub amount: f32,
    pub headshot: GavelBool,
    pub position: GavelVec3,
    pub end: GavelVec3,
    /// For `gavel_get_blocker`.
    pub blockers: GavelRange,
    /// For `gavel_get_field`. An event that only keeps the client up to date has none.
    pub fields: GavelRange,
    /// Of length 1, or zero: the normal of what was hit, or else the way of a cue or a launch.
    pub direction: GavelVec3,
    /// A cue's size in metres, or 0.
    pub extent: f32,
    /// What was hit, if anything: "level", "prop", "entity" or "body".
    pub surface: GavelString,
}
growable!(GavelEvent);

impl View {
    pub(super) fn add_events(&mut self, model: &ViewModel) {
        for event in &model.frame.events {
            let (name, json) = match serde_json::to_value(event).unwrap_or_default() {
                Value::Object(tagged) => tagged.into_iter().next().unwrap_or_default(),
                Value::String(name) => (name, Value::Object(Default::default())),
                _ => Default::default(),
            };
            let fields = model.event(event).map(|it| it.fields).unwrap_or_default();
            let mut out = GavelEvent {
                kind: EVENTS.iter().find(|it| it.1 == name).map_or(GAVEL_EVENT_OTHER, |it| it.0),
                name: self.strings.keep(&name),
                player: GAVEL_NONE,
                by_player: GAVEL_NONE,
                definition: GAVEL_NONE,
                intent: json["intent"].as_u64().map_or(GAVEL_NONE, |it| it as u32),
                json: self.strings.json(json),
                fields: GavelRange { first: self.fields.len() as u32, count: fields.len() as u32 },
                ..GavelEvent::default()
            };
            self.fields.extend(fields.iter().map(|it| GavelValue::new(it, &mut self.strings)));
            event.visit_fields(|key, field| self.place_field(key, field, &mut out, &model.rules));
            if let Event::Message { action, .. } = *event {
                out.cause = self.strings.keep(model.rules.actions().name(action));
            }
            self.events.push(out);
        }
    }

    /// Puts a field where the struct has a place for it. The rest are among its `fields`.
    fn place_field(&mut self, key: &str, field: Field, out: &mut GavelEvent, rules: &Rules) {
        match (key, field) {
            ("who", Field::Actor(it)) => {
                (out.entity, out.player) = (it.entity.0, player_id(it.player))
            }
            ("who", Field::Player(it)) => out.player = it.0,
            ("by", Field::Actor(it)) => {
                (out.by_entity, out.by_player) = (it.entity.0, player_id(it.player))
            }
            ("amount" | "speed", Field::Number(it)) => out.amount = it,
            ("size", Field::Number(it)) => out.extent = it,
            ("surface", Field::Keyword(it)) => out.surface = self.strings.keep(it),
            ("normal" | "direction", Field::Position(it)) => {
                out.direction = to_metres(it).normalize_or_zero().into()
            }
            ("headshot", Field::Flag(it)) => out.headshot = it.into(),
            ("to", Field::Position(it)) => out.end = to_metres(it).into(),
            (_, Field::Position(it)) => out.position = to_metres(it).into(),
            (_, Field::Cause(it)) => out.cause = self.strings.keep(rules.cause_name(it)),
            (_, Field::Bytes(it)) => out.text = self.strings.keep(&String::from_utf8_lossy(it)),
            (_, Field::Definition(_, it)) if out.definition == GAVEL_NONE => {
                out.definition = it as u32
            }
            (_, Field::Refusal(it)) => {
                let sentence = it.blockers.first().map(|it| it.sentence()).unwrap_or_default();
                out.cause = self.strings.keep(&it.action);
                out.text = self.strings.keep(&sentence.text);
                out.blockers = self.add_blockers(&it.blockers, rules);
            }
            _ => {}
        }
    }
}
