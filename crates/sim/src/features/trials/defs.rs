//! A challenge for one player.

use gavel_protocol::Text;
use glam::Vec3;
use serde::Serialize;

use crate::defs::{Condition, Outcome, Requirements};

#[derive(Debug, Serialize)]
pub(crate) struct TrialDef {
    pub name: Text,
    pub text: Text,
    pub time_limit: Option<u32>,
    pub goal: Requirements,
    /// A place to be, and how near.
    pub place: Option<(Vec3, f32)>,
    pub fails_if: Option<Condition>,
    pub success: Vec<Outcome>,
    pub failure: Vec<Outcome>,
}

impl TrialDef {
    /// With no goal, lasting until the time limit is success.
    pub fn has_goal(&self) -> bool {
        !self.goal.0.is_empty() || self.place.is_some()
    }
}
