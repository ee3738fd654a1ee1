//! A game's story, which never leaves the server: its dialogues, puzzles, trials and cutscenes.

use gavel_protocol::{CutsceneId, DialogueId, PuzzleId, TrialId};
use serde::Serialize;

use crate::{
    defs::{DialogueDef, Table},
    features::{cutscenes::defs::CutsceneDef, puzzles::defs::PuzzleDef, trials::defs::TrialDef},
};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Story {
    pub dialogues: Table<DialogueId, DialogueDef>,
    pub puzzles: Table<PuzzleId, PuzzleDef>,
    pub trials: Table<TrialId, TrialDef>,
    pub cutscenes: Table<CutsceneId, CutsceneDef>,
}
