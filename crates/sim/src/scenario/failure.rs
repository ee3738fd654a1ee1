//! Why a scenario failed.

use std::fmt;

use serde::Serialize;

use crate::inspection::Inspection;

/// The first expectation that was not met, and what led there.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub file: String,
    pub line: usize,
    /// Seconds from the scenario's start.
    pub time: f32,
    pub expected: String,
    pub actual: String,
    /// The last events, the oldest first.
    pub events: Vec<Moment>,
    /// How many came before those.
    pub earlier_events: usize,
    /// Those whom the expectation concerns.
    pub inspections: Vec<Inspection>,
}

/// An event, and its time in seconds from the scenario's start.
#[derive(Clone, Debug, Serialize)]
pub struct Moment {
    pub time: f32,
    pub(crate) event: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: at {:.2} s", self.file, self.line, self.time)?;
        write!(f, "\n  expected: {}\n  actual:   {}", self.expected, self.actual)?;
        f.write_str(if self.events.is_empty() { "\n  events: none" } else { "\n  events:" })?;
        if self.earlier_events > 0 {
            let shown = self.events.len();
            write!(f, " the last {shown} of {}", shown + self.earlier_events)?;
        }
        self.events.iter().try_for_each(|it| write!(f, "\n  {:6.2} s  {}", it.time, it.event))?;
        for inspection in &self.inspections {
            inspection.to_string().lines().try_for_each(|line| write!(f, "\n  {line}"))?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}
