//! News of the story, in a designer's words.

use gavel_protocol::{CutsceneId, DefId, Ending, FieldType, NodeId, PropId, StoryEvent, TrialId};

use crate::{Rules, world::Datum};

const PROP: (&str, FieldType) = ("prop", FieldType::Definition(PropId::KIND));
const ENDING: (&str, FieldType) = ("ending", FieldType::Keyword(Ending::KEYS));

/// The words and fields that [`describe`] gives.
pub(crate) const EVENT_KINDS: &[(&str, &[(&str, FieldType)])] = &[
    ("dialogue", &[PROP, ("node", FieldType::Definition(NodeId::KIND))]),
    ("dialogue_ended", &[PROP, ENDING]),
    ("guessed", &[PROP, ("right", FieldType::Flag)]),
    ("puzzle_ended", &[PROP, ENDING]),
    ("trial_ended", &[("trial", FieldType::Definition(TrialId::KIND)), ENDING]),
    ("shot", &[("number", FieldType::Number)]),
    ("cutscene_ended", &[("cutscene", FieldType::Definition(CutsceneId::KIND)), ENDING]),
];

/// Its word and its fields. None for what only keeps a client up to date.
pub(crate) fn describe(
    news: &StoryEvent,
    rules: &Rules,
) -> Option<(&'static str, Vec<(&'static str, Datum)>)> {
    let at = |prop: &PropId| ("prop", Datum::name(rules.props.name(*prop)));
    let how = |ending: &Ending| ("ending", Datum::name(ending.key()));
    Some(match news {
        StoryEvent::Dialogue(step) => {
            ("dialogue", vec![at(&step.prop), ("node", Datum::name(&step.node))])
        }
        StoryEvent::DialogueEnded { prop, ending } => {
            ("dialogue_ended", vec![at(prop), how(ending)])
        }
        StoryEvent::Guessed { prop, right } => {
            ("guessed", vec![at(prop), ("right", Datum::Flag(*right))])
        }
        StoryEvent::PuzzleEnded { prop, ending } => ("puzzle_ended", vec![at(prop), how(ending)]),
        StoryEvent::TrialEnded { trial, ending } => {
            ("trial_ended", vec![("trial", Datum::name(trial)), how(ending)])
        }
        StoryEvent::Shot(shot) => ("shot", vec![("number", Datum::Number(shot.number.into()))]),
        StoryEvent::CutsceneEnded { cutscene, ending } => {
            ("cutscene_ended", vec![("cutscene", Datum::name(cutscene)), how(ending)])
        }
        StoryEvent::Puzzle(_)
        | StoryEvent::Solved { .. }
        | StoryEvent::Trial(_)
        | StoryEvent::Cutscene(_)
        | StoryEvent::Voted
        | StoryEvent::Votes { .. } => return None,
    })
}
