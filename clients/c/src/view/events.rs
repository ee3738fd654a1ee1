//! What happened since the last frame.

use gavel_protocol::{Actor, Event, to_metres};
use gavel_sim::Rules;
use serde_json::Value;

use super::View;
use crate::{
    client::{GavelClient, give_item},
    error::GavelResult,
    memory::growable,
    values::{GAVEL_NONE, GavelRange, GavelString, GavelVec3, id, player_id},
};

/// Read its `name` and `json`. Treat a kind that you do not know in the same way.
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
}
growable!(GavelEvent);

impl GavelEvent {
    fn new(kind: u32, who: Option<Actor>, by: Option<Actor>) -> Self {
        let ids = |actor: Option<Actor>| {
            (actor.map_or(0, |it| it.entity.0), player_id(actor.and_then(|it| it.player)))
        };
        let ((entity, player), (by_entity, by_player)) = (ids(who), ids(by));
        let (definition, intent) = (GAVEL_NONE, GAVEL_NONE);
        Self { kind, entity, player, by_entity, by_player, definition, intent, ..Self::default() }
    }

    fn of(kind: u32, who: Actor, definition: u32) -> Self {
        Self { definition, ..Self::new(kind, Some(who), None) }
    }
}

impl View {
    pub(super) fn add_events(&mut self, events: &[Event], rules: &Rules) {
        for event in events {
            let (name, fields) = match serde_json::to_value(event).unwrap_or_default() {
                Value::Object(tagged) => tagged.into_iter().next().unwrap_or_default(),
                Value::String(name) => (name, Value::Object(Default::default())),
                _ => Default::default(),
            };
            let (name, json) = (self.strings.keep(&name), self.strings.json(fields));
            let plain = self.plain_event(event, rules);
            self.events.push(GavelEvent { name, json, ..plain });
        }
    }

    fn plain_event(&mut self, event: &Event, rules: &Rules) -> GavelEvent {
        let (new, of) = (GavelEvent::new, GavelEvent::of);
        let mut means = |cause| self.strings.keep(rules.cause_name(cause));
        match *event {
            Event::Accepted { intent } => {
                GavelEvent { intent: intent.0.into(), ..new(GAVEL_EVENT_ACCEPTED, None, None) }
            }
            Event::Refused { intent, ref refusal } => {
                let sentence = refusal.blockers.first().map(|it| it.sentence()).unwrap_or_default();
                GavelEvent {
                    intent: intent.map_or(GAVEL_NONE, |seq| seq.0.into()),
                    cause: self.strings.keep(&refusal.action),
                    text: self.strings.keep(&sentence.text),
                    blockers: self.add_blockers(&refusal.blockers, rules),
                    ..new(GAVEL_EVENT_REFUSED, None, None)
                }
            }
            Event::Spawned { who, .. } => of(GAVEL_EVENT_SPAWNED, who, GAVEL_NONE),
            Event::Jumped { who } => of(GAVEL_EVENT_JUMPED, who, GAVEL_NONE),
            Event::Landed { who } => of(GAVEL_EVENT_LANDED, who, GAVEL_NONE),
            Event::AbilityStarted { who, ability } => {
                of(GAVEL_EVENT_ABILITY_STARTED, who, id(ability))
            }
            Event::AbilityCommitted { who, ability } => {
                of(GAVEL_EVENT_ABILITY_COMMITTED, who, id(ability))
            }
            Event::AbilityEnded { who, ability, .. } => {
                of(GAVEL_EVENT_ABILITY_ENDED, who, id(ability))
            }
            Event::Traced { who, cause, from, to } => GavelEvent {
                cause: means(cause),
                position: to_metres(from).into(),
                end: to_metres(to).into(),
                ..new(GAVEL_EVENT_TRACED, Some(who), None)
            },
            Event::Damaged { victim, instigator, cause, amount, headshot, .. } => GavelEvent {
                cause: means(cause),
                amount,
                headshot: headshot.into(),
                ..new(GAVEL_EVENT_DAMAGED, Some(victim), instigator)
            },
            Event::Restored { who, instigator, cause, pool, amount } => GavelEvent {
                cause: means(cause),
                amount,
                definition: id(pool),
                ..new(GAVEL_EVENT_RESTORED, Some(who), instigator)
            },
            Event::Died { victim, killer, cause, .. } => {
                GavelEvent { cause: means(cause), ..new(GAVEL_EVENT_DIED, Some(victim), killer) }
            }
            Event::Collected { who, pickup } => of(GAVEL_EVENT_COLLECTED, who, id(pickup)),
            Event::Cue { cue, at, on } => GavelEvent {
                definition: id(cue),
                position: to_metres(at).into(),
                ..new(GAVEL_EVENT_CUE, on, None)
            },
            Event::Message { action, from, ref body } => GavelEvent {
                player: player_id(from),
                cause: self.strings.keep(rules.actions().name(action)),
                text: self.strings.keep(&String::from_utf8_lossy(body)),
                ..new(GAVEL_EVENT_MESSAGE, None, None)
            },
            _ => new(GAVEL_EVENT_OTHER, None, None),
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
