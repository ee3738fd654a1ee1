//! What a player is told of conversations, puzzles, trials and cutscenes. Their definitions stay
//! on the server, so each of these carries its own words.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Blocker, Ending, PropId, Text, Tick};

/// News of the story.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoryEvent {
    /// A new step, or under the same number one whose choices have changed.
    Dialogue(DialogueStep),
    DialogueEnded {
        prop: PropId,
        ending: Ending,
    },
    /// A puzzle was opened, or its tries changed.
    Puzzle(PuzzleView),
    Guessed {
        prop: PropId,
        right: bool,
    },
    PuzzleEnded {
        prop: PropId,
        ending: Ending,
    },
    /// Told to everyone.
    Solved {
        prop: PropId,
    },
    /// A trial began, or its progress changed.
    Trial(TrialView),
    TrialEnded {
        trial: String,
        ending: Ending,
    },
    /// A cutscene began, or was under way when the player joined.
    Cutscene(CutsceneView),
    Shot(Shot),
    /// The player's own vote to skip was counted.
    Voted,
    Votes {
        votes: u32,
        needed: u32,
    },
    CutsceneEnded {
        cutscene: String,
        ending: Ending,
    },
}

/// What is being said, and what may be answered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DialogueStep {
    pub prop: PropId,
    /// The subject of a reply. Never 0.
    pub number: u16,
    pub node: String,
    pub speaker: Text,
    pub text: Text,
    pub picture: Option<String>,
    /// With none, all that is left is to leave.
    pub choices: Vec<Choice>,
}

/// A reply that the player may know of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The detail of a reply. It follows from `name` alone, so it outlasts edits, and no gap in
    /// the ids betrays a hidden choice.
    pub id: u32,
    pub name: String,
    pub text: Text,
    pub picture: Option<String>,
    /// The player has taken it before, or has been where it leads.
    pub visited: bool,
    pub blockers: Vec<Blocker>,
}

impl Choice {
    /// Whether nothing locks it.
    pub fn is_takeable(&self) -> bool {
        self.blockers.is_empty()
    }
}

/// A lock that opens to a sequence of symbols.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PuzzleView {
    pub prop: PropId,
    pub text: Text,
    pub picture: Option<String>,
    pub symbols: Vec<Text>,
    /// How many symbols make an answer.
    pub length: u8,
    pub tries_left: u8,
    pub locked_until: Option<Tick>,
}

impl PuzzleView {
    /// The detail of a guess, from places in `symbols`. None if they could be no answer.
    pub fn guess(&self, places: &[usize]) -> Option<u32> {
        Self::number(places, self.symbols.len()).filter(|_| places.len() == self.length.into())
    }

    /// `places` as the digits of a number in base `symbols`, the first the most significant.
    pub fn number(places: &[usize], symbols: usize) -> Option<u32> {
        let base = u32::try_from(symbols).ok()?;
        places.iter().try_fold(0u32, |number, &place| {
            let digit = u32::try_from(place).ok().filter(|&digit| digit < base)?;
            number.checked_mul(base)?.checked_add(digit)
        })
    }
}

/// A challenge that the player is in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrialView {
    pub trial: String,
    pub name: Text,
    pub text: Text,
    pub ends_at: Option<Tick>,
    /// The place to reach, and how near to come, in units.
    pub place: Option<(IVec3, i32)>,
    /// The parts of its goal that are yet to be met.
    pub unmet: Vec<Blocker>,
}

/// The cutscene that the room is watching.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CutsceneView {
    pub cutscene: String,
    pub began_at: Tick,
    pub ends_at: Tick,
    pub skippable: bool,
}

/// One part of a cutscene, told as it begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// Counted from 1.
    pub number: u16,
    pub began_at: Tick,
    pub ends_at: Tick,
    pub speaker: Option<Text>,
    pub text: Option<Text>,
    pub picture: Option<String>,
    /// Where the camera is, and what it looks at, in units.
    pub camera: Option<(IVec3, IVec3)>,
}
