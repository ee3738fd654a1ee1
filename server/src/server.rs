//! A running server: threads for its rooms, one for HTTP, and I/O workers for the disk.
//!
//! The first of the rooms' threads also makes handshakes, and reads the UDP socket between ticks.
//! Each room decrypts, encrypts and sends its own packets. WebSockets are run by the HTTP thread.

use std::{
    net::SocketAddr,
    sync::{Arc, mpsc},
    time::{Duration, Instant, SystemTime},
};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::{
    Access, AdminToken, Crashed, Reloader, Rooms, ServerConfig, StartError,
    access::Bans,
    admin,
    agones::Agones,
    certificate::CurrentCertificate,
    context::ServerContext,
    data_folder::DataFolder,
    http::{Listeners, Page, PublicRoutes},
    journal::JournalStore,
    metrics::Metrics,
    net::{Acceptor, Admission, WebSockets, quic},
    random,
    results::Results,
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
    http_addr: SocketAddr,
    admin_addr: SocketAddr,
    admin_token: AdminToken,
    has_page: bool,
    reloader: Reloader,
    rooms: Rooms,
    has_failed: watch::Sender<bool>,
    /// The first reads the socket, so it must end last. There are none once it has stopped.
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
        let folder = config.data_dir.as_ref().filter(|_| config.restores());
        if !folder.is_some_and(|it| JournalStore::has_running(&it.join(JournalStore::FOLDER))) {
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
        let web = Worker::start("gavel-http".to_owned())?;

        // Ports come before the folder: a second server must not touch the first one's.
        let udp = quic::bind(config.listen)
            .map_err(|cause| StartError::listen("QUIC", config.listen, cause))?;
        let metrics = Metrics::new();
        let listeners = web.prepare(|| Listeners::bind(&config, &metrics))?;
        let page = Page::new(config.web_dir.as_deref(), Some(udp.address().port()))?;
        let folder = config.data_dir.as_deref().map(DataFolder::lock).transpose()?;
        let certificate = CurrentCertificate::new(
            CurrentCertificate::QUIC,
            config.certificate.clone(),
            config.renew_certificate_after,
            &metrics,
            SystemTime::now(),
        )?;
        let admin_token = AdminToken::obtain(&config.admin.token)?;
        admin_token.check_for(config.admin.http.unwrap_or(config.http))?;
        let bans = Arc::new(Bans::open(folder.as_ref())?);
        let reset_key = folder.as_ref().map_or_else(random::bytes, DataFolder::reset_key)?;
        let mut storage = Storage::open(folder, &config, &bans, &metrics)?;
        let port = quic::open(udp, certificate.clone(), &config.limits, reset_key)?;
        let connections = metrics.connections.clone();
        let admission = Admission::new(&config.limits, config.room.max_players, connections);
        let rooms = Rooms::new(Arc::new(ServerContext {
            threads: workers.iter().map(|it| it.runtime.clone()).collect(),
            port: port.clone(),
            certificate: certificate.clone(),
            http_port: listeners.public_addr.port(),
            websockets: WebSockets::new(admission.max_total, config.limits.rooms),
            admission,
            bans,
            journals: storage.journals.clone(),
            results: storage.results.clone(),
            metrics: metrics.clone(),
            config,
        }));

        let agones = || rooms.context.config.agones_port.map(|port| Agones::start(port, &rooms));
        let begun = rooms.begin(game).and_then(|it| Ok((it, agones().transpose()?)));
        let (reloader, agones) = begun.inspect_err(|_| {
            // Rooms that were restored meanwhile must be there for the next start.
            wait_on(&workers[0], rooms.stop(true));
            storage.finish();
        })?;
        let private = admin::router(admin_token.clone(), rooms.clone());
        let private = private.merge(metrics.clone().router(port.clone()));
        let (http_addr, admin_addr) = (listeners.public_addr, listeners.admin_addr);
        let has_page = page.is_playable();
        let acceptor = Acceptor::new(rooms.clone());
        let site = PublicRoutes { page, rooms: rooms.clone(), acceptor: acceptor.clone() };

        let has_failed = watch::Sender::new(false);
        keep_running(&workers[0], &has_failed, quic::accept_all(acceptor));
        keep_running(&workers[0], &has_failed, async move { port.keep_reading().await });
        keep_running(&web, &has_failed, listeners.serve(site, private));
        keep_running(&web, &has_failed, certificate.keep_fresh());
        keep_running(&web, &has_failed, metrics.run_upkeep_loop());
        rooms.serve();
        workers.push(web);
        Ok(Self {
            http_addr,
            admin_addr,
            admin_token,
            has_page,
            reloader,
            rooms,
            has_failed,
            workers,
            storage,
            _agones: agones,
        })
    }

    /// The bound QUIC address, with the real port.
    pub fn quic_addr(&self) -> SocketAddr {
        self.rooms.context.port.socket.address()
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
        self.rooms.context.certificate.sha256()
    }

    /// Whether [`Server::http_addr`] speaks HTTPS. An admin address of its own never does.
    pub fn is_https(&self) -> bool {
        self.rooms.context.config.https.is_some()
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
        let settled = self.workers[0].runtime.spawn(async move {
            stopped.await;
            let mut log_at = at_once.then(|| Instant::now() + CLOSE_TIMEOUT);
            while !rooms.are_results_settled() {
                if log_at.take_if(|at| Instant::now() >= *at).is_some() {
                    rooms.context.results.iter().for_each(Results::log_waiting);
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
        let Some(first) = self.workers.first() else { return Ok(()) };
        let (had_failed, context) = (*self.has_failed.borrow(), self.rooms.context.clone());
        let (stopped, code) = (self.rooms.stop(true), quic::close_code(context.shutdown_reason()));
        let is_done = wait_on(first, async move {
            stopped.await;
            let closed =
                async { tokio::join!(context.port.close(code), context.websockets.close()) };
            let _ = timeout(CLOSE_TIMEOUT, closed).await;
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

/// However `work` ends, `has_failed` is raised, so a server never half runs.
fn keep_running(
    worker: &Worker,
    has_failed: &watch::Sender<bool>,
    work: impl Future<Output = ()> + Send + 'static,
) {
    let (task, has_failed) = (worker.runtime.spawn(work), has_failed.clone());
    worker.runtime.spawn(async move {
        let _ = task.await;
        has_failed.send_replace(true);
    });
}

/// Blocks until `work` is done, and says whether that was in time.
fn wait_on(worker: &Worker, work: impl Future<Output = ()> + Send + 'static) -> bool {
    let (done, wait) = mpsc::channel();
    worker.runtime.spawn(async move {
        work.await;
        done.send(())
    });
    wait.recv_timeout(LAST_TICK_TIMEOUT).is_ok()
}
