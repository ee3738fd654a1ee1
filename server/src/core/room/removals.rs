//! Those who were put out of the room. One whose link was down never heard, and will try to resume.

use gavel_journal::Removal;
use gavel_protocol::{Close, CloseReason, PlayerId};

use super::ServerCore;

const MAX_REMOVALS: usize = 256;
/// Far longer than a client tries to resume.
const REMEMBERED_SECONDS: f32 = 600.0;

impl ServerCore {
    pub(super) fn note_removal(&mut self, player: PlayerId, close: &Close) {
        let seat = self.seats.taken.get(&player);
        let Some(secret_hash) = seat.and_then(|it| it.seat.secret_hash) else { return };
        let until = self.world.tick().after(self.rate.ticks(REMEMBERED_SECONDS));
        let removals = &mut self.lineage.removals;
        if removals.len() >= MAX_REMOVALS {
            removals.remove(0);
        }
        removals.push(Removal::new(secret_hash, close, until));
    }

    /// A client that resumes by itself is told what it missed. A person may choose to join again.
    pub(super) fn check_removal(
        &mut self,
        secret_hash: Option<[u8; 32]>,
        is_resuming: bool,
    ) -> Result<(), Close> {
        let removals = &mut self.lineage.removals;
        removals.retain(|it| is_resuming || Some(it.secret_hash) != secret_hash);
        let removal = removals.iter().rfind(|it| Some(it.secret_hash) == secret_hash);
        removal.map_or(Ok(()), |it| Err(it.close()))
    }

    pub(super) fn remove_the_idle(&mut self) {
        let now = self.world.tick();
        self.lineage.removals.retain(|it| !now.has_reached(it.until));
        for player in self.world.idle_players().collect::<Vec<_>>() {
            self.remove(player, CloseReason::Idle.into());
        }
    }
}
