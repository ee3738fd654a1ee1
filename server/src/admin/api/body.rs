//! Parses request bodies.

use std::fmt::Display;

use axum::{
    body::{Body, Bytes},
    extract::{FromRequest, Request},
    http::{Method, StatusCode},
    middleware::Next,
    response::Response,
};
use gavel_protocol::Close;
use serde::{Deserialize, de::DeserializeOwned};

use super::ApiError;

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

/// A body is a JSON object whatever its stated type, so `curl -d` works. An empty one is `{}`.
pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    let unreadable =
        |why: &dyn Display| ApiError::bad_request(format_args!("cannot read the body: {why}"));
    match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii_end() {
        [] => serde_json::from_slice(b"{}"),
        // serde would take a list's items for the keys' values.
        text if text.trim_ascii_start().starts_with(b"{") => serde_json::from_slice(text),
        _ => return Err(unreadable(&"it must be a JSON object")),
    }
    .map_err(|error| unreadable(&error))
}

/// For a route that takes no keys.
pub(super) fn nothing(body: &[u8]) -> Result<(), ApiError> {
    parse(body).map(|Nothing {}| ())
}

/// Refuses what no route would look at: a query other than that of the events, and a key in the
/// body of a `GET`.
pub(super) async fn refuse_unknown(request: Request, next: Next) -> Result<Response, ApiError> {
    let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let is_for_events = request.uri().path().split('/').nth(4) == Some("events");
    let mut keys = query.map(|(key, _)| key);
    if let Some(key) = keys.find(|key| !(is_for_events && key == "after")) {
        let why = format!("this route has no query parameter {key:?}");
        return Err(ApiError::bad_request(why));
    }
    if request.method() != Method::GET {
        return Ok(next.run(request).await);
    }
    let (head, body) = request.into_parts();
    let body = Bytes::from_request(Request::from_parts(head.clone(), body), &()).await;
    nothing(&body.map_err(|it| ApiError::new(it.status(), it.body_text()))?)?;
    Ok(next.run(Request::from_parts(head, Body::empty())).await)
}

pub(super) fn reason(body: &[u8]) -> Result<String, ApiError> {
    check_reason_length(parse::<Reasoned>(body)?.reason)
}

/// Checks that a reason fits in a close message.
pub(super) fn check_reason_length(reason: String) -> Result<String, ApiError> {
    let why = || format!("the reason is over {} bytes", Close::MAX_DETAIL_BYTES);
    let fits = reason.len() <= Close::MAX_DETAIL_BYTES;
    if fits { Ok(reason) } else { Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, why())) }
}
