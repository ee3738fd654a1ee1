//! The words that Gavel itself has for players, each with its key.

use crate::{Blocker, BlockerKind, CloseReason, Text};

const ANY_OTHER: &str = "You can't do that right now.";
const SENTENCES: &[(BlockerKind, &str)] = &[
    (BlockerKind::Phase, "You can't do that at this point in the match."),
    (BlockerKind::Tag, "Something that affects you prevents that."),
    (BlockerKind::MissingTag, "You lack what that takes."),
    (BlockerKind::Unknown, "There is no such thing."),
    (BlockerKind::Unavailable, "That can't be done in this game."),
    (BlockerKind::Life, "That was meant for an earlier life."),
    (BlockerKind::Reloaded, "The game has just changed. Try again."),
    (BlockerKind::NotOwned, "You don't have what that needs."),
    (BlockerKind::Cost, "You can't afford that."),
    (BlockerKind::Cooldown, "That isn't ready yet."),
    (BlockerKind::Ammo, "You have no ammunition for that."),
    (BlockerKind::Busy, "Something else must finish first."),
    (BlockerKind::NoEffect, "That would do nothing."),
    (BlockerKind::Target, "That needs another target."),
    (BlockerKind::Range, "That is too far away."),
    (BlockerKind::Sight, "Something is in the way."),
    (BlockerKind::Weight, "That is too heavy."),
    (BlockerKind::Class, "That is for another class."),
    (BlockerKind::Balance, "That team has enough players."),
    (BlockerKind::Mode, "The rules of this match don't allow that now."),
    (BlockerKind::Occupied, "Somebody else is there."),
    (BlockerKind::Footing, "You are in no position to do that."),
    (BlockerKind::Body, "That message can't be sent."),
    (BlockerKind::Condition, "You don't meet the requirements."),
    (BlockerKind::Stale, "The conversation has moved on."),
];

impl BlockerKind {
    /// What to tell a player when the author wrote no reason.
    pub fn sentence(self) -> Text {
        let own = SENTENCES.iter().find(|(kind, _)| *kind == self);
        Text::new(format!("refusal.{}", self.key()), own.map_or(ANY_OTHER, |(_, words)| words))
    }
}

impl Blocker {
    /// What to tell a player: the author's reason, or else the sentence of its kind.
    pub fn sentence(&self) -> Text {
        self.reason.clone().unwrap_or_else(|| self.kind.sentence())
    }
}

impl CloseReason {
    /// What to tell a player whose connection has ended.
    pub fn sentence(self) -> Text {
        Text::new(format!("close.{}", self.key()), self.to_string())
    }
}
