//! A UDP socket, and the routing of its packets to connections.

use std::{
    collections::VecDeque,
    net::SocketAddr,
    sync::{Arc, Mutex, OnceLock, TryLockError},
    time::Instant,
};

use quinn_proto::{
    ClientConfig, ConnectError, Connection, ConnectionError, ConnectionEvent, ConnectionHandle,
    DatagramEvent, EcnCodepoint, Endpoint, EndpointConfig, EndpointEvent, Incoming, ServerConfig,
    Transmit, VarInt,
};
use quinn_udp::RecvMeta;
use tokio::sync::{Notify, watch};

use crate::{Peer, Socket, lock, mailbox::Mailbox};

/// In a packet's first byte.
const LONG_HEADER: u8 = 0x80;
/// In one batch. Each may cost keys and an answer, and the system can join thousands into a batch.
const MAX_HANDSHAKE_PACKETS: usize = 32;

pub struct PortConfig {
    pub endpoint: EndpointConfig,
    /// None for a port that only connects.
    pub server: Option<ServerConfig>,
    /// The packets that may wait for each connection's owner.
    pub mailbox: usize,
    /// The code and reason that close a [`Peer`] which is dropped while open.
    pub close_on_drop: (VarInt, &'static str),
    pub interceptor: Option<Arc<dyn PacketInterceptor>>,
}

/// Sits between a port and its socket, to simulate a bad network. It forwards what it does not drop
/// with [`Port::send_intercepted`] and [`Port::receive_intercepted`], which it must not call from these methods.
pub trait PacketInterceptor: Send + Sync {
    fn outgoing(&self, to: SocketAddr, packet: &[u8]);
    fn incoming(&self, from: SocketAddr, packet: &[u8]);
}

/// Something must run [`Port::keep_reading`].
pub struct Port {
    pub socket: Socket,
    pub(crate) mailbox_capacity: usize,
    pub(crate) close_on_drop: (VarInt, &'static str),
    pub(crate) closed_with: OnceLock<VarInt>,
    pub(crate) peers: watch::Sender<usize>,
    interceptor: Option<Arc<dyn PacketInterceptor>>,
    routes: Mutex<Routes>,
    attempted: Notify,
}

struct Routes {
    endpoint: Endpoint,
    /// By handle. The endpoint reuses those, so they stay small.
    mailboxes: Vec<Option<Arc<Mailbox>>>,
    /// The endpoint bounds these.
    attempts: VecDeque<Incoming>,
}

impl Port {
    pub fn new(socket: Socket, config: PortConfig) -> Arc<Self> {
        let (settings, server) = (Arc::new(config.endpoint), config.server.map(Arc::new));
        let endpoint = Endpoint::new(settings, server, !socket.may_fragment(), None);
        Arc::new(Self {
            socket,
            mailbox_capacity: config.mailbox,
            close_on_drop: config.close_on_drop,
            closed_with: OnceLock::new(),
            peers: watch::Sender::new(0),
            interceptor: config.interceptor,
            routes: Mutex::new(Routes {
                endpoint,
                mailboxes: Vec::new(),
                attempts: VecDeque::new(),
            }),
            attempted: Notify::new(),
        })
    }

    /// Begins a handshake.
    pub fn connect(
        self: &Arc<Self>,
        config: ClientConfig,
        server: SocketAddr,
        name: &str,
    ) -> Result<Peer, ConnectError> {
        if self.closed_with.get().is_some() {
            return Err(ConnectError::EndpointStopping);
        }
        let mut routes = lock(&self.routes);
        let begun = routes.endpoint.connect(Instant::now(), config, server, name)?;
        Ok(self.register(&mut routes, begun))
    }

    /// The next client that asks to connect. It must be accepted, refused or told to retry.
    pub async fn next_incoming(&self) -> Incoming {
        loop {
            let attempt = lock(&self.routes).attempts.pop_front();
            match attempt {
                Some(attempt) if self.closed_with.get().is_some() => self.refuse(attempt),
                Some(attempt) => return attempt,
                None => self.attempted.notified().await,
            }
        }
    }

    pub fn accept(self: &Arc<Self>, attempt: Incoming) -> Result<Peer, ConnectionError> {
        let (mut routes, mut answer) = (lock(&self.routes), Vec::new());
        match routes.endpoint.accept(attempt, Instant::now(), &mut answer, None) {
            Ok(begun) => Ok(self.register(&mut routes, begun)),
            Err(error) => {
                error.response.inspect(|transmit| self.send(transmit, &answer));
                Err(error.cause)
            }
        }
    }

    pub fn refuse(&self, attempt: Incoming) {
        let mut answer = Vec::new();
        let transmit = lock(&self.routes).endpoint.refuse(attempt, &mut answer);
        self.send(&transmit, &answer);
    }

    /// Answers nothing, so the client asks again after a while.
    pub fn ignore(&self, attempt: Incoming) {
        lock(&self.routes).endpoint.ignore(attempt);
    }

    /// Has the client show that it receives at its address.
    pub fn retry(&self, attempt: Incoming) {
        let (mut routes, mut answer) = (lock(&self.routes), Vec::new());
        match routes.endpoint.retry(attempt, &mut answer) {
            Ok(transmit) => self.send(&transmit, &answer),
            Err(error) => routes.endpoint.ignore(error.into_incoming()),
        }
    }

    /// Closes every connection when it is next driven, and accepts no more. Resolves when all have
    /// ended.
    pub async fn close(&self, code: VarInt) {
        let _ = self.closed_with.set(code);
        lock(&self.routes).mailboxes.iter().flatten().for_each(|mailbox| mailbox.wake());
        let _ = self.peers.subscribe().wait_for(|&count| count == 0).await;
    }

    /// For a [`PacketInterceptor`].
    pub fn send_intercepted(&self, destination: SocketAddr, packet: &[u8]) {
        let size = packet.len();
        let transmit = Transmit { destination, ecn: None, size, segment_size: None, src_ip: None };
        self.socket.send(&transmit, packet);
    }

    /// For a [`PacketInterceptor`].
    pub fn receive_intercepted(&self, addr: SocketAddr, packet: &[u8]) {
        let meta = RecvMeta { addr, ..RecvMeta::default() };
        self.route(&mut lock(&self.routes), Instant::now(), &meta, packet);
    }

    /// Routes one batch of packets, and returns whether more may be waiting. None if another thread
    /// is reading.
    pub(crate) fn read_batch(&self) -> Option<bool> {
        // Held over the read too, so that two threads cannot put packets out of order.
        let mut routes = match self.routes.try_lock() {
            Err(TryLockError::WouldBlock) => return None,
            Err(TryLockError::Poisoned(poison)) => poison.into_inner(),
            Ok(routes) => routes,
        };
        let (now, mut handshakes) = (Instant::now(), 0);
        let largest = routes.endpoint.config().get_max_udp_payload_size();
        Some(self.socket.receive(|meta, packet| {
            let is_handshake = packet.first().is_some_and(|first| first & LONG_HEADER != 0);
            handshakes += usize::from(is_handshake);
            match &self.interceptor {
                // quinn announces a largest size, but does not hold packets to it.
                _ if packet.len() as u64 > largest => {}
                _ if is_handshake && handshakes > MAX_HANDSHAKE_PACKETS => {}
                Some(interceptor) => interceptor.incoming(meta.addr, packet),
                None => self.route(&mut routes, now, meta, packet),
            }
        }))
    }

    pub(crate) fn send(&self, transmit: &Transmit, buffer: &[u8]) {
        let bytes = &buffer[..transmit.size];
        match &self.interceptor {
            Some(interceptor) => (bytes
                .chunks(transmit.segment_size.unwrap_or(bytes.len()).max(1)))
            .for_each(|packet| interceptor.outgoing(transmit.destination, packet)),
            None => self.socket.send(transmit, bytes),
        }
    }

    /// After a connection has said that it is drained, its handle may be another's.
    pub(crate) fn handle_event(
        &self,
        handle: ConnectionHandle,
        event: EndpointEvent,
    ) -> Option<ConnectionEvent> {
        let mut routes = lock(&self.routes);
        if event.is_drained() {
            routes.mailboxes[handle.0] = None;
            self.peers.send_modify(|count| *count -= 1);
        }
        routes.endpoint.handle_event(handle, event)
    }

    fn route(&self, routes: &mut Routes, now: Instant, meta: &RecvMeta, packet: &[u8]) {
        let (ecn, mut answer) =
            (meta.ecn.and_then(|it| EcnCodepoint::from_bits(it as u8)), Vec::new());
        match routes.endpoint.handle(now, meta.addr, meta.dst_ip, ecn, packet.into(), &mut answer) {
            Some(DatagramEvent::ConnectionEvent(handle, packet)) => {
                if let Some(Some(mailbox)) = routes.mailboxes.get(handle.0) {
                    mailbox.put(now, packet, self.mailbox_capacity);
                }
            }
            Some(DatagramEvent::NewConnection(attempt)) => {
                routes.attempts.push_back(attempt);
                self.attempted.notify_one();
            }
            Some(DatagramEvent::Response(transmit)) => self.send(&transmit, &answer),
            None => {}
        }
    }

    fn register(
        self: &Arc<Self>,
        routes: &mut Routes,
        (handle, connection): (ConnectionHandle, Connection),
    ) -> Peer {
        let mailbox = Arc::<Mailbox>::default();
        routes.mailboxes.resize(routes.mailboxes.len().max(handle.0 + 1), None);
        routes.mailboxes[handle.0] = Some(Arc::clone(&mailbox));
        self.peers.send_modify(|count| *count += 1);
        Peer::new(Arc::clone(self), handle, connection, mailbox)
    }
}

impl Drop for Routes {
    /// quinn warns of each attempt that is merely dropped.
    fn drop(&mut self) {
        self.attempts.drain(..).for_each(|attempt| self.endpoint.ignore(attempt));
    }
}
