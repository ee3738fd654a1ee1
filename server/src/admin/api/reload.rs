//! Hot reload on request. One runs at a time, and goes on whether or not the HTTP client waits.

use std::{fmt::Display, sync::Arc};

use axum::{Json, body::Bytes, http::StatusCode};
use gavel_sim::Diagnostic;
use serde::Serialize;
use tokio::{sync::watch, time::timeout};

use super::{AdminRoom, ApiError, InRoom, background, body};
use crate::{GameLoader, Reloader, admin::room::AdminContext};

pub(super) struct Reloads {
    reloader: Reloader,
    loader: Option<GameLoader>,
    latest: watch::Sender<Outcome>,
}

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

impl Reloads {
    pub fn new(reloader: Reloader, loader: Option<GameLoader>) -> Self {
        Self { reloader, loader, latest: watch::Sender::default() }
    }
}

pub(super) async fn latest(InRoom(room): InRoom) -> Json<Outcome> {
    Json(room.reloads.latest.borrow().clone())
}

pub(super) async fn begin(
    InRoom(room): InRoom,
    body: Bytes,
) -> Result<(StatusCode, Json<Outcome>), ApiError> {
    body::nothing(&body)?;
    let conflict = |why| ApiError::new(StatusCode::CONFLICT, why);
    let loader = room.reloads.loader.clone();
    let loader = loader.ok_or_else(|| conflict("this server has no files to reload from"))?;
    let playing = room.handle.call(fingerprint).await?;
    let loading = Outcome { status: Status::Loading, ..Outcome::default() };
    if room.reloads.latest.send_replace(loading).status == Status::Loading {
        return Err(conflict("a reload is already under way"));
    }
    let mut latest = room.reloads.latest.subscribe();
    tokio::spawn(async move {
        let mut diagnostics = Vec::new();
        let (status, error) = match reload(&room, loader, playing, &mut diagnostics).await {
            Ok(status) => (status, None),
            Err(why) => (Status::Failed, Some(why)),
        };
        room.reloads.latest.send_replace(Outcome { status, error, diagnostics });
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
    room: &Arc<AdminRoom>,
    loader: GameLoader,
    playing: u64,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Status, String> {
    let reloader = room.reloads.reloader.clone();
    let refuse = |why: &dyn Display| {
        room.reloads.reloader.refuse(why);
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
        async || room.handle.call_without_timeout(fingerprint).await.map_err(|it| it.to_string());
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
