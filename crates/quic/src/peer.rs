//! One QUIC connection. It makes progress only when its owner drives it.

use std::{
    cell::RefCell,
    future::poll_fn,
    ops::{Deref, DerefMut},
    pin::{Pin, pin},
    sync::Arc,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, ConnectionHandle, EndpointEvent, Event, VarInt};
use tokio::{
    runtime::Handle,
    time::{Sleep, sleep_until, timeout},
};

use crate::{Port, mailbox::Mailbox};

/// Larger sends gain little, and each connection's packets would go in longer bursts.
const MAX_SEGMENTS: usize = 10;
/// More than the largest congestion window takes. A close that never fits could be tried for ever.
const MAX_SENDS: usize = 256;
/// The longest that a closed connection stays to repeat its reason, however slow the other end.
const MAX_LINGER: Duration = Duration::from_secs(3);

thread_local! {
    static SEND_BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Its owner calls [`Peer::receive`] and [`Peer::send`] in turn, or awaits a method that does.
/// It dereferences to quinn's state of the connection.
pub struct Peer {
    /// Boxed, as futures move a peer about and it takes kilobytes.
    connection: Box<Connection>,
    port: Arc<Port>,
    /// None once the port has forgotten it.
    handle: Option<ConnectionHandle>,
    mailbox: Arc<Mailbox>,
    is_connected: bool,
    close_reason: Option<ConnectionError>,
    timer: Option<Pin<Box<Sleep>>>,
}

impl Peer {
    pub(crate) fn new(
        port: Arc<Port>,
        handle: ConnectionHandle,
        connection: Connection,
        mailbox: Arc<Mailbox>,
    ) -> Self {
        let (connection, handle) = (Box::new(connection), Some(handle));
        Self {
            connection,
            port,
            handle,
            mailbox,
            is_connected: false,
            close_reason: None,
            timer: None,
        }
    }

    /// Why it has ended, if it has. What came before the end can still be read.
    pub fn close_reason(&self) -> Option<&ConnectionError> {
        self.close_reason.as_ref()
    }

    /// Processes the packets that the port has read for it. `on_packet` is called after each, with its
    /// time of arrival.
    pub fn receive(&mut self, now: Instant, mut on_packet: impl FnMut(&mut Connection, Instant)) {
        for (at, packet) in
            std::iter::from_fn(|| self.mailbox.take()).take(self.port.mailbox_capacity)
        {
            self.connection.handle_event(packet);
            on_packet(&mut self.connection, at);
        }
        self.connection.handle_timeout(now);
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => self.is_connected = true,
                Event::ConnectionLost { reason } => _ = self.close_reason.get_or_insert(reason),
                _ => {}
            }
        }
        if let Some(&code) = self.port.closed_with.get() {
            self.begin_closing(code, "");
        }
        while let Some((event, handle)) = self.connection.poll_endpoint_events().zip(self.handle) {
            self.handle.take_if(|_| event.is_drained());
            if let Some(answer) = self.port.handle_event(handle, event) {
                self.connection.handle_event(answer);
            }
        }
    }

    /// Sends all that may go now, and returns its size.
    pub fn send(&mut self, now: Instant) -> usize {
        let segments = self.port.socket.max_segments().min(MAX_SEGMENTS);
        SEND_BUFFER.with_borrow_mut(|buffer| {
            let mut bytes = 0;
            for _ in 0..MAX_SENDS {
                buffer.clear();
                let Some(transmit) = self.connection.poll_transmit(now, segments, buffer) else {
                    break;
                };
                self.port.send(&transmit, buffer);
                bytes += transmit.size;
            }
            bytes
        })
    }

    /// Ready when [`Peer::receive`] has something to take in. It sets no timer.
    pub fn poll_incoming(&self, cx: &mut Context) -> Poll<()> {
        let has_packets = self.mailbox.has_packets(cx.waker());
        let must_close = self.close_reason.is_none() && self.port.closed_with.get().is_some();
        if has_packets || must_close { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Drives it until `check` returns something, or it ends.
    pub async fn until<T>(
        &mut self,
        mut check: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, ConnectionError> {
        poll_fn(|cx| self.poll_until(cx, &mut check)).await
    }

    /// Resolves when the handshake is over.
    pub async fn connected(&mut self) -> Result<(), ConnectionError> {
        let check = |it: &mut Self| match &it.close_reason {
            _ if it.is_connected => Some(Ok(())),
            close_reason => close_reason.clone().map(Err),
        };
        poll_fn(|cx| self.poll_drive(cx, check)).await
    }

    /// Resolves when either end has closed it, or it is lost.
    pub async fn ended(&mut self) {
        let _ = self.until(|_| None::<()>).await;
    }

    /// Drives it while its owner waits for something else.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|cx| match work.as_mut().poll(cx) {
            Poll::Pending => self.poll_drive(cx, |_| None),
            ready => ready,
        })
        .await
    }

    /// Tells the other end why, unless it has ended already. A task repeats that if it is lost.
    pub fn close(mut self, code: VarInt, reason: &str) {
        self.begin_closing(code, reason);
        self.send(Instant::now());
        if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(async move {
                let is_drained = |it: &mut Self| it.handle.is_none().then_some(());
                let _ = timeout(MAX_LINGER, poll_fn(|cx| self.poll_drive(cx, is_drained))).await;
            });
        }
    }

    pub(crate) fn poll_until<T>(
        &mut self,
        cx: &mut Context,
        mut check: impl FnMut(&mut Self) -> Option<T>,
    ) -> Poll<Result<T, ConnectionError>> {
        self.poll_drive(cx, |it| check(it).map(Ok).or_else(|| it.close_reason.clone().map(Err)))
    }

    /// Receives and sends once, and has the task woken when there is more to do.
    fn poll_drive<T>(
        &mut self,
        cx: &mut Context,
        mut check: impl FnMut(&mut Self) -> Option<T>,
    ) -> Poll<T> {
        let now = Instant::now();
        self.receive(now, |_, _| {});
        let found = check(self);
        self.send(now);
        if let Some(found) = found {
            return Poll::Ready(found);
        }
        if self.poll_incoming(cx).is_pending() {
            ready!(self.poll_timer(cx));
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    fn poll_timer(&mut self, cx: &mut Context) -> Poll<()> {
        let Some(due) = self.connection.poll_timeout() else { return Poll::Pending };
        let timer = self.timer.get_or_insert_with(|| Box::pin(sleep_until(due.into())));
        timer.as_mut().reset(due.into());
        timer.as_mut().poll(cx)
    }

    fn begin_closing(&mut self, code: VarInt, reason: &str) {
        if self.close_reason.is_none() {
            self.connection.close(Instant::now(), code, Bytes::copy_from_slice(reason.as_bytes()));
            self.close_reason = Some(ConnectionError::LocallyClosed);
        }
    }
}

impl Deref for Peer {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl DerefMut for Peer {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        if self.close_reason.is_none() {
            let (code, reason) = self.port.close_on_drop;
            self.begin_closing(code, reason);
            self.send(Instant::now());
        }
        if let Some(handle) = self.handle {
            self.port.handle_event(handle, EndpointEvent::drained());
        }
    }
}
