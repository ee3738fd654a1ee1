//! Rate limits for a connection's datagrams, messages and malformed packets. Passing one closes it.

use std::time::Duration;

use gavel_protocol::{Close, CloseReason, TickRate, stream::MAX_MESSAGES_PER_SECOND};

/// An honest client sends one datagram a tick.
const DATAGRAMS_PER_TICK: f64 = 4.0;
const BURST_SECONDS: f64 = 2.0;
const DROPS_PER_SECOND: f64 = 10.0;
const MAX_DROPS: f64 = 1000.0;
const STRIKES_PER_SECOND: f64 = 1.0;
const MAX_STRIKES: f64 = 16.0;
/// Messages held up by a blackout arrive together.
const MESSAGE_BURST_SECONDS: f64 = 16.0;
/// The share of a bucket's overflow that is left after a tick.
const OVERFLOW_KEPT: f64 = 63.0 / 64.0;

/// Tokens over `size` decay tick by tick instead of being dropped at once. While the server stalls,
/// tokens pile up as the datagrams do, and they are still there when it reads them.
#[derive(Debug)]
struct TokenBucket {
    tokens: f64,
    per_second: f64,
    size: f64,
}

impl TokenBucket {
    fn full(per_second: f64, size: f64) -> Self {
        Self { tokens: size, per_second, size }
    }

    fn take(&mut self) -> bool {
        let enough = self.tokens >= 1.0;
        self.tokens -= f64::from(enough);
        enough
    }
}

#[derive(Debug)]
pub(super) struct RateLimiter {
    datagrams: TokenBucket,
    drops: TokenBucket,
    strikes: TokenBucket,
    messages: TokenBucket,
    refilled_at: Duration,
}

impl RateLimiter {
    pub fn new(rate: TickRate, now: Duration) -> Self {
        let per_second = DATAGRAMS_PER_TICK * f64::from(rate.hz());
        let messages = f64::from(MAX_MESSAGES_PER_SECOND);
        Self {
            messages: TokenBucket::full(messages, messages * MESSAGE_BURST_SECONDS),
            datagrams: TokenBucket::full(per_second, per_second * BURST_SECONDS),
            drops: TokenBucket::full(DROPS_PER_SECOND, MAX_DROPS),
            strikes: TokenBucket::full(STRIKES_PER_SECOND, MAX_STRIKES),
            refilled_at: now,
        }
    }

    /// Whether to read a datagram. Dropping one is harmless, for the next repeats it.
    pub fn allow_datagram(&mut self, now: Duration) -> Result<bool, Close> {
        self.refill(now);
        if self.datagrams.take() {
            Ok(true)
        } else if self.drops.take() {
            Ok(false)
        } else {
            let limit = self.datagrams.per_second;
            Err(Close::new(CloseReason::Flooding, format!("over {limit} datagrams a second")))
        }
    }

    pub fn count_message(&mut self) -> Result<(), Close> {
        let detail = || format!("over {MAX_MESSAGES_PER_SECOND} messages a second");
        if self.messages.take() { Ok(()) } else { Err(Close::new(CloseReason::Flooding, detail())) }
    }

    /// Counts a datagram that no honest client sends.
    pub fn strike(&mut self, fault: impl std::fmt::Display) -> Result<(), Close> {
        if self.strikes.take() {
            return Ok(());
        }
        let detail = format!("too many bad datagrams; the last: {fault}");
        Err(Close::new(CloseReason::Malformed, detail))
    }

    pub fn tick(&mut self, now: Duration) {
        self.refill(now);
        for bucket in self.buckets() {
            let overflow = (bucket.tokens - bucket.size).max(0.0);
            bucket.tokens -= overflow * (1.0 - OVERFLOW_KEPT);
        }
    }

    fn refill(&mut self, now: Duration) {
        let seconds = now.saturating_sub(self.refilled_at).as_secs_f64();
        self.refilled_at = self.refilled_at.max(now);
        for bucket in self.buckets() {
            bucket.tokens += bucket.per_second * seconds;
        }
    }

    fn buckets(&mut self) -> [&mut TokenBucket; 4] {
        [&mut self.datagrams, &mut self.drops, &mut self.strikes, &mut self.messages]
    }
}
