//! What is in flight, as pings measure it.
//!
//! A ping follows what was sent, and its pong shows that all of that has arrived. The socket's own
//! buffer says nothing of the kind: a proxy takes megabytes that it cannot deliver.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

/// Between pings while data flows, and while none does.
const PING_SPACING: Duration = Duration::from_millis(40);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const MAX_UNANSWERED: usize = 128;
/// Unacknowledged stream data. It also sets how fast a joining client gets the game's data.
const STREAM_BYTES: u64 = 128 << 10;
/// Assumed until the first pong.
const INITIAL_RTT: Duration = Duration::from_millis(300);
/// A longer round trip is taken for a queue.
const MAX_BASE_RTT: Duration = Duration::from_secs(1);
/// The least round trip is that of the last one or two such periods, as a route may change.
const BASE_PERIOD: Duration = Duration::from_secs(5);

struct Ping {
    number: u64,
    at: Instant,
    /// The stream's bytes before it.
    stream_sent: u64,
}

pub(crate) struct Window {
    max_queue_delay: Duration,
    keep_alive: Duration,
    unanswered: VecDeque<Ping>,
    pings: u64,
    pinged_at: Instant,
    /// Something was sent after the last ping.
    has_sent: bool,
    stream_sent: u64,
    stream_acked: u64,
    rtt: Option<Duration>,
    /// The least round trips of the last period and of this one.
    least: [Duration; 2],
    period_began: Instant,
}

impl Window {
    pub fn new(max_queue_delay: Duration, idle_timeout: Duration, now: Instant) -> Self {
        Self {
            max_queue_delay,
            keep_alive: KEEP_ALIVE.min(idle_timeout / 4),
            unanswered: VecDeque::new(),
            pings: 0,
            pinged_at: now,
            has_sent: true,
            stream_sent: 0,
            stream_acked: 0,
            rtt: None,
            least: [MAX_BASE_RTT; 2],
            period_began: now,
        }
    }

    /// Smoothed.
    pub fn rtt(&self) -> Duration {
        self.rtt.unwrap_or_default()
    }

    /// Whether a datagram that is sent now would wait behind others.
    pub fn is_congested(&self, now: Instant) -> bool {
        let base = self.rtt.map_or(INITIAL_RTT, |_| self.least[0].min(self.least[1]));
        self.unanswered.front().is_some_and(|it| now > it.at + base + self.max_queue_delay)
    }

    /// How many more bytes of the stream may be sent.
    pub fn stream_room(&self) -> usize {
        STREAM_BYTES.saturating_sub(self.stream_sent - self.stream_acked) as usize
    }

    /// Call for datagrams too.
    pub fn sent(&mut self, stream_bytes: usize) {
        self.has_sent = true;
        self.stream_sent += stream_bytes as u64;
    }

    pub fn next_ping(&self) -> Option<Instant> {
        let pinged = self.unanswered.back().map_or(self.stream_acked, |it| it.stream_sent);
        let wait = match self.has_sent {
            true if self.stream_sent - pinged >= STREAM_BYTES / 4 => Duration::ZERO,
            true => PING_SPACING,
            false => self.keep_alive,
        };
        (self.unanswered.len() < MAX_UNANSWERED).then(|| self.pinged_at + wait)
    }

    /// The payload of a ping, if one is due.
    pub fn poll_ping(&mut self, now: Instant) -> Option<[u8; 8]> {
        self.next_ping().filter(|&due| due <= now)?;
        (self.pings, self.pinged_at, self.has_sent) = (self.pings + 1, now, false);
        let ping = Ping { number: self.pings, at: now, stream_sent: self.stream_sent };
        self.unanswered.push_back(ping);
        Some(self.pings.to_le_bytes())
    }

    /// A pong answers every earlier ping too, as an end may skip those. It may also come unasked.
    pub fn handle_pong(&mut self, payload: &[u8], now: Instant) {
        let number = payload.try_into().ok().map(u64::from_le_bytes);
        let index = self.unanswered.iter().position(|it| Some(it.number) == number);
        let Some(ping) = index.and_then(|it| self.unanswered.drain(..=it).next_back()) else {
            return;
        };
        self.stream_acked = ping.stream_sent;
        let sample = now.saturating_duration_since(ping.at);
        self.rtt = Some(self.rtt.map_or(sample, |it| (it * 7 + sample) / 8));
        if now >= self.period_began + BASE_PERIOD {
            (self.least, self.period_began) = ([self.least[1], MAX_BASE_RTT], now);
        }
        self.least[1] = self.least[1].min(sample);
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// Offers a datagram every 10 ms, and gives the milliseconds at which one was taken. `answer`
    /// says when a ping of that time is answered.
    fn sent_at(millis: u64, answer: impl Fn(u64) -> u64) -> Vec<u64> {
        let start = Instant::now();
        let mut window = Window::new(Duration::from_millis(120), Duration::MAX, start);
        let mut pongs = VecDeque::<(u64, [u8; 8])>::new();
        let is_taken = |&ms: &u64| {
            let now = start + Duration::from_millis(ms);
            while let Some((_, payload)) = pongs.pop_front_if(|it| it.0 <= ms) {
                window.handle_pong(&payload, now);
            }
            let is_taken = !window.is_congested(now);
            if is_taken {
                window.sent(0);
            }
            pongs.extend(window.poll_ping(now).map(|it| (answer(ms), it)));
            is_taken
        };
        (0..millis).step_by(10).filter(is_taken).collect()
    }

    fn count(sent: &[u64], span: Range<u64>) -> usize {
        sent.iter().filter(|it| span.contains(it)).count()
    }

    #[test]
    fn a_long_or_uneven_round_trip_gets_the_full_rate() {
        assert_eq!(sent_at(20_000, |ms| ms + 300).len(), 2000);
        assert_eq!(sent_at(20_000, |ms| ms + 300 + ms % 110).len(), 2000);
        assert_eq!(count(&sent_at(20_000, |ms| ms + 800), 1000..20_000), 1900);
    }

    #[test]
    fn a_stall_holds_little_however_long_it_lasts() {
        let sent = sent_at(30_000, |ms| if (1000..9000).contains(&ms) { 9000 } else { ms + 20 });
        assert!((12..=18).contains(&count(&sent, 1000..9000)), "{sent:?}");
        assert_eq!(count(&sent, 9000..30_000), 2100);
    }

    #[test]
    fn a_route_that_grows_longer_gets_the_full_rate_again() {
        let sent = sent_at(30_000, |ms| ms + if ms < 1000 { 10 } else { 300 });
        assert_eq!(count(&sent, 12_000..30_000), 1800);
    }

    #[test]
    fn the_stream_waits_for_a_true_pong_and_unanswered_pings_are_bounded() {
        let start = Instant::now();
        let mut window = Window::new(Duration::ZERO, Duration::MAX, start);
        window.sent(window.stream_room());
        let first = window.poll_ping(start).unwrap();
        window.handle_pong(b"", start);
        window.handle_pong(&[9; 8], start);
        assert_eq!(window.stream_room(), 0);
        let pings = (1..1000).filter_map(|it| window.poll_ping(start + KEEP_ALIVE * it));
        assert_eq!(pings.count(), MAX_UNANSWERED - 1);
        window.handle_pong(&first, start);
        assert_eq!(window.stream_room() as u64, STREAM_BYTES);
    }
}
