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
use tokio::task::JoinSet;

use super::{
    Admin, Fault, InRoom,
    body::{self, Id},
    chore,
};
use crate::access::{Ban, BanError, Target};

type Answer = Result<Response, Fault>;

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
    Json(json!({ "bans": admin.bans.all() })).into_response()
}

pub(super) async fn add(admin: State<Arc<Admin>>, body: Bytes) -> Answer {
    let NewBan { player, address, reason, seconds } = body::parse(&body)?;
    let target = match (player, address) {
        (Some(player), None) => Target::Player(player),
        (None, Some(address)) => Target::Address(address),
        _ => return Err(Fault::bad_request("give either a player or an address")),
    };
    enact(&admin, target, reason, seconds).await
}

/// Bans one who is in a room: by its identity, or with none by its address.
pub(super) async fn add_of_seat(
    admin: State<Arc<Admin>>,
    InRoom(room): InRoom,
    Path(Id { id }): Path<Id>,
    body: Bytes,
) -> Answer {
    let NewBan { player: None, address: None, reason, seconds } = body::parse(&body)? else {
        return Err(Fault::bad_request(
            "the path names the player, so give only reason and seconds",
        ));
    };
    let target = room.bell.ask(move |it| {
        let (identity, address) = it.core.credentials(PlayerId(id))?;
        identity.map(|it| Target::Player(it.to_owned())).or(address.map(Target::Address))
    });
    let unknown = || Fault::not_found(format_args!("player {id} with an identity or an address"));
    enact(&admin, target.await?.ok_or_else(unknown)?, reason, seconds).await
}

pub(super) async fn lift(admin: State<Arc<Admin>>, Path(Id { id }): Path<Id<u64>>) -> Answer {
    let bans = admin.bans.clone();
    if !chore::run(move || bans.lift(id)).await?? {
        return Err(Fault::not_found(format_args!("ban {id}")));
    }
    tracing::info!(ban = id, "a ban was lifted by an admin");
    Ok(Json(json!({ "lifted": id })).into_response())
}

async fn enact(admin: &Admin, target: Target, reason: String, seconds: Option<u64>) -> Answer {
    let (bans, reason) = (admin.bans.clone(), body::fitting(reason)?);
    let ban = chore::run(move || bans.add(target, reason, seconds)).await??;
    tracing::info!(ban = ban.id, target = ?ban.target, reason = ban.reason, "banned by an admin");
    let sweeps = admin.rooms.all().into_iter().map(|room| {
        let ban: Ban = ban.clone();
        async move {
            let sweep = |ban: Ban| room.admin.bell.ask(move |it| it.remove_banned(&ban));
            // One who had just passed the door is seated by the second.
            sweep(ban.clone()).await.unwrap_or(0) + sweep(ban).await.unwrap_or(0)
        }
    });
    let removed: usize = sweeps.collect::<JoinSet<_>>().join_all().await.into_iter().sum();
    Ok((StatusCode::CREATED, Json(json!({ "ban": ban, "removed": removed }))).into_response())
}

impl From<BanError> for Fault {
    fn from(error: BanError) -> Self {
        match error {
            BanError::Full => Self::new(StatusCode::CONFLICT, error),
            BanError::Unsaved(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}
