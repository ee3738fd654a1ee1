//! The routes that a room answers within a tick.

use axum::{
    Json,
    body::Bytes,
    extract::{Path, RawQuery},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use gavel_protocol::{EntityId, PlayerId};
use gavel_sim::inspection::Subject;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    ApiError, ApiResult, InRoom,
    body::{self, Id},
};
use crate::{
    admin::room::{AdminContext, EntityList},
    rooms::RoomHandle,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PhaseChange {
    phase: String,
}

pub(super) async fn summary(InRoom(room): InRoom) -> ApiResult {
    let spec = room.spec.clone();
    report(&room, |it| it.summary(spec)).await
}

pub(super) async fn players(InRoom(room): InRoom) -> ApiResult {
    report(&room, |it| it.roster()).await
}

pub(super) async fn entities(InRoom(room): InRoom) -> ApiResult {
    report(&room, |it| EntityList::of(it.core.world())).await
}

pub(super) async fn history(InRoom(room): InRoom) -> ApiResult {
    report(&room, |it| it.history.report()).await
}

pub(super) async fn scripts(InRoom(room): InRoom) -> ApiResult {
    report(&room, |it| it.scripts.clone()).await
}

pub(super) async fn events(InRoom(room): InRoom, RawQuery(query): RawQuery) -> ApiResult {
    let mut after = None;
    for (_, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
        after = value.parse().ok().filter(|_| after.is_none());
        after.ok_or_else(|| ApiError::bad_request("the only query is after=ID, a whole number"))?;
    }
    report(&room, move |it| it.events.read(after, it.core.world())).await
}

pub(super) async fn inspect_player(InRoom(room): InRoom, Path(Id { id }): Path<Id>) -> ApiResult {
    let found = inspect(&room, PlayerId(id).into()).await?;
    found.ok_or_else(|| ApiError::not_found(format_args!("player {id}")))
}

pub(super) async fn inspect_entity(InRoom(room): InRoom, Path(Id { id }): Path<Id>) -> ApiResult {
    let found = inspect(&room, EntityId(id).into()).await?;
    found.ok_or_else(|| ApiError::not_found(format_args!("character with the entity {id}")))
}

pub(super) async fn kick(
    InRoom(room): InRoom,
    Path(Id { id }): Path<Id>,
    body: Bytes,
) -> ApiResult {
    let reason = body::reason(&body)?;
    if room.admin.call(move |it| it.kick(PlayerId(id), &reason)).await? {
        Ok(Json(json!({ "kicked": id })).into_response())
    } else {
        Err(ApiError::not_found(format_args!("player {id}")))
    }
}

pub(super) async fn set_phase(InRoom(room): InRoom, body: Bytes) -> ApiResult {
    let PhaseChange { phase } = body::parse(&body)?;
    let answer = json!({ "phase": phase });
    let set = room.admin.call(move |it| it.set_phase(&phase)).await?;
    set.map_err(|unknown| ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, unknown))?;
    Ok(Json(answer).into_response())
}

async fn report<T: Serialize + Send + 'static>(
    room: &RoomHandle,
    request: impl FnOnce(&mut AdminContext) -> T + Send + 'static,
) -> ApiResult {
    Ok(Json(room.admin.call(request).await?).into_response())
}

async fn inspect(room: &RoomHandle, subject: Subject) -> ApiResult<Option<Response>> {
    let found =
        room.admin.call(move |it| it.core.brains().inspect(it.core.world(), subject)).await?;
    Ok(found.map(|inspection| Json(inspection).into_response()))
}
