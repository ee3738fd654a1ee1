//! A UDP socket with a bad network in front of it. QUIC runs above, so handshakes, acknowledgements
//! and the stream all suffer as they would on a real one.

use std::{
    io::{self, IoSliceMut},
    net::SocketAddr,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, Waker},
};

use quinn::{
    AsyncUdpSocket, UdpPoller,
    udp::{RecvMeta, Transmit},
};
use tokio::time::{Instant, Sleep, sleep_until};

use crate::link::{Impairment, Lane};

/// The system may join packets into one read, up to the size of a UDP datagram.
const READ_BYTES: usize = 1 << 16;
/// Reads in one poll, so that a busy socket cannot hold the thread.
const MAX_READS: usize = 64;

/// Sets what a [`Dialer`](super::Dialer)'s impaired socket does to packets.
#[derive(Clone, Debug)]
pub struct LinkControl(pub(super) Arc<ImpairedSocket>);

impl LinkControl {
    /// `up` is towards the server. Sizes are those of UDP payloads.
    pub fn impair(&self, up: Impairment, down: Impairment) {
        let (mut state, now) = (self.0.lock(), self.0.origin.elapsed());
        state.up.impair(up, now);
        state.down.impair(down, now);
        state.wake_driver();
    }
}

#[derive(Clone, Debug)]
struct Packet {
    peer: SocketAddr,
    bytes: Vec<u8>,
}

impl AsRef<[u8]> for Packet {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// quinn's endpoint polls for packets for as long as it lives, so that poll moves both lanes.
#[derive(Debug)]
pub(super) struct ImpairedSocket {
    real: Arc<dyn AsyncUdpSocket>,
    origin: Instant,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    up: Lane<Packet>,
    down: Lane<Packet>,
    alarm: Pin<Box<Sleep>>,
    driver: Option<Waker>,
    read: Vec<u8>,
}

impl State {
    fn wake_driver(&mut self) {
        if let Some(driver) = self.driver.take() {
            driver.wake();
        }
    }
}

impl ImpairedSocket {
    pub fn new(real: Arc<dyn AsyncUdpSocket>, seed: u64) -> Self {
        let origin = Instant::now();
        let state = State {
            up: Lane::new(seed),
            down: Lane::new(!seed),
            alarm: Box::pin(sleep_until(origin)),
            driver: None,
            read: vec![0; READ_BYTES],
        };
        Self { real, origin, state: Mutex::new(state) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_into_lane(&self, state: &mut State, cx: &mut Context) -> io::Result<()> {
        for _ in 0..MAX_READS {
            let (mut buffers, mut metas) =
                ([IoSliceMut::new(&mut state.read)], [RecvMeta::default()]);
            if self.real.poll_recv(cx, &mut buffers, &mut metas)?.is_pending() {
                return Ok(());
            }
            let [RecvMeta { addr: peer, len, stride, .. }] = metas;
            for bytes in state.read[..len].chunks(stride.max(1)) {
                state.down.send(Packet { peer, bytes: bytes.to_vec() }, self.origin.elapsed());
            }
        }
        cx.waker().wake_by_ref();
        Ok(())
    }

    fn write_from_lane(&self, state: &mut State) {
        while let Some(Packet { peer, bytes }) = state.up.receive(self.origin.elapsed()) {
            // A packet that the system will not take is one more loss.
            let _ = self.real.try_send(&Transmit {
                destination: peer,
                ecn: None,
                contents: &bytes,
                segment_size: None,
                src_ip: None,
            });
        }
    }
}

impl AsyncUdpSocket for ImpairedSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Arc::clone(&self.real).create_io_poller()
    }

    /// Each transmit is one packet, as `max_transmit_segments` is left at 1.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let mut state = self.lock();
        let packet = Packet { peer: transmit.destination, bytes: transmit.contents.to_vec() };
        state.up.send(packet, self.origin.elapsed());
        state.wake_driver();
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let state = &mut *self.lock();
        state.driver = Some(cx.waker().clone());
        self.read_into_lane(state, cx)?;
        self.write_from_lane(state);
        if let Some(Packet { peer, bytes }) = state.down.receive(self.origin.elapsed()) {
            let len = bytes.len().min(buffers[0].len());
            buffers[0][..len].copy_from_slice(&bytes[..len]);
            metas[0] = RecvMeta { addr: peer, len, stride: len, ..RecvMeta::default() };
            return Poll::Ready(Ok(1));
        }
        if let Some(wake) = state.up.next_wake().into_iter().chain(state.down.next_wake()).min() {
            state.alarm.as_mut().reset(self.origin + wake);
            if state.alarm.as_mut().poll(cx).is_ready() {
                cx.waker().wake_by_ref();
            }
        }
        Poll::Pending
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.real.local_addr()
    }

    fn may_fragment(&self) -> bool {
        self.real.may_fragment()
    }
}
