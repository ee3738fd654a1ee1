//! A UDP socket that never waits.

use std::{
    cell::RefCell,
    io::{self, IoSliceMut},
    net::{SocketAddr, UdpSocket},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, EcnCodepoint, RecvMeta, UdpSocketState};

/// The system may join packets into one read, up to the size of a UDP datagram.
const READ_BYTES: usize = 1 << 16;

thread_local! {
    /// One for all of a thread's sockets. Only the pages that packets reach take memory.
    static READ_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; READ_BYTES * BATCH_SIZE]);
}

#[derive(Debug)]
pub struct Socket {
    pub(crate) udp: UdpSocket,
    state: UdpSocketState,
    sent: Tally,
    received: Tally,
}

/// What has gone one way through a socket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub packets: u64,
    /// Of UDP payloads.
    pub bytes: u64,
}

#[derive(Debug, Default)]
struct Tally {
    packets: AtomicU64,
    bytes: AtomicU64,
}

impl Tally {
    fn add(&self, bytes: usize, per_packet: usize) {
        self.packets.fetch_add(bytes.div_ceil(per_packet.max(1)) as u64, Relaxed);
        self.bytes.fetch_add(bytes as u64, Relaxed);
    }

    fn read(&self) -> Traffic {
        Traffic { packets: self.packets.load(Relaxed), bytes: self.bytes.load(Relaxed) }
    }
}

impl Socket {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let udp = UdpSocket::bind(address)?;
        let state = UdpSocketState::new((&udp).into())?;
        Ok(Self { udp, state, sent: Tally::default(), received: Tally::default() })
    }

    /// Asks for this much buffer each way. The system may grant less.
    pub fn enlarge(&self, bytes: usize) -> io::Result<()> {
        self.state.set_recv_buffer_size((&self.udp).into(), bytes)?;
        self.state.set_send_buffer_size((&self.udp).into(), bytes)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.udp.local_addr()
    }

    pub fn sent(&self) -> Traffic {
        self.sent.read()
    }

    pub fn received(&self) -> Traffic {
        self.received.read()
    }

    pub(crate) fn may_fragment(&self) -> bool {
        self.state.may_fragment()
    }

    /// The most packets that one send can hold.
    pub(crate) fn max_segments(&self) -> usize {
        self.state.max_gso_segments()
    }

    /// What the system will not take is a loss like any other.
    pub(crate) fn send(&self, transmit: &Transmit, bytes: &[u8]) {
        let packets = quinn_udp::Transmit {
            destination: transmit.destination,
            ecn: transmit.ecn.and_then(|it| EcnCodepoint::from_bits(it as u8)),
            contents: bytes,
            segment_size: transmit.segment_size,
            src_ip: transmit.src_ip,
        };
        if self.state.send((&self.udp).into(), &packets).is_ok() {
            self.sent.add(bytes.len(), transmit.segment_size.unwrap_or(bytes.len()));
        }
    }

    /// Hands over one batch of packets, and tells whether more may be waiting.
    pub(crate) fn receive(&self, mut deliver: impl FnMut(&RecvMeta, &[u8])) -> bool {
        READ_BUFFER.with_borrow_mut(|buffer| {
            let mut parts = buffer.chunks_mut(READ_BYTES);
            let mut slices: [_; BATCH_SIZE] =
                std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
            let mut metas = [RecvMeta::default(); BATCH_SIZE];
            let count = match self.state.recv((&self.udp).into(), &mut slices, &mut metas) {
                Ok(count) => count,
                // Windows reports so that an earlier packet found nobody at its port.
                Err(error) if error.kind() == io::ErrorKind::ConnectionReset => return true,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return false,
                Err(error) => {
                    tracing::debug!(%error, "cannot read the UDP socket");
                    return false;
                }
            };
            for (meta, slice) in metas.iter().zip(&slices).take(count) {
                self.received.add(meta.len, meta.stride);
                slice[..meta.len].chunks(meta.stride.max(1)).for_each(|it| deliver(meta, it));
            }
            count == BATCH_SIZE
        })
    }
}
