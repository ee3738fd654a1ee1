//! A non-blocking UDP socket, in one address family or both.

use std::{
    cell::RefCell,
    io::{self, IoSliceMut},
    net::{IpAddr, SocketAddr, UdpSocket},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, EcnCodepoint, RecvMeta, UdpSocketState};
use socket2::{Domain, SockRef, Type};

/// The system may join packets into one read, up to the size of a UDP datagram.
const READ_BYTES: usize = 1 << 16;
/// No system's buffers are smaller to begin with.
const LEAST_BUFFER_BYTES: usize = 64 << 10;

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
    /// None where the system refuses the options for ECN and offloading, as Wine and Proton do.
    /// Packets then go one at a time.
    state: Option<UdpSocketState>,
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
        socket.set_nonblocking(true)?;
        let udp = UdpSocket::from(socket);
        let state = UdpSocketState::new((&udp).into())
            .inspect_err(|error| tracing::debug!(%error, "the UDP socket is a plain one"));
        Ok(Self { state: state.ok(), address: udp.local_addr()?, udp })
    }

    fn send(&self, packets: &quinn_udp::Transmit) -> io::Result<()> {
        if let Some(state) = &self.state {
            return state.send((&self.udp).into(), packets);
        }
        let mut each = packets.contents.chunks(packets.segment_size.unwrap_or(usize::MAX));
        each.try_for_each(|it| self.udp.send_to(it, packets.destination).map(drop))
    }

    /// Gives how many of `slices` it has filled.
    fn receive(&self, slices: &mut [IoSliceMut], metas: &mut [RecvMeta]) -> io::Result<usize> {
        if let Some(state) = &self.state {
            return state.recv((&self.udp).into(), slices, metas);
        }
        for (count, (slice, meta)) in slices.iter_mut().zip(metas).enumerate() {
            (meta.len, meta.addr) = match self.udp.recv_from(slice) {
                Err(_) if count > 0 => return Ok(count),
                read => read?,
            };
            meta.stride = meta.len;
        }
        Ok(slices.len())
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
        self.bindings().try_for_each(|it| {
            let socket = SockRef::from(&it.udp);
            ask_for_most(bytes, |size| socket.set_recv_buffer_size(size))?;
            ask_for_most(bytes, |size| socket.set_send_buffer_size(size))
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
        self.bindings().any(|it| it.state.as_ref().is_none_or(UdpSocketState::may_fragment))
    }

    /// The most packets that one send can hold.
    pub(crate) fn max_segments(&self) -> usize {
        let most = |it: &Binding| it.state.as_ref().map_or(1, UdpSocketState::max_gso_segments);
        self.bindings().map(most).min().unwrap_or(1)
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
        if self.second.as_ref().filter(fits).unwrap_or(&self.first).send(&packets).is_ok() {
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
            let count = match at.receive(&mut slices, &mut metas) {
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

/// Past its limit Linux grants the limit, but macOS refuses.
fn ask_for_most(bytes: usize, mut ask: impl FnMut(usize) -> io::Result<()>) -> io::Result<()> {
    match ask(bytes) {
        Err(_) if bytes / 2 >= LEAST_BUFFER_BYTES => ask_for_most(bytes / 2, ask),
        answer => answer,
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn a_buffer_that_is_refused_is_asked_for_by_halves() {
        let granted = |limit| {
            let mut last = 0;
            let ask = |bytes| {
                last = bytes;
                if bytes <= limit { Ok(()) } else { Err(io::Error::other("too large")) }
            };
            ask_for_most(4 << 20, ask).ok().map(|()| last)
        };
        assert_eq!([8 << 20, 3 << 20, 1000].map(granted), [Some(4 << 20), Some(2 << 20), None]);
    }

    #[test]
    fn plain_sockets_carry_packets_also_after_one_that_found_nobody() {
        let [from, to, gone] = [(); 3].map(|()| {
            let mut socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
            socket.first.state = None;
            socket
        });
        let transmit = |destination| Transmit {
            destination,
            ecn: None,
            size: 5,
            segment_size: Some(3),
            src_ip: None,
        };
        let nobody = gone.address();
        drop(gone);
        to.send(&transmit(nobody), b"hello");
        from.send(&transmit(to.address()), b"hello");
        let (mut packets, began) = (Vec::new(), Instant::now());
        while packets.len() < 2 && began.elapsed() < Duration::from_secs(10) {
            to.receive(|meta, bytes| packets.push((meta.addr, bytes.to_vec())));
        }
        assert_eq!(packets, [(from.address(), b"hel".to_vec()), (from.address(), b"lo".to_vec())]);
        assert!(!to.receive(|_, _| panic!("nothing more was sent")));
    }
}
