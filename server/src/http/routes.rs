//! The public HTTP routes.

use std::{net::IpAddr, sync::Arc, time::Instant};

use axum::{
    Json, Router,
    extract::{RawQuery, Request, State},
    http::{StatusCode, header::CACHE_CONTROL},
    middleware::from_fn_with_state,
    response::{IntoResponse, Response},
    routing::get,
};
use gavel_protocol::{PROTOCOL_VERSION, websocket::PATH};
use serde::Serialize;

use super::{Page, cors};
use crate::{
    Rooms,
    context::ServerContext,
    net::{Acceptor, websocket},
    rooms::Listing,
};

/// Anyone may ask for `/info`, so its size has a bound.
const MAX_LISTED: usize = 100;

pub(crate) struct PublicRoutes {
    pub page: Page,
    pub rooms: Rooms,
    pub acceptor: Arc<Acceptor>,
}

/// Anyone may read it, so the seed has no place here.
#[derive(Serialize)]
struct Info {
    version: &'static str,
    protocol: u32,
    quic_port: u16,
    /// None if it listens on every address.
    quic_ip: Option<IpAddr>,
    cert_sha256: String,
    pin: bool,
    needs_token: bool,
    room: Option<String>,
    #[serde(flatten)]
    game: Listing,
    players: usize,
    bots: usize,
    max_players: usize,
    rooms: Vec<ListedRoom>,
}

#[derive(Serialize)]
struct ListedRoom {
    name: String,
    game: String,
    players: usize,
    max_players: usize,
}

type Shared = State<Arc<PublicRoutes>>;

impl PublicRoutes {
    /// All its routes, and its probes alone.
    pub(super) fn into_routers(self) -> (Router, Router) {
        let probes = Router::new()
            .route("/healthz", get(async |site: Shared| probe(site.health())))
            .route("/readyz", get(async |site: Shared| probe(site.readiness())));
        let origins = Arc::new(self.rooms.context.config.allowed_origins.clone());
        let all = (probes.clone())
            .route("/info", get(info).layer(from_fn_with_state(origins, cors::share)))
            .route(PATH, get(websocket::upgrade).with_state(self.acceptor.clone()))
            .fallback(async |site: Shared, request: Request| site.page.answer(request).await);
        let site = Arc::new(self);
        (all.with_state(site.clone()), probes.with_state(site))
    }

    fn health(&self) -> Result<(), &'static str> {
        if self.rooms.are_ticking() { self.accepts_connections() } else { Err("not ticking") }
    }

    fn accepts_connections(&self) -> Result<(), &'static str> {
        let is_alive = self.rooms.context.admission.heartbeat.is_alive(Instant::now());
        if is_alive { Ok(()) } else { Err("not taking connections") }
    }

    /// Whether a client that names no room would get a seat.
    fn readiness(&self) -> Result<(), &'static str> {
        match self.rooms.find_room(None) {
            _ if self.rooms.is_draining() => Err("shutting down"),
            _ if self.rooms.is_held() => Err("not allocated"),
            None => Err("no listed room is open"),
            Some(room) if !room.status.has_free_seat() => Err("full"),
            Some(room) if !room.status.is_ticking(Instant::now()) => Err("not ticking"),
            Some(_) if self.rooms.context.admission.is_full() => Err("too many connections"),
            Some(_) => self.accepts_connections(),
        }
    }
}

/// Its game is that of `?room=NAME`, or else of the room that a newcomer would be put in.
async fn info(site: Shared, RawQuery(query): RawQuery) -> Response {
    let query = query.unwrap_or_default();
    let asked = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "room");
    let room = asked.map_or_else(|| site.rooms.find_room(None), |(_, name)| site.rooms.get(&name));
    let ServerContext { config, port, certificate, .. } = &*site.rooms.context;
    let (quic, all) = (port.socket.address(), site.rooms.all());
    let listed = all.iter().filter(|it| it.spec.listed).take(MAX_LISTED).map(|it| ListedRoom {
        name: it.spec.name.clone(),
        game: it.status.game.borrow().game.clone(),
        players: it.status.players(),
        max_players: it.status.max_players,
    });
    let info = Info {
        version: env!("CARGO_PKG_VERSION"),
        protocol: PROTOCOL_VERSION,
        quic_port: quic.port(),
        quic_ip: Some(quic.ip().to_canonical()).filter(|it| !it.is_unspecified()),
        cert_sha256: hex::encode(certificate.sha256()),
        pin: certificate.needs_pin(),
        needs_token: config.access.requires_tokens(),
        room: room.as_ref().map(|it| it.spec.name.clone()),
        game: room.map(|it| it.status.game.borrow().clone()).unwrap_or_default(),
        players: all.iter().map(|it| it.status.players()).sum(),
        bots: all.iter().map(|it| it.status.bots()).sum(),
        max_players: all.iter().map(|it| it.status.max_players).sum(),
        rooms: listed.collect(),
    };
    ([(CACHE_CONTROL, "no-store")], Json(info)).into_response()
}

fn probe(state: Result<(), &str>) -> (StatusCode, String) {
    match state {
        Ok(()) => (StatusCode::OK, "ok\n".to_owned()),
        Err(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
    }
}
