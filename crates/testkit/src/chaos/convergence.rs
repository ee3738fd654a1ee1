//! Once the faults have ended, every client comes to agree with the server.

use std::time::Duration;

use gavel_client_sim::ClientStatus;
use gavel_protocol::CloseReason;

use super::{client::Client, run::Run};
use crate::Check;

/// Within this time after the calm, there must be a moment at which each client agrees.
const LAST_CHANCE: Duration = Duration::from_secs(2);

pub(super) fn check(run: &mut Run) -> Check {
    let deadline = run.room.now() + LAST_CHANCE;
    let mut waiting: Vec<usize> = (0..run.room.peers.len()).collect();
    run.report.checked.add("clients_at_the_end", waiting.len() as u64);
    let mut objection = Ok(());
    loop {
        run.step()?;
        let room = &run.room;
        waiting.retain(|&place| !was_idle(&room.peers[place]));
        waiting.retain(|&place| {
            let Client { invariants, core, .. } = &room.peers[place];
            let verdict = invariants.check_agreement(core, &room.server, &room.history, room.now());
            // Between two snapshots every view is old, which would hide the real objection.
            let is_fresh = core.view().is_some_and(|it| it.tick() == room.server.world().tick());
            if is_fresh || objection.is_ok() {
                objection = verdict.clone().and(objection.clone());
            }
            verdict.is_err()
        });
        if waiting.is_empty() {
            return Ok(());
        } else if room.now() >= deadline {
            return objection.map_err(|why| format!("after the calm, {why}"));
        }
    }
}

fn was_idle(client: &Client) -> bool {
    matches!(client.core.status(), ClientStatus::Closed(it) if it.reason == CloseReason::Idle)
}
