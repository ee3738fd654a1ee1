//! The task that owns a room, and ticks it on time.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_protocol::{Close, CloseReason, MatchStage, MatchStatus};
use gavel_sim::{EndCause, MatchResult};
use tokio::{
    sync::{mpsc, watch},
    task::yield_now,
};

use super::{Arrival, Order, Status, recording::Recording};
use crate::{
    Reloader,
    access::Bans,
    admin::Desk,
    core::{ServerCore, TickPhase, Transport},
    meters::RoomMeters,
    quic::{Links, Received},
    schedule::Schedule,
};

pub(super) struct Room {
    pub name: String,
    pub core: ServerCore,
    pub schedule: Schedule,
    pub links: Links,
    pub arrivals: mpsc::UnboundedReceiver<Arrival>,
    pub orders: watch::Receiver<Order>,
    pub status: Arc<Status>,
    pub meters: RoomMeters,
    pub reloader: Reloader,
    pub desk: Desk,
    pub recording: Recording,
    pub bans: Arc<Bans>,
    /// What clients are told when the server stops.
    pub farewell: CloseReason,
    /// How long it may stay without people.
    pub expiry: Option<Duration>,
    pub peopled_at: Duration,
    pub plays_one_match: bool,
    /// The number of the match in which it was told to drain.
    pub last_match: Option<u32>,
}

impl Room {
    /// Ticks until it is to end, then closes every client with the reason.
    pub async fn run(mut self) {
        let origin = Instant::now();
        self.remove_the_banned();
        let close = loop {
            // Even ticks in a row leave the thread's handshakes and other rooms a turn.
            yield_now().await;
            self.links.tend_until(origin + self.schedule.next_due()).await;
            self.tick(origin);
            if let Some(close) = self.ending(origin.elapsed()) {
                break close;
            }
        };
        tracing::info!(
            room = self.name,
            reason = close.reason.key(),
            detail = close.detail,
            "closed a room"
        );
        self.arrivals.close();
        let cause = match close.reason {
            CloseReason::Suspended => None,
            CloseReason::RoomClosed => Some(EndCause::Closed),
            _ => Some(EndCause::Shutdown),
        };
        self.status.begin_closing();
        self.recording.finish(&mut self.core, cause).await;
        self.take_arrivals(origin.elapsed());
        self.core.close_all(&close, &mut self.links);
        self.links.finish_closing().await;
    }

    fn ending(&mut self, now: Duration) -> Option<Close> {
        if self.core.seats().len() > 0 {
            self.peopled_at = now;
        }
        let MatchStatus { stage, number, .. } = *self.core.world().status();
        let is_in_a_match = matches!(stage, MatchStage::Play | MatchStage::Results);
        let has_result = self.core.world().result().is_some_and(MatchResult::has_a_person);
        // One whose seat has just been freed is still in the world, and so in the match.
        let is_played = is_in_a_match && self.core.world().players().any(|it| !it.bot);
        match &*self.orders.borrow() {
            Order::Close(close) => Some(close.clone()),
            Order::Run if self.plays_one_match && has_result && !is_in_a_match => {
                Some(self.farewell.into())
            }
            Order::Drain if is_played && *self.last_match.get_or_insert(number) == number => None,
            Order::Drain | Order::Stop => Some(self.farewell.into()),
            Order::Run => (self.expiry.filter(|&limit| now - self.peopled_at >= limit))
                .map(|_| Close::new(CloseReason::RoomClosed, "it stayed empty")),
        }
    }

    fn tick(&mut self, origin: Instant) {
        let now = origin.elapsed();
        self.schedule.begin_tick(now);
        self.desk.begin_tick();
        let arrived = self.take_arrivals(now);
        self.links.begin_tick(|connection, received| match received {
            Received::Datagram { bytes, arrived } => self.core.handle_datagram(
                connection,
                bytes,
                arrived.saturating_duration_since(origin),
            ),
            Received::Stream(bytes) => self.core.handle_stream(connection, bytes),
            Received::Gone(why) if why.is_passing() => self.core.handle_loss(connection),
            Received::Gone(_) => self.core.handle_disconnect(connection),
        });
        let was_given_a_game = self.reloader.take().map(|next| self.core.reload(next)).is_some();
        let reloads = self.core.stats().reloads;
        self.core.tick_observed(now, &mut self.links, &mut |phase| self.desk.end_phase(phase));
        self.links.end_tick();
        self.desk.end_phase(TickPhase::Sending);
        if was_given_a_game {
            self.report_reload(self.core.stats().reloads > reloads);
        }
        self.recording.follow(&mut self.core);
        self.follow_migrations();
        self.desk.end_tick(&mut self.core, &|connection| self.links.rtt(connection));

        let end = origin.elapsed();
        self.schedule.end_tick(end);
        self.status.ticked(origin + end, &self.core, arrived);
        self.meters.ticked(end - now, &self.schedule, &self.core);
    }

    /// For a restored room, whose journal may be older than a ban.
    fn remove_the_banned(&mut self) {
        let (bans, seats) = (self.bans.all(), self.core.seats().cloned().collect::<Vec<_>>());
        for seat in seats {
            if let Some(ban) = bans.iter().find(|it| it.covers(seat.identity.as_deref(), None)) {
                self.core.remove(seat.player, ban.close());
            }
        }
    }

    /// A connection can move to another address, which bans must then go by.
    fn follow_migrations(&mut self) {
        for (connection, address) in self.links.take_migrations() {
            self.core.handle_migration(connection, address);
            if let Err(close) = self.bans.check(None, address) {
                self.core.close(connection, close);
            }
        }
    }

    fn report_reload(&self, is_applied: bool) {
        let world = self.core.world();
        let game = world.game().rules().name();
        if is_applied {
            self.status.set_game(world.game());
            tracing::info!(room = self.name, game, tick = world.tick().0, "reloaded");
        } else {
            self.reloader.refuse("the match cannot be carried over to the edited game");
        }
    }

    /// Gives how many there were.
    fn take_arrivals(&mut self, now: Duration) -> usize {
        let mut count = 0;
        while let Ok(Arrival { link, auth, hello }) = self.arrivals.try_recv() {
            let connection = self.links.add(link, auth.identity.as_deref());
            self.core.handle_authenticated(connection, auth, now);
            self.core.handle_stream(connection, &hello);
            count += 1;
        }
        count
    }
}

/// A room that is dropped before it has ended has panicked.
impl Drop for Room {
    fn drop(&mut self) {
        // A second panic, from a world that the first left broken, would end the process.
        let _ = catch_unwind(AssertUnwindSafe(|| self.recording.crash(&self.core)));
    }
}
