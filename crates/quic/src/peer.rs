//! One connection, which moves only when its owner moves it.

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
    ending: Option<ConnectionError>,
    alarm: Option<Pin<Box<Sleep>>>,
}

impl Peer {
    pub(crate) fn new(
        port: Arc<Port>,
        handle: ConnectionHandle,
        connection: Connection,
        mailbox: Arc<Mailbox>,
    ) -> Self {
        let (connection, handle) = (Box::new(connection), Some(handle));
        Self { connection, port, handle, mailbox, is_connected: false, ending: None, alarm: None }
    }

    /// Why it has ended, if it has. What came before the end can still be read.
    pub fn ending(&self) -> Option<&ConnectionError> {
        self.ending.as_ref()
    }

    /// Takes in what the port has read for it. `taken` follows each packet, with its time.
    pub fn receive(&mut self, now: Instant, mut taken: impl FnMut(&mut Connection, Instant)) {
        for (at, packet) in
            std::iter::from_fn(|| self.mailbox.take()).take(self.port.mailbox_capacity)
        {
            self.connection.handle_event(packet);
            taken(&mut self.connection, at);
        }
        self.connection.handle_timeout(now);
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => self.is_connected = true,
                Event::ConnectionLost { reason } => _ = self.ending.get_or_insert(reason),
                _ => {}
            }
        }
        if let Some(&code) = self.port.closed_with.get() {
            self.begin_closing(code, "");
        }
        while let Some((event, handle)) = self.connection.poll_endpoint_events().zip(self.handle) {
            self.handle.take_if(|_| event.is_drained());
            if let Some(answer) = self.port.tell(handle, event) {
                self.connection.handle_event(answer);
            }
        }
    }

    /// Sends all that may go now, and gives its size.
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
    pub fn poll_mail(&self, cx: &mut Context) -> Poll<()> {
        let has_mail = self.mailbox.has_mail(cx.waker());
        let must_close = self.ending.is_none() && self.port.closed_with.get().is_some();
        if has_mail || must_close { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Keeps it moving until `check` gives something, or it ends.
    pub async fn until<T>(
        &mut self,
        mut check: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, ConnectionError> {
        poll_fn(|cx| self.poll_until(cx, &mut check)).await
    }

    /// Resolves when the handshake is over.
    pub async fn connected(&mut self) -> Result<(), ConnectionError> {
        let check = |it: &mut Self| match &it.ending {
            _ if it.is_connected => Some(Ok(())),
            ending => ending.clone().map(Err),
        };
        poll_fn(|cx| self.poll_turns(cx, check)).await
    }

    /// Resolves when either end has closed it, or it is lost.
    pub async fn ended(&mut self) {
        let _ = self.until(|_| None::<()>).await;
    }

    /// Keeps it moving while its owner waits for something else.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|cx| match work.as_mut().poll(cx) {
            Poll::Pending => self.poll_turns(cx, |_| None),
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
                let _ = timeout(MAX_LINGER, poll_fn(|cx| self.poll_turns(cx, is_drained))).await;
            });
        }
    }

    pub(crate) fn poll_until<T>(
        &mut self,
        cx: &mut Context,
        mut check: impl FnMut(&mut Self) -> Option<T>,
    ) -> Poll<Result<T, ConnectionError>> {
        self.poll_turns(cx, |it| check(it).map(Ok).or_else(|| it.ending.clone().map(Err)))
    }

    /// Takes one turn, and has the task woken for the next.
    fn poll_turns<T>(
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
        if self.poll_mail(cx).is_pending() {
            ready!(self.poll_alarm(cx));
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    fn poll_alarm(&mut self, cx: &mut Context) -> Poll<()> {
        let Some(due) = self.connection.poll_timeout() else { return Poll::Pending };
        let alarm = self.alarm.get_or_insert_with(|| Box::pin(sleep_until(due.into())));
        alarm.as_mut().reset(due.into());
        alarm.as_mut().poll(cx)
    }

    fn begin_closing(&mut self, code: VarInt, reason: &str) {
        if self.ending.is_none() {
            self.connection.close(Instant::now(), code, Bytes::copy_from_slice(reason.as_bytes()));
            self.ending = Some(ConnectionError::LocallyClosed);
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
        if self.ending.is_none() {
            let (code, reason) = self.port.last_words;
            self.begin_closing(code, reason);
            self.send(Instant::now());
        }
        if let Some(handle) = self.handle {
            self.port.tell(handle, EndpointEvent::drained());
        }
    }
}
