//! News of the story, in a designer's words.

use gavel_protocol::{PropId, StoryEvent};

use crate::{World, world::Datum};

impl World {
    /// Its kind and its fields. None for what only keeps a client's books.
    pub(in crate::world) fn describe_story(
        &self,
        news: &StoryEvent,
    ) -> Option<(&'static str, Vec<(&'static str, Datum)>)> {
        let at = |prop: &PropId| ("prop", Datum::name(self.game.rules.props.name(*prop)));
        let how = |ending| ("ending", Datum::variant(ending));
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
            StoryEvent::PuzzleEnded { prop, ending } => {
                ("puzzle_ended", vec![at(prop), how(ending)])
            }
            StoryEvent::TrialEnded { trial, ending } => {
                ("trial_ended", vec![("trial", Datum::name(trial)), how(ending)])
            }
            StoryEvent::Shot(shot) => ("shot", vec![("number", Datum::Number(shot.number.into()))]),
            StoryEvent::CutsceneEnded { cutscene, ending } => {
                ("cutscene_ended", vec![("cutscene", Datum::name(cutscene)), how(ending)])
            }
            _ => return None,
        })
    }
}
