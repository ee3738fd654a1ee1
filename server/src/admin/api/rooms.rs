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
    AdminRoom, Fault, InRoom,
    body::{self, Id},
};
use crate::admin::room::Visit;

type Answer = Result<Response, Fault>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PhaseChange {
    phase: String,
}

pub(super) async fn summary(InRoom(room): InRoom) -> Answer {
    let spec = room.spec.clone();
    report(&room, |it| it.summary(spec)).await
}

pub(super) async fn players(InRoom(room): InRoom) -> Answer {
    report(&room, |it| it.roster()).await
}

pub(super) async fn entities(InRoom(room): InRoom) -> Answer {
    report(&room, |it| it.census()).await
}

pub(super) async fn history(InRoom(room): InRoom) -> Answer {
    report(&room, |it| it.history.report()).await
}

pub(super) async fn events(InRoom(room): InRoom, RawQuery(query): RawQuery) -> Answer {
    let mut after = None;
    for (_, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
        after = value.parse().ok().filter(|_| after.is_none());
        after.ok_or_else(|| Fault::bad_request("the only query is after=ID, a whole number"))?;
    }
    report(&room, move |it| it.events.read(after, it.core.world())).await
}

pub(super) async fn inspect_player(InRoom(room): InRoom, Path(Id { id }): Path<Id>) -> Answer {
    let found = inspect(&room, PlayerId(id).into()).await?;
    found.ok_or_else(|| Fault::not_found(format_args!("player {id}")))
}

pub(super) async fn inspect_entity(InRoom(room): InRoom, Path(Id { id }): Path<Id>) -> Answer {
    let found = inspect(&room, EntityId(id).into()).await?;
    found.ok_or_else(|| Fault::not_found(format_args!("character with the entity {id}")))
}

pub(super) async fn kick(InRoom(room): InRoom, Path(Id { id }): Path<Id>, body: Bytes) -> Answer {
    let reason = body::reason(&body)?;
    if room.bell.ask(move |it| it.kick(PlayerId(id), &reason)).await? {
        Ok(Json(json!({ "kicked": id })).into_response())
    } else {
        Err(Fault::not_found(format_args!("player {id}")))
    }
}

pub(super) async fn set_phase(InRoom(room): InRoom, body: Bytes) -> Answer {
    let PhaseChange { phase } = body::parse(&body)?;
    let answer = json!({ "phase": phase });
    let set = room.bell.ask(move |it| it.set_phase(&phase)).await?;
    set.map_err(|unknown| Fault::new(StatusCode::UNPROCESSABLE_ENTITY, unknown))?;
    Ok(Json(answer).into_response())
}

async fn report<T: Serialize + Send + 'static>(
    room: &AdminRoom,
    question: impl FnOnce(&mut Visit) -> T + Send + 'static,
) -> Answer {
    Ok(Json(room.bell.ask(question).await?).into_response())
}

async fn inspect(room: &AdminRoom, subject: Subject) -> Result<Option<Response>, Fault> {
    let found = room.bell.ask(move |it| it.core.brains().inspect(it.core.world(), subject)).await?;
    Ok(found.map(|inspection| Json(inspection).into_response()))
}
