//! Where a room's results go: a disk that takes its time, and that a crash may or may not beat.

use std::{collections::BTreeMap, time::Duration};

use gavel_server::core::ServerCore;
use gavel_sim::MatchResult;
use rand::Rng;

use super::{Random, faults::up_to};

#[derive(Default)]
pub(super) struct ResultStore {
    saved: BTreeMap<String, MatchResult>,
    /// With its id, and when it will be on the disk.
    writing: Option<(String, MatchResult, Duration)>,
}

impl ResultStore {
    pub fn saved(&self, id: &str) -> Option<&MatchResult> {
        self.saved.get(id)
    }

    /// Call it after every tick. Tells whether a match has just ended.
    pub fn serve(
        &mut self,
        server: &mut ServerCore,
        (now, is_full): (Duration, bool),
        random: &mut Random,
    ) -> bool {
        if let Some((id, result, _)) = self.writing.take_if(|(.., at)| now >= *at && !is_full) {
            self.saved.entry(id).or_insert(result);
            server.result_saved();
        }
        let Some(result) = server.take_result() else { return false };
        self.writing = Some((server.recovery().match_id.clone(), result, now + up_to(0.5, random)));
        true
    }

    pub fn crash(&mut self, is_full: bool, random: &mut Random) {
        if let Some((id, result, _)) = self.writing.take().filter(|_| !is_full && random.random()) {
            self.saved.entry(id).or_insert(result);
        }
    }
}
