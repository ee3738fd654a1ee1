//! What a client's prompt can offer for the use key.

use gavel_protocol::Text;

use super::verbs::Verb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interaction {
    Use,
    Talk,
    Puzzle,
    Sit,
    StandUp,
    Hide,
    Unhide,
    Take,
    Lift,
    Drop,
}

impl Interaction {
    /// Those whose prompt has a built-in text. That of `Use` is the author's.
    pub const WORDED: [Self; 9] = [
        Self::Talk,
        Self::Puzzle,
        Self::Sit,
        Self::StandUp,
        Self::Hide,
        Self::Unhide,
        Self::Take,
        Self::Lift,
        Self::Drop,
    ];

    /// Such as `stand_up`. The key of a prompt's built-in text is `prompt.` and this.
    pub fn key(self) -> &'static str {
        self.parts().0
    }

    pub fn text(self) -> Text {
        let (key, words, _) = self.parts();
        Text::new(format!("prompt.{key}"), words)
    }

    pub fn verb(self) -> Verb {
        self.parts().2
    }

    fn parts(self) -> (&'static str, &'static str, Verb) {
        match self {
            Self::Use => ("use", "Use", Verb::Interact),
            Self::Talk => ("talk", "Talk", Verb::StartDialogue),
            Self::Puzzle => ("puzzle", "Examine", Verb::UsePuzzle),
            Self::Sit => ("sit", "Sit", Verb::Sit),
            Self::StandUp => ("stand_up", "Stand up", Verb::StandUp),
            Self::Hide => ("hide", "Hide", Verb::Hide),
            Self::Unhide => ("unhide", "Leave", Verb::Unhide),
            Self::Take => ("take", "Take", Verb::PickUp),
            Self::Lift => ("lift", "Lift", Verb::Grab),
            Self::Drop => ("drop", "Drop", Verb::Drop),
        }
    }
}
