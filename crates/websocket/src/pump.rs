//! The task that moves bytes between a socket and its peer's queues.

use std::{
    mem,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Waker, ready},
    time::{Duration, Instant},
};

use gavel_protocol::{Close, CloseReason, websocket::Frame};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    time::{Sleep, sleep},
};
use tungstenite::Message;

use crate::{
    Config,
    codec::{Codec, READ_BYTES},
    peer::Shared,
};

/// How long an ended connection waits for the other end to take the rest and close.
const LINGER: Duration = Duration::from_secs(1);
const STREAM_FRAME_BYTES: usize = 16 << 10;
/// More than the window lets out. Only the pongs of an end that pings and never reads fill it.
const MAX_OUTPUT_BYTES: usize = 192 << 10;
/// The limit on reading holds for each of this many parts of a second.
const READ_PERIODS: u32 = 10;
/// What a message counts for in that limit, besides its bytes. An empty ping is work too.
const MESSAGE_COST: usize = 256;

pub(crate) struct Pump<S: AsyncRead + AsyncWrite + Unpin> {
    socket: S,
    codec: Codec,
    shared: Arc<Shared>,
    config: Config,
    /// TLS may hold bytes that it has taken.
    must_flush: bool,
    heard_at: Instant,
    /// When this period of reading ends, and the bytes that are left of it.
    read_budget: (Instant, usize),
    /// Set once the close is written.
    linger_until: Option<Instant>,
    timer: Option<Pin<Box<Sleep>>>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Pump<S> {
    pub fn new(socket: S, shared: Arc<Shared>, config: Config) -> Self {
        let now = Instant::now();
        Self {
            socket,
            codec: Codec::new(config.role),
            shared,
            config,
            must_flush: false,
            heard_at: now,
            read_budget: (now, 0),
            linger_until: None,
            timer: None,
        }
    }

    /// Ready when the socket has ended.
    fn poll_read(&mut self, cx: &mut Context, now: Instant) -> Poll<()> {
        if now >= self.read_budget.0 {
            let bytes = self.config.max_bytes_per_second / READ_PERIODS as usize;
            self.read_budget = (now + Duration::from_secs(1) / READ_PERIODS, bytes);
        }
        let mut bytes = [0; READ_BYTES];
        while self.may_read(now) {
            let mut read = ReadBuf::new(&mut bytes);
            let result = ready!(Pin::new(&mut self.socket).poll_read(cx, &mut read));
            if result.is_err() || read.filled().is_empty() {
                self.lose(result.err().map_or("the socket was closed".into(), |it| it.to_string()));
                return Poll::Ready(());
            }
            self.heard_at = now;
            self.read_budget.1 = self.read_budget.1.saturating_sub(read.filled().len());
            if let Err(fault) = self.handle_bytes(read.filled(), now) {
                self.shared.lock().close(&fault);
            }
        }
        Poll::Pending
    }

    fn may_read(&mut self, now: Instant) -> bool {
        let mut state = self.shared.lock();
        let is_full = state.inbox.stream.len() >= self.config.stream_receive_bytes;
        // The time for which the owner kept the socket from being read is nobody's silence.
        if mem::replace(&mut state.is_paused, is_full && self.linger_until.is_none()) {
            self.heard_at = now;
        }
        !state.is_paused && self.read_budget.1 > 0 && self.codec.output.len() < MAX_OUTPUT_BYTES
    }

    /// After the end, bytes are read only so that closing the socket does not reset it.
    fn handle_bytes(&mut self, mut bytes: &[u8], now: Instant) -> Result<(), Close> {
        self.shared.lock().bytes_received += bytes.len() as u64;
        while self.shared.lock().ended.is_none()
            && let Some(message) = self.codec.read(&mut bytes)?
        {
            self.read_budget.1 = self.read_budget.1.saturating_sub(MESSAGE_COST);
            match message {
                Message::Binary(message) => match Frame::decode(&message)? {
                    Frame::Datagram(bytes) => self.shared.lock().inbox.push_datagram(now, bytes),
                    Frame::Stream(bytes) => self.shared.lock().inbox.stream.extend(bytes),
                    Frame::Close(close) => _ = self.shared.lock().ended.get_or_insert(close),
                },
                Message::Pong(payload) => self.shared.lock().window.handle_pong(&payload, now),
                // A proxy that restarts sends this too, so it does not mean that the player left.
                Message::Close(_) => self.lose("the WebSocket was closed with no reason"),
                Message::Text(_) => {
                    return Err(Close::new(CloseReason::Malformed, "a message is not binary"));
                }
                Message::Ping(_) | Message::Frame(_) => {}
            }
        }
        Ok(())
    }

    fn lose(&self, why: impl AsRef<str>) {
        self.shared.lock().ended.get_or_insert(Close::new(CloseReason::ConnectionLost, why));
    }

    /// Encodes what the owner has queued. While the socket is blocked, datagrams stay in the queue,
    /// where newer ones replace them.
    fn encode(&mut self, now: Instant) {
        let mut state = self.shared.lock();
        let (has_ended, farewell) = (state.ended.is_some(), state.farewell.take());
        if self.linger_until.is_some() || (self.must_flush && !has_ended) {
            return;
        }
        let (stream, datagrams) =
            (mem::take(&mut state.stream_out), mem::take(&mut state.datagrams_out));
        if !stream.is_empty() || !datagrams.is_empty() {
            state.window.sent(stream.len());
        }
        let ping = state.window.poll_ping(now);
        drop(state);
        let frames = (stream.chunks(STREAM_FRAME_BYTES).map(Frame::Stream))
            .chain(datagrams.iter().map(|it| Frame::Datagram(it)))
            .chain(farewell.map(Frame::Close));
        frames.for_each(|it| self.codec.write(Message::binary(it.encode())));
        if has_ended {
            self.codec.close();
            self.linger_until = Some(now + LINGER);
        } else if let Some(ping) = ping {
            self.codec.write(Message::Ping(ping.to_vec().into()));
        }
    }

    /// A failure is left for reading to find, as the other end's reason may come before it.
    fn poll_write(&mut self, cx: &mut Context) -> Poll<()> {
        let (output, mut socket) = (&mut self.codec.output, Pin::new(&mut self.socket));
        while !output.is_empty() {
            self.must_flush = true;
            let written = ready!(socket.as_mut().poll_write(cx, output));
            output.drain(..written.ok().filter(|&it| it > 0).unwrap_or(output.len()));
        }
        if self.must_flush {
            let _ = ready!(socket.as_mut().poll_flush(cx));
            output.shrink_to(READ_BYTES);
            self.must_flush = false;
            if self.linger_until.is_some() {
                let _ = socket.poll_shutdown(cx);
            }
        }
        Poll::Ready(())
    }

    /// Ready at the next time that something is due.
    fn poll_timer(&mut self, cx: &mut Context) -> Poll<()> {
        let ping = self.shared.lock().window.next_ping();
        let due = [
            ping.filter(|_| !self.must_flush && self.linger_until.is_none()),
            (self.read_budget.1 == 0).then_some(self.read_budget.0),
        ];
        let end = self.linger_until.unwrap_or(self.heard_at + self.config.idle_timeout);
        let due = due.into_iter().flatten().fold(end, Instant::min).into();
        let timer = self.timer.get_or_insert_with(|| Box::pin(sleep(Duration::ZERO)));
        if timer.deadline() != due {
            timer.as_mut().reset(due);
        }
        timer.as_mut().poll(cx)
    }

    fn wake_owner(&self) {
        let mut state = self.shared.lock();
        let has_news = state.has_news();
        let owner = state.owner.take_if(|_| has_news);
        drop(state);
        owner.into_iter().for_each(Waker::wake);
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Future for Pump<S> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<()> {
        let now = Instant::now();
        self.shared.lock().pump = Some(cx.waker().clone());
        // Writing comes first too, as it may make room for reading, and for what is queued.
        let _ = self.poll_write(cx);
        if self.poll_read(cx, now).is_ready() || self.linger_until.is_some_and(|it| it <= now) {
            return Poll::Ready(());
        }
        if now >= self.heard_at + self.config.idle_timeout {
            self.lose("timed out");
        }
        self.wake_owner();
        self.encode(now);
        let was_full = self.codec.output.len() >= MAX_OUTPUT_BYTES;
        let has_room_again = self.poll_write(cx).is_ready() && was_full;
        if has_room_again || self.poll_timer(cx).is_ready() {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Drop for Pump<S> {
    /// A program may end its runtime right after its connection. The reason goes out all the same.
    fn drop(&mut self) {
        self.shared.lock().close(&self.config.close_on_drop);
        self.encode(Instant::now());
        let _ = self.poll_write(&mut Context::from_waker(Waker::noop()));
        self.shared.lock().is_done = true;
        self.wake_owner();
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncWriteExt, DuplexStream, duplex};

    use super::*;
    use crate::{Peer, Role};

    /// A server's peer, and the other end of its socket, which is never read.
    fn server(max_bytes_per_second: usize) -> (Peer, DuplexStream) {
        let (near, far) = duplex(READ_BYTES);
        let config = Config {
            role: Role::Server,
            idle_timeout: Duration::from_millis(200),
            max_queue_delay: Duration::ZERO,
            stream_receive_bytes: 16 << 10,
            max_bytes_per_second,
            close_on_drop: CloseReason::Left.into(),
        };
        let (peer, pump) = crate::open(near, config);
        tokio::spawn(pump);
        (peer, far)
    }

    /// Sends `message` for as long as it is taken, and gives the bytes that were.
    async fn flood(socket: &mut DuplexStream, message: Message) -> usize {
        let (mut codec, mut taken) = (Codec::new(Role::Client), 0);
        codec.write(message);
        while taken < 1 << 20 {
            tokio::select! {
                biased;
                Ok(()) = socket.write_all(&codec.output) => taken += codec.output.len(),
                () = sleep(Duration::from_millis(50)) => break,
            }
        }
        taken
    }

    #[tokio::test]
    async fn an_end_that_pings_and_never_reads_is_stopped_and_then_lost() {
        let (peer, mut socket) = server(usize::MAX);
        let taken = flood(&mut socket, Message::Ping(vec![0; 125].into())).await;
        assert!(taken < 2 * MAX_OUTPUT_BYTES, "{taken}");
        assert_eq!(peer.read_stream().await.unwrap_err().reason, CloseReason::ConnectionLost);
    }

    #[tokio::test]
    async fn empty_messages_use_up_the_limit_on_reading() {
        let per_period = 256 << 10;
        let (_peer, mut socket) = server(per_period * READ_PERIODS as usize);
        let taken = flood(&mut socket, Message::Pong(Vec::new().into())).await;
        assert!(taken < per_period / 2, "{taken}");
    }

    #[tokio::test]
    async fn what_the_owner_does_not_take_is_bounded() {
        let (peer, mut socket) = server(usize::MAX);
        flood(&mut socket, Message::binary(Frame::Datagram(&[0; 1000]).encode())).await;
        let taken = flood(&mut socket, Message::binary(Frame::Stream(&[0; 1000]).encode())).await;
        let (inbox, _) = peer.receive();
        assert!(taken < 32 << 10 && inbox.stream.len() >= 16 << 10, "{taken}");
        assert!(inbox.datagrams.len() == 64 && inbox.dropped > 900);
    }
}
