//! Listing, opening and closing rooms.

use std::sync::Arc;

use axum::{Json, body::Bytes, extract::State, http::StatusCode, response::IntoResponse};
use serde_json::json;
use tokio::task::JoinSet;

use super::{Admin, ApiError, ApiResult, InRoom, background, body};
use crate::{
    OpenError,
    admin::room::RequestError,
    rooms::{RoomHandle, RoomRequest},
};

/// A room that does not answer is left out, so that it does not hide the others.
pub(super) async fn list(admin: State<Arc<Admin>>) -> ApiResult {
    let call = |(place, room): (usize, Arc<RoomHandle>)| async move {
        let spec = room.spec.clone();
        (place, room.spec.name.clone(), room.admin.call(|it| it.summary(spec)).await)
    };
    let calls: JoinSet<_> = admin.rooms.all().into_iter().enumerate().map(call).collect();
    let mut answers = calls.join_all().await;
    answers.sort_by_key(|&(place, ..)| place);
    let (mut rooms, mut silent) = (Vec::new(), Vec::new());
    for (_, name, answer) in answers {
        answer.map_or_else(|_| silent.push(name), |summary| rooms.push(summary));
    }
    Ok(Json(json!({ "rooms": rooms, "silent": silent })).into_response())
}

pub(super) async fn open(admin: State<Arc<Admin>>, body: Bytes) -> ApiResult {
    let spec =
        body::parse::<RoomRequest>(&body)?.into_spec(&admin.rooms.context.config.first_room)?;
    let (rooms, asked, turn) =
        (admin.rooms.clone(), spec.clone(), admin.loading.clone().lock_owned().await);
    let opened = background::run(move || {
        let _turn = turn;
        rooms.open(asked)
    });
    if let Err(error) = opened.await? {
        let OpenError::Game(diagnostics) = &error else { return Err(error.into()) };
        let answer = json!({ "error": error.to_string(), "diagnostics": diagnostics });
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(answer)).into_response());
    }
    let (room, name) = (admin.room(&spec.name)?, spec.name.clone());
    // It is open even if its thread is too busy for it to say so.
    let answer = match room.admin.call(|it| it.summary(spec)).await {
        Ok(summary) => Json(summary).into_response(),
        Err(RequestError::RoomClosed) => return Err(RequestError::RoomClosed.into()),
        Err(_) => Json(json!({ "name": name, "silent": true })).into_response(),
    };
    Ok((StatusCode::CREATED, answer).into_response())
}

pub(super) async fn close(
    admin: State<Arc<Admin>>,
    InRoom(room): InRoom,
    body: Bytes,
) -> ApiResult {
    admin.rooms.close(&room.spec.name, &body::reason(&body)?);
    Ok(Json(json!({ "closed": room.spec.name })).into_response())
}

impl From<OpenError> for ApiError {
    fn from(error: OpenError) -> Self {
        let status = match error {
            OpenError::Taken(_) | OpenError::TooMany(_) | OpenError::NoLoader => {
                StatusCode::CONFLICT
            }
            OpenError::Draining => StatusCode::SERVICE_UNAVAILABLE,
            OpenError::System(_) => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error)
    }
}
