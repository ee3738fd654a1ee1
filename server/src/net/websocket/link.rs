//! One client's WebSocket.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use gavel_protocol::{Close, CloseReason};
use gavel_websocket::{Config, Peer, Role};
use tokio::io::{AsyncRead, AsyncWrite};

use super::sockets::Place;
use crate::{context::ServerContext, metrics::Metrics, net::Received};

/// More than the jitter of a poor link, and less than a player would put up with.
const MAX_QUEUE_DELAY: Duration = Duration::from_millis(120);
const STREAM_RECEIVE_BYTES: usize = 16 << 10;
/// Several times what an honest client sends at the highest tick rate.
const MAX_BYTES_PER_SECOND: usize = 512 << 10;

pub(crate) struct WebSocketLink {
    pub peer: Peer,
    /// Its port is 0 if a proxy gave the address.
    pub address: SocketAddr,
    metrics: Arc<Metrics>,
}

impl WebSocketLink {
    /// Runs the socket on the current runtime.
    pub(super) fn open(
        socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        address: SocketAddr,
        place: Place,
        context: &ServerContext,
    ) -> Arc<Self> {
        let config = Config {
            role: Role::Server,
            idle_timeout: context.config.limits.idle_timeout,
            max_queue_delay: MAX_QUEUE_DELAY,
            stream_receive_bytes: STREAM_RECEIVE_BYTES,
            max_bytes_per_second: MAX_BYTES_PER_SECOND,
            close_on_drop: Close::new(CloseReason::RoomClosed, "a fault ended it"),
        };
        let (peer, pump) = gavel_websocket::open(socket, config);
        let link = Arc::new(Self { peer, address, metrics: context.metrics.clone() });
        let (owned, metrics, mut place) = (Arc::downgrade(&link), link.metrics.clone(), place);
        let shutdown = context.shutdown_reason().into();
        tokio::spawn(async move {
            metrics.websockets.increment(1);
            let stop = async {
                place.server_stopping().await;
                owned.upgrade().inspect(|it| it.peer.close(&shutdown));
                std::future::pending().await
            };
            tokio::select! {
                biased;
                () = stop => {}
                () = pump => {}
            }
            metrics.websockets.decrement(1);
        });
        link
    }

    /// Hands over all that arrived since the last tick, or says how the connection ended.
    pub fn begin_tick(&self, mut deliver: impl FnMut(Received)) -> Result<(), Close> {
        let (inbox, ended) = self.peer.receive();
        self.metrics.datagrams_dropped.increment(inbox.dropped);
        for (arrived, bytes) in inbox.datagrams {
            deliver(Received::Datagram { bytes: &bytes, arrived });
        }
        if !inbox.stream.is_empty() {
            deliver(Received::Stream(&inbox.stream));
        }
        let Some(close) = ended else { return Ok(()) };
        self.metrics.malformed.increment(u64::from(close.reason == CloseReason::Malformed));
        Err(close)
    }
}
