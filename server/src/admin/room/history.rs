//! A room's tick times and traffic, second by second.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use serde::Serialize;

use crate::core::TickPhase;

const PERIOD: Duration = Duration::from_secs(1);
const MAX_SAMPLES: usize = 300;

pub(in crate::admin) struct History {
    origin: Instant,
    samples: VecDeque<Sample>,
    tick_began: Instant,
    phase_began: Instant,
    open: PartialSample,
}

/// The sample that is being gathered.
#[derive(Default)]
struct PartialSample {
    began: Duration,
    /// The room's totals of received and sent bytes when it began.
    bytes_before: [u64; 2],
    ticks: u32,
    phases: [Duration; TickPhase::COUNT],
    longest: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(in crate::admin) struct Sample {
    time: f64,
    ticks: u32,
    phase_ms: [f32; TickPhase::COUNT],
    longest_tick_ms: f32,
    received_bytes_per_second: u64,
    sent_bytes_per_second: u64,
}

#[derive(Serialize)]
pub(in crate::admin) struct Report {
    phases: Vec<&'static str>,
    samples: Vec<Sample>,
}

impl History {
    pub(super) fn new(origin: Instant) -> Self {
        let (samples, open) = Default::default();
        Self { origin, samples, tick_began: origin, phase_began: origin, open }
    }

    pub(super) fn begin_tick(&mut self, now: Instant) {
        (self.tick_began, self.phase_began) = (now, now);
    }

    pub(super) fn end_phase(&mut self, phase: TickPhase, now: Instant) {
        self.open.phases[phase.index()] += now - self.phase_began;
        self.phase_began = now;
    }

    /// Takes the room's running totals.
    pub(super) fn end_tick(&mut self, received: u64, sent: u64) {
        let (open, now) = (&mut self.open, self.phase_began - self.origin);
        open.ticks += 1;
        open.longest = open.longest.max(self.phase_began - self.tick_began);
        let length = now - open.began;
        if length < PERIOD {
            return;
        }
        let rate = |bytes: u64| (bytes as f64 / length.as_secs_f64()).round() as u64;
        if self.samples.len() == MAX_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample {
            time: now.as_millis() as f64 / 1000.0,
            ticks: open.ticks,
            phase_ms: open.phases.map(|total| milliseconds(total / open.ticks)),
            longest_tick_ms: milliseconds(open.longest),
            received_bytes_per_second: rate(received - open.bytes_before[0]),
            sent_bytes_per_second: rate(sent - open.bytes_before[1]),
        });
        *open = PartialSample {
            began: now,
            bytes_before: [received, sent],
            ..PartialSample::default()
        };
    }

    pub fn report(&self) -> Report {
        let phases = TickPhase::all().map(TickPhase::key).collect();
        Report { phases, samples: self.samples.iter().copied().collect() }
    }
}

pub(super) fn milliseconds(time: Duration) -> f32 {
    (time.as_nanos() / 100) as f32 / 10_000.0
}

#[cfg(test)]
mod tests {
    use gavel_sim::StepPhase;

    use super::*;

    #[test]
    fn a_sample_has_the_mean_of_each_phase_and_only_the_newest_are_kept() {
        let origin = Instant::now();
        let at = |ms| origin + Duration::from_millis(ms);
        let mut history = History::new(origin);
        for tick in 1..=4000 {
            let (end, slow) = (tick * 100, if tick % 10 == 3 { 20 } else { 0 });
            history.begin_tick(at(end - 5 - slow));
            history.end_phase(TickPhase::Brains, at(end - 4));
            history.end_phase(TickPhase::Step(StepPhase::Settling), at(end - 3));
            history.end_phase(TickPhase::Step(StepPhase::Items), at(end - 1));
            history.end_phase(TickPhase::Step(StepPhase::Settling), at(end));
            history.end_tick(tick * 7, tick * 50);
        }
        let Report { phases, samples } = history.report();
        let last = samples[samples.len() - 1];
        assert_eq!((samples.len(), samples[0].time, last.time), (MAX_SAMPLES, 101.0, 400.0));
        let spent: Vec<_> = phases.into_iter().zip(last.phase_ms).filter(|it| it.1 > 0.0).collect();
        assert_eq!(spent, [("brains", 3.0), ("settling", 2.0), ("items", 2.0)]);
        assert_eq!((last.ticks, last.longest_tick_ms), (10, 25.0));
        assert_eq!((last.received_bytes_per_second, last.sent_bytes_per_second), (70, 500));
    }
}
