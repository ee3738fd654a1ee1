//! Decides when a port's socket is read: at each packet, or by polling when there are many peers.

use std::{
    future::poll_fn,
    io,
    task::Poll,
    time::{Duration, Instant},
};

use tokio::{io::Interest, net::UdpSocket, task::yield_now, time::sleep};

use crate::{FineTimers, Port};

/// With this many connections, waking for each packet costs more than polling.
const POLLING_PEERS: usize = 16;
/// The time between polls. The runtime's timer adds up to a millisecond.
const POLL_PERIOD: Duration = Duration::from_millis(2);
/// One read stops after this long for each connection, plus `SPARE_TIME`, so that a flood cannot
/// hold the thread.
const TIME_PER_PEER: Duration = Duration::from_micros(4);
const SPARE_TIME: Duration = Duration::from_micros(500);

impl Port {
    /// Sorts what has arrived into the connections' mailboxes, and tells whether more may be left.
    /// It does not wait for another thread that is at the port.
    pub fn read(&self) -> bool {
        let deadline = Instant::now() + SPARE_TIME + TIME_PER_PEER * *self.peers.borrow() as u32;
        loop {
            match self.read_batch() {
                Some(true) if Instant::now() < deadline => {}
                Some(has_more) => return has_more,
                None => return true,
            }
        }
    }

    /// Never ends.
    pub async fn keep_reading(&self) {
        let _timers = FineTimers::hold();
        loop {
            if *self.peers.borrow() < POLLING_PEERS
                && let Err(error) = self.read_at_each_packet().await
            {
                tracing::trace!(%error, "cannot watch a UDP socket, so it is polled");
            }
            if self.read() { yield_now().await } else { sleep(POLL_PERIOD).await }
        }
    }

    /// Runs until there are enough peers to poll. The system wakes a thread for each packet while a
    /// socket is registered, awaited or not, so it is a copy that is registered.
    async fn read_at_each_packet(&self) -> io::Result<()> {
        let copies = self.socket.copies().map(|it| UdpSocket::from_std(it?));
        let copies = copies.collect::<io::Result<Vec<_>>>()?;
        while *self.peers.borrow() < POLLING_PEERS {
            let readable = poll_fn(|cx| {
                let mut polls = copies.iter().map(|it| it.poll_recv_ready(cx).map_ok(|()| it));
                polls.find(Poll::is_ready).unwrap_or(Poll::Pending)
            });
            let readable = readable.await?;
            let read = || if self.read() { Ok(()) } else { Err(io::ErrorKind::WouldBlock.into()) };
            if readable.try_io(Interest::READABLE, read).is_ok() {
                yield_now().await;
            }
        }
        Ok(())
    }
}
