//! Requests to a server's HTTP address: for `/info`, and for a WebSocket.

use std::{
    future::pending,
    io,
    net::IpAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use gavel_protocol::websocket::PATH;
use http_body_util::{BodyExt, Limited};
use hyper::{
    Request, Response, StatusCode,
    body::{Bytes, Incoming},
    client::conn::http1,
    header::{
        CONNECTION, HOST, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
        USER_AGENT,
    },
    upgrade::Upgraded,
};
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;
use tungstenite::handshake::{client::generate_key, derive_accept_key};

use super::{
    ConnectError, ServerInfo,
    error::clean,
    hosts,
    race::race,
    trust::{self, SystemRoots},
    url::ServerUrl,
};

const INFO: &str = "/info";
const MAX_BODY_BYTES: usize = 256 << 10;
const MAX_HEAD_BYTES: usize = 64 << 10;

pub(super) struct Site {
    pub url: ServerUrl,
    pub roots: SystemRoots,
    tls: OnceLock<TlsConnector>,
}

/// An answer's head, and what followed it.
type Answer = Response<Rest>;

enum Rest {
    Body(Bytes),
    Upgraded(Upgraded),
}

impl Site {
    pub fn new(url: &str) -> Result<Self, ConnectError> {
        Ok(Self {
            url: ServerUrl::parse(url)?,
            roots: SystemRoots::default(),
            tls: OnceLock::new(),
        })
    }

    pub async fn resolve(&self) -> Result<Vec<IpAddr>, ConnectError> {
        hosts::resolve(&self.url.host).await
    }

    /// Also gives the address that answered.
    pub async fn info(
        &self,
        addresses: &[IpAddr],
        patience: Duration,
    ) -> Result<(ServerInfo, IpAddr), ConnectError> {
        let (answer, address) = self.get(INFO, &[], addresses, patience).await?;
        match (answer.status(), answer.body()) {
            (StatusCode::OK, Rest::Body(json)) => {
                let other = || self.unreachable(INFO, "what answers there is not a Gavel server");
                Ok((ServerInfo::parse(json).ok_or_else(other)??, address))
            }
            (StatusCode::TOO_MANY_REQUESTS, _) => Err(ConnectError::Refused),
            (status, _) => Err(self.unreachable(INFO, format_args!("the answer is {status}"))),
        }
    }

    /// Gives the socket, once it speaks WebSocket.
    pub async fn upgrade(
        &self,
        address: IpAddr,
        patience: Duration,
    ) -> Result<TokioIo<Upgraded>, ConnectError> {
        let key = generate_key();
        let headers = [
            (CONNECTION, "Upgrade"),
            (UPGRADE, "websocket"),
            (SEC_WEBSOCKET_VERSION, "13"),
            (SEC_WEBSOCKET_KEY, &key),
        ];
        let (head, rest) = self.get(PATH, &headers, &[address], patience).await?.0.into_parts();
        let accept = derive_accept_key(key.as_bytes());
        let is_accepted = head.headers.get(SEC_WEBSOCKET_ACCEPT).is_some_and(|it| *it == accept);
        match (head.status, rest) {
            (_, Rest::Upgraded(socket)) if is_accepted => Ok(TokioIo::new(socket)),
            (StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE, _) => {
                Err(ConnectError::Refused)
            }
            (status, Rest::Body(why)) if status.is_client_error() => {
                let why = String::from_utf8_lossy(&why);
                Err(ConnectError::Forbidden(clean(format!("{status}: {why}"))))
            }
            (status, _) => Err(self.unreachable(PATH, format_args!("the answer is {status}"))),
        }
    }

    async fn get(
        &self,
        route: &str,
        headers: &[(hyper::header::HeaderName, &str)],
        addresses: &[IpAddr],
        patience: Duration,
    ) -> Result<(Answer, IpAddr), ConnectError> {
        let request = Request::get(format!("{}{route}", self.url.base))
            .header(HOST, &self.url.authority)
            .header(USER_AGENT, concat!("gavel/", env!("CARGO_PKG_VERSION")));
        let request = headers.iter().fold(request, |it, (name, value)| it.header(name, *value));
        let request = request.body(String::new()).map_err(ConnectError::setup)?;
        let connect = async |address: IpAddr| {
            let socket = TcpStream::connect((address, self.url.port)).await;
            let socket = socket.and_then(|it| it.set_nodelay(true).map(|()| it));
            Ok((socket.map_err(|error| self.unreachable(route, error))?, address))
        };
        let attempts = Vec::from_iter(addresses.iter().map(|&it| connect(it)));
        let asking = async {
            let (socket, address) = race(attempts, hosts::HEAD_START).await?;
            let answer = if self.url.is_https {
                let name = self.url.host.clone().try_into().map_err(ConnectError::setup)?;
                let secured = self.tls()?.connect(name, socket).await;
                exchange(secured.map_err(|error| self.explain_tls(route, &error))?, request).await
            } else {
                exchange(socket, request).await
            };
            Ok((answer.map_err(|error| self.unreachable(route, error))?, address))
        };
        timeout(patience, asking)
            .await
            .unwrap_or_else(|_| Err(self.unreachable(route, "no answer")))
    }

    fn tls(&self) -> Result<&TlsConnector, ConnectError> {
        if let Some(tls) = self.tls.get() {
            return Ok(tls);
        }
        let config = trust::https_config(&self.roots)?;
        Ok(self.tls.get_or_init(|| Arc::new(config).into()))
    }

    fn explain_tls(&self, route: &str, error: &io::Error) -> ConnectError {
        match error.get_ref().and_then(|it| it.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(why)) => {
                ConnectError::Untrusted(clean(why.to_string()))
            }
            _ => self.unreachable(route, error),
        }
    }

    fn unreachable(&self, route: &str, cause: impl ToString) -> ConnectError {
        ConnectError::Unreachable { url: self.url.of(route), cause: cause.to_string() }
    }
}

async fn exchange(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    request: Request<String>,
) -> Result<Answer, Box<dyn std::error::Error + Send + Sync>> {
    let handshake =
        http1::Builder::new().max_buf_size(MAX_HEAD_BYTES).handshake(TokioIo::new(socket));
    let (mut sender, connection) = handshake.await?;
    let read = async {
        let mut answer: Response<Incoming> = sender.send_request(request).await?;
        let upgraded = hyper::upgrade::on(&mut answer);
        let (head, body) = answer.into_parts();
        let rest = match head.status {
            StatusCode::SWITCHING_PROTOCOLS => Rest::Upgraded(upgraded.await?),
            _ => Rest::Body(Limited::new(body, MAX_BODY_BYTES).collect().await?.to_bytes()),
        };
        Ok(Response::from_parts(head, rest))
    };
    // However the connection ends, the request learns of it.
    let drive = async {
        let _ = connection.with_upgrades().await;
        pending().await
    };
    tokio::select! {
        answer = read => answer,
        never = drive => never,
    }
}
