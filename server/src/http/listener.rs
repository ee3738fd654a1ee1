//! Serves HTTP within fixed bounds of connections, memory and time.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Router,
    extract::ConnectInfo,
    http::{
        HeaderValue, StatusCode,
        header::{CONNECTION, RETRY_AFTER},
    },
    response::{IntoResponse, Response},
};
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use metrics::Counter;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpSocket, TcpStream},
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;

use super::connections::{ConnectionSlot, Connections};
use crate::{log_limit::LogLimit, metrics::Metrics};

/// Connections that the system holds until they are accepted.
const BACKLOG: u32 = 1024;
const MAX_HEAD_BYTES: usize = 16 << 10;
/// For a connection's first byte, for the TLS handshake, and for the head of its one request.
const HEAD_TIMEOUT: Duration = Duration::from_secs(5);
/// For the request and its answer, which may be the browser client on a slow line.
const DEADLINE: Duration = Duration::from_secs(60);
/// An accept error, such as having no file descriptor left, tends to repeat at once.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

struct Listener {
    service: TowerToHyperService<Router>,
    tls: Option<TlsAcceptor>,
    metrics: Arc<Metrics>,
    log: LogLimit,
}

/// On the current runtime.
pub(super) fn bind(address: SocketAddr) -> io::Result<(SocketAddr, TcpListener)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restart must not wait for the last run's connections. On Windows this would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    if address.is_ipv6() {
        // Systems differ in whether `[::]` takes IPv4 too.
        socket2::SockRef::from(&socket).set_only_v6(false)?;
    }
    socket.bind(address)?;
    Ok((socket.local_addr()?, socket.listen(BACKLOG)?))
}

/// Never returns.
pub(super) async fn serve(
    socket: TcpListener,
    router: Router,
    tls: Option<TlsAcceptor>,
    metrics: Arc<Metrics>,
) {
    let (service, log) = (TowerToHyperService::new(router), LogLimit::default());
    let listener = Arc::new(Listener { service, tls, metrics, log });
    let connections = Arc::<Connections>::default();
    for number in 0.. {
        let (stream, address) = match socket.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                if let Some(unlogged) = listener.log.allows(Instant::now()) {
                    tracing::warn!(%error, unlogged, "cannot accept an HTTP connection");
                }
                sleep(ACCEPT_BACKOFF).await;
                continue;
            }
        };
        let (slot, victim) = connections.enter(number, address.ip());
        if let Some(victim) = victim {
            listener.record_refusal(&listener.metrics.http_evicted, victim, "too many connections");
        }
        let listener = listener.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = slot.evicted() => {}
                () = listener.handle_connection(stream, address, &slot) => {}
            }
        });
        tokio::task::yield_now().await;
    }
}

impl Listener {
    async fn handle_connection(
        &self,
        stream: TcpStream,
        address: SocketAddr,
        slot: &ConnectionSlot,
    ) {
        let Ok(Ok(1)) = timeout(HEAD_TIMEOUT, stream.peek(&mut [0])).await else { return };
        slot.mark_started();
        // It may become a WebSocket, whose small messages must not wait for each other.
        let _ = stream.set_nodelay(true);
        let Some(tls) = &self.tls else { return self.answer(stream, address, slot).await };
        match timeout(HEAD_TIMEOUT, tls.accept(stream)).await {
            Ok(Ok(stream)) => self.answer(stream, address, slot).await,
            Ok(Err(error)) => tracing::debug!(%error, "an HTTPS handshake failed"),
            Err(_) => tracing::debug!("an HTTPS handshake took too long"),
        }
    }

    async fn answer(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        address: SocketAddr,
        slot: &ConnectionSlot,
    ) {
        let service = service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(address));
            let answer = slot.begin_request().then(|| self.service.call(request));
            async move {
                let Some(answer) = answer else {
                    let why = "too many requests from this address";
                    self.record_refusal(&self.metrics.http_over_share, address.ip(), why);
                    let refusal = (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "1")], why);
                    return Ok(closing(refusal.into_response()));
                };
                answer.await.map(closing)
            }
        });
        // An upgrade ends this exchange, which frees the slot. The socket lives on with the route.
        let exchange = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIMEOUT)
            .max_buf_size(MAX_HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        if !matches!(timeout(DEADLINE, exchange).await, Ok(Ok(()))) {
            tracing::debug!("an HTTP client was too slow, or broke off");
        }
    }

    fn record_refusal(&self, counter: &Counter, address: IpAddr, cause: &str) {
        counter.increment(1);
        if let Some(unlogged) = self.log.allows(Instant::now()) {
            tracing::warn!(%address, cause, unlogged, "turned an HTTP client away");
        }
    }
}

/// A connection has one request. hyper's own setting for that would spoil an upgrade's header.
fn closing(mut response: Response) -> Response {
    response.headers_mut().entry(CONNECTION).or_insert(HeaderValue::from_static("close"));
    response
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn an_ipv6_listener_takes_ipv4_too() {
        let worker = crate::worker::Worker::start("test".to_owned()).unwrap();
        // Like `[::]`, this address has IPv4 clients only if the socket is dual-stack.
        let mapped = (Ipv4Addr::LOCALHOST.to_ipv6_mapped(), 0).into();
        let (address, _listener) = worker.prepare(|| bind(mapped)).unwrap();
        std::net::TcpStream::connect((Ipv4Addr::LOCALHOST, address.port())).unwrap();
    }
}
