//! A named thread with a single-threaded runtime.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use tokio::{
    runtime::{Builder, Runtime},
    sync::{Notify, watch},
    task::yield_now,
};

use crate::StartError;

/// Built on the caller's thread, so that whatever can fail fails before anything runs.
pub(crate) struct Worker {
    runtime: Option<Runtime>,
    idle: Idle,
}

/// Tells a task when all the others on its thread have nothing to do.
#[derive(Clone, Default)]
pub(crate) struct Idle(Arc<Notify>);

impl Idle {
    pub async fn wait(&self) {
        // Yielding makes the runtime ask the system which sockets are ready.
        yield_now().await;
        self.0.notified().await;
    }
}

impl Worker {
    pub fn new() -> Result<Self, StartError> {
        let idle = Idle::default();
        let Idle(waiters) = idle.clone();
        let runtime = Builder::new_current_thread()
            .enable_all()
            .on_thread_park(move || waiters.notify_waiters())
            .build()
            .map_err(StartError::system("start a runtime"))?;
        Ok(Self { runtime: Some(runtime), idle })
    }

    pub fn idle(&self) -> Idle {
        self.idle.clone()
    }

    /// Runs `make`, with the sockets and tasks that it creates belonging to this worker.
    pub fn prepare<T>(&self, make: impl FnOnce() -> T) -> T {
        let _context = self.runtime.as_ref().map(Runtime::enter);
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
            self.runtime.take().map(|runtime| runtime.block_on(work))
        };
        let thread = thread::Builder::new().name(name.to_owned()).spawn(run);
        thread.map_err(StartError::system("start a thread"))
    }
}

impl Drop for Worker {
    /// A plain drop panics inside another runtime, which is where a failed start may happen.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use tokio::net::UdpSocket;

    use super::*;

    #[test]
    fn idle_comes_only_after_a_slow_reader_has_emptied_its_socket() {
        const PACKETS: usize = 100;
        let worker = Worker::new().unwrap();
        let idle = worker.idle();
        let work = async move {
            let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
            let sender = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
            sender.connect(socket.local_addr().unwrap()).unwrap();
            let read = Arc::new(AtomicUsize::new(0));
            let count = read.clone();
            tokio::spawn(async move {
                while socket.recv(&mut [0]).await.is_ok() {
                    count.fetch_add(1, Relaxed);
                    yield_now().await;
                }
            });
            idle.wait().await;
            (0..PACKETS).for_each(|_| assert_eq!(sender.send(&[0]).unwrap(), 1));
            // Delivery is the system's affair, and need not be over when `send` returns.
            while read.load(Relaxed) == 0 {
                yield_now().await;
            }
            idle.wait().await;
            read.load(Relaxed)
        };
        let task = async { tokio::spawn(work).await.unwrap() };
        let thread = worker.spawn("test", watch::Sender::new(false), task).unwrap();
        assert_eq!(thread.join().unwrap(), Some(PACKETS));
    }
}
