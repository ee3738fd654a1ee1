//! Serves HTTP within fixed bounds of connections, memory and time.

use std::{collections::VecDeque, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;

const MAX_CONNECTIONS: usize = 128;
const MAX_HEAD_BYTES: usize = 16 << 10;
/// For the TLS handshake, and again for the head of a connection's one request.
const PATIENCE: Duration = Duration::from_secs(5);
/// For the request and its answer, which may be the browser client on a slow line.
const DEADLINE: Duration = Duration::from_secs(60);
/// An accept error, such as having no file descriptor left, tends to repeat at once.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

pub(crate) async fn serve(listener: TcpListener, router: Router, tls: Option<TlsAcceptor>) {
    let mut open: VecDeque<JoinHandle<()>> = VecDeque::new();
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                tracing::warn!(%error, "cannot accept an HTTP connection");
                sleep(ACCEPT_BACKOFF).await;
                continue;
            }
        };
        open.retain(|task| !task.is_finished());
        // The oldest gives way, not the newest, or idle connections could lock out a health probe.
        if open.len() == MAX_CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        open.push_back(tokio::spawn(greet(stream, router.clone(), tls.clone())));
        tokio::task::yield_now().await;
    }
}

async fn greet(stream: TcpStream, router: Router, tls: Option<TlsAcceptor>) {
    let Some(tls) = tls else { return answer(stream, router).await };
    match timeout(PATIENCE, tls.accept(stream)).await {
        Ok(Ok(stream)) => answer(stream, router).await,
        Ok(Err(error)) => tracing::debug!(%error, "an HTTPS handshake failed"),
        Err(_) => tracing::debug!("an HTTPS handshake took too long"),
    }
}

async fn answer(stream: impl AsyncRead + AsyncWrite + Unpin, router: Router) {
    let exchange = http1::Builder::new()
        .keep_alive(false)
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    if !matches!(timeout(DEADLINE, exchange).await, Ok(Ok(()))) {
        tracing::debug!("an HTTP client was too slow, or broke off");
    }
}
