//! The admin API's errors: a status, and `{"error": "why"}`.

use std::fmt::Display;

use axum::{
    Json,
    body::to_bytes,
    http::{
        StatusCode,
        header::{CONTENT_TYPE, RETRY_AFTER},
    },
    response::{IntoResponse, Response},
};
use serde_json::json;

use super::MAX_BODY_BYTES;
use crate::admin::room::RequestError;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct ApiError {
    status: StatusCode,
    message: String,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn not_found(what: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format_args!("there is no {what}"))
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }
}

impl From<RequestError> for ApiError {
    fn from(why: RequestError) -> Self {
        match why {
            RequestError::QueueFull => Self::new(StatusCode::TOO_MANY_REQUESTS, why),
            RequestError::RoomClosed => Self::new(StatusCode::NOT_FOUND, why),
            RequestError::TimedOut => Self::new(StatusCode::SERVICE_UNAVAILABLE, why),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let passes = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];
        let retry = passes.contains(&self.status).then_some([(RETRY_AFTER, "1")]);
        (self.status, retry, Json(json!({ "error": self.message }))).into_response()
    }
}

/// Gives the router's and the extractors' own refusals the same form as any other.
pub(super) async fn as_json(response: Response) -> Response {
    let is_json = response.headers().get(CONTENT_TYPE).is_some_and(|it| it == "application/json");
    let status = response.status();
    if is_json || !status.is_client_error() {
        return response;
    }
    let text = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    let message = match status {
        StatusCode::METHOD_NOT_ALLOWED => "this route takes another method".to_owned(),
        StatusCode::PAYLOAD_TOO_LARGE => format!("the body is over {MAX_BODY_BYTES} bytes"),
        _ => String::from_utf8_lossy(&text).into_owned(),
    };
    ApiError::new(status, message).into_response()
}
