//! The JSON Schema of the settings file, made from the flags.

use std::{any::TypeId, net::SocketAddr, path::PathBuf};

use clap::{Arg, CommandFactory};
use gavel_protocol::TickRate;
use serde_json::{Map, Value, json};

use super::{Settings, file::CONFIG};

pub(crate) fn schema() -> Value {
    let command = Settings::command();
    let settings = command.get_arguments().filter(|setting| setting.get_id() != CONFIG);
    let mut properties: Map<_, _> =
        settings.map(|it| (it.get_id().to_string(), property(it))).collect();
    properties.insert("version".to_owned(), json!({ "enum": [1] }));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The settings of gavel serve",
        "type": "object",
        "properties": properties,
        "required": ["version"],
        "additionalProperties": false,
    })
}

fn property(setting: &Arg) -> Value {
    let parsed = setting.get_value_parser().type_id();
    let is = |types: &[TypeId]| types.iter().any(|known| parsed == *known);
    let words: Vec<String> =
        setting.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
    let whole =
        [TypeId::of::<u16>(), TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>()];
    let mut schema = if is(&[TypeId::of::<bool>()]) {
        json!({ "type": "boolean" })
    } else if !words.is_empty() {
        json!({ "type": "string", "enum": words })
    } else if is(&whole) || is(&[TypeId::of::<TickRate>()]) {
        json!({ "type": "integer", "minimum": 0 })
    } else if is(&[TypeId::of::<String>(), TypeId::of::<PathBuf>(), TypeId::of::<SocketAddr>()]) {
        json!({ "type": "string" })
    } else {
        json!({ "type": ["string", "integer"] })
    };
    let help = setting.get_help().map(ToString::to_string).unwrap_or_default();
    let default = setting.get_default_values().first();
    let default = default.map(|it| format!(" [default: {}]", it.display())).unwrap_or_default();
    schema["description"] = (help + &default).into();
    schema
}
