//! The balance report. An [`Observer`] turns the events of a match into a [`MatchRecord`], whether
//! they come from a simulation or from [`Journals`]. A [`Balance`] sums many records up, and a
//! [`Comparison`] says how two sets of them differ.

mod combat;
mod comparison;
mod estimate;
mod journals;
mod measure;
mod observer;
mod record;
mod report;
mod unused;
mod win_rate;

pub use self::{
    comparison::{Change, Comparison, Pairing},
    estimate::{Estimate, WinRate},
    journals::{Journals, Version},
    measure::Measure,
    observer::Observer,
    record::{Counted, Definition, Kind, MatchRecord, MatchReport, Matches, Skipped},
    report::{Balance, CauseReport, DeathCell, DeathMap, Format, MatchupReport},
    unused::Unused,
};
