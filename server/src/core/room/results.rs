//! The start and end of a match: its id, its random seed and its result.

use gavel_journal::RecoveryState;
use gavel_protocol::MatchStage;
use gavel_sim::{Directive, MatchResult};
use ring::hmac;

use super::ServerCore;

impl ServerCore {
    /// For a restored world. `has_result` is whether the match of `recovery` has one saved.
    #[must_use]
    pub fn with_recovery_state(mut self, recovery: RecoveryState, has_result: bool) -> Self {
        (self.match_number, self.recovery) = (recovery.match_number(), recovery);
        let is_replayed = self.world.status().stage == MatchStage::Play
            && self.world.unsaved_result().is_none()
            && self.match_number == self.world.status().number;
        if has_result && is_replayed {
            self.next_input.directives.push(Directive::SetStage(MatchStage::Lobby));
        }
        self.update_match_id();
        self
    }

    /// What its journal must hold, besides the world and the seats.
    pub fn recovery(&self) -> &RecoveryState {
        &self.recovery
    }

    /// A result to save, returned once. Players are not told of it before [`Self::result_saved`].
    pub fn take_result(&mut self) -> Option<MatchResult> {
        let result = self.world.unsaved_result()?;
        let is_new = self.last_result.replace(result.number) != Some(result.number);
        is_new.then(|| result.clone())
    }

    pub fn result_saved(&mut self) {
        self.next_input.directives.push(Directive::ResultSaved);
    }

    pub(super) fn update_match_id(&mut self) {
        let number = self.world.status().number;
        if std::mem::replace(&mut self.match_number, number) != number {
            self.recovery.match_id = format!("{:016x}-{number}", self.config.run);
        }
    }

    /// A journal holds the world's random state, and a new journal begins in the lobby. So the seed
    /// is changed there, as soon as anybody could begin a match.
    pub(super) fn reseed(&mut self) {
        let Some(key) = &self.config.seed_key else { return };
        let is_empty = self.world.players().next().is_none();
        let is_in_lobby = self.world.status().stage == MatchStage::Lobby;
        let is_new = !self.is_seeded || is_empty;
        if is_in_lobby && is_new && !(is_empty && self.next_input.joins.is_empty()) {
            let key = hmac::Key::new(hmac::HMAC_SHA256, key);
            let drawn = hmac::sign(&key, &self.stats.ticks.to_le_bytes());
            let seed = drawn.as_ref().first_chunk().copied();
            self.next_input.directives.extend(seed.map(Directive::Reseed));
        }
        self.is_seeded = is_in_lobby;
    }
}
