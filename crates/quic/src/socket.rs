//! A non-blocking UDP socket, in one address family or both.

use std::{
    cell::RefCell,
    io::{self, IoSliceMut},
    net::{IpAddr, SocketAddr, UdpSocket},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, EcnCodepoint, RecvMeta, UdpSocketState};
use socket2::{Domain, Type};

/// The system may join packets into one read, up to the size of a UDP datagram.
const READ_BYTES: usize = 1 << 16;

thread_local! {
    /// One for all of a thread's sockets. Only the pages that packets reach take memory.
    static READ_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; READ_BYTES * BATCH_SIZE]);
}

#[derive(Debug)]
pub struct Socket {
    first: Binding,
    /// The same port in the other address family.
    second: Option<Binding>,
    pub sent: Traffic,
    pub received: Traffic,
}

#[derive(Debug)]
struct Binding {
    udp: UdpSocket,
    state: UdpSocketState,
    address: SocketAddr,
}

/// What has gone one way through a socket.
#[derive(Debug, Default)]
pub struct Traffic {
    pub packets: AtomicU64,
    /// Of UDP payloads.
    pub bytes: AtomicU64,
}

impl Traffic {
    fn add(&self, bytes: usize, per_packet: usize) {
        self.packets.fetch_add(bytes.div_ceil(per_packet.max(1)) as u64, Relaxed);
        self.bytes.fetch_add(bytes as u64, Relaxed);
    }
}

impl Binding {
    /// Systems differ in whether `[::]` takes IPv4 too, so that is always said.
    fn new(address: SocketAddr, takes_ipv4: bool) -> io::Result<Self> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(!takes_ipv4)?;
        }
        socket.bind(&address.into())?;
        let udp = UdpSocket::from(socket);
        Ok(Self { state: UdpSocketState::new((&udp).into())?, address: udp.local_addr()?, udp })
    }
}

impl Socket {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let first = Binding::new(address, true)?;
        Ok(Self { first, second: None, sent: Traffic::default(), received: Traffic::default() })
    }

    /// Takes the same port at `ip`, which is of the other address family.
    pub fn bind_also(&mut self, ip: IpAddr) -> io::Result<()> {
        self.second = Some(Binding::new((ip, self.address().port()).into(), false)?);
        Ok(())
    }

    /// Asks for this much buffer each way. The system may grant less.
    pub fn enlarge(&self, bytes: usize) -> io::Result<()> {
        self.bindings().try_for_each(|Binding { udp, state, .. }| {
            state.set_recv_buffer_size(udp.into(), bytes)?;
            state.set_send_buffer_size(udp.into(), bytes)
        })
    }

    /// The one that it was first bound to.
    pub fn address(&self) -> SocketAddr {
        self.first.address
    }

    fn bindings(&self) -> impl Iterator<Item = &Binding> {
        std::iter::once(&self.first).chain(&self.second)
    }

    pub(crate) fn copies(&self) -> impl Iterator<Item = io::Result<UdpSocket>> {
        self.bindings().map(|it| it.udp.try_clone())
    }

    pub(crate) fn may_fragment(&self) -> bool {
        self.bindings().any(|it| it.state.may_fragment())
    }

    /// The most packets that one send can hold.
    pub(crate) fn max_segments(&self) -> usize {
        self.bindings().map(|it| it.state.max_gso_segments()).min().unwrap_or(1)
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
        let fits = |it: &&Binding| it.address.is_ipv6() == transmit.destination.is_ipv6();
        let Binding { udp, state, .. } = self.second.as_ref().filter(fits).unwrap_or(&self.first);
        if state.send(udp.into(), &packets).is_ok() {
            self.sent.add(bytes.len(), transmit.segment_size.unwrap_or(bytes.len()));
        }
    }

    /// Hands over one batch of packets from each family, and tells whether more may be waiting.
    pub(crate) fn receive(&self, mut deliver: impl FnMut(&RecvMeta, &[u8])) -> bool {
        self.bindings().fold(false, |has_more, it| self.receive_at(it, &mut deliver) | has_more)
    }

    fn receive_at(&self, at: &Binding, mut deliver: impl FnMut(&RecvMeta, &[u8])) -> bool {
        READ_BUFFER.with_borrow_mut(|buffer| {
            let mut parts = buffer.chunks_mut(READ_BYTES);
            let mut slices: [_; BATCH_SIZE] =
                std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
            let mut metas = [RecvMeta::default(); BATCH_SIZE];
            let count = match at.state.recv((&at.udp).into(), &mut slices, &mut metas) {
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
