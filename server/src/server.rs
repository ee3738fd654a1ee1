//! A running server: threads for its rooms, one for HTTP, and I/O workers for the disk.
//!
//! The first of the rooms' threads also makes handshakes, and reads the UDP socket between ticks.
//! Each room decrypts, encrypts and sends its own packets.

use std::{
    net::SocketAddr,
    sync::{Arc, mpsc},
    time::{Duration, Instant, SystemTime},
};

use gavel_protocol::TickRate;
use gavel_quic::Port;
use gavel_sim::{Game, Source};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::{
    Access, AdminToken, Crashed, Reloader, Rooms, ServerConfig, StartError,
    access::Bans,
    admin::Admin,
    agones::Agones,
    certificate::CurrentCertificate,
    data_folder::DataFolder,
    http::{Listeners, Page, PublicRoutes},
    join_auth::JoinAuth,
    journal::JournalStore,
    metrics::Registry,
    quic::{self, Acceptor, Admission},
    rooms::FirstGame,
    storage::Storage,
    worker::Worker,
};

/// How long a stopping server stays to repeat a close that was lost.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// How long it waits for its rooms' last tick. Only one that is stuck takes so long.
const LAST_TICK_TIMEOUT: Duration = Duration::from_secs(10);
const SETTLED_POLL: Duration = Duration::from_millis(20);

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
    rooms: Rooms,
    has_failed: watch::Sender<bool>,
    /// None once it has stopped.
    port: Option<Arc<Port>>,
    /// The first reads the socket, so it must end last.
    workers: Vec<Worker>,
    storage: Storage,
    _agones: Option<Agones>,
}

impl Server {
    /// Under Agones, how long a server whose match is over waits for a webhook that is down.
    pub const WEBHOOK_GRACE: Duration = Duration::from_secs(600);

    /// Binds its ports, restores the rooms that were running, and starts ticking. `game` is the
    /// first room's, and must be what `source` loads as. Several servers can share a process.
    pub fn start(
        source: &Source,
        game: Arc<Game>,
        config: ServerConfig,
    ) -> Result<Self, StartError> {
        Self::start_with(FirstGame::Loaded(source, &game), config)
    }

    /// As [`Server::start`], for when the first room's game does not load. Each journal holds its
    /// room's game, so rooms go on all the same. If none has to, it fails with
    /// [`StartError::NothingToRestore`].
    pub fn restore(tick_rate: TickRate, config: ServerConfig) -> Result<Self, StartError> {
        let restores = config.journals.is_some_and(|it| it.restore) && config.agones_port.is_none();
        let journals =
            config.data_dir.as_ref().filter(|_| restores).map(|it| it.join(JournalStore::FOLDER));
        if !journals.is_some_and(|it| JournalStore::has_running(&it)) {
            return Err(StartError::NothingToRestore);
        }
        Self::start_with(FirstGame::Broken(tick_rate), config)
    }

    fn start_with(game: FirstGame, config: ServerConfig) -> Result<Self, StartError> {
        if matches!(config.access, Access::Local)
            && !config.listen.ip().to_canonical().is_loopback()
        {
            return Err(StartError::Unguarded { address: config.listen });
        }
        let names = (0..config.threads.get()).map(|index| format!("gavel-rooms-{index}"));
        let mut workers = names.map(Worker::start).collect::<Result<Vec<_>, _>>()?;
        let threads: Vec<_> = workers.iter().map(|it| it.handle.clone()).collect();
        let (play, web) = (threads[0].clone(), Worker::start("gavel-http".to_owned())?);

        // Ports come before the folder: a second server must not touch the first one's.
        let (quic_addr, udp) = quic::bind(config.listen)
            .map(|socket| (socket.address(), socket))
            .map_err(|cause| StartError::listen("QUIC", config.listen, cause))?;
        let registry = Arc::new(Registry::new());
        let listeners = web.handle.prepare(|| Listeners::bind(&config, &registry))?;
        let page = Page::new(config.web_dir.as_deref(), Some(quic_addr.port()))?;
        let folder = config.data_dir.as_deref().map(DataFolder::lock).transpose()?;
        let certificate = CurrentCertificate::obtain(&config, &registry, SystemTime::now())?;
        let admin_token = AdminToken::obtain(&config.admin.token)?;
        admin_token.check_for(config.admin.http.unwrap_or(config.http))?;
        let bans = Arc::new(Bans::open(folder.as_ref())?);
        let (mut storage, records, reset_key) = Storage::open(folder, &config, &bans, &registry)?;
        let port = quic::open(udp, certificate.clone(), &config.limits, reset_key)?;

        let rooms = Rooms::new(
            config.clone(),
            threads,
            port.clone(),
            registry.clone(),
            bans.clone(),
            records,
        );
        let agones = |port| Agones::start(port, &config, &rooms, certificate.clone());
        let begun = rooms.begin(game);
        let begun = begun.and_then(|it| Ok((it, config.agones_port.map(agones).transpose()?)));
        let (reloader, agones) = begun.inspect_err(|_| {
            // Rooms that were restored meanwhile must be there for the next start.
            wait_on(&workers[0], rooms.stop(true));
            storage.finish();
        })?;
        let admission =
            Admission::new(&config.limits, config.room.max_players, registry.connections());
        let private =
            Admin::new(admin_token.clone(), rooms.clone(), bans.clone(), &config.first_room);
        let private = private.into_router().merge(registry.router(port.clone()));
        let (http_addr, admin_addr) = (listeners.public_addr, listeners.admin_addr);
        let (has_page, is_https) = (page.is_playable(), config.https.is_some());
        let site = PublicRoutes {
            quic: quic_addr,
            needs_token: matches!(config.access, Access::Tokens(_)),
            certificate: certificate.clone(),
            page,
            rooms: rooms.clone(),
            admission: admission.clone(),
        };
        let acceptor = Acceptor {
            admission,
            port: port.clone(),
            handshake_timeout: config.limits.handshake_timeout,
            hello_timeout: config.room.hello_timeout,
            join_auth: JoinAuth { rooms: rooms.clone(), access: config.access, bans },
            metrics: registry.accept_metrics(),
            refusals: Default::default(),
        };

        let (has_failed, fresh) = (watch::Sender::new(false), certificate.clone());
        play.keep_running(&has_failed, acceptor.run());
        let reader = port.clone();
        play.keep_running(&has_failed, async move { reader.keep_reading().await });
        web.handle.keep_running(&has_failed, listeners.serve(site, private));
        web.handle.keep_running(&has_failed, async move { fresh.keep_fresh().await });
        web.handle.keep_running(&has_failed, async move { registry.run_upkeep_loop().await });
        rooms.serve();
        workers.push(web);
        Ok(Self {
            quic_addr,
            http_addr,
            admin_addr,
            admin_token,
            certificate,
            has_page,
            is_https,
            reloader,
            rooms,
            has_failed,
            port: Some(port),
            workers,
            storage,
            _agones: agones,
        })
    }

    /// The bound QUIC address, with the real port.
    pub fn quic_addr(&self) -> SocketAddr {
        self.quic_addr
    }

    /// The bound HTTP address, with the real port.
    pub fn http_addr(&self) -> SocketAddr {
        self.http_addr
    }

    /// Where `/admin` and `/metrics` are. Unless they were given an address, that is
    /// [`Server::http_addr`] if it is on loopback, and else a free port of loopback.
    pub fn admin_addr(&self) -> SocketAddr {
        self.admin_addr
    }

    /// The token in use, given or generated.
    pub fn admin_token(&self) -> &AdminToken {
        &self.admin_token
    }

    /// The certificate hash for clients to pin. It changes when the certificate is renewed.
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

    /// Gives the first room other versions of its game, from any thread.
    pub fn reloader(&self) -> Reloader {
        self.reloader.clone()
    }

    pub fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    /// Resolves if the server can no longer work, which only an internal fault causes.
    pub async fn failed(&self) {
        let _ = self.has_failed.subscribe().wait_for(|&it| it).await;
    }

    /// From this call on it is not ready, seats nobody new and opens no room. Each room stops when
    /// no match is being played in it. Resolves when all have, and their results are written and
    /// posted.
    pub fn drain(&self) -> impl Future<Output = ()> + use<> {
        self.stop_rooms(false)
    }

    /// As [`Server::drain`], but stops each room after its next tick. It is for a server whose disk
    /// ends with it, and which may be killed meanwhile, so results that have to wait are logged.
    pub fn halt(&self) -> impl Future<Output = ()> + use<> {
        self.stop_rooms(true)
    }

    fn stop_rooms(&self, at_once: bool) -> impl Future<Output = ()> + use<> {
        let (rooms, stopped) = (self.rooms.clone(), self.rooms.stop(at_once));
        // On the server's own runtime, as the caller's need have no timers.
        let settled = self.workers[0].handle.runtime.spawn(async move {
            stopped.await;
            let mut log_at = at_once.then(|| Instant::now() + CLOSE_TIMEOUT);
            while !rooms.are_results_settled() {
                if log_at.take_if(|at| Instant::now() >= *at).is_some() {
                    rooms.log_waiting_results();
                }
                sleep(SETTLED_POLL).await;
            }
        });
        async move { drop(settled.await) }
    }

    /// Checkpoints every room, and closes every client with the reason. Blocks for about two
    /// seconds, or longer for a slow disk or webhook. It fails if a result is then only in the log.
    pub fn stop(mut self) -> Result<(), Crashed> {
        self.shut_down()
    }

    fn shut_down(&mut self) -> Result<(), Crashed> {
        let Some(port) = self.port.take() else { return Ok(()) };
        let had_failed = *self.has_failed.borrow();
        let (stopped, code) =
            (self.rooms.stop(true), quic::close_code(self.rooms.shutdown_reason()));
        let is_done = wait_on(&self.workers[0], async move {
            stopped.await;
            let _ = timeout(CLOSE_TIMEOUT, port.close(code)).await;
        });
        let lost_results = self.storage.finish();
        while let Some(worker) = self.workers.pop() {
            // A thread that is stuck would never be joined.
            if !is_done {
                std::mem::forget(worker);
            }
        }
        if had_failed || !is_done || lost_results > 0 {
            Err(Crashed { lost_results })
        } else {
            Ok(())
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.shut_down();
    }
}

/// Blocks until `work` is done, and says whether that was in time.
fn wait_on(worker: &Worker, work: impl Future<Output = ()> + Send + 'static) -> bool {
    let (done, wait) = mpsc::channel();
    worker.handle.runtime.spawn(async move {
        work.await;
        done.send(())
    });
    wait.recv_timeout(LAST_TICK_TIMEOUT).is_ok()
}
