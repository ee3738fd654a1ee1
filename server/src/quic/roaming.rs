//! Lets a connection's driver move to its room's thread.
//!
//! quinn starts the driver where the connection is accepted, before its room is known. Left there,
//! one thread would encrypt and send for every room.

use std::{
    io,
    net::UdpSocket,
    pin::Pin,
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

use quinn::{AsyncTimer, AsyncUdpSocket, Runtime, TokioRuntime};
use tokio::{runtime::Handle, sync::oneshot};

/// Takes the runtime that a task is to go on in.
pub(super) type Mover = oneshot::Sender<Handle>;

#[derive(Debug, Default)]
pub(crate) struct Roaming {
    latest: Mutex<Option<Mover>>,
}

impl Roaming {
    /// That of the task last started. `Incoming::accept` starts the driver before it returns.
    pub(super) fn latest(&self) -> Option<Mover> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Runtime for Roaming {
    fn spawn(&self, mut task: Pin<Box<dyn Future<Output = ()> + Send>>) {
        let (mover, moved) = oneshot::channel::<Handle>();
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(mover);
        tokio::spawn(async move {
            tokio::select! {
                biased;
                Ok(home) = moved => drop(home.spawn(task)),
                () = &mut task => {}
            }
        });
    }

    fn new_timer(&self, at: Instant) -> Pin<Box<dyn AsyncTimer>> {
        TokioRuntime.new_timer(at)
    }

    fn wrap_udp_socket(&self, socket: UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        TokioRuntime.wrap_udp_socket(socket)
    }

    fn now(&self) -> Instant {
        TokioRuntime.now()
    }
}
