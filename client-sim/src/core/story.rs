//! What a client knows of the story.

use std::collections::BTreeSet;

use gavel_protocol::{
    CutsceneView, DialogueStep, Event, Intent, PropId, PuzzleView, Shot, StoryEvent, TrialView,
};
use gavel_sim::defs::Verb;

/// The conversation, puzzle, trial and cutscene that the player is in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Story {
    pub dialogue: Option<DialogueStep>,
    pub puzzle: Option<PuzzleView>,
    pub trial: Option<TrialView>,
    pub cutscene: Option<CutsceneState>,
    /// The props whose puzzles anybody has solved.
    pub solved: BTreeSet<PropId>,
}

/// A cutscene, how far it has come, and the vote to skip it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CutsceneState {
    pub view: CutsceneView,
    pub shot: Shot,
    pub votes: u32,
    /// 0 if it cannot be skipped.
    pub needed: u32,
    pub has_voted: bool,
}

impl Story {
    /// The intent that takes the choice of this name, if it is on offer.
    pub fn reply(&self, choice: &str) -> Option<Intent> {
        let step = self.dialogue.as_ref()?;
        let choice = step.choices.iter().find(|it| it.name == choice)?;
        Some(Verb::Reply.intent().with_subject(step.number).with_detail(choice.id))
    }

    /// The intent that guesses these places among the open puzzle's symbols.
    pub fn guess(&self, places: &[usize]) -> Option<Intent> {
        Some(Verb::Guess.intent().with_detail(self.puzzle.as_ref()?.guess(places)?))
    }

    pub(super) fn apply_event(&mut self, event: &Event) {
        if matches!(event, Event::Reset) {
            *self = Self::default();
        }
        let Event::Story { news, .. } = event else { return };
        match (&**news, &mut self.cutscene) {
            (StoryEvent::Dialogue(step), _) => self.dialogue = Some(step.clone()),
            (StoryEvent::DialogueEnded { .. }, _) => self.dialogue = None,
            (StoryEvent::Puzzle(view), _) => self.puzzle = Some(view.clone()),
            (StoryEvent::PuzzleEnded { .. }, _) => self.puzzle = None,
            (&StoryEvent::Solved { prop }, _) => _ = self.solved.insert(prop),
            (StoryEvent::Trial(view), _) => self.trial = Some(view.clone()),
            (StoryEvent::TrialEnded { .. }, _) => self.trial = None,
            (StoryEvent::Cutscene(view), slot) => {
                *slot = Some(CutsceneState { view: view.clone(), ..CutsceneState::default() });
            }
            (StoryEvent::Shot(shot), Some(it)) => it.shot = shot.clone(),
            (StoryEvent::Voted, Some(it)) => it.has_voted = true,
            (&StoryEvent::Votes { votes, needed }, Some(it)) => {
                (it.votes, it.needed) = (votes, needed);
            }
            (StoryEvent::CutsceneEnded { .. }, slot) => *slot = None,
            (StoryEvent::Guessed { .. }, _)
            | (StoryEvent::Shot(_) | StoryEvent::Voted | StoryEvent::Votes { .. }, None) => {}
        }
    }
}
