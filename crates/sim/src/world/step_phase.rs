//! The parts of a step, for those who time them.

/// A part of [`World::step`](crate::World::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepPhase {
    Input,
    Commands,
    Signals,
    Projectiles,
    Areas,
    /// The one that runs twice: after the areas, and last.
    Settling,
    Items,
    Match,
    Spawners,
}

impl StepPhase {
    /// In the order that they first run.
    pub const ALL: &[Self] = &[
        Self::Input,
        Self::Commands,
        Self::Signals,
        Self::Projectiles,
        Self::Areas,
        Self::Settling,
        Self::Items,
        Self::Match,
        Self::Spawners,
    ];

    /// Its name in JSON.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Commands => "commands",
            Self::Signals => "signals",
            Self::Projectiles => "projectiles",
            Self::Areas => "areas",
            Self::Settling => "settling",
            Self::Items => "items",
            Self::Match => "match",
            Self::Spawners => "spawners",
        }
    }
}
