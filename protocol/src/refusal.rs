//! The one way to say no.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Text;

/// Why an action did not happen: every blocker, the most important first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The action's name, such as `Action.Weapon.Fire`.
    pub action: String,
    pub blockers: Vec<Blocker>,
}

impl Refusal {
    /// The first blocker is the one to show a player.
    pub fn new(action: impl Into<String>, blockers: Vec<Blocker>) -> Self {
        Self { action: action.into(), blockers }
    }
}

/// One thing that stands in an action's way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocker {
    pub kind: BlockerKind,
    /// The state, phase, tag, attribute or other thing at fault.
    pub name: String,
    /// The author's sentence for the player.
    pub reason: Option<Text>,
    /// The author's short label, for a HUD. Few have one, and a box keeps a blocker small.
    pub badge: Option<Box<Text>>,
    pub terms: Vec<Term>,
}

impl Blocker {
    pub fn new(kind: BlockerKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), reason: None, badge: None, terms: Vec::new() }
    }

    /// Adds the comparison `have op want`, which failed.
    #[must_use]
    pub fn with_term(mut self, name: impl Into<String>, have: f32, op: Op, want: f32) -> Self {
        self.terms.push(Term::new(name, have, op, want));
        self
    }

    /// What to tell a player: the author's reason, or else the sentence of its kind.
    pub fn sentence(&self) -> Text {
        self.reason.clone().unwrap_or_else(|| self.kind.sentence())
    }
}

/// A row is `Variant = "key", "phrase for a log", "Sentence for a player."`.
macro_rules! blocker_kinds {
    ($($(#[$doc:meta])* $kind:ident = $key:literal, $phrase:literal, $sentence:literal;)*) => {
        /// Which mechanism refused.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum BlockerKind {
            $($(#[$doc])* #[serde(rename = $key)] $kind,)*
        }

        impl BlockerKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in JSON, metrics and data files.
            pub const fn key(self) -> &'static str {
                match self { $(Self::$kind => $key,)* }
            }

            /// What to tell a player when the author wrote no reason.
            pub fn sentence(self) -> Text {
                match self { $(Self::$kind => Text::new(concat!("refusal.", $key), $sentence),)* }
            }

            const fn phrase(self) -> &'static str {
                match self { $(Self::$kind => $phrase,)* }
            }
        }
    };
}

blocker_kinds! {
    /// The character holds a state that blocks the action.
    State = "state", "blocked by the state", "You can't do that right now.";
    /// The character holds none of the states that the action needs.
    MissingState = "missing_state", "needs the state", "You can't do that right now.";
    /// The match is in a phase that blocks the action.
    Phase = "phase", "blocked in the phase", "You can't do that at this point in the match.";
    /// The character has a tag that blocks the action.
    Tag = "tag", "blocked by the tag", "Something that affects you prevents that.";
    /// The character lacks a tag that the action needs.
    MissingTag = "missing_tag", "needs the tag", "You lack what that takes.";
    /// The game has no such action or ability.
    Unknown = "unknown", "there is no", "There is no such thing.";
    /// The gate allows the action, but nothing carries it out.
    Unavailable = "unavailable", "nothing in this game carries out", "That can't be done in this game.";
    /// The intent was given in another life.
    Life = "life", "given in another life than", "That was meant for an earlier life.";
    /// The intent was given before the game was reloaded.
    Reloaded = "reloaded", "given before the reload of", "The game has just changed. Try again.";
    /// The character does not have the ability or weapon.
    NotOwned = "not_owned", "does not have", "You don't have what that needs.";
    /// An attribute is too low to pay.
    Cost = "cost", "not enough", "You can't afford that.";
    /// A timer is still running.
    Cooldown = "cooldown", "must wait for", "That isn't ready yet.";
    /// There is no round to fire, or none to load.
    Ammo = "ammo", "no ammunition for", "You have no ammunition for that.";
    /// Something under way must end first.
    Busy = "busy", "busy with", "Something else must finish first.";
    /// The action would do nothing.
    NoEffect = "no_effect", "would do nothing for", "That would do nothing.";
    /// The target is missing, or of the wrong kind.
    Target = "target", "needs a target that is", "That needs another target.";
    /// The target is too far away.
    Range = "range", "out of range of", "That is too far away.";
    /// The level is between the character and the target.
    Sight = "sight", "no line of sight for", "Something is in the way.";
    /// The object is heavier than anybody can lift.
    Weight = "weight", "cannot lift", "That is too heavy.";
    /// The character is not of a class that may.
    Class = "class", "needs the class", "That is for another class.";
    /// The teams would be uneven.
    Balance = "balance", "there are enough players on", "That team has enough players.";
    /// The game mode forbids it.
    Mode = "mode", "not allowed now by the mode", "The rules of this match don't allow that now.";
    /// The reply was to a step of a conversation that has moved on.
    Stale = "stale", "given for another step than", "The conversation has moved on.";
    /// The body is in no position to do it: in the air, or under a low ceiling.
    Footing = "footing", "needs", "You are in no position to do that.";
    /// A message's body is too long, empty, or not text.
    Body = "body", "the message is", "That message can't be sent.";
    /// The seat or hiding place has somebody in it.
    Occupied = "occupied", "somebody is already using", "Somebody else is there.";
    /// An author's condition is false. The name is that of its first term.
    Condition = "condition", "falls short in", "You don't meet the requirements.";
    /// The client answers so itself. An intent that had left may have been carried out all the same.
    Lost = "lost", "no answer can come over", "The connection was lost. Try again.";
}

/// A comparison that failed: `have op want` is false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    pub have: f32,
    pub op: Op,
    pub want: f32,
}

impl Term {
    /// One comparison: what the player has, and what is wanted.
    pub fn new(name: impl Into<String>, have: f32, op: Op, want: f32) -> Self {
        Self { name: name.into(), have, op, want }
    }
}

/// How a term compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Op {
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = "==")]
    Equal,
    #[serde(rename = "!=")]
    NotEqual,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = ">")]
    Greater,
}

impl Op {
    pub fn holds(self, have: f32, want: f32) -> bool {
        match self {
            Self::Less => have < want,
            Self::AtMost => have <= want,
            Self::Equal => have == want,
            Self::NotEqual => have != want,
            Self::AtLeast => have >= want,
            Self::Greater => have > want,
        }
    }

    /// The comparison that holds exactly when this one does not.
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }

    /// The same comparison with its sides swapped.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::NotEqual => self,
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relation = match self.op {
            Op::Less => "less than ",
            Op::AtMost => "at most ",
            Op::Equal | Op::AtLeast => "",
            Op::NotEqual => "anything but ",
            Op::Greater => "more than ",
        };
        // Rounded away from the goal, so that 29.999 never reads as "30, wants 30".
        let hundredths = self.have * 100.0;
        let have =
            if self.have < self.want { libm::floorf(hundredths) } else { libm::ceilf(hundredths) };
        write!(f, "{} {}, wants {relation}{}", self.name, have / 100.0, self.want)
    }
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.phrase(), self.name)?;
        for term in &self.terms {
            write!(f, " ({term})")?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} refused", self.action)?;
        self.blockers.iter().try_for_each(|blocker| write!(f, "; {blocker}"))
    }
}

impl std::error::Error for Refusal {}
