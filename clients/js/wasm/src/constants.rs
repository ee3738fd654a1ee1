//! What the package's build writes out as JavaScript, so that it has exact types and needs no
//! WebAssembly to be read.

use gavel_client_sim::{
    ClientConfig, ClientCore,
    session::{CONTROLS, Request, Session, control_help},
};
use gavel_protocol::{CloseReason, ConnectFailure, PROTOCOL_VERSION};
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

/// An object, with each constant under its name.
#[wasm_bindgen]
pub fn constants() -> String {
    let keys = CONTROLS.iter().map(|&(control, key)| (control.to_owned(), key.into()));
    let closes = CloseReason::ALL.iter().map(|it| (it.key(), it.sentence()));
    let failures = ConnectFailure::ALL.iter().map(|it| (it.key(), it.sentence()));
    let sentences = closes.chain(failures).map(|(key, it)| (key.to_owned(), it.text.into()));
    let codes = CloseReason::ALL.iter().map(|it| (it.key().to_owned(), it.code().into()));

    let (mut session, mut core) = (Session::default(), ClientCore::new(ClientConfig::new("")));
    session.act(&mut core, &Request::default());
    let lost = session.update(&mut core, Default::default()).answers.pop();

    let all = json!({
        "PROTOCOL_VERSION": PROTOCOL_VERSION,
        "USUAL_KEYS": keys.collect::<Map<String, Value>>(),
        "CONTROL_HELP": control_help(),
        "CLOSE_SENTENCES": sentences.collect::<Map<String, Value>>(),
        "CLOSE_CODES": codes.collect::<Map<String, Value>>(),
        "LOST_ANSWER": lost,
    });
    all.to_string()
}
