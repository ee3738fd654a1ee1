//! Serves a replay to the browser client. The page keeps the clock, so each viewer has its own
//! position and speed, and the server holds no state for any.

use std::{net::SocketAddr, path::Path as FilePath, sync::Arc};

use axum::{
    Json, Router,
    extract::{Path, Request, State},
    http::{StatusCode, header::CACHE_CONTROL},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use gavel_journal::{Chapter, Replay, ReplayPacket};
use gavel_protocol::PROTOCOL_VERSION;
use serde_json::{Value, json};

use super::{
    Page,
    listener::{bind, serve},
};
use crate::{StartError, metrics::Metrics, worker::Worker};

/// An HTTP server on a thread of its own. Dropping it stops it.
pub struct ReplayServer {
    address: SocketAddr,
    has_page: bool,
    _worker: Worker,
}

struct ReplayState {
    replay: Replay,
    page: Page,
}

type Shared = State<Arc<ReplayState>>;

impl ReplayServer {
    /// `web_dir` is a folder to serve instead of the embedded browser client.
    pub fn start(
        replay: Replay,
        http: SocketAddr,
        web_dir: Option<&FilePath>,
    ) -> Result<Self, StartError> {
        let (worker, page) = (Worker::start("gavel-http".to_owned())?, Page::new(web_dir, None)?);
        let bound = worker.prepare(|| bind(http));
        let (address, listener) = bound.map_err(|it| StartError::listen("HTTP", http, it))?;
        let has_page = page.is_playable();
        let unstored = async |it: Response| ([(CACHE_CONTROL, "no-store")], it);
        let router = Router::new()
            .route("/info", get(info))
            .route("/replay/{chapter}/opening", get(opening))
            .route("/replay/{chapter}/cues", get(packets))
            .route_layer(map_response(unstored))
            .fallback(async |state: Shared, request: Request| state.page.answer(request).await)
            .with_state(Arc::new(ReplayState { replay, page }));
        worker.runtime.spawn(serve(listener, router, None, Metrics::new()));
        Ok(Self { address, has_page, _worker: worker })
    }

    /// The bound address, with the real port.
    pub fn http_addr(&self) -> SocketAddr {
        self.address
    }

    /// Whether `/` is a browser client: the embedded one, or a given folder.
    pub fn has_page(&self) -> bool {
        self.has_page
    }
}

impl ReplayState {
    fn chapter(&self, index: usize) -> Result<&Chapter, StatusCode> {
        self.replay.chapters().get(index).ok_or(StatusCode::NOT_FOUND)
    }
}

async fn info(state: Shared) -> Json<Value> {
    let (header, chapters) = (state.replay.header(), state.replay.chapters());
    let listed = chapters.iter().map(|Chapter { start, end, game, continues, .. }| {
        json!({ "start": start, "end": end, "game": game, "continues": continues })
    });
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": PROTOCOL_VERSION,
        "game": chapters.first().map(|it| state.replay.title(it)),
        "room": header.room.name,
        "replay": { "tick_rate": header.tick_rate.hz(), "scenes": listed.collect::<Value>() },
    }))
}

async fn opening(state: Shared, Path(index): Path<usize>) -> Result<Vec<u8>, StatusCode> {
    Ok(state.replay.opening(state.chapter(index)?))
}

/// Each packet is its time and the lengths of its two parts, in four little-endian bytes each, and
/// then those parts.
async fn packets(state: Shared, Path(index): Path<usize>) -> Result<impl IntoResponse, StatusCode> {
    let packets =
        state.replay.packets(state.chapter(index)?).or(Err(StatusCode::INTERNAL_SERVER_ERROR))?;
    let mut body = Vec::new();
    for ReplayPacket { at, stream, datagram } in packets {
        let head = [at, stream.len() as u32, datagram.len() as u32];
        body.extend(head.into_iter().flat_map(u32::to_le_bytes).chain(stream).chain(datagram));
    }
    Ok(body)
}
