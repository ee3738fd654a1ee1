//! The owner's end of a WebSocket: queues that it shares with the pump.

use std::{
    collections::VecDeque,
    future::poll_fn,
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, Waker},
    time::{Duration, Instant},
};

use gavel_protocol::Close;

use crate::{Config, window::Window};

/// The datagrams that may wait for the owner, and for the socket. One more pushes out the oldest.
const MAX_DATAGRAMS_IN: usize = 64;
const MAX_DATAGRAMS_OUT: usize = 4;

/// All that has come since the owner last looked.
#[derive(Default)]
pub struct Inbox {
    /// Each with its time of arrival.
    pub datagrams: VecDeque<(Instant, Vec<u8>)>,
    /// How many more were pushed out.
    pub dropped: u64,
    pub stream: Vec<u8>,
}

/// No I/O is done under the lock.
pub(crate) struct Shared(Mutex<State>);

pub(crate) struct State {
    pub inbox: Inbox,
    pub bytes_received: u64,
    pub datagrams_out: VecDeque<Vec<u8>>,
    /// The window bounds it.
    pub stream_out: Vec<u8>,
    pub window: Window,
    /// Why it has ended.
    pub ended: Option<Close>,
    /// The reason that the other end has yet to be told.
    pub farewell: Option<Close>,
    /// The pump waits for the owner to take the stream.
    pub is_paused: bool,
    /// The socket is closed.
    pub is_done: bool,
    pub owner: Option<Waker>,
    pub pump: Option<Waker>,
}

/// No method waits for the socket, but for [`Peer::closed`].
pub struct Peer {
    shared: Arc<Shared>,
    close_on_drop: Close,
}

impl Inbox {
    pub(crate) fn push_datagram(&mut self, arrived: Instant, bytes: &[u8]) {
        if self.datagrams.len() == MAX_DATAGRAMS_IN {
            self.datagrams.pop_front();
            self.dropped += 1;
        }
        self.datagrams.push_back((arrived, bytes.to_vec()));
    }
}

impl Shared {
    pub fn new(config: &Config) -> Self {
        Self(Mutex::new(State {
            inbox: Inbox::default(),
            bytes_received: 0,
            datagrams_out: VecDeque::new(),
            stream_out: Vec::new(),
            window: Window::new(config.max_queue_delay, config.idle_timeout, Instant::now()),
            ended: None,
            farewell: None,
            is_paused: false,
            is_done: false,
            owner: None,
            pump: None,
        }))
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Ends it, with a reason for the other end too. The first end holds.
    pub fn close(&mut self, close: &Close) {
        if self.ended.is_none() {
            (self.ended, self.farewell) = (Some(close.clone()), Some(close.clone()));
        }
    }

    pub fn has_news(&self) -> bool {
        !self.inbox.datagrams.is_empty() || self.has_stream()
    }

    fn has_stream(&self) -> bool {
        !self.inbox.stream.is_empty() || self.ended.is_some()
    }
}

impl Peer {
    pub(crate) fn new(shared: Arc<Shared>, close_on_drop: Close) -> Self {
        Self { shared, close_on_drop }
    }

    /// Takes all that has come. If the connection has ended, that is the last, and this says why.
    pub fn receive(&self) -> (Inbox, Option<Close>) {
        let mut state = self.shared.lock();
        let taken = (mem::take(&mut state.inbox), state.ended.clone());
        if state.is_paused {
            wake_pump(state);
        }
        taken
    }

    /// Ready when [`Peer::receive`] has something to give.
    pub fn poll_incoming(&self, cx: &mut Context) -> Poll<()> {
        self.poll_until(cx, State::has_news)
    }

    /// The next bytes of the stream. Datagrams stay where they are.
    pub async fn read_stream(&self) -> Result<Vec<u8>, Close> {
        poll_fn(|cx| self.poll_until(cx, State::has_stream)).await;
        let mut state = self.shared.lock();
        let (bytes, ended) = (mem::take(&mut state.inbox.stream), state.ended.clone());
        wake_pump(state);
        ended.filter(|_| bytes.is_empty()).map_or(Ok(bytes), Err)
    }

    /// Returns whether it was queued, which it is not on a congested path.
    pub fn queue_datagram(&self, datagram: &[u8], now: Instant) -> bool {
        let mut state = self.shared.lock();
        if state.ended.is_some() || state.window.is_congested(now) {
            return false;
        }
        if state.datagrams_out.len() == MAX_DATAGRAMS_OUT {
            state.datagrams_out.pop_front();
        }
        state.datagrams_out.push_back(datagram.to_vec());
        true
    }

    /// Returns how many of `bytes` the stream took.
    pub fn write_stream(&self, bytes: &[u8]) -> usize {
        let mut state = self.shared.lock();
        let room = state.window.stream_room().saturating_sub(state.stream_out.len());
        let taken = bytes.len().min(room);
        state.stream_out.extend_from_slice(&bytes[..taken]);
        taken
    }

    /// Has what was queued sent, in one write.
    pub fn flush(&self) {
        let state = self.shared.lock();
        if !state.datagrams_out.is_empty() || !state.stream_out.is_empty() {
            wake_pump(state);
        }
    }

    pub fn rtt(&self) -> Duration {
        self.shared.lock().window.rtt()
    }

    /// It grows with pongs too, so for as long as the other end lives.
    pub fn bytes_received(&self) -> u64 {
        self.shared.lock().bytes_received
    }

    /// Sends the rest of the stream and then the reason, unless it has ended already.
    pub fn close(&self, close: &Close) {
        let mut state = self.shared.lock();
        state.close(close);
        wake_pump(state);
    }

    /// Resolves when the socket is closed, which is within a second of the connection's end.
    pub async fn closed(&self) {
        poll_fn(|cx| self.poll_until(cx, |it| it.is_done)).await;
    }

    fn poll_until(&self, cx: &mut Context, is_ready: impl Fn(&State) -> bool) -> Poll<()> {
        let mut state = self.shared.lock();
        if is_ready(&state) {
            return Poll::Ready(());
        }
        state.owner = Some(cx.waker().clone());
        Poll::Pending
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.close(&self.close_on_drop);
    }
}

fn wake_pump(mut state: MutexGuard<State>) {
    let pump = state.pump.take();
    drop(state);
    pump.into_iter().for_each(Waker::wake);
}
