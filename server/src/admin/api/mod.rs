//! The routes under `/admin`.

mod background;
mod bans;
mod body;
mod error;
mod guard;
mod level;
mod reload;
mod room_list;
mod rooms;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, FromRequestParts, RawPathParams},
    http::{StatusCode, request::Parts},
    middleware::{from_fn, from_fn_with_state, map_response},
    response::Response,
    routing::{any, delete, get, post},
};
use tokio::sync::{Mutex, watch};

use self::error::ApiError;
use super::{AdminToken, page};
use crate::{Rooms, rooms::RoomHandle};

const MAX_BODY_BYTES: usize = 4096;

type ApiResult<T = Response> = Result<T, ApiError>;

struct Admin {
    token: AdminToken,
    rooms: Rooms,
    /// Held while a new room's game loads, so that many requests take one core between them.
    loading: Arc<Mutex<()>>,
}

/// What the routes keep for one room.
#[derive(Default)]
pub(crate) struct AdminRecords {
    last_reload: watch::Sender<reload::Outcome>,
    /// The latest drawing of its level, finished or not, with its game's fingerprint.
    drawing: Mutex<Option<(u64, level::Drawing)>>,
}

impl Admin {
    fn room(&self, name: &str) -> ApiResult<Arc<RoomHandle>> {
        self.rooms.get(name).ok_or_else(|| ApiError::not_found(format_args!("room {name:?}")))
    }
}

pub(crate) fn router(token: AdminToken, rooms: Rooms) -> Router {
    let admin = Arc::new(Admin { token, rooms, loading: Arc::default() });
    let unknown = async || ApiError::new(StatusCode::NOT_FOUND, "no such route; try /admin/rooms");
    Router::new()
        .route("/admin/rooms", get(room_list::list).post(room_list::open))
        .route("/admin/rooms/{room}", get(rooms::summary).delete(room_list::close))
        .route("/admin/rooms/{room}/players", get(rooms::players))
        .route("/admin/rooms/{room}/players/{id}", get(rooms::inspect_player))
        .route("/admin/rooms/{room}/players/{id}/kick", post(rooms::kick))
        .route("/admin/rooms/{room}/players/{id}/ban", post(bans::ban_player))
        .route("/admin/rooms/{room}/entities", get(rooms::entities))
        .route("/admin/rooms/{room}/entities/{id}", get(rooms::inspect_entity))
        .route("/admin/rooms/{room}/level", get(level::plan))
        .route("/admin/rooms/{room}/history", get(rooms::history))
        .route("/admin/rooms/{room}/scripts", get(rooms::scripts))
        .route("/admin/rooms/{room}/events", get(rooms::events))
        .route("/admin/rooms/{room}/phase", post(rooms::set_phase))
        .route("/admin/rooms/{room}/reload", get(reload::latest).post(reload::begin))
        .route("/admin/bans", get(bans::list).post(bans::add))
        .route("/admin/bans/{id}", delete(bans::lift))
        .route_layer(from_fn(body::refuse_unknown))
        .route("/admin/{*rest}", any(unknown))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(admin.clone(), guard::require_token))
        .with_state(admin)
        .merge(page::router())
        .route_layer(map_response(error::as_json))
        .route_layer(map_response(guard::add_headers))
}

/// The room that the path names.
struct InRoom(Arc<RoomHandle>);

impl FromRequestParts<Arc<Admin>> for InRoom {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, admin: &Arc<Admin>) -> Result<Self, ApiError> {
        let params = RawPathParams::from_request_parts(parts, admin).await;
        let params = params.map_err(|it| ApiError::new(it.status(), it.body_text()))?;
        let name = params.iter().next().map_or("", |(_, name)| name);
        admin.room(name).map(Self)
    }
}
