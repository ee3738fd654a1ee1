//! Loads `[chat]`, and the actions that a game adds.

use std::collections::BTreeMap;

use gavel_protocol::{ActionId, stream::MAX_BODY_BYTES};

use super::{Names, abilities::costs, outcomes, sections::Sections};
use crate::{
    Modes,
    data::{Fields, Value},
    defs::{Consequences, CustomAction, MessageDef, Recipients, Verb},
};

const RECIPIENTS: &[(&str, Recipients)] =
    &[("all", Recipients::All), ("team", Recipients::Team), ("server", Recipients::Server)];
/// A message goes out to many, so it always has a rate.
const LEAST_MESSAGE_SECONDS: f32 = 0.1;
const MAX_CHARGES: u32 = 20;

type Loaded = (BTreeMap<ActionId, CustomAction>, BTreeMap<ActionId, Consequences>);

pub(super) fn load(sections: &Sections, names: &Names, modes: &Modes) -> Loaded {
    let (mut actions, mut consequences) = (BTreeMap::new(), BTreeMap::new());
    let chat = sections.single("chat", false).fields();
    let (max_bytes, rate) = (body_limit(&chat, 240), message_rate(&chat, names));
    for (verb, to) in [(Verb::Chat, Recipients::All), (Verb::TeamChat, Recipients::Team)] {
        let message = Some(MessageDef { to, max_bytes, is_text: true });
        actions.insert(verb.id(), CustomAction { message, ..rate.clone() });
    }

    for fields in sections.all("action").into_iter().flat_map(Value::list).map(Value::fields) {
        let (def, does) = (action(&fields, names), consequences_of(&fields, names, modes));
        let name = fields.need("name");
        let Some(id) = action_id(name, names) else { continue };
        let tells_others = def.message.is_some_and(|it| it.to != Recipients::Server);
        if !tells_others && does.outcomes.is_empty() && does.handler.is_none() {
            name.warn(
                "this does nothing: give it `outcomes`, a `handler` or a `message` to others",
            );
        }
        if Verb::of(id).is_some() {
            name.error("this action is built in, so it cannot be defined again");
        } else if actions.insert(id, def).is_some() {
            name.error("this action is already defined");
        }
        consequences.insert(id, does);
    }
    (actions, consequences)
}

fn action_id(name: Value, names: &Names) -> Option<ActionId> {
    let text = name.text()?;
    let id = names.actions.id(text);
    if id.is_none() {
        name.error(format_args!("{text:?} has no gate: add a [[rule]] with this as its `action`"));
    }
    id
}

fn action(fields: &Fields, names: &Names) -> CustomAction {
    let message = fields.get("message").present_fields().map(|message| MessageDef {
        to: message.need("to").choice(RECIPIENTS).unwrap_or(Recipients::Server),
        max_bytes: body_limit(&message, 64),
        is_text: message.get("text").flag().unwrap_or(false),
    });
    let rate = match message {
        Some(_) => message_rate(fields, names),
        None => CustomAction {
            cooldown: fields.get("cooldown").ticks(names.rate).unwrap_or(0),
            charges: fields.get("charges").integer(1..=MAX_CHARGES).unwrap_or(1),
            ..CustomAction::default()
        },
    };
    if rate.cooldown == 0 {
        fields.get("charges").warn_unused("the action has no `cooldown`");
    }
    CustomAction { message, costs: costs(fields.get("cost"), names), ..rate }
}

fn consequences_of(fields: &Fields, names: &Names, modes: &Modes) -> Consequences {
    let (handler, mut does) = (fields.get("handler"), Consequences::default());
    does.outcomes = outcomes::load(fields.get("outcomes"), names);
    if modes.handlers.is_empty() && handler.text().is_some() {
        handler.error("this program has no handlers: run the game with the binary that adds it");
    } else {
        (does.run, does.handler) =
            (handler.choice(&modes.handlers), handler.text().map(Into::into));
    }
    does
}

fn body_limit(fields: &Fields, default: u16) -> usize {
    fields.get("max_bytes").integer(1..=MAX_BODY_BYTES as u16).unwrap_or(default).into()
}

fn message_rate(fields: &Fields, names: &Names) -> CustomAction {
    let seconds = fields.get("cooldown").number(LEAST_MESSAGE_SECONDS..=3600.0).unwrap_or(1.0);
    CustomAction {
        cooldown: names.rate.ticks(seconds).max(1),
        charges: fields.get("charges").integer(1..=MAX_CHARGES).unwrap_or(5),
        ..CustomAction::default()
    }
}
