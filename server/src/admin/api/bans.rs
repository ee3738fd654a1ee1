//! Listing, adding and lifting bans.

use std::{net::IpAddr, sync::Arc};

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use gavel_protocol::PlayerId;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::{
    Admin, ApiError, ApiResult, InRoom, background,
    body::{self, Id},
};
use crate::{
    access::{Ban, BanError, Bans, Target},
    admin::room::{AdminHandle, TIMEOUT},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewBan {
    player: Option<String>,
    address: Option<IpAddr>,
    #[serde(default)]
    reason: String,
    seconds: Option<u64>,
}

pub(super) async fn list(admin: State<Arc<Admin>>) -> Response {
    Json(json!({ "bans": admin.rooms.context.bans.all() })).into_response()
}

pub(super) async fn add(admin: State<Arc<Admin>>, body: Bytes) -> ApiResult {
    let NewBan { player, address, reason, seconds } = body::parse(&body)?;
    let target = match (player, address) {
        (Some(player), None) => Target::Player(player),
        (None, Some(address)) => Target::Address(address),
        _ => return Err(ApiError::bad_request("give either a player or an address")),
    };
    apply_ban(admin.0, target, reason, seconds).await
}

/// Bans one who is in a room: by its identity, or with none by its address.
pub(super) async fn ban_player(
    admin: State<Arc<Admin>>,
    InRoom(room): InRoom,
    Path(Id { id }): Path<Id>,
    body: Bytes,
) -> ApiResult {
    let NewBan { player: None, address: None, reason, seconds } = body::parse(&body)? else {
        return Err(ApiError::bad_request(
            "the path names the player, so give only reason and seconds",
        ));
    };
    let target = room.admin.call(move |it| {
        let (identity, address) = it.core.credentials(PlayerId(id))?;
        identity.map(|it| Target::Player(it.to_owned())).or(address.map(Target::Address))
    });
    let unknown =
        || ApiError::not_found(format_args!("player {id} with an identity or an address"));
    apply_ban(admin.0, target.await?.ok_or_else(unknown)?, reason, seconds).await
}

pub(super) async fn lift(
    admin: State<Arc<Admin>>,
    Path(Id { id }): Path<Id<u64>>,
    body: Bytes,
) -> ApiResult {
    body::nothing(&body)?;
    let bans = admin.rooms.context.bans.clone();
    if !background::run(move || bans.lift(id)).await?? {
        return Err(ApiError::not_found(format_args!("ban {id}")));
    }
    tracing::info!(ban = id, "a ban was lifted by an admin");
    Ok(Json(json!({ "lifted": id })).into_response())
}

/// Runs in a task of its own, so that it finishes even if the HTTP client hangs up.
async fn apply_ban(
    admin: Arc<Admin>,
    target: Target,
    reason: String,
    seconds: Option<u64>,
) -> ApiResult {
    let (bans, reason) = (admin.rooms.context.bans.clone(), body::check_reason_length(reason)?);
    let work = tokio::spawn(async move {
        let list = bans.clone();
        let ban = background::run(move || list.add(target, reason, seconds)).await??;
        tracing::info!(ban = ban.id, target = ?ban.target, reason = ban.reason, "banned by an admin");
        let removals = admin.rooms.all().into_iter().map(|room| {
            let removal = remove_from_room(room.admin.clone(), bans.clone(), ban.clone());
            (room.spec.name.clone(), tokio::spawn(removal))
        });
        let (mut removed, mut pending, deadline) = (0, Vec::new(), Instant::now() + TIMEOUT);
        for (name, removal) in removals.collect::<Vec<_>>() {
            match timeout_at(deadline, removal).await {
                Ok(count) => removed += count.unwrap_or(0),
                Err(_) => pending.push(name),
            }
        }
        let answer = json!({ "ban": ban, "removed": removed, "pending": pending });
        Ok((StatusCode::CREATED, Json(answer)).into_response())
    });
    work.await.map_err(|it| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, it))?
}

/// Removes a ban's target from a room, however long the room has stalled, and returns how many
/// players that removed.
async fn remove_from_room(room: AdminHandle, bans: Arc<Bans>, ban: Ban) -> usize {
    let mut removed = 0;
    // A client that had just been authorized is seated by the second pass.
    for _ in 0..2 {
        let (bans, ban) = (bans.clone(), ban.clone());
        let once = room.call_without_timeout(move |it| {
            if bans.contains(ban.id) { it.remove_banned(&ban) } else { 0 }
        });
        removed += once.await.unwrap_or(0);
    }
    removed
}

impl From<BanError> for ApiError {
    fn from(error: BanError) -> Self {
        match error {
            BanError::Full => Self::new(StatusCode::CONFLICT, error),
            BanError::Unsaved(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}
