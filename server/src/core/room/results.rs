//! What a room does at either end of a match: names it, seeds it, and hands its result over.

use gavel_journal::Lineage;
use gavel_protocol::MatchStage;
use gavel_sim::{Directive, MatchResult};
use ring::hmac;

use super::ServerCore;

impl ServerCore {
    /// For a restored world. `has_result` is whether the match of `lineage` has one saved.
    #[must_use]
    pub fn with_lineage(mut self, lineage: Lineage, has_result: bool) -> Self {
        self.lineage = lineage;
        let is_replayed = self.world.status().stage == MatchStage::Play
            && self.world.unsaved_result().is_none()
            && self.lineage.match_number() == self.world.status().number;
        if has_result && is_replayed {
            self.next_input.directives.push(Directive::SetStage(MatchStage::Lobby));
        }
        self.name_match();
        self
    }

    /// What its journal must hold, besides the world and the seats.
    pub fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// A result to save, given once. Nobody is told of it before [`Self::result_saved`].
    pub fn take_result(&mut self) -> Option<MatchResult> {
        let result = self.world.unsaved_result()?;
        let is_new = self.last_result.replace(result.number) != Some(result.number);
        is_new.then(|| result.clone())
    }

    pub fn result_saved(&mut self) {
        self.next_input.directives.push(Directive::ResultSaved);
    }

    pub(super) fn name_match(&mut self) {
        let number = self.world.status().number;
        if self.lineage.match_number() != number {
            self.lineage.match_id = format!("{:016x}-{number}", self.config.run);
        }
    }

    /// A journal holds the world's source of chance, and a new one is begun in the lobby. So the
    /// seed is changed there, as soon as anybody could begin a match.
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
