//! A session whose connection has a thread of its own, which keeps it alive whatever the game does.

use std::{
    any::Any,
    io, mem,
    sync::mpsc::{self, TryRecvError},
    thread::{self, JoinHandle},
    time::Duration,
};

use gavel_cache::Cache;
use gavel_protocol::Input;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::{Closed, Session, Status, Update};
use crate::{
    ClientConfig, ClientCore, ClientStatus,
    quic::{ConnectError, Dialer, LevelCache, QuicClient, Target, Transport, Trust, resolve},
};

/// At most one waits, because whoever sends one waits for its answer.
type Job = Box<dyn FnOnce(&mut QuicClient) + Send>;

/// Where a server is.
#[derive(Clone, Debug)]
pub enum Address {
    /// Its HTTP address, from which the rest is found.
    Url(String, Transport),
    /// Its host and its UDP port.
    Quic(String, u16, Trust),
}

/// The client has panicked, with this message.
#[derive(Debug, thiserror::Error)]
#[error("the library panicked: {0}")]
pub struct Panicked(String);

impl Panicked {
    /// From what the panic was caught with.
    pub fn new(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        Self(owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause given").into())
    }
}

enum Progress {
    Joining,
    Joined,
    Failed(Closed),
}

/// A client for an engine that has no async runtime. Dropping it leaves the game, and waits for
/// its thread to end.
pub struct NativeClient {
    pub session: Session,
    jobs: Option<UnboundedSender<Job>>,
    news: mpsc::Receiver<Progress>,
    progress: Progress,
    transport: Option<Transport>,
    thread: Option<JoinHandle<()>>,
}

impl NativeClient {
    /// Starts to join, and returns at once. Levels are kept in `cache`.
    pub fn join(address: Address, config: ClientConfig, cache: Cache) -> io::Result<Self> {
        let (jobs, inbox) = unbounded_channel();
        let (tell, news) = mpsc::channel();
        let thread = thread::Builder::new().name("gavel-client".into()).spawn(move || {
            if let Err(error) = run(address, config, cache, inbox, &tell) {
                let _ = tell.send(Progress::Failed(error.into()));
            }
        })?;
        let (session, jobs, thread) = (Session::default(), Some(jobs), Some(thread));
        Ok(Self { session, jobs, news, progress: Progress::Joining, transport: None, thread })
    }

    /// [`Session::update`].
    pub fn update(&mut self) -> Result<Update, Panicked> {
        let update = self.with(Session::update)?;
        let Progress::Failed(closed) = &self.progress else { return Ok(update) };
        Ok(Update { status: Status::Closed, closed: Some(closed.clone()), ..update })
    }

    /// The one in use at the last call, if it was connected.
    pub fn transport(&self) -> Option<Transport> {
        self.transport
    }

    /// Runs `job` with the core and the time, between two packets, and waits for it. Until the
    /// server has let the client in, the core is one that is joining.
    pub fn with<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Session, &mut ClientCore, Duration) -> T + Send + 'static,
    ) -> Result<T, Panicked> {
        if matches!(self.progress, Progress::Joining) {
            match self.news.try_recv() {
                Ok(progress) => self.progress = progress,
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return Err(self.cause_of_death()),
            }
        }
        let (Progress::Joined, Some(jobs)) = (&self.progress, &self.jobs) else {
            let joining = &mut ClientCore::new(ClientConfig::new(""));
            return Ok(job(&mut self.session, joining, Duration::ZERO));
        };
        let (mut session, (reply, answer)) = (mem::take(&mut self.session), mpsc::sync_channel(1));
        // A job that is never run is dropped, which ends the wait.
        let _ = jobs.send(Box::new(move |client| {
            let now = client.now();
            let result = job(&mut session, client.core_mut(), now);
            let _ = reply.send((session, client.transport(), result));
        }));
        let result;
        (self.session, self.transport, result) =
            answer.recv().map_err(|_| self.cause_of_death())?;
        Ok(result)
    }

    fn cause_of_death(&mut self) -> Panicked {
        let payload = self.thread.take().and_then(|thread| thread.join().err());
        Panicked::new(payload.as_deref().unwrap_or(&()))
    }
}

impl Drop for NativeClient {
    fn drop(&mut self) {
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl From<ConnectError> for Closed {
    fn from(error: ConnectError) -> Self {
        match &error {
            ConnectError::Closed(close) => close.into(),
            _ => {
                Self { reason: error.key(), sentence: error.sentence(), detail: error.to_string() }
            }
        }
    }
}

fn run(
    address: Address,
    mut config: ClientConfig,
    cache: Cache,
    mut jobs: UnboundedReceiver<Job>,
    tell: &mpsc::Sender<Progress>,
) -> Result<(), ConnectError> {
    let levels = LevelCache::new(cache);
    config.levels = levels.known();
    let mut core = ClientCore::new(config);
    // Until its first frame a core asks to be woken for each command, which nobody here would give.
    core.frame(Input::default(), Duration::ZERO);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| ConnectError::Setup(error.to_string()))?.block_on(async {
        let dialer = match address {
            Address::Url(url, transport) => Dialer::for_url(&url, transport)?,
            Address::Quic(host, port, trust) => Dialer::new(find(host, port, trust).await?)?,
        };
        let joined = tokio::select! {
            joined = join(&dialer, core) => Some(joined),
            _ = jobs.recv() => None,
        };
        match joined {
            Some(Ok(client)) => {
                let _ = tell.send(Progress::Joined);
                serve(client, jobs, &levels).await;
            }
            Some(Err(error)) => _ = tell.send(Progress::Failed(error.into())),
            None => {}
        }
        dialer.finish().await;
        Ok(())
    })
}

async fn find(host: String, port: u16, trust: Trust) -> Result<Target, ConnectError> {
    let address = (resolve(&host).await?[0], port).into();
    Ok(Target::new(address, host, trust))
}

async fn join(dialer: &Dialer, core: ClientCore) -> Result<QuicClient, ConnectError> {
    let mut client = dialer.connect(core).await?;
    while *client.core().status() == ClientStatus::Joining {
        client.exchange().await.map_err(ConnectError::Closed)?;
    }
    Ok(client)
}

/// Goes on after the connection has ended, as the last view stays readable.
async fn serve(mut client: QuicClient, mut jobs: UnboundedReceiver<Job>, levels: &LevelCache) {
    let mut is_open = true;
    loop {
        if let Some(level) = client.core().level() {
            levels.keep(level);
        }
        tokio::select! {
            exchanged = client.exchange(), if is_open => is_open = exchanged.is_ok(),
            job = jobs.recv() => match job {
                Some(job) => job(&mut client),
                None => return,
            },
        }
    }
}
