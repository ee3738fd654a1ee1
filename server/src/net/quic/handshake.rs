//! Makes QUIC handshakes, up to the client's stream.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{Close, CloseReason};
use gavel_quic::Peer;
use quinn_proto::{Dir, Incoming, StreamId};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout, timeout_at};

use super::{
    QuicLink,
    link::{LINGER, close_now},
    web::{self, Session},
};
use crate::{
    access::ForbiddenOrigin,
    context::ServerContext,
    heartbeat::Heartbeat,
    net::{
        Acceptor,
        accept::{Failure, Refusal},
        connection::Link,
    },
};

/// Handshakes are costly and share a thread with ticks, so they start no closer together than this.
const HANDSHAKE_SPACING: Duration = Duration::from_millis(1);
/// Any QUIC path carries more. A client that accepts less could not be sent a view.
const MIN_DATAGRAM_BYTES: usize = 1024;

/// Never ends.
pub(crate) async fn accept_all(acceptor: Arc<Acceptor>) {
    let ServerContext { port, admission, .. } = acceptor.context();
    let mut pace = interval(HANDSHAKE_SPACING);
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        admission.heartbeat.beat(Instant::now().into_std());
        if let Ok(attempt) = timeout(Heartbeat::STALL / 8, port.next_incoming()).await
            && try_admit(&acceptor, attempt)
        {
            pace.tick().await;
        }
        tokio::task::consume_budget().await;
    }
}

/// Returns whether a handshake began.
fn try_admit(acceptor: &Arc<Acceptor>, attempt: Incoming) -> bool {
    let (port, address) = (&acceptor.context().port, attempt.remote_address());
    // A source address is easily forged. Until the client has echoed a token it gets no slot,
    // so nobody can use up the server's places, or another's, without being reachable.
    if !attempt.remote_address_validated() {
        port.retry(attempt);
        return false;
    }
    match acceptor.admit(address.ip().into()) {
        Ok(slot) => {
            let acceptor = acceptor.clone();
            tokio::spawn(async move {
                let link = handshake(acceptor.context(), attempt).await;
                acceptor.accept(address, link, slot).await;
            });
            return true;
        }
        Err(Refusal::Deferred) => port.ignore(attempt),
        Err(Refusal::Reached(_)) => port.refuse(attempt),
    }
    false
}

async fn handshake(context: &ServerContext, attempt: Incoming) -> Result<Link, Failure> {
    let deadline = Instant::now() + context.config.limits.handshake_timeout;
    let mut peer = context.port.accept(attempt).map_err(Failure::broken)?;
    let Ok(connected) = timeout_at(deadline, peer.connected()).await else {
        close_now(peer, &CloseReason::HelloTimeout.into());
        return Err(Failure::TimedOut);
    };
    connected.map_err(Failure::broken)?;
    let mut session = None;
    let opening = timeout_at(deadline, open(context, &mut peer, &mut session)).await;
    let (close, failure) = match opening {
        Ok(Ok(stream)) => {
            let dropped = context.metrics.datagrams_dropped.clone();
            return Ok(Link::Quic(Box::new(QuicLink::new(peer, stream, session, dropped))));
        }
        Ok(Err(fault)) => {
            let kind =
                if fault.is::<ForbiddenOrigin>() { Failure::Forbidden } else { Failure::Broken };
            (Close::new(CloseReason::Malformed, fault.to_string()), kind(fault.to_string()))
        }
        Err(_) => {
            (Close::new(CloseReason::HelloTimeout, "no stream was opened"), Failure::TimedOut)
        }
    };
    if let Some(session) = &session {
        let _ = timeout(LINGER, session.close(&mut peer, &close)).await;
    }
    close_now(peer, &close);
    Err(failure)
}

/// Waits for the client's stream. A browser's session is left in `session` however that ends.
async fn open(
    context: &ServerContext,
    peer: &mut Peer,
    session: &mut Option<Session>,
) -> Result<StreamId, web::WebError> {
    let is_web = web::is_negotiated(peer);
    let least = MIN_DATAGRAM_BYTES + if is_web { web::DATAGRAM_HEADER.len() } else { 0 };
    if peer.datagrams().max_size() < Some(least) {
        return Err(format!("a client must accept datagrams of {least} bytes").into());
    }
    if is_web {
        session.insert(Session::accept(peer, context).await?).accept_stream(peer).await
    } else {
        Ok(peer.accept_stream(Dir::Bi).await?)
    }
}
