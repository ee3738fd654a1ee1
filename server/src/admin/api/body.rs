//! Reading what a request sends.

use axum::http::StatusCode;
use gavel_protocol::Close;
use serde::{Deserialize, de::DeserializeOwned};

use super::Fault;

#[derive(Deserialize)]
pub(super) struct Id<T = u32> {
    pub id: T,
}

/// A body that may say why.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reasoned {
    #[serde(default)]
    reason: String,
}

/// A body is JSON whatever its stated type, so `curl -d` works. An empty one is `{}`.
pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Fault> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    serde_json::from_slice(if body.is_empty() { b"{}" } else { body })
        .map_err(|error| Fault::bad_request(format_args!("cannot read the body: {error}")))
}

pub(super) fn reason(body: &[u8]) -> Result<String, Fault> {
    fitting(parse::<Reasoned>(body)?.reason)
}

/// A reason that a player can be told whole.
pub(super) fn fitting(reason: String) -> Result<String, Fault> {
    let why = || format!("the reason is over {} bytes", Close::MAX_DETAIL_BYTES);
    let fits = reason.len() <= Close::MAX_DETAIL_BYTES;
    if fits { Ok(reason) } else { Err(Fault::new(StatusCode::UNPROCESSABLE_ENTITY, why())) }
}
