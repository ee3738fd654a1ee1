//! Remembers kicked players. One whose link was down never got the close, and will try to resume.

use gavel_journal::Removal;
use gavel_protocol::{Close, CloseReason, PlayerId};

use super::ServerCore;

const MAX_REMOVALS: usize = 256;
/// Far longer than a client tries to resume.
const REMEMBERED_SECONDS: f32 = 600.0;

impl ServerCore {
    pub(super) fn record_removal(&mut self, player: PlayerId, close: &Close) {
        let seat = self.seats.taken.get(&player);
        let Some(secret_hash) = seat.and_then(|it| it.seat.secret_hash) else { return };
        let until = self.world.tick().after(self.rate.ticks(REMEMBERED_SECONDS));
        let removals = &mut self.recovery.removals;
        if removals.len() >= MAX_REMOVALS {
            removals.remove(0);
        }
        removals.push(Removal::new(secret_hash, close, until));
    }

    /// An automatic resume gets the close that it missed. A deliberate new join is allowed.
    pub(super) fn check_removal(
        &mut self,
        secret_hash: Option<[u8; 32]>,
        is_resuming: bool,
    ) -> Result<(), Close> {
        let removals = &mut self.recovery.removals;
        removals.retain(|it| is_resuming || Some(it.secret_hash) != secret_hash);
        let removal = removals.iter().rfind(|it| Some(it.secret_hash) == secret_hash);
        removal.map_or(Ok(()), |it| Err(it.close()))
    }

    pub(super) fn expire_removals(&mut self) {
        let now = self.world.tick();
        self.recovery.removals.retain(|it| !now.has_reached(it.until));
    }

    pub(super) fn kick_idle_players(&mut self) {
        for player in self.world.idle_players().collect::<Vec<_>>() {
            self.remove(player, CloseReason::Idle.into());
        }
    }
}
