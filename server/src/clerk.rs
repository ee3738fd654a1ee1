//! A thread that waits for the disk, so that no room has to.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::StartError;

type Job = Box<dyn FnOnce() + Send>;

/// Does jobs in order. Those who give them bound how many wait.
#[derive(Clone)]
pub(crate) struct Clerk(mpsc::Sender<Job>);

impl Clerk {
    pub fn start(name: &str) -> Result<Self, StartError> {
        let (sender, jobs) = mpsc::channel::<Job>();
        let work = || jobs.into_iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)));
        let thread = thread::Builder::new().name(name.to_owned()).spawn(work);
        thread.map(|_| Self(sender)).map_err(StartError::system("start a thread"))
    }

    pub fn give(&self, job: impl FnOnce() + Send + 'static) {
        let _ = self.0.send(Box::new(job));
    }

    /// Blocks until the jobs given so far are done, and says whether that was in time.
    pub fn catch_up(&self, patience: Duration) -> bool {
        let (done, wait) = mpsc::channel();
        self.give(move || _ = done.send(()));
        wait.recv_timeout(patience).is_ok()
    }
}
