//! The thread that owns a client's connection, and keeps it alive whatever the caller is doing.

use std::{
    net::ToSocketAddrs,
    sync::mpsc::{self, TryRecvError},
    thread::{self, JoinHandle},
    time::Duration,
};

use gavel_cache::Cache;
use gavel_client_sim::{
    ClientConfig, ClientCore, ClientStatus,
    quic::{ConnectError, Dialer, LevelCache, QuicClient, Target, Trust},
};
use gavel_protocol::{Close, Input};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::error::{Error, GAVEL_ERROR_SYSTEM};

/// At most one waits, because whoever sends one waits for its answer.
type Job = Box<dyn FnOnce(&mut QuicClient) + Send>;

/// Where to connect, and as whom.
pub(crate) struct Plan {
    pub host: String,
    pub port: u16,
    pub trust: Trust,
    pub config: ClientConfig,
    pub cache: Cache,
}

/// Why there is no connection.
#[derive(Clone)]
pub(crate) struct Ending {
    pub reason: &'static str,
    pub message: String,
}

impl Ending {
    fn new(reason: &'static str, message: impl ToString) -> Self {
        Self { reason, message: message.to_string() }
    }
}

impl From<&Close> for Ending {
    fn from(close: &Close) -> Self {
        Self::new(close.reason.key(), close)
    }
}

impl From<ConnectError> for Ending {
    fn from(error: ConnectError) -> Self {
        let reason = match &error {
            ConnectError::Closed(close) => return close.into(),
            ConnectError::WrongCertificate => "wrong_certificate",
            ConnectError::NoRoots | ConnectError::Untrusted(_) => "untrusted",
            ConnectError::Refused => "refused",
            ConnectError::NoAnswer(_) => "no_answer",
            ConnectError::Setup(_) => "setup",
        };
        Self::new(reason, error)
    }
}

#[derive(Clone)]
pub(crate) enum Progress {
    Joining,
    Joined,
    Failed(Ending),
}

/// Dropping it leaves the game, and waits for the thread to end.
pub(crate) struct Link {
    jobs: Option<UnboundedSender<Job>>,
    news: mpsc::Receiver<Progress>,
    progress: Progress,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    pub fn start(plan: Plan) -> Result<Self, Error> {
        let (jobs, inbox) = unbounded_channel();
        let (tell, news) = mpsc::channel();
        let thread = thread::Builder::new().name("gavel-client".into()).spawn(move || {
            if let Err(ending) = run(plan, inbox, &tell) {
                let _ = tell.send(Progress::Failed(ending));
            }
        });
        let thread = thread.map_err(|error| {
            Error::new(GAVEL_ERROR_SYSTEM, format!("cannot start a thread: {error}"))
        })?;
        Ok(Self { jobs: Some(jobs), news, progress: Progress::Joining, thread: Some(thread) })
    }

    /// Never waits.
    pub fn progress(&mut self) -> Result<Progress, Error> {
        if matches!(self.progress, Progress::Joining) {
            match self.news.try_recv() {
                Ok(progress) => self.progress = progress,
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return Err(self.cause_of_death()),
            }
        }
        Ok(self.progress.clone())
    }

    /// Runs `job` on the thread, between two packets, and waits for it.
    pub fn ask<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut QuicClient) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (Progress::Joined, Some(jobs)) = (&self.progress, &self.jobs) else {
            return Err(Error::not_playing());
        };
        let (reply, answer) = mpsc::sync_channel(1);
        // A job that is never run is dropped, which ends the wait.
        let _ = jobs.send(Box::new(move |client| _ = reply.send(job(client))));
        answer.recv().map_err(|_| self.cause_of_death())
    }

    fn cause_of_death(&mut self) -> Error {
        let payload = self.thread.take().and_then(|thread| thread.join().err());
        payload.map_or_else(Error::after_panic, |payload| Error::panic(&*payload))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn run(
    Plan { host, port, trust, mut config, cache }: Plan,
    mut jobs: UnboundedReceiver<Job>,
    tell: &mpsc::Sender<Progress>,
) -> Result<(), Ending> {
    let unknown =
        |cause: String| Ending::new("unknown_host", format!("cannot find {host}: {cause}"));
    let found = (&*host, port).to_socket_addrs().map_err(|error| unknown(error.to_string()))?;
    // Servers listen on IPv4 unless told otherwise.
    let address = found.min_by_key(|address| address.is_ipv6());
    let address = address.ok_or_else(|| unknown("it has no address".into()))?;

    let levels = LevelCache::new(cache);
    config.levels = levels.known();
    let mut core = ClientCore::new(config);
    // Until its first frame a core asks to be woken for each command, which nobody here would give.
    core.frame(Input::default(), Duration::ZERO);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Ending::new("setup", error))?.block_on(async {
        let dialer = Dialer::new(Target::new(address, host, trust))?;
        let joined = tokio::select! {
            joined = join(&dialer, core) => Some(joined),
            _ = jobs.recv() => None,
        };
        match joined {
            Some(Ok(client)) => {
                let _ = tell.send(Progress::Joined);
                serve(client, jobs, &levels).await;
            }
            Some(Err(ending)) => _ = tell.send(Progress::Failed(ending)),
            None => {}
        }
        dialer.finish().await;
        Ok(())
    })
}

async fn join(dialer: &Dialer, core: ClientCore) -> Result<QuicClient, Ending> {
    let mut client = dialer.connect(core).await?;
    while *client.core().status() == ClientStatus::Joining {
        client.exchange().await.map_err(|close| Ending::from(&close))?;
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
