//! Lets the pages of other origins read a route.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{
        HeaderValue, Method, StatusCode,
        header::{ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ORIGIN, VARY},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::Origins;

const ANY: HeaderValue = HeaderValue::from_static("*");

/// A page that is not allowed gets the answer with no header, and its browser keeps that from it.
pub(super) async fn share(origins: State<Arc<Origins>>, request: Request, next: Next) -> Response {
    let asker = request.headers().get(ORIGIN).filter(|_| origins.allow(request.headers(), None));
    let allowed = if origins.is_any() { Some(ANY) } else { asker.cloned() };
    let mut response = match *request.method() {
        Method::OPTIONS => {
            (StatusCode::NO_CONTENT, [(ACCESS_CONTROL_ALLOW_HEADERS, ANY)]).into_response()
        }
        _ => next.run(request).await,
    };
    response.headers_mut().extend(allowed.map(|it| (ACCESS_CONTROL_ALLOW_ORIGIN, it)));
    response.headers_mut().append(VARY, ORIGIN.into());
    response
}
