//! What each route answers.

use std::{sync::Arc, time::Instant};

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{StatusCode, header::CACHE_CONTROL},
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Serialize;

use super::Page;
use crate::{
    certificate::CurrentCertificate,
    quic::Admission,
    status::{Listing, Status},
};

/// The part of `/info` that never changes. Anyone may read it, so the seed has no place here.
#[derive(Serialize)]
pub(crate) struct Identity {
    pub version: &'static str,
    pub protocol: u32,
    pub quic_port: u16,
    pub table: String,
    pub tick_rate: u32,
}

pub(crate) struct Site {
    pub identity: Identity,
    pub certificate: Arc<CurrentCertificate>,
    pub page: Page,
    pub status: Arc<Status>,
    pub admission: Arc<Admission>,
}

type Shared = State<Arc<Site>>;

impl Site {
    pub fn into_router(self) -> Router {
        Router::new()
            .route("/info", get(info))
            .route("/healthz", get(async |site: Shared| probe(site.status.health(Instant::now()))))
            .route("/readyz", get(async |site: Shared| probe(site.readiness())))
            .fallback(async |site: Shared, request: Request| site.page.answer(request).await)
            .with_state(Arc::new(self))
    }

    fn readiness(&self) -> Result<(), &'static str> {
        self.status.readiness(Instant::now())?;
        if self.admission.is_full() { Err("too many connections") } else { Ok(()) }
    }
}

async fn info(site: Shared) -> Response {
    #[derive(Serialize)]
    struct Info<'a> {
        #[serde(flatten)]
        identity: &'a Identity,
        cert_sha256: String,
        pin: bool,
        #[serde(flatten)]
        game: Listing,
        players: usize,
        bots: usize,
        max_players: usize,
    }
    let (players, max_players) = (site.status.players(), site.status.max_players());
    let (game, bots) = (site.status.game(), site.status.bots());
    let (cert_sha256, pin) = (hex::encode(site.certificate.sha256()), site.certificate.needs_pin());
    let info =
        Info { identity: &site.identity, cert_sha256, pin, game, players, bots, max_players };
    ([(CACHE_CONTROL, "no-store")], Json(info)).into_response()
}

fn probe(state: Result<(), &str>) -> (StatusCode, String) {
    match state {
        Ok(()) => (StatusCode::OK, "ok\n".to_owned()),
        Err(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
    }
}
