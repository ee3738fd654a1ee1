//! Once the faults have ended, every client comes to agree with the server.
//!
//! Where more changes than a client's link or byte budget carries, every snapshot is partial, and
//! its view is never all of one tick. Such a client must be sent nearly all that it can be, and
//! must hear afresh of everything that it had wrong.

use std::{collections::BTreeSet, time::Duration};

use gavel_client_sim::ClientStatus;
use gavel_protocol::{CloseReason, EntityId, EntityView, Tick, snapshot::View};

use super::{client::Client, run::Run};
use crate::{Check, require};

/// Within this time after the calm, there must be a moment at which each client agrees.
const LAST_CHANCE: Duration = Duration::from_secs(2);
/// The same for a saturated client. It is longer than any projectile lasts.
const LAST_CHANCE_IF_SATURATED: Duration = Duration::from_secs(90);
/// A client that is sent this share of what it could be is saturated.
const SATURATION: f64 = 0.5;

/// A client that has yet to agree.
struct Waiting {
    place: usize,
    backlog: Backlog,
    objection: Check,
}

/// The entities that a client may still have wrong from before some tick.
struct Backlog {
    since: Tick,
    entities: BTreeSet<EntityId>,
}

pub(super) fn check(run: &mut Run) -> Check {
    let start = run.room.now();
    run.room.network.links.values_mut().for_each(|it| it.snapshot_bytes = 0);
    let mut waiting: Vec<Waiting> =
        (0..run.room.peers.len()).map(|it| Waiting::new(run, it)).collect();
    run.report.checked.add("clients_at_the_end", waiting.len() as u64);
    while !waiting.is_empty() {
        run.step()?;
        let waited = run.room.now() - start;
        for mut it in std::mem::take(&mut waiting) {
            if !it.agrees(run, waited).map_err(|why| format!("after the calm, {why}"))? {
                waiting.push(it);
            }
        }
    }
    Ok(())
}

impl Waiting {
    fn new(run: &Run, place: usize) -> Self {
        let client = &run.room.peers[place];
        let shown = client.core.view().map_or(&[][..], |it| it.entities());
        let meant = meant_for(client, run).map_or(&[][..], |it| it.entities());
        let entities = shown.iter().chain(meant).map(|it| it.id).collect();
        let backlog = Backlog { since: run.room.server.world().tick(), entities };
        Self { place, backlog, objection: Ok(()) }
    }

    /// Fails if it does not, and its time is up.
    fn agrees(&mut self, run: &mut Run, waited: Duration) -> Check<bool> {
        let client = &run.room.peers[self.place];
        if matches!(client.core.status(), ClientStatus::Closed(it) if it.reason == CloseReason::Idle)
        {
            return Ok(true);
        }
        let is_saturated = waited >= LAST_CHANCE && is_saturated(client, run, waited);
        let verdict = self.judge(client, run, is_saturated);
        if verdict.is_ok() {
            if is_saturated {
                run.report.checked.add("saturated_clients_at_the_end", 1);
            }
            return Ok(true);
        }
        // Between two snapshots every view is old, which would hide the real objection.
        let now = run.room.server.world().tick();
        if self.objection.is_ok() || client.core.view().is_some_and(|it| it.tick() == now) {
            self.objection = verdict;
        }
        let limit = if is_saturated { LAST_CHANCE_IF_SATURATED } else { LAST_CHANCE };
        if waited < limit { Ok(false) } else { self.objection.clone().map(|()| false) }
    }

    fn judge(&mut self, client: &Client, run: &Run, is_saturated: bool) -> Check {
        let room = &run.room;
        client.invariants.check_agreement(&client.core, &room.server, &room.history, room.now())?;
        let (view, meant) =
            client.core.view().zip(meant_for(client, run)).ok_or("a client has no view")?;
        self.backlog.follow(view.dated(), meant);
        if is_saturated && !view.is_complete() {
            let stale = self.backlog.entities.first();
            require!(stale.is_none(), "a saturated client was never put right about {stale:?}");
        } else {
            require!(view.entities() == meant.entities(), "a client's view is not the server's");
        }
        Ok(())
    }
}

impl Backlog {
    /// Keeps those that the client lacks, or shows in an old state that is no longer so.
    fn follow<'a>(&mut self, shown: impl Iterator<Item = (Tick, &'a EntityView)>, meant: &View) {
        let mut wrong: BTreeSet<EntityId> = meant.entities().iter().map(|it| it.id).collect();
        for (as_of, entity) in shown {
            match as_of.has_reached(self.since) || meant.get(entity.id) == Some(entity) {
                true => wrong.remove(&entity.id),
                false => wrong.insert(entity.id),
            };
        }
        self.entities.retain(|it| wrong.contains(it));
    }
}

fn meant_for<'a>(client: &Client, run: &'a Run) -> Option<&'a View> {
    Some(&run.room.history.meant_at(client.connection?, run.room.server.world().tick())?.view)
}

fn is_saturated(client: &Client, run: &Run, waited: Duration) -> bool {
    let link = client.connection.and_then(|it| run.room.network.links.get(&it));
    let hz = run.room.server.world().game().rules().tick_rate().hz();
    link.is_some_and(|link| {
        let of_link = run.config.send_rate.unwrap_or(hz) * link.max_datagram as u32;
        let bytes_per_second = f64::from(of_link.min(run.config.snapshot_budget));
        link.snapshot_bytes as f64 >= SATURATION * bytes_per_second * waited.as_secs_f64()
    })
}

#[cfg(test)]
mod tests {
    use gavel_protocol::EntityKind;
    use glam::IVec3;

    use super::*;

    #[test]
    fn what_is_stale_missing_or_long_gone_stays_in_the_backlog() {
        let at = |id, x| EntityView::new(EntityId(id), EntityKind::Projectile, 0, IVec3::X * x);
        let [refreshed, unchanged, gone, stale, missing, ghost] = [1, 2, 3, 4, 5, 6];
        let entities = [refreshed, unchanged, gone, stale, missing, ghost].map(EntityId).into();
        let mut backlog = Backlog { since: Tick(100), entities };
        let meant = [refreshed, unchanged, stale, missing].map(|id| at(id, 9));
        let shown = [
            (100, at(refreshed, 8)),
            (99, at(unchanged, 9)),
            (99, at(stale, 7)),
            (99, at(ghost, 7)),
        ];
        let shown = shown.iter().map(|(as_of, entity)| (Tick(*as_of), entity));
        backlog.follow(shown, &View::new(Tick(101), meant.into()));
        assert_eq!(backlog.entities, [stale, missing, ghost].map(EntityId).into());
    }
}
