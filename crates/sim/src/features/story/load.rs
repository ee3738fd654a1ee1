//! What the loaders of dialogues, puzzles, trials and cutscenes share.

use gavel_protocol::{CutsceneId, DialogueId, PuzzleId, TrialId};

use crate::{
    data::Value,
    defs::Verb,
    load::{Declared, MAX_DEFINITIONS, Names, Sections},
};

#[derive(Default)]
pub(crate) struct StoryNames<'a> {
    pub dialogues: Declared<'a, DialogueId>,
    pub puzzles: Declared<'a, PuzzleId>,
    pub trials: Declared<'a, TrialId>,
    pub cutscenes: Declared<'a, CutsceneId>,
}

pub(crate) fn declare<'a>(sections: &Sections<'a>) -> StoryNames<'a> {
    StoryNames {
        dialogues: sections.declare("dialogue", "dialogue", MAX_DEFINITIONS),
        puzzles: sections.declare("puzzle", "puzzle", MAX_DEFINITIONS),
        trials: sections.declare("trial", "trial", MAX_DEFINITIONS),
        cutscenes: sections.declare("cutscene", "cutscene", MAX_DEFINITIONS),
    }
}

/// A character is in a conversation, a puzzle or a trial by holding the state that `leave` ends.
pub(crate) fn need_state(at: Value, leave: Verb, names: &Names) {
    if names.state_left_by(leave).is_none() {
        at.error(format_args!("this needs a state whose `exits` has {:?}", leave.name()));
    }
}
