//! What a simulated match came to. Places are in metres.

use std::fmt;

use gavel_sim::inspection::Inspection;
use serde::Serialize;

/// The most escapes and stuck places that are listed.
pub(super) const MAX_LISTED: usize = 20;

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub bots: usize,
    pub seconds: f32,
    pub seed: u64,
    pub first_kill_s: Option<f32>,
    pub first_pickup_s: Option<f32>,
    pub kills: u32,
    pub deaths: u32,
    pub pickups: u32,
    pub left_the_level: u32,
    /// These two are shares of the time in which bots were alive and free to move.
    pub stuck_percent: f32,
    pub still_percent: f32,
    pub places: usize,
    pub places_collected: usize,
    pub missed: Vec<Missed>,
    /// The worst first.
    pub stuck_at: Vec<Spot>,
    pub escapes: Vec<Escape>,
    pub inspections: Vec<Inspection>,
}

#[derive(Serialize)]
pub(super) struct Missed {
    pub name: String,
    pub at: [f32; 3],
}

#[derive(Serialize)]
pub(super) struct Spot {
    pub at: [f32; 3],
    pub seconds: f32,
}

#[derive(Serialize)]
pub(super) struct Escape {
    pub how: Way,
    pub at: [f32; 3],
    /// Since the start.
    pub seconds: f32,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Way {
    InASolid,
    OutOfBounds,
    Fell,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moment = |at: Option<f32>| at.map_or("never".to_owned(), |at| format!("{at:.1} s"));
        let rows = [
            ("first kill", moment(self.first_kill_s)),
            ("first pickup", moment(self.first_pickup_s)),
            ("kills", self.kills.to_string()),
            ("deaths", self.deaths.to_string()),
            ("pickups", self.pickups.to_string()),
            ("left the level", self.left_the_level.to_string()),
            ("stuck", format!("{:.2}%", self.stuck_percent)),
            ("still, for any reason", format!("{:.2}%", self.still_percent)),
            ("pickup places collected", format!("{} of {}", self.places_collected, self.places)),
        ];
        write!(f, "{} bots for {:.0} s, seed {}", self.bots, self.seconds, self.seed)?;
        rows.iter().try_for_each(|(name, value)| write!(f, "\n{name:<26}{value:>12}"))?;
        list(f, "never collected", &self.missed, |it| (it.at, it.name.clone()))?;
        list(f, "stuck", &self.stuck_at, |it| (it.at, format!("{:.1} s", it.seconds)))?;
        list(f, "left the level", &self.escapes, |it| {
            let how = match it.how {
                Way::InASolid => "in a solid",
                Way::OutOfBounds => "out of bounds",
                Way::Fell => "fell to the bottom",
            };
            (it.at, format!("after {:.1} s, {how}", it.seconds))
        })?;
        self.inspections.iter().try_for_each(|it| write!(f, "\n\n{it}"))
    }
}

/// Writes nothing for no items.
fn list<T>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    items: &[T],
    line: impl Fn(&T) -> ([f32; 3], String),
) -> fmt::Result {
    if !items.is_empty() {
        write!(f, "\n\n{title}:")?;
    }
    let mut lines = items.iter().map(line);
    lines.try_for_each(|([x, y, z], what)| write!(f, "\n  {what} at [{x:.1}, {y:.1}, {z:.1}]"))
}
