//! A game's public data, framed once for all clients.

use std::sync::Arc;

use gavel_protocol::stream::{GameTooLarge, LevelHash, game_frame, level_frame};
use gavel_sim::Rules;

#[derive(Clone, Debug)]
pub(super) struct GameFrames {
    pub level: LevelHash,
    with_level: Arc<[u8]>,
    without_level: Arc<[u8]>,
}

impl GameFrames {
    pub fn new(rules: &Rules) -> Result<Self, GameTooLarge> {
        let level = rules.pack_level();
        let game = game_frame(level.hash(), &rules.to_bytes())?;
        Ok(Self {
            level: level.hash(),
            with_level: [&level_frame(level.bytes())?[..], &game].concat().into(),
            without_level: game.into(),
        })
    }

    pub fn for_client_with(&self, levels: &[LevelHash]) -> Arc<[u8]> {
        let has_it = levels.contains(&self.level);
        Arc::clone(if has_it { &self.without_level } else { &self.with_level })
    }
}
