//! Results that the webhook has yet to accept. Each is a file, so a restart loses none.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use super::{id_of, schedule::RetrySchedule, webhook::PostResult};
use crate::{
    StartError,
    data_folder::{create_privately, list_if_there, read_if_there, write_privately},
    metrics::Metrics,
    worker::spawn_thread,
};

pub(super) const FOLDER: &str = "outbox";
pub(super) const REFUSED_FOLDER: &str = "outbox-refused";
/// How often the folders are read, for what an operator has put there or taken away.
const SCAN_PERIOD: Duration = Duration::from_secs(2);
/// This much of what waits is also kept in memory, in case the folder is deleted.
const MAX_CACHED_BYTES: usize = 16 << 20;
/// This many doubtful answers count as a refusal.
const MAX_DOUBTS: u32 = 7;

/// Posts a body under an id. It blocks.
pub(super) type Post = Arc<dyn Fn(&str, &str) -> PostResult + Send + Sync>;

#[derive(Clone)]
pub(super) struct Outbox {
    pub post: Post,
    folder: PathBuf,
    messages: Sender<Message>,
    /// Results that wait, or are on their way to the dispatcher.
    count: Arc<AtomicUsize>,
}

enum Message {
    Added(String),
    Answered(String, PostResult),
    Expedite,
    /// Try each once more, answer, and end.
    Finish {
        is_last_chance: bool,
        done: Sender<()>,
    },
}

/// Runs on one thread, and gives each post another.
struct Dispatcher {
    outbox: Outbox,
    refused_folder: PathBuf,
    metrics: Arc<Metrics>,
    origin: Instant,
    schedule: RetrySchedule,
    bodies: HashMap<String, Arc<str>>,
    cached_bytes: usize,
    doubts: HashMap<String, u32>,
    /// Those whose files have yet to leave the outbox, and whether each was refused.
    pending_removal: HashMap<String, bool>,
    /// Its share of [`Outbox::count`].
    counted: usize,
}

pub(super) fn path_in(folder: &Path, id: &str) -> PathBuf {
    folder.join(format!("{id}.json"))
}

pub(super) fn ids_in(folder: &Path) -> io::Result<HashSet<String>> {
    let id = |path: &PathBuf| Some(path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned());
    Ok(list_if_there(folder)?.iter().filter_map(id).collect())
}

impl Outbox {
    pub fn start(data: &Path, post: Post, metrics: Arc<Metrics>) -> Result<Self, StartError> {
        let (messages, inbox) = mpsc::channel();
        // It is not empty until the first scan says so.
        let outbox = Self { post, folder: data.join(FOLDER), messages, count: Arc::new(1.into()) };
        let dispatcher = Dispatcher {
            outbox: outbox.clone(),
            refused_folder: data.join(REFUSED_FOLDER),
            metrics,
            origin: Instant::now(),
            schedule: RetrySchedule::default(),
            bodies: HashMap::new(),
            cached_bytes: 0,
            doubts: HashMap::new(),
            pending_removal: HashMap::new(),
            counted: 1,
        };
        // On a full disk a file can still be moved, but no folder made.
        let _ = create_privately(&outbox.folder).and(create_privately(&dispatcher.refused_folder));
        spawn_thread("gavel-webhook", move || dispatcher.run(&inbox))?;
        Ok(outbox)
    }

    /// Tells it of a new file in its folder.
    pub fn added(&self, id: &str) {
        self.count.fetch_add(1, SeqCst);
        let _ = self.messages.send(Message::Added(id.to_owned()));
    }

    pub fn is_empty(&self) -> bool {
        self.count.load(SeqCst) == 0
    }

    pub fn expedite(&self) {
        let _ = self.messages.send(Message::Expedite);
    }

    /// Blocks until each has been tried once more, and then ends the dispatcher.
    pub fn finish(&self, is_last_chance: bool, limit: Duration) {
        let (done, wait) = mpsc::channel();
        let _ = self.messages.send(Message::Finish { is_last_chance, done });
        let _ = wait.recv_timeout(limit);
    }

    /// The results in its folder.
    pub fn bodies(&self) -> impl Iterator<Item = String> {
        let ids = ids_in(&self.folder).unwrap_or_default().into_iter();
        ids.filter_map(|id| fs::read_to_string(path_in(&self.folder, &id)).ok())
    }
}

impl Dispatcher {
    fn run(mut self, inbox: &Receiver<Message>) {
        let (mut scan_at, mut finisher) = (Duration::ZERO, None::<Sender<()>>);
        loop {
            if self.now() >= scan_at {
                let began = self.now();
                let _ = self.scan();
                // A huge backlog is read less often.
                scan_at = self.now() + SCAN_PERIOD.max((self.now() - began) * 20);
            }
            while let Some(id) = self.schedule.begin(self.now()) {
                self.begin_post(id);
            }
            self.publish_count();
            let now = self.now();
            if let Some(done) = finisher.take_if(|_| self.schedule.is_idle(now)) {
                return done.send(()).unwrap_or_default();
            }
            let wake_at = self.schedule.next_at(now).map_or(scan_at, |at| at.min(scan_at));
            match inbox.recv_timeout(wake_at.saturating_sub(now)) {
                Ok(Message::Added(id)) => {
                    self.counted += 1;
                    // A scan may have found it first, and it may have gone since.
                    if !self.pending_removal.contains_key(&id)
                        && !matches!(self.body(&id), Ok(None))
                    {
                        self.schedule.add_new(&id);
                    }
                }
                Ok(Message::Answered(id, answer)) => self.end_post(id, answer),
                Ok(Message::Expedite) => self.schedule.expedite(self.now(), false),
                Ok(Message::Finish { is_last_chance, done }) => {
                    self.schedule.expedite(self.now(), is_last_chance);
                    finisher = Some(done);
                }
                Err(_) => {}
            }
        }
    }

    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn path(&self, id: &str) -> PathBuf {
        path_in(&self.outbox.folder, id)
    }

    fn publish_count(&mut self) {
        let count = self.schedule.count();
        self.metrics.results_waiting.set(count as f64);
        // Adding first keeps it from passing through zero.
        self.outbox.count.fetch_add(count, SeqCst);
        self.outbox.count.fetch_sub(std::mem::replace(&mut self.counted, count), SeqCst);
    }

    fn scan(&mut self) -> io::Result<()> {
        for (id, is_refused) in std::mem::take(&mut self.pending_removal) {
            self.remove_file(id, is_refused);
        }
        let ids = ids_in(&self.outbox.folder)?;
        for id in &ids {
            if !self.schedule.contains(id) && !self.pending_removal.contains_key(id) {
                let due = self.path(id).metadata().and_then(|it| it.modified()).ok();
                let deferred = due.and_then(|it| it.duration_since(SystemTime::now()).ok());
                self.schedule.add_old(id, self.now(), deferred);
            }
        }
        let refused = ids_in(&self.refused_folder).unwrap_or_default();
        self.metrics.results_refused.set(refused.len() as f64);
        for (id, body) in self.bodies.iter().filter(|(id, _)| !ids.contains(*id)) {
            if !refused.contains(id) {
                write_privately(&self.path(id), body.as_bytes())?;
                tracing::warn!(id, "a waiting result was deleted, and has been written again");
            }
        }
        Ok(())
    }

    /// None if it no longer waits: an operator has set it aside, or it is gone.
    fn body(&mut self, id: &str) -> io::Result<Option<Arc<str>>> {
        let path = self.path(id);
        if let Some(body) = self.bodies.get(id) {
            let is_set_aside = !path.exists() && path_in(&self.refused_folder, id).exists();
            return Ok((!is_set_aside).then(|| body.clone()));
        }
        let Some(text) = read_if_there(&path)? else { return Ok(None) };
        let body: Arc<str> = text.trim().into();
        id_of(body.as_bytes()).ok_or(io::ErrorKind::InvalidData)?;
        if self.cached_bytes + body.len() <= MAX_CACHED_BYTES {
            self.cached_bytes += body.len();
            self.bodies.insert(id.to_owned(), body.clone());
        }
        Ok(Some(body))
    }

    fn begin_post(&mut self, id: String) {
        let started = self.body(&id).and_then(|body| {
            let Some(body) = body else { return Ok(false) };
            let (outbox, id) = (self.outbox.clone(), id.clone());
            let post = move || {
                // An operator may have named the file otherwise.
                let answer = (outbox.post)(&id_of(body.as_bytes()).unwrap_or_default(), &body);
                let _ = outbox.messages.send(Message::Answered(id, answer));
            };
            thread::Builder::new().name("gavel-post".to_owned()).spawn(post).map(|_| true)
        });
        match started {
            Ok(true) => {}
            Ok(false) => self.forget(&id),
            // An operator may be in the middle of writing it.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let cause = "its file does not hold a result".to_owned();
                self.end_post(id, PostResult::Doubtful(cause));
            }
            Err(error) => self.end_post(id, PostResult::Failed(error.to_string(), None)),
        }
    }

    fn end_post(&mut self, id: String, answer: PostResult) {
        let is_doubtful = matches!(answer, PostResult::Doubtful(_));
        let doubts = self.doubts.entry(id.clone()).or_default();
        *doubts += u32::from(is_doubtful);
        match answer {
            PostResult::Delivered => {
                self.remove_file(id, false);
                self.metrics.posts_delivered.increment(1);
            }
            PostResult::Doubtful(cause) if *doubts < MAX_DOUBTS => self.retry(&id, &cause, None),
            PostResult::Failed(cause, retry_after) => self.retry(&id, &cause, retry_after),
            PostResult::Refused(cause) | PostResult::Doubtful(cause) => {
                let result = self.body(&id).ok().flatten().unwrap_or_default();
                let file = path_in(&self.refused_folder, &id);
                tracing::error!(id, cause, file = %file.display(), result = &*result, "the webhook refused a result for good; it is set aside");
                if !self.path(&id).exists() {
                    let _ = write_privately(&file, result.as_bytes());
                }
                self.remove_file(id, true);
                self.metrics.posts_refused.increment(1);
                self.metrics.results_refused.increment(1);
            }
        }
    }

    fn retry(&mut self, id: &str, cause: &str, retry_after: Option<Duration>) {
        let pause = self.schedule.retry(id, self.now(), retry_after);
        // The file's time carries the backend's wish across a restart.
        if retry_after.is_some() {
            let file = File::options().write(true).open(self.path(id));
            let _ = file.and_then(|it| it.set_modified(SystemTime::now() + pause));
        }
        self.metrics.posts_failed.increment(1);
        let seconds = pause.as_secs();
        tracing::warn!(
            id,
            cause,
            seconds,
            "the webhook did not take a result; it will be sent again"
        );
    }

    /// If the file cannot be moved or deleted, the next scan tries again.
    fn remove_file(&mut self, id: String, is_refused: bool) {
        self.forget(&id);
        let (path, refused) = (self.path(&id), path_in(&self.refused_folder, &id));
        if is_refused {
            let _ = create_privately(&self.refused_folder);
            // A rename onto another link to the same file would do nothing.
            let _ = path.exists().then(|| fs::remove_file(&refused));
            let _ = fs::rename(&path, &refused);
        } else {
            let _ = (fs::remove_file(&path), fs::remove_file(&refused));
        }
        if !matches!(path.try_exists(), Ok(false)) {
            self.pending_removal.insert(id, is_refused);
        }
    }

    fn forget(&mut self, id: &str) {
        self.schedule.remove(id);
        self.doubts.remove(id);
        self.cached_bytes -= self.bodies.remove(id).map_or(0, |it| it.len());
    }
}
