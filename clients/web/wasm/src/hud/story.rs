//! The conversation, puzzle, trial and cutscene that the player is in.

use gavel_client_sim::Frame;
use gavel_protocol::{Intent, Text, to_metres};
use gavel_sim::{Rules, defs::Verb};
use serde::Serialize;
use tsify::Tsify;

use super::words::{Reason, reasons, title};

#[derive(Debug, Default, Serialize, Tsify)]
pub(super) struct StoryView {
    pub dialogue: Option<Conversation>,
    pub puzzle: Option<Lock>,
    trial: Option<Challenge>,
    cutscene: Option<Caption>,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Conversation {
    /// It changes with each step.
    step: u16,
    speaker: String,
    text: String,
    pub choices: Vec<Reply>,
    #[tsify(type = "unknown")]
    leave: Intent,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Reply {
    pub text: String,
    visited: bool,
    /// It is locked if there are any.
    pub reasons: Vec<Reason>,
    #[tsify(type = "unknown")]
    intent: Intent,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct Lock {
    name: String,
    text: String,
    symbols: Vec<String>,
    length: u8,
    tries_left: u8,
    /// 0 while it takes guesses.
    locked_for: f32,
    #[tsify(type = "unknown")]
    leave: Intent,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Challenge {
    name: String,
    text: String,
    ends_in: Option<f32>,
    /// Where to go.
    place: Option<[f32; 3]>,
    unmet: Vec<Reason>,
    #[tsify(type = "unknown")]
    leave: Intent,
}

#[derive(Debug, Serialize, Tsify)]
struct Caption {
    speaker: String,
    text: String,
    /// None if it cannot be skipped.
    skip: Option<Vote>,
}

#[derive(Debug, Serialize, Tsify)]
struct Vote {
    votes: u32,
    needed: u32,
    voted: bool,
    #[tsify(type = "unknown")]
    intent: Intent,
}

pub(super) fn view(rules: &Rules, frame: &Frame) -> StoryView {
    let (hud, story) = (&frame.hud, &frame.hud.story);
    let words = |text: &Option<Text>| text.as_ref().map(Text::to_string).unwrap_or_default();
    StoryView {
        dialogue: story.dialogue.as_ref().map(|step| {
            let choices = step.choices.iter().filter_map(|choice| {
                Some(Reply {
                    text: choice.text.to_string(),
                    visited: choice.visited,
                    reasons: reasons(rules, &choice.blockers),
                    intent: story.reply(&choice.name)?,
                })
            });
            Conversation {
                step: step.number,
                speaker: title(&step.speaker),
                text: step.text.to_string(),
                choices: choices.collect(),
                leave: Verb::LeaveDialogue.intent(),
            }
        }),
        puzzle: story.puzzle.as_ref().map(|it| Lock {
            name: rules.props().get(it.prop).map(|def| title(&def.name)).unwrap_or_default(),
            text: it.text.to_string(),
            symbols: it.symbols.iter().map(title).collect(),
            length: it.length,
            tries_left: it.tries_left,
            locked_for: hud.puzzle_locked_for.unwrap_or(0.0),
            leave: Verb::LeavePuzzle.intent(),
        }),
        trial: story.trial.as_ref().map(|it| Challenge {
            name: title(&it.name),
            text: it.text.to_string(),
            ends_in: hud.trial_ends_in,
            place: it.place.map(|(at, _)| to_metres(at).into()),
            unmet: reasons(rules, &it.unmet),
            leave: Verb::LeaveTrial.intent(),
        }),
        cutscene: story.cutscene.as_ref().map(|it| Caption {
            speaker: words(&it.shot.speaker),
            text: words(&it.shot.text),
            skip: (it.needed > 0).then(|| Vote {
                votes: it.votes,
                needed: it.needed,
                voted: it.has_voted,
                intent: Verb::SkipCutscene.intent(),
            }),
        }),
    }
}
