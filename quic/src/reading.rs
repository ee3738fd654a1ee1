//! When a port's socket is read.

use std::{io, time::Duration};

use quinn_udp::BATCH_SIZE;
use tokio::{io::Interest, net::UdpSocket, task::yield_now, time::sleep};

use crate::Port;

/// With so many connections, waking for each packet costs more than looking now and then.
const CROWD: usize = 16;
/// Between such looks. The runtime's timer adds up to a millisecond.
const LOOK_PERIOD: Duration = Duration::from_millis(2);
/// Reading stops after so many packets for each connection and these besides, so that a flood
/// cannot hold the thread.
const PACKETS_PER_PEER: usize = 4;
const SPARE_PACKETS: usize = 128;

impl Port {
    /// Sorts what has arrived into the connections' mailboxes, and tells whether more may be left.
    pub fn read(&self) -> bool {
        let most = *self.peers.borrow() * PACKETS_PER_PEER + SPARE_PACKETS;
        (0..most.div_ceil(BATCH_SIZE)).all(|_| self.read_batch())
    }

    /// Reads for as long as the system lets it watch the socket.
    pub async fn keep_reading(&self) -> io::Result<()> {
        loop {
            // The system wakes a thread for each packet while a socket is registered, awaited or
            // not. So it is a copy that is registered, and only while there is no crowd.
            let bell = UdpSocket::from_std(self.socket.udp.try_clone()?)?;
            while *self.peers.borrow() < CROWD {
                bell.readable().await?;
                let read =
                    || if self.read() { Ok(()) } else { Err(io::ErrorKind::WouldBlock.into()) };
                if bell.try_io(Interest::READABLE, read).is_ok() {
                    yield_now().await;
                }
            }
            drop(bell);
            while *self.peers.borrow() >= CROWD {
                if self.read() { yield_now().await } else { sleep(LOOK_PERIOD).await }
            }
        }
    }
}
