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
    Admin, Fault, InRoom,
    body::{self, Id},
    chore,
};
use crate::{
    access::{Ban, BanError, Bans, Target},
    admin::room::{Bell, PATIENCE},
};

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
    enact(admin.0, target, reason, seconds).await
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
    enact(admin.0, target.await?.ok_or_else(unknown)?, reason, seconds).await
}

pub(super) async fn lift(
    admin: State<Arc<Admin>>,
    Path(Id { id }): Path<Id<u64>>,
    body: Bytes,
) -> Answer {
    body::nothing(&body)?;
    let bans = admin.bans.clone();
    if !chore::run(move || bans.lift(id)).await?? {
        return Err(Fault::not_found(format_args!("ban {id}")));
    }
    tracing::info!(ban = id, "a ban was lifted by an admin");
    Ok(Json(json!({ "lifted": id })).into_response())
}

/// It has a task of its own, so that it is finished even if its asker hangs up.
async fn enact(admin: Arc<Admin>, target: Target, reason: String, seconds: Option<u64>) -> Answer {
    let (bans, reason) = (admin.bans.clone(), body::fitting(reason)?);
    let work = tokio::spawn(async move {
        let ban = chore::run(move || bans.add(target, reason, seconds)).await??;
        tracing::info!(ban = ban.id, target = ?ban.target, reason = ban.reason, "banned by an admin");
        let sweeps = admin.rooms.all().into_iter().map(|room| {
            let sweep = sweep(room.admin.bell.clone(), admin.bans.clone(), ban.clone());
            (room.spec.name.clone(), tokio::spawn(sweep))
        });
        let (mut removed, mut pending, deadline) = (0, Vec::new(), Instant::now() + PATIENCE);
        for (name, sweep) in sweeps.collect::<Vec<_>>() {
            match timeout_at(deadline, sweep).await {
                Ok(count) => removed += count.unwrap_or(0),
                Err(_) => pending.push(name),
            }
        }
        let answer = json!({ "ban": ban, "removed": removed, "pending": pending });
        Ok((StatusCode::CREATED, Json(answer)).into_response())
    });
    work.await.map_err(|it| Fault::new(StatusCode::INTERNAL_SERVER_ERROR, it))?
}

/// Removes a ban's target from a room, however long that has stalled, and gives how many went.
async fn sweep(room: Bell, bans: Arc<Bans>, ban: Ban) -> usize {
    let mut removed = 0;
    // One who had just passed the door is seated by the second.
    for _ in 0..2 {
        let (bans, ban) = (bans.clone(), ban.clone());
        let once =
            room.insist(move |it| if bans.holds(ban.id) { it.remove_banned(&ban) } else { 0 });
        removed += once.await.unwrap_or(0);
    }
    removed
}

impl From<BanError> for Fault {
    fn from(error: BanError) -> Self {
        match error {
            BanError::Full => Self::new(StatusCode::CONFLICT, error),
            BanError::Unsaved(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}
