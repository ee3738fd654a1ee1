//! What happened since the last frame.

use gavel_client_sim::view::ViewModel;
use gavel_protocol::{Event, Field, to_metres};
use gavel_sim::Rules;
use serde_json::Value;

use super::{View, variables::GavelValue};
use crate::{
    client::{GavelClient, give_item},
    error::GavelResult,
    memory::growable,
    values::{GAVEL_NONE, GavelRange, GavelString, GavelVec3, player_id},
};

/// Read its `name`, and its `fields` or `json`. Treat a kind that you do not know in the same way.
pub const GAVEL_EVENT_OTHER: u32 = 0;
/// `intent` was carried out.
pub const GAVEL_EVENT_ACCEPTED: u32 = 1;
/// The action `cause` was refused for `blockers`, and `text` is the first one's sentence. `intent`
/// is `GAVEL_NONE` for a held control or a message.
pub const GAVEL_EVENT_REFUSED: u32 = 2;
/// A life began.
pub const GAVEL_EVENT_SPAWNED: u32 = 3;
pub const GAVEL_EVENT_JUMPED: u32 = 4;
pub const GAVEL_EVENT_LANDED: u32 = 5;
/// `definition` is the ability, here and in the next two.
pub const GAVEL_EVENT_ABILITY_STARTED: u32 = 6;
pub const GAVEL_EVENT_ABILITY_COMMITTED: u32 = 7;
pub const GAVEL_EVENT_ABILITY_ENDED: u32 = 8;
/// A ray of `cause` was cast from `position` to `end`.
pub const GAVEL_EVENT_TRACED: u32 = 9;
/// `entity` lost `amount` of health to `cause`, by the doing of `by_entity`.
pub const GAVEL_EVENT_DAMAGED: u32 = 10;
/// The same, for `amount` gained of the pool `definition`.
pub const GAVEL_EVENT_RESTORED: u32 = 11;
/// The kill feed: `player` was killed by `by_player` with `cause`.
pub const GAVEL_EVENT_DIED: u32 = 12;
/// `definition` is the pickup.
pub const GAVEL_EVENT_COLLECTED: u32 = 13;
/// Show or play the cue `definition` at `position`, or on `entity`.
pub const GAVEL_EVENT_CUE: u32 = 14;
/// `player` said `text` by the action `cause`. A body that is not text is whole only in `json`.
pub const GAVEL_EVENT_MESSAGE: u32 = 15;
/// One that the game declares: `definition` is of `GAVEL_TABLE_EVENTS`. Read its `fields`.
pub const GAVEL_EVENT_GAME: u32 = 16;

/// Each with its `name`.
const KINDS: &[(u32, &str)] = &[
    (GAVEL_EVENT_ACCEPTED, "accepted"),
    (GAVEL_EVENT_REFUSED, "refused"),
    (GAVEL_EVENT_SPAWNED, "spawned"),
    (GAVEL_EVENT_JUMPED, "jumped"),
    (GAVEL_EVENT_LANDED, "landed"),
    (GAVEL_EVENT_ABILITY_STARTED, "ability_started"),
    (GAVEL_EVENT_ABILITY_COMMITTED, "ability_committed"),
    (GAVEL_EVENT_ABILITY_ENDED, "ability_ended"),
    (GAVEL_EVENT_TRACED, "traced"),
    (GAVEL_EVENT_DAMAGED, "damaged"),
    (GAVEL_EVENT_RESTORED, "restored"),
    (GAVEL_EVENT_DIED, "died"),
    (GAVEL_EVENT_COLLECTED, "collected"),
    (GAVEL_EVENT_CUE, "cue"),
    (GAVEL_EVENT_MESSAGE, "message"),
    (GAVEL_EVENT_GAME, "game"),
];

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
    pub headshot: u32,
    pub position: GavelVec3,
    pub end: GavelVec3,
    /// For `gavel_get_blocker`.
    pub blockers: GavelRange,
    /// For `gavel_get_field`. An event that only keeps the client up to date has none.
    pub fields: GavelRange,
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
                kind: KINDS.iter().find(|it| it.1 == name).map_or(GAVEL_EVENT_OTHER, |it| it.0),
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
            ("amount", Field::Number(it)) => out.amount = it,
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

/// One of the frame's `event_count`, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_event(
    client: Option<&GavelClient>,
    index: u32,
    out: *mut GavelEvent,
) -> GavelResult {
    // SAFETY: the header asks for a struct of its stated size.
    unsafe { give_item(client, index, out, |view| &view.events) }
}

/// One of an event's `fields`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_field(
    client: Option<&GavelClient>,
    index: u32,
    out: *mut GavelValue,
) -> GavelResult {
    // SAFETY: the header asks for a struct of its stated size.
    unsafe { give_item(client, index, out, |view| &view.fields) }
}
