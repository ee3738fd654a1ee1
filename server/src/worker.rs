//! A named thread with a single-threaded runtime.

use std::{
    sync::mpsc,
    thread::{self, JoinHandle},
};

use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};

use crate::StartError;

/// Dropping it drops its tasks, and waits for its thread.
pub(crate) struct Worker {
    pub runtime: Handle,
    _stop: oneshot::Sender<()>,
    _thread: OwnedThread,
}

/// Dropping it waits for the thread, so declare what stops the thread before it.
pub(crate) struct OwnedThread(Option<JoinHandle<()>>);

impl Worker {
    pub fn start(name: String) -> Result<Self, StartError> {
        let ((tell, built), (stop, stopped)) = (mpsc::channel(), oneshot::channel());
        let run = move || match Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                let _ = tell.send(Ok(runtime.handle().clone()));
                let _ = runtime.block_on(stopped);
                runtime.shutdown_background();
            }
            Err(error) => _ = tell.send(Err(error)),
        };
        let thread = OwnedThread::spawn(&name, run)?;
        let runtime = built.recv().map_err(StartError::system("start a thread"))?;
        let runtime = runtime.map_err(StartError::system("start a runtime"))?;
        Ok(Self { runtime, _stop: stop, _thread: thread })
    }

    /// Runs `make`, with the sockets and tasks that it creates belonging to this worker.
    pub fn prepare<T>(&self, make: impl FnOnce() -> T) -> T {
        let _context = self.runtime.enter();
        make()
    }
}

pub(crate) fn spawn_thread(
    name: &str,
    run: impl FnOnce() + Send + 'static,
) -> Result<JoinHandle<()>, StartError> {
    thread::Builder::new()
        .name(name.to_owned())
        .spawn(run)
        .map_err(StartError::system("start a thread"))
}

impl OwnedThread {
    pub fn spawn(name: &str, run: impl FnOnce() + Send + 'static) -> Result<Self, StartError> {
        spawn_thread(name, run).map(|it| Self(Some(it)))
    }
}

impl Drop for OwnedThread {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}
