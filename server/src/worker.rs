//! A named thread with a single-threaded runtime.

use std::{
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use tokio::{
    runtime::{Builder, Handle},
    sync::{Notify, oneshot, watch},
    task::yield_now,
};

use crate::StartError;

/// Dropping it drops its tasks, and waits for its thread.
pub(crate) struct Worker {
    pub home: Home,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// How other threads give a worker tasks.
#[derive(Clone)]
pub(crate) struct Home {
    pub runtime: Handle,
    pub idle: Idle,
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
    pub fn start(name: String) -> Result<Self, StartError> {
        let (idle, (tell, built), (stop, stopped)) =
            (Idle::default(), mpsc::channel(), oneshot::channel());
        let Idle(waiters) = idle.clone();
        let run = move || {
            let mut builder = Builder::new_current_thread();
            match builder.enable_all().on_thread_park(move || waiters.notify_waiters()).build() {
                Ok(runtime) => {
                    let _ = tell.send(Ok(runtime.handle().clone()));
                    let _ = runtime.block_on(stopped);
                    runtime.shutdown_background();
                }
                Err(error) => _ = tell.send(Err(error)),
            }
        };
        let thread = thread::Builder::new().name(name).spawn(run);
        let thread = thread.map_err(StartError::system("start a thread"))?;
        let runtime = built.recv().map_err(StartError::system("start a thread"))?;
        let runtime = runtime.map_err(StartError::system("start a runtime"))?;
        Ok(Self { home: Home { runtime, idle }, running: Some((stop, thread)) })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl Home {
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use tokio::net::UdpSocket;

    use super::*;

    #[test]
    fn idle_comes_only_after_a_slow_reader_has_emptied_its_socket() {
        const PACKETS: usize = 100;
        let worker = Worker::start("test".to_owned()).unwrap();
        let idle = worker.home.idle.clone();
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
        let (tell, read) = mpsc::channel();
        worker.home.runtime.spawn(async move { tell.send(work.await) });
        assert_eq!(read.recv(), Ok(PACKETS));
    }
}
