//! A named thread with a single-threaded runtime.

use std::thread::{self, JoinHandle};

use tokio::{
    runtime::{Builder, Runtime},
    sync::watch,
};

use crate::StartError;

/// Built on the caller's thread, so that whatever can fail fails before anything runs.
pub(crate) struct Worker(Option<Runtime>);

impl Worker {
    pub fn new() -> Result<Self, StartError> {
        let runtime = Builder::new_current_thread().enable_all().build();
        Ok(Self(Some(runtime.map_err(StartError::system("start a runtime"))?)))
    }

    /// Runs `make`, with the sockets and tasks that it creates belonging to this worker.
    pub fn prepare<T>(&self, make: impl FnOnce() -> T) -> T {
        let _context = self.0.as_ref().map(Runtime::enter);
        make()
    }

    /// Runs `work` to its end. However it ends, `stop` is raised, so a server never half runs.
    pub fn spawn<T: Send + 'static>(
        mut self,
        name: &str,
        stop: watch::Sender<bool>,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<JoinHandle<Option<T>>, StartError> {
        let run = move || {
            let _raised_on_exit = RaiseOnDrop(stop);
            self.0.take().map(|runtime| runtime.block_on(work))
        };
        let thread = thread::Builder::new().name(name.to_owned()).spawn(run);
        thread.map_err(StartError::system("start a thread"))
    }
}

impl Drop for Worker {
    /// A plain drop panics inside another runtime, which is where a failed start may happen.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

struct RaiseOnDrop(watch::Sender<bool>);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.send_replace(true);
    }
}
