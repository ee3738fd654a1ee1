//! Keeps datagrams from starving the stream on a congested link.

/// This many ticks in a row with datagrams still queued do not count as congestion.
const TOLERATED_TICKS: u32 = 2;
/// Bounds the pause, so that views are fresh again soon after the link recovers.
const MAX_OWED_TICKS: u32 = 15;

/// quinn fills each packet with datagrams first, so the stream moves only while none is queued.
/// On a link that cannot keep up, this stops adding datagrams until the queue has emptied, and
/// then leaves the link to the stream for as many ticks as it had to wait.
#[derive(Debug, Default)]
pub(super) struct StreamFairness {
    queued_ticks: u32,
    owed_ticks: u32,
}

impl StreamFairness {
    /// Call once a tick. `queued` is whether earlier ticks' datagrams are still unsent.
    pub fn allows_datagrams(&mut self, queued: bool) -> bool {
        if queued {
            self.queued_ticks = self.queued_ticks.saturating_add(1);
            if self.queued_ticks > TOLERATED_TICKS {
                self.owed_ticks = self.queued_ticks.min(MAX_OWED_TICKS);
            }
            return self.owed_ticks == 0;
        }
        self.queued_ticks = 0;
        let owed = self.owed_ticks;
        self.owed_ticks = owed.saturating_sub(1);
        owed == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Packets that went to datagrams and to the stream, on a link of one packet per `period` ticks.
    fn packets(period: u32) -> (u32, u32) {
        let (mut share, mut queue, mut datagrams, mut stream) =
            (StreamFairness::default(), 0, 0, 0);
        for tick in 0..600 * period {
            queue += u32::from(share.allows_datagrams(queue > 0));
            match (tick % period, queue) {
                (0, 0) => stream += 1,
                (0, _) => (queue, datagrams) = (queue - 1, datagrams + 1),
                _ => {}
            }
        }
        (datagrams, stream)
    }

    #[test]
    fn a_link_that_keeps_up_loses_no_datagram() {
        assert_eq!(packets(1), (600, 0));
    }

    #[test]
    fn a_slow_link_carries_both() {
        for period in [2, 3, 4, 6, 12] {
            let (datagrams, stream) = packets(period);
            assert!(datagrams >= 200 && stream >= 100, "{period}: {datagrams} and {stream}");
        }
    }

    #[test]
    fn datagrams_resume_soon_after_a_long_outage() {
        let mut share = StreamFairness::default();
        assert_eq!((0..10_000).filter(|_| share.allows_datagrams(true)).count(), 2);
        assert_eq!((0..100).position(|_| share.allows_datagrams(false)), Some(15));
    }
}
