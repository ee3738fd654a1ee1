//! The conversation, puzzle, trial and cutscene that the player is in.

use gavel_protocol::{Intent, Text, to_metres};
use gavel_sim::{Rules, defs::Verb};
use serde::Serialize;

use super::words::{Reason, reasons, title};
use crate::Frame;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct StoryView {
    pub dialogue: Option<Conversation>,
    pub puzzle: Option<Lock>,
    pub trial: Option<Challenge>,
    pub cutscene: Option<Caption>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Conversation {
    /// It changes with each step.
    pub step: u16,
    pub speaker: String,
    pub text: String,
    pub choices: Vec<Reply>,
    pub leave: Intent,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Reply {
    pub text: String,
    pub visited: bool,
    /// It is locked if there are any.
    pub reasons: Vec<Reason>,
    pub intent: Intent,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Lock {
    pub name: String,
    pub text: String,
    pub symbols: Vec<String>,
    pub length: u8,
    pub tries_left: u8,
    /// 0 while it takes guesses.
    pub locked_for: f32,
    pub leave: Intent,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Challenge {
    pub name: String,
    pub text: String,
    pub ends_in: Option<f32>,
    /// Where to go.
    pub place: Option<[f32; 3]>,
    pub unmet: Vec<Reason>,
    pub leave: Intent,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Caption {
    pub speaker: String,
    pub text: String,
    /// None if it cannot be skipped.
    pub skip: Option<Vote>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Vote {
    pub votes: u32,
    pub needed: u32,
    pub voted: bool,
    pub intent: Intent,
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
