//! The parts of a room's tick, for the driver to time.

use gavel_sim::StepPhase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TickPhase {
    /// Reading what clients sent, and seating newcomers.
    Receiving,
    Brains,
    Interest,
    Sending,
    /// Keeping records for the admin API, and answering it.
    Admin,
    Step(StepPhase),
}

impl TickPhase {
    pub const COUNT: usize = 5 + StepPhase::ALL.len();

    /// In the order that they run.
    pub fn all() -> impl Iterator<Item = Self> {
        let step = StepPhase::ALL.iter().copied().map(Self::Step);
        let after = [Self::Interest, Self::Sending, Self::Admin];
        [Self::Receiving, Self::Brains].into_iter().chain(step).chain(after)
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        match self {
            Self::Receiving => 0,
            Self::Brains => 1,
            Self::Step(phase) => 2 + phase as usize,
            Self::Interest => Self::COUNT - 3,
            Self::Sending => Self::COUNT - 2,
            Self::Admin => Self::COUNT - 1,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Receiving => "receiving",
            Self::Brains => "brains",
            Self::Step(phase) => phase.key(),
            Self::Interest => "interest",
            Self::Sending => "sending",
            Self::Admin => "admin",
        }
    }
}
