//! A named thread with a single-threaded runtime.

use std::{
    sync::mpsc,
    thread::{self, JoinHandle},
};

use tokio::{
    runtime::{Builder, Handle},
    sync::{oneshot, watch},
};

use crate::StartError;

/// Dropping it drops its tasks, and waits for its thread.
pub(crate) struct Worker {
    pub handle: WorkerHandle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// How other threads give a worker tasks.
#[derive(Clone)]
pub(crate) struct WorkerHandle {
    pub runtime: Handle,
}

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
        let thread = spawn_thread(&name, run)?;
        let runtime = built.recv().map_err(StartError::system("start a thread"))?;
        let runtime = runtime.map_err(StartError::system("start a runtime"))?;
        Ok(Self { handle: WorkerHandle { runtime }, running: Some((stop, thread)) })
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

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl WorkerHandle {
    /// Runs `make`, with the sockets and tasks that it creates belonging to this worker.
    pub fn prepare<T>(&self, make: impl FnOnce() -> T) -> T {
        let _context = self.runtime.enter();
        make()
    }

    /// However `work` ends, `has_failed` is raised, so a server never half runs.
    pub fn keep_running(
        &self,
        has_failed: &watch::Sender<bool>,
        work: impl Future<Output = ()> + Send + 'static,
    ) {
        let (task, has_failed) = (self.runtime.spawn(work), has_failed.clone());
        self.runtime.spawn(async move {
            let _ = task.await;
            has_failed.send_replace(true);
        });
    }
}
