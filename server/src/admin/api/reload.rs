//! Hot reload on request. One runs at a time, and goes on whether or not the HTTP client waits.

use std::{fmt::Display, sync::Arc};

use axum::{Json, body::Bytes, extract::State, http::StatusCode};
use gavel_sim::Diagnostic;
use serde::Serialize;
use tokio::time::timeout;

use super::{Admin, ApiError, ApiResult, InRoom, background, body};
use crate::{GameLoader, admin::room::AdminContext, rooms::RoomHandle};

#[derive(Clone, Default, Serialize)]
pub(super) struct Outcome {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    None,
    Loading,
    Reloaded,
    Unchanged,
    Failed,
}

pub(super) async fn latest(InRoom(room): InRoom) -> Json<Outcome> {
    Json(room.admin_records.last_reload.borrow().clone())
}

pub(super) async fn begin(
    admin: State<Arc<Admin>>,
    InRoom(room): InRoom,
    body: Bytes,
) -> ApiResult<(StatusCode, Json<Outcome>)> {
    body::nothing(&body)?;
    let conflict = |why| ApiError::new(StatusCode::CONFLICT, why);
    let loader = admin.rooms.context.config.loader.clone();
    let loader = loader.ok_or_else(|| conflict("this server has no files to reload from"))?;
    let playing = room.admin.call(fingerprint).await?;
    let loading = Outcome { status: Status::Loading, ..Outcome::default() };
    if room.admin_records.last_reload.send_replace(loading).status == Status::Loading {
        return Err(conflict("a reload is already under way"));
    }
    let mut latest = room.admin_records.last_reload.subscribe();
    tokio::spawn(async move {
        let mut diagnostics = Vec::new();
        let (status, error) = match reload(&room, loader, playing, &mut diagnostics).await {
            Ok(status) => (status, None),
            Err(why) => (Status::Failed, Some(why)),
        };
        room.admin_records.last_reload.send_replace(Outcome { status, error, diagnostics });
    });
    let _ = timeout(background::TIMEOUT, latest.wait_for(|it| it.status != Status::Loading)).await;
    let outcome = latest.borrow().clone();
    let status = match outcome.status {
        Status::Loading => StatusCode::ACCEPTED,
        Status::Failed => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::OK,
    };
    Ok((status, Json(outcome)))
}

async fn reload(
    room: &RoomHandle,
    loader: GameLoader,
    playing: u64,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Status, String> {
    let reloader = room.reloader.clone();
    let refuse = |why: &dyn Display| {
        room.reloader.refuse(why);
        why.to_string()
    };
    let spec = room.spec.clone();
    let read = background::run(move || loader.load(&spec)).await.map_err(|it| refuse(&it))?;
    let (loaded, source) = read.map_err(|it| refuse(&it))?;
    *diagnostics = loaded.diagnostics;
    let (game, source) =
        loaded.game.zip(source).ok_or_else(|| refuse(&"the game's data has errors"))?;
    let offered = game.fingerprint();
    if offered == playing {
        return Ok(Status::Unchanged);
    }
    let handed = background::run(move || reloader.reload(&source, game)).await;
    handed.map_err(|it| refuse(&it))?.map_err(|it| refuse(&it))?;
    // The first answer may come from a tick that began before the game was handed over.
    let playing =
        async || room.admin.call_without_timeout(fingerprint).await.map_err(|it| it.to_string());
    playing().await?;
    if playing().await? == offered {
        Ok(Status::Reloaded)
    } else {
        Err("the match cannot be carried over to the edited game".to_owned())
    }
}

fn fingerprint(room: &mut AdminContext) -> u64 {
    room.core.world().game().fingerprint()
}
