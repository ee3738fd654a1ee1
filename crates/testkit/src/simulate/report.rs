//! What a simulated match came to. Places are in metres.

use gavel_sim::inspection::Inspection;
use serde::Serialize;

use crate::balance::MatchReport;

/// The most escapes and stuck places that are listed.
pub(super) const MAX_LISTED: usize = 20;

#[derive(Default, Serialize)]
pub struct Report {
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
    /// Those that ended.
    pub matches: Vec<MatchReport>,
    /// Each once.
    pub script_errors: Vec<gavel_sim::ScriptMessage>,
    pub script_prints: Vec<gavel_sim::ScriptMessage>,
}

#[derive(Serialize)]
pub struct Missed {
    pub name: String,
    pub at: [f32; 3],
}

#[derive(Serialize)]
pub struct Spot {
    pub at: [f32; 3],
    pub seconds: f32,
}

#[derive(Serialize)]
pub struct Escape {
    pub how: Way,
    pub at: [f32; 3],
    /// Since the start.
    pub seconds: f32,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    InASolid,
    OutOfBounds,
    Fell,
}
