//! A sequence of shots that the whole room watches.

use gavel_protocol::{PhaseId, Text};
use glam::Vec3;
use serde::Serialize;

use crate::defs::Outcome;

#[derive(Debug, Serialize)]
pub(crate) struct CutsceneDef {
    pub phase: PhaseId,
    pub skip: Quorum,
    /// It plays at most once in a match.
    pub once: bool,
    pub shots: Vec<ShotDef>,
    pub outcomes: Vec<Outcome>,
}

/// How many must vote to skip a cutscene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Quorum {
    Anyone,
    Majority,
    All,
    Never,
}

impl Quorum {
    pub fn of(self, voters: usize) -> Option<usize> {
        match self {
            Self::Anyone => Some(1),
            Self::Majority => Some(voters / 2 + 1),
            Self::All => Some(voters.max(1)),
            Self::Never => None,
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct ShotDef {
    pub ticks: u32,
    pub speaker: Option<Text>,
    pub text: Option<Text>,
    pub picture: Option<String>,
    pub camera: Option<(Vec3, Vec3)>,
    pub outcomes: Vec<Outcome>,
}
