//! Answers the HTTP request that opens a WebSocket.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    body::Body,
    extract::{ConnectInfo, Request, State},
    http::{
        HeaderMap, StatusCode,
        header::{HOST, UPGRADE},
        uri::Authority,
    },
    response::{IntoResponse, Response},
};
use hyper_util::rt::TokioIo;
use tokio::time::{sleep, timeout};
use tungstenite::handshake::server::create_response_with_body;

use super::{WebSocketLink, sockets::Place};
use crate::{
    Access, ServerConfig,
    access::ForbiddenOrigin,
    net::{
        Acceptor, Slot, Source,
        accept::{Failure, Refusal},
        admission::LimitReached,
        connection::Link,
    },
};

/// A QUIC client that is deferred asks again by itself. A browser's WebSocket would not.
const DEFERRAL: Duration = Duration::from_millis(250);

pub(crate) async fn upgrade(
    State(acceptor): State<Arc<Acceptor>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
) -> Response {
    let accepted = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(fault) => {
            let why =
                format!("this is for a WebSocket, and a proxy must pass upgrades on: {fault}\n");
            return (StatusCode::UPGRADE_REQUIRED, [(UPGRADE, "websocket")], why).into_response();
        }
    };
    let config = &acceptor.context().config;
    let source = config.trusted_proxies.source(peer.ip(), request.headers());
    let port = if source.address == peer.ip().to_canonical() { peer.port() } else { 0 };
    let (address, patience) = ((source.address, port).into(), config.limits.handshake_timeout);
    if let Err(why) = check(config, source, request.headers()) {
        acceptor.record_failure(address, &Failure::Forbidden(why.clone()));
        return (StatusCode::FORBIDDEN, why + "\n").into_response();
    }
    if source.is_proxy {
        acceptor.context().websockets.proxy_warning.call_once(|| {
            tracing::warn!(
                proxy = %source.address,
                "all who come through this proxy share its limits and bans; if it is yours, name \
                 it in --trusted-proxies and have it send X-Forwarded-For"
            );
        });
    }
    let admitted = timeout(patience, admit(&acceptor, source)).await;
    let (slot, place) = match admitted.unwrap_or(Err(LimitReached::Address)) {
        Ok(admitted) => admitted,
        Err(LimitReached::Server) => {
            return (StatusCode::SERVICE_UNAVAILABLE, "too many connections\n").into_response();
        }
        Err(LimitReached::Address | LimitReached::Rate) => {
            let why = "too many connections from this address\n";
            return (StatusCode::TOO_MANY_REQUESTS, why).into_response();
        }
    };
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let socket = timeout(patience, upgraded).await.or(Err(Failure::TimedOut));
        let link = socket.and_then(|it| it.map_err(Failure::broken)).map(|socket| {
            let socket = TokioIo::new(socket);
            Link::WebSocket(WebSocketLink::open(socket, address, place, acceptor.context()))
        });
        acceptor.accept(address, link, slot).await;
    });
    accepted
}

fn check(config: &ServerConfig, source: Source, request: &HeaderMap) -> Result<(), String> {
    // A public HTTP address must not open a game whose QUIC address is kept to loopback.
    if matches!(config.access, Access::Local) && !source.is_local() {
        return Err("this server takes players only from its own machine, as it has neither \
                    tokens nor --allow-anonymous"
            .to_owned());
    }
    let host = request.get(HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let own = host.as_ref().map(|it| (it.host(), it.port_u16()));
    if config.allowed_origins.allow(request, own) {
        Ok(())
    } else {
        Err(ForbiddenOrigin.to_string())
    }
}

async fn admit(acceptor: &Acceptor, source: Source) -> Result<(Slot, Place), LimitReached> {
    let slot = loop {
        match acceptor.admit(source) {
            Ok(slot) => break slot,
            Err(Refusal::Deferred) => sleep(DEFERRAL).await,
            Err(Refusal::Reached(limit)) => return Err(limit),
        }
    };
    let Some(place) = acceptor.context().websockets.enter() else {
        acceptor.context().metrics.server_full.increment(1);
        acceptor.log_refusal(source, "open files");
        return Err(LimitReached::Server);
    };
    Ok((slot, place))
}
