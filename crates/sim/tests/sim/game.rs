//! The game that most of these tests play.

use gavel_protocol::{BlockerKind, Refusal};
use gavel_sim::Source;
use gavel_testkit::Rig;

pub const GAME: &str = include_str!("game.toml");
pub const LEVEL: &str = include_str!("level.toml");
/// It names nothing, so it suits any game.
pub const FLOOR: &str = "version = 1
bounds = { min = [-20, 0, -20], max = [20, 10, 20] }
spawn = [{ at = [0, 0, 0] }]";

pub fn source() -> Source {
    let base = Source::embedded("swarm").unwrap();
    let base = base.with_file("attributes.toml", include_str!("attributes.toml"));
    base.with_file("game.toml", GAME).with_file("level.toml", LEVEL)
}

pub fn duel() -> Rig {
    Rig::duel_in(&source())
}

/// `text` with `old`, which must be there, replaced once.
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old:?} is not in the text");
    text.replacen(old, new, 1)
}

pub fn kinds(refusal: &Refusal) -> Vec<BlockerKind> {
    refusal.blockers.iter().map(|blocker| blocker.kind).collect()
}
