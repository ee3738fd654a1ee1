//! A running server: one thread for QUIC and the room, and one for HTTP.
//!
//! The room shares its thread with quinn, so that no packet crosses between threads.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant, SystemTime},
};

use axum::Router;
use gavel_protocol::{CloseReason, PROTOCOL_VERSION};
use gavel_sim::{Game, World};
use quinn::Endpoint;
use ring::rand::SystemRandom;
use tokio::sync::{mpsc, watch};
use tokio_rustls::TlsAcceptor;

use crate::{
    AdminToken, Crashed, Reloader, ServerConfig, StartError,
    admin::{self, Admin, AdminRoom, Desk},
    certificate::CurrentCertificate,
    core::ServerCore,
    http::{self, Identity, Page, Site},
    meters::Registry,
    navigation::Meshes,
    quic::{self, Acceptor, Admission, Links},
    room::Room,
    schedule::Schedule,
    status::Status,
    worker::{Idle, Worker},
};

/// How long a stopping server stays to repeat a close that was lost.
const FAREWELL: Duration = Duration::from_secs(1);
/// What the admin API calls the one room.
const ROOM: &str = "main";

/// A server on threads of its own. Dropping it stops it, as [`Server::stop`] does.
pub struct Server {
    quic_addr: SocketAddr,
    http_addr: SocketAddr,
    admin_addr: SocketAddr,
    admin_token: AdminToken,
    certificate: Arc<CurrentCertificate>,
    has_page: bool,
    is_https: bool,
    reloader: Reloader,
    stop: watch::Sender<bool>,
    threads: Vec<JoinHandle<Option<Result<(), Crashed>>>>,
}

impl Server {
    /// Binds both ports and starts ticking. Several servers can share a process.
    pub fn start(game: Arc<Game>, config: ServerConfig) -> Result<Self, StartError> {
        let (registry, play, web) = (Registry::new(), Worker::new()?, Worker::new()?);
        let (desk, bell) = admin::desk();
        let (acceptor, room) = build_room(game.clone(), &config, &registry, play.idle(), desk)?;
        // Ports come before the certificate: a second server must not touch the first one's folder.
        let (quic_addr, udp) = quic::bind(config.listen)
            .and_then(|socket| Ok((socket.local_addr()?, socket)))
            .map_err(|cause| StartError::listen("QUIC", config.listen, cause))?;
        let (http_addr, tcp) = web
            .prepare(|| bind_http(config.http))
            .map_err(|cause| StartError::listen("HTTP", config.http, cause))?;
        let bind_admin = |address| {
            web.prepare(|| bind_http(address))
                .map_err(|it| StartError::listen("admin HTTP", address, it))
        };
        let (admin_addr, admin_tcp) = config.admin.http.map(bind_admin).transpose()?.unzip();
        let page = Page::new(config.web_dir.as_deref(), quic_addr.port())?;
        let tls = config.https.as_ref().map(http::tls_acceptor).transpose()?;
        let certificate = CurrentCertificate::obtain(&config, SystemTime::now())?;
        let endpoint = play.prepare(|| quic::open(udp, certificate.clone(), &config.limits))?;
        let admin_token = AdminToken::obtain(&config.admin.token)?;

        let (stop, has_page) = (watch::Sender::new(false), page.is_playable());
        let reloader = room.reloader.clone();
        room.status.set_game(&game);
        let rooms = [AdminRoom::new(ROOM, bell, reloader.clone(), config.admin.loader)];
        let private = Admin::new(admin_token.clone(), rooms).into_router().merge(registry.router());
        let admin_addr = admin_addr.unwrap_or(http_addr);
        let mut server = Self {
            quic_addr,
            http_addr,
            admin_addr,
            admin_token,
            is_https: tls.is_some(),
            certificate,
            has_page,
            reloader,
            stop,
            threads: Vec::new(),
        };
        let identity = server.identity(&game);
        let (status, admission) = (room.status.clone(), acceptor.admission.clone());
        let certificate = server.certificate.clone();
        let site = Site { identity, certificate, page, status, admission };

        let work = run_game(endpoint, acceptor, room, server.stop.clone());
        server.threads.push(play.spawn("gavel-room", server.stop.clone(), work)?);
        let work =
            run_http((tcp, tls), site, (admin_tcp, private), registry, server.stop.subscribe());
        server.threads.push(web.spawn("gavel-http", server.stop.clone(), work)?);
        Ok(server)
    }

    /// The bound QUIC address, with the real port.
    pub fn quic_addr(&self) -> SocketAddr {
        self.quic_addr
    }

    /// The bound HTTP address, with the real port.
    pub fn http_addr(&self) -> SocketAddr {
        self.http_addr
    }

    /// Where `/admin` and `/metrics` are: [`Server::http_addr`], unless they have their own.
    pub fn admin_addr(&self) -> SocketAddr {
        self.admin_addr
    }

    /// The token in use, given or generated.
    pub fn admin_token(&self) -> &AdminToken {
        &self.admin_token
    }

    /// The certificate hash for clients to pin. It changes when a generated certificate is renewed.
    pub fn cert_sha256(&self) -> [u8; 32] {
        self.certificate.sha256()
    }

    /// Whether [`Server::http_addr`] speaks HTTPS. An admin address of its own never does.
    pub fn is_https(&self) -> bool {
        self.is_https
    }

    /// Whether `/` is a browser client: the embedded one, or a given folder.
    pub fn has_page(&self) -> bool {
        self.has_page
    }

    /// Gives the room other versions of its game, from any thread.
    pub fn reloader(&self) -> Reloader {
        self.reloader.clone()
    }

    /// Resolves if the server stops by itself, which only an internal fault causes.
    pub async fn failed(&self) {
        let _ = self.stop.subscribe().wait_for(|&stop| stop).await;
    }

    /// Closes every client with the shutdown reason. Blocks for about two seconds at most.
    pub fn stop(mut self) -> Result<(), Crashed> {
        self.join()
    }

    fn join(&mut self) -> Result<(), Crashed> {
        self.stop.send_replace(true);
        let ends: Vec<_> = self.threads.drain(..).map(JoinHandle::join).collect();
        if ends.iter().all(|end| matches!(end, Ok(Some(Ok(()))))) { Ok(()) } else { Err(Crashed) }
    }

    fn identity(&self, game: &Game) -> Identity {
        Identity {
            version: env!("CARGO_PKG_VERSION"),
            protocol: PROTOCOL_VERSION,
            quic_port: self.quic_addr.port(),
            table: game.rules().table().to_owned(),
            tick_rate: game.rules().tick_rate().hz(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.join();
    }
}

fn bind_http(address: SocketAddr) -> io::Result<(SocketAddr, tokio::net::TcpListener)> {
    let listener = TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    Ok((listener.local_addr()?, tokio::net::TcpListener::from_std(listener)?))
}

fn build_room(
    game: Arc<Game>,
    config: &ServerConfig,
    registry: &Registry,
    idle: Idle,
    desk: Desk,
) -> Result<(Acceptor, Room), StartError> {
    let seed = config.seed.map_or_else(random_seed, Ok)?;
    let mut settings = config.room.clone();
    settings.brain_seed = seed;
    let max_players = settings.max_players;
    let admission = Admission::new(&config.limits, max_players);
    let (door, arrivals) = mpsc::unbounded_channel();
    let meshes = Meshes::new(config.meshes.clone(), settings.fill > 0);
    let core = ServerCore::new(World::new(Arc::clone(&game), seed), settings)?;
    let room = Room {
        core: core.with_nav(meshes.of(&game)),
        reloader: Reloader::new(game.rules().tick_rate(), registry.failed_reloads(), meshes),
        schedule: Schedule::new(game.rules().tick_rate()),
        idle,
        desk,
        links: Links::new(registry.link_meters()),
        arrivals,
        status: Arc::new(Status::new(Instant::now(), max_players)),
        meters: registry.room_meters(admission.clone()),
    };
    let acceptor = Acceptor {
        admission,
        handshake_timeout: config.limits.handshake_timeout,
        arrivals: door,
        meters: registry.accept_meters(),
    };
    Ok((acceptor, room))
}

fn random_seed() -> Result<u64, StartError> {
    let bytes = ring::rand::generate(&SystemRandom::new());
    Ok(u64::from_le_bytes(bytes.map_err(StartError::system("draw a random seed"))?.expose()))
}

async fn run_game(
    endpoint: Endpoint,
    acceptor: Acceptor,
    room: Room,
    stop: watch::Sender<bool>,
) -> Result<(), Crashed> {
    // As a task, the room takes its turn in the same queue as quinn's drivers.
    let mut room = tokio::spawn(room.run(stop.subscribe()));
    let end = tokio::select! {
        end = &mut room => end.map_err(|_| Crashed),
        () = acceptor.run(endpoint.clone()) => Err(Crashed),
    };
    endpoint.close(quic::close_code(CloseReason::Shutdown), b"");
    let _ = tokio::time::timeout(FAREWELL, endpoint.wait_idle()).await;
    end
}

async fn run_http(
    (listener, tls): (tokio::net::TcpListener, Option<TlsAcceptor>),
    site: Site,
    (admin_listener, private): (Option<tokio::net::TcpListener>, Router),
    registry: Registry,
    mut stop: watch::Receiver<bool>,
) -> Result<(), Crashed> {
    let certificate = site.certificate.clone();
    let (public, apart) = match admin_listener {
        Some(listener) => (site.into_router(), Some(http::serve(listener, private, None))),
        None => (site.into_router().merge(private), None),
    };
    tokio::select! {
        () = http::serve(listener, public, tls) => Err(Crashed),
        () = certificate.keep_fresh() => Err(Crashed),
        Some(()) = async { apart?.await; Some(()) } => Err(Crashed),
        () = registry.keep_up() => Err(Crashed),
        _ = stop.wait_for(|&stop| stop) => Ok(()),
    }
}
