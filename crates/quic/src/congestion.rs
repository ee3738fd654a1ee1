//! QUIC congestion control for a small, steady flow, used by both ends.
//!
//! Cubic takes every loss for congestion. On a long link that loses a few packets in a hundred,
//! its window sinks to two packets, which is less than a round trip of snapshots. This one halves
//! its window only when a loss comes with other evidence, and regains it in a few round trips.

use std::{
    any::Any,
    sync::Arc,
    time::{Duration, Instant},
};

use quinn_proto::{
    RttEstimator,
    congestion::{Controller, ControllerFactory},
};

/// RFC 9002's initial window, for packets of 1,200 bytes.
const INITIAL_WINDOW: u64 = 12_000;
const MAX_WINDOW: u64 = 256 << 10;
const MIN_WINDOW_PACKETS: u64 = 2;
/// A round trip that exceeds the minimum by this, plus a quarter of the minimum, has waited in a
/// queue.
const QUEUE_DELAY: Duration = Duration::from_millis(50);
/// A minimum round trip that is not seen again for this long is forgotten, as routes change.
const ROUTE_MEMORY: Duration = Duration::from_secs(10);
/// Losing more than this share is congestion even with no queue, as behind a policer.
const HEAVY_LOSS: f64 = 0.2;
/// The time constant over which that share is taken.
const LOSS_MEMORY: Duration = Duration::from_secs(1);

pub(crate) struct LossTolerant;

impl ControllerFactory for LossTolerant {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Window::new(now, mtu))
    }
}

#[derive(Clone, Debug)]
struct Window {
    bytes: u64,
    mtu: u64,
    min_rtt: Duration,
    min_rtt_at: Instant,
    rtt: Duration,
    cut_at: Option<Instant>,
    /// Bytes, fading with time since `counted_at`.
    delivered: f64,
    lost: f64,
    counted_at: Instant,
}

impl Window {
    fn new(now: Instant, mtu: u16) -> Self {
        Self {
            bytes: INITIAL_WINDOW,
            mtu: mtu.into(),
            min_rtt: Duration::MAX,
            min_rtt_at: now,
            rtt: Duration::ZERO,
            cut_at: None,
            // Or one loss in the handshake would be a heavy share.
            delivered: INITIAL_WINDOW as f64,
            lost: 0.0,
            counted_at: now,
        }
    }

    fn min_window(&self) -> u64 {
        MIN_WINDOW_PACKETS * self.mtu
    }

    fn is_congested(&self) -> bool {
        self.rtt.saturating_sub(self.min_rtt) > QUEUE_DELAY + self.min_rtt / 4
            || self.lost > HEAVY_LOSS * (self.lost + self.delivered)
    }

    /// A packet sent before the last cut says nothing of the window since.
    fn is_after_cut(&self, sent: Instant) -> bool {
        self.cut_at.is_none_or(|cut_at| sent > cut_at)
    }

    fn count(&mut self, now: Instant, delivered: u64, lost: u64) {
        let elapsed = now.saturating_duration_since(std::mem::replace(&mut self.counted_at, now));
        let kept = (-elapsed.div_duration_f64(LOSS_MEMORY)).exp();
        self.delivered = self.delivered * kept + delivered as f64;
        self.lost = self.lost * kept + lost as f64;
    }

    fn acknowledge(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: Duration) {
        self.count(now, bytes, 0);
        // The smoothed `rtt` hides jitter, and the packet's own shows at once that a queue is gone.
        let own = now.saturating_duration_since(sent);
        self.rtt = rtt.min(own);
        if own <= self.min_rtt || now.saturating_duration_since(self.min_rtt_at) > ROUTE_MEMORY {
            (self.min_rtt, self.min_rtt_at) = (own, now);
        }
        if self.is_after_cut(sent) && !(idle && self.bytes >= INITIAL_WINDOW) {
            // A packet more each round trip, as in Reno, or else twice as much.
            let gain = if self.is_congested() { bytes * self.mtu / self.bytes } else { bytes };
            self.bytes = (self.bytes + gain).min(MAX_WINDOW);
        }
    }
}

impl Controller for Window {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.acknowledge(now, sent, bytes, idle, rtt.get());
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.count(now, 0, lost);
        let is_marked_by_a_router = lost == 0;
        if persistent {
            (self.bytes, self.cut_at) = (self.min_window(), Some(now));
            // An outage is answered in full by this, and must not also slow the way back.
            self.lost = 0.0;
        } else if self.is_after_cut(sent) && (is_marked_by_a_router || self.is_congested()) {
            (self.bytes, self.cut_at) = ((self.bytes / 2).max(self.min_window()), Some(now));
        }
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.mtu = mtu.into();
        self.bytes = self.bytes.max(self.min_window());
    }

    fn window(&self) -> u64 {
        self.bytes
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn initial_window(&self) -> u64 {
        INITIAL_WINDOW
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Flow {
        window: Window,
        now: Instant,
    }

    impl Flow {
        fn new() -> Self {
            let now = Instant::now();
            let mut flow = Self { window: Window::new(now, 1200), now };
            flow.run(1, 150, usize::MAX);
            flow
        }

        /// Sends 60 packets of 500 bytes a second, and returns the least window meanwhile.
        fn run(&mut self, seconds: usize, rtt_ms: u64, lose_one_in: usize) -> u64 {
            let rtt = Duration::from_millis(rtt_ms);
            let windows = (1..=seconds * 60).map(|packet| {
                self.now += Duration::from_secs(1) / 60;
                let (now, sent) = (self.now + rtt, self.now);
                match packet % lose_one_in {
                    0 => self.window.on_congestion_event(now, sent, false, 500),
                    _ => self.window.acknowledge(now, sent, 500, true, rtt),
                }
                self.window.window()
            });
            windows.min().unwrap()
        }
    }

    #[test]
    fn light_loss_with_no_queue_costs_nothing() {
        assert_eq!(Flow::new().run(30, 170, 10), INITIAL_WINDOW);
    }

    #[test]
    fn it_yields_to_a_queue_or_to_heavy_loss_and_comes_back() {
        for (rtt_ms, lose_one_in) in [(400, 10), (150, 2)] {
            let mut flow = Flow::new();
            assert!(flow.run(3, rtt_ms, lose_one_in) <= INITIAL_WINDOW / 3);
            flow.run(2, 150, usize::MAX);
            assert!(flow.window.window() >= INITIAL_WINDOW);
        }
    }

    #[test]
    fn it_yields_to_a_routers_mark_and_to_an_outage() {
        let Flow { mut window, now } = Flow::new();
        window.on_congestion_event(now, now, false, 0);
        assert_eq!(window.window(), INITIAL_WINDOW / 2);
        window.on_congestion_event(now, now, true, 5000);
        assert_eq!(window.window(), 2400);
    }

    #[test]
    fn a_longer_route_is_not_a_queue_for_ever() {
        let mut flow = Flow::new();
        flow.run(20, 400, 20);
        assert!(flow.run(10, 400, 20) >= INITIAL_WINDOW);
    }
}
