//! A game's story, which never leaves the server: its dialogues, puzzles, trials and cutscenes.

use gavel_protocol::{CutsceneId, DialogueId, PhaseId, PuzzleId, Text, TrialId};
use glam::Vec3;
use serde::Serialize;

use super::{Condition, DialogueDef, Outcome, Requirements, Table};

#[derive(Debug, Serialize)]
pub(crate) struct Story {
    pub dialogues: Table<DialogueId, DialogueDef>,
    pub puzzles: Table<PuzzleId, PuzzleDef>,
    pub trials: Table<TrialId, TrialDef>,
    pub cutscenes: Table<CutsceneId, CutsceneDef>,
}

#[derive(Debug, Serialize)]
pub(crate) struct PuzzleDef {
    pub text: Text,
    pub picture: Option<String>,
    /// Each by its name.
    pub symbols: Vec<(String, Text)>,
    pub length: u8,
    pub answer: u32,
    /// So many wrong guesses, by anybody, lock it for `lockout` ticks.
    pub tries: u8,
    pub lockout: u32,
    pub success: Vec<Outcome>,
    pub failure: Vec<Outcome>,
}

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
