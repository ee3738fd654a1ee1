//! A thread for blocking disk I/O, so that no room waits for the disk.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    time::Duration,
};

use crate::{StartError, worker::spawn_thread};

type Job = Box<dyn FnOnce() + Send>;

/// Runs jobs in order. Callers bound how many wait.
#[derive(Clone)]
pub(crate) struct IoWorker(mpsc::Sender<Job>);

impl IoWorker {
    pub fn start(name: &str) -> Result<Self, StartError> {
        let (sender, jobs) = mpsc::channel::<Job>();
        let work = || jobs.into_iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)));
        spawn_thread(name, work).map(|_| Self(sender))
    }

    pub fn submit(&self, job: impl FnOnce() + Send + 'static) {
        let _ = self.0.send(Box::new(job));
    }

    /// Blocks until the jobs submitted so far are done, and says whether that was in time.
    pub fn flush(&self, patience: Duration) -> bool {
        let (done, wait) = mpsc::channel();
        self.submit(move || _ = done.send(()));
        wait.recv_timeout(patience).is_ok()
    }
}
