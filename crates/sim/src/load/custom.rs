//! Loads `[chat]`, and the actions that a game adds.

use gavel_protocol::ActionId;

use super::{Draft, Names, abilities::costs, outcomes};
use crate::{
    Modes,
    data::{Fields, Value},
    defs::{Consequences, CustomAction, MessageDef, Recipients, Verb},
};

pub(super) fn load(names: &Names, modes: &Modes, Draft { sections, rules, secrets }: &mut Draft) {
    let actions = &mut rules.custom_actions;
    let chat = sections.fields("chat");
    let (max_bytes, rate) = (chat.integer("max_bytes"), message_rate(&chat, names));
    for (verb, to) in [(Verb::Chat, Recipients::All), (Verb::TeamChat, Recipients::Team)] {
        let message = Some(MessageDef { to, max_bytes, is_text: true });
        actions.insert(verb.id(), CustomAction { message, ..rate.clone() });
    }

    for fields in sections.items("action").map(Value::fields) {
        let (def, does) = (action(&fields, names), consequences_of(&fields, names, modes));
        let name = fields.get("name");
        let Some(id) = action_id(name, names) else { continue };
        let tells_others = def.message.is_some_and(|it| it.to != Recipients::Server);
        let is_scripted = sections.peek("modes").any(Value::is_present)
            || sections.mode().peek("script").is_present();
        if !tells_others && !is_scripted && does.outcomes.is_empty() && does.handler.is_none() {
            name.warn(
                "this does nothing: give it `outcomes`, a `handler` or a `message` to others",
            );
        }
        if Verb::of(id).is_some() {
            name.error("this action is built in, so it cannot be defined again");
        } else if actions.insert(id, def).is_some() {
            name.error("this action is already defined");
        }
        secrets.custom_actions.insert(id, does);
    }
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
        to: message.get("to").word().unwrap_or(Recipients::Server),
        max_bytes: message.integer("max_bytes"),
        is_text: message.flag("text"),
    });
    let rate = match message {
        Some(_) => message_rate(fields, names),
        None => CustomAction {
            cooldown: fields.ticks("cooldown", names.rate),
            charges: fields.integer("charges"),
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

/// A message goes out to many, so it always has a rate.
fn message_rate(fields: &Fields, names: &Names) -> CustomAction {
    let seconds = fields.get("cooldown").typed("chat.cooldown").or_default(Value::number);
    CustomAction {
        cooldown: names.rate.ticks(seconds).max(1),
        charges: fields.get("charges").typed("chat.charges").or_default(Value::integer),
        ..CustomAction::default()
    }
}
