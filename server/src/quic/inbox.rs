//! One connection's datagrams, from their arrival until the next tick.

use bytes::{Buf, Bytes};
use metrics::Counter;
use quinn::Connection;
use tokio::{
    sync::mpsc::{self, error::TrySendError},
    time::Instant,
};

/// Each connection has its own, so a flood pushes out nobody else's. An honest client sends one a
/// tick, and each repeats what the ones before it said.
const CAPACITY: usize = 64;

/// The time of arrival matters: clients set their clocks by how early their commands come.
pub(super) struct Inbox(mpsc::Receiver<(Instant, Bytes)>);

impl Inbox {
    /// Fills until the connection ends. Nothing waits on it, so filling it wakes nobody.
    /// A datagram must begin with `header`, which is taken off.
    pub fn open(connection: Connection, header: &'static [u8], dropped: Counter) -> Self {
        let (sender, receiver) = mpsc::channel(CAPACITY);
        tokio::spawn(async move {
            while let Ok(mut datagram) = connection.read_datagram().await {
                if !datagram.starts_with(header) {
                    dropped.increment(1);
                    continue;
                }
                datagram.advance(header.len());
                match sender.try_send((Instant::now(), datagram)) {
                    Ok(()) => {}
                    Err(TrySendError::Full(_)) => dropped.increment(1),
                    Err(TrySendError::Closed(_)) => break,
                }
            }
        });
        Self(receiver)
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (Instant, Bytes)> {
        std::iter::from_fn(|| self.0.try_recv().ok()).take(CAPACITY)
    }
}
