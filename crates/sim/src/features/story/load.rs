//! What the loaders of dialogues, puzzles, trials and cutscenes share.

use gavel_protocol::{CutsceneId, DialogueId, PropId, PuzzleId, TrialId};

use crate::{
    data::{Fields, Value},
    defs::{PropDef, Story, Table, Verb},
    features::{cutscenes, dialogue, puzzles, trials},
    load::{
        MAX_DEFINITIONS, Names,
        sections::{Declared, Sections},
    },
};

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

pub(crate) fn load(names: &Names, props: &Table<PropId, PropDef>) -> Story {
    let (puzzles, cutscenes) = (puzzles::load::load(names, props), cutscenes::load::load(names));
    Story {
        dialogues: dialogue::load::load(names, props),
        puzzles,
        trials: names.story.trials.map(|_, it| trials::load::trial(&it.fields(), names)),
        cutscenes,
    }
}

/// A character is in a conversation, a puzzle or a trial by holding the state that `leave` ends.
pub(crate) fn need_state(at: Value, leave: Verb, names: &Names) {
    if names.states.iter().all(|(_, state)| !state.exits.contains(&leave.id())) {
        at.error(format_args!("this needs a state whose `exits` has {:?}", leave.name()));
    }
}

/// A key that means something only to clients.
pub(crate) fn picture(fields: &Fields) -> Option<String> {
    fields.get("picture").text().map(str::to_owned)
}
