//! The task that owns a room, and ticks it on time.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_protocol::{Close, CloseReason, MatchStage, MatchStatus};
use gavel_sim::{EndCause, MatchResult};
use tokio::{sync::mpsc, task::yield_now};

use super::{Arrival, RoomControl, RoomHandle, recording::Recording};
use crate::{
    admin::AdminEndpoint,
    context::ServerContext,
    core::{ServerCore, TickPhase, Transport},
    metrics::RoomMetrics,
    net::{Received, RoomTransport},
    schedule::TickSchedule,
};

pub(super) struct Room {
    pub handle: Arc<RoomHandle>,
    pub context: Arc<ServerContext>,
    pub core: ServerCore,
    pub schedule: TickSchedule,
    pub transport: RoomTransport,
    pub arrivals: mpsc::UnboundedReceiver<Arrival>,
    pub metrics: RoomMetrics,
    pub admin_endpoint: AdminEndpoint,
    pub recording: Recording,
    pub occupied_at: Duration,
    /// The number of the match in which it was told to drain.
    pub last_match: Option<u32>,
}

impl Room {
    /// Ticks until it is to end, then closes every client with the reason.
    pub async fn run(mut self) {
        let _timers = gavel_quic::FineTimers::hold();
        let origin = Instant::now();
        self.remove_banned();
        let close = loop {
            // Even ticks in a row leave the thread's handshakes and other rooms a turn.
            yield_now().await;
            self.transport.drive_until(origin + self.schedule.next_due()).await;
            self.tick(origin);
            if let Some(close) = self.close_reason(origin.elapsed()) {
                break close;
            }
        };
        let (room, reason) = (&self.handle.spec.name, close.reason.key());
        tracing::info!(room, reason, detail = close.detail, "closed a room");
        self.arrivals.close();
        let cause = match close.reason {
            CloseReason::Suspended => None,
            CloseReason::RoomClosed => Some(EndCause::Closed),
            _ => Some(EndCause::Shutdown),
        };
        self.handle.status.begin_closing();
        self.recording.finish(&mut self.core, cause).await;
        self.take_arrivals(origin.elapsed());
        self.core.close_all(&close, &mut self.transport);
        self.transport.finish_closing().await;
    }

    fn close_reason(&mut self, now: Duration) -> Option<Close> {
        if self.core.seats().len() > 0 {
            self.occupied_at = now;
        }
        let MatchStatus { stage, number, .. } = *self.core.world().status();
        let is_in_a_match = matches!(stage, MatchStage::Play | MatchStage::Results);
        let has_result = self.core.world().result().is_some_and(MatchResult::has_a_person);
        // One whose seat has just been freed is still in the world, and so in the match.
        let is_played = is_in_a_match && self.core.world().players().any(|it| !it.bot);
        let (config, shutdown) = (&self.context.config, self.context.shutdown_reason());
        let is_first = self.context.is_first_room(&self.handle.spec);
        let plays_one_match = is_first && config.agones_port.is_some();
        let has_expired = !is_first && now - self.occupied_at >= config.room_expiry;
        match &*self.handle.control.borrow() {
            RoomControl::Close(close) => Some(close.clone()),
            RoomControl::Run if plays_one_match && has_result && !is_in_a_match => {
                Some(shutdown.into())
            }
            RoomControl::Drain if is_played && *self.last_match.get_or_insert(number) == number => {
                None
            }
            RoomControl::Drain | RoomControl::Stop => Some(shutdown.into()),
            RoomControl::Run => {
                has_expired.then(|| Close::new(CloseReason::RoomClosed, "it stayed empty"))
            }
        }
    }

    fn tick(&mut self, origin: Instant) {
        let now = origin.elapsed();
        self.schedule.begin_tick(now);
        self.admin_endpoint.begin_tick();
        let arrived = self.take_arrivals(now);
        self.transport.begin_tick(|connection, received| match received {
            Received::Datagram { bytes, arrived } => {
                let arrived = arrived.saturating_duration_since(origin);
                self.core.handle_datagram(connection, bytes, arrived);
            }
            Received::Stream(bytes) => self.core.handle_stream(connection, bytes),
            Received::Gone(why) if why.is_passing() => self.core.handle_loss(connection),
            Received::Gone(_) => self.core.handle_disconnect(connection),
        });
        let was_given_a_game =
            self.handle.reloader.take().map(|next| self.core.reload(next)).is_some();
        let reloads = self.core.stats().reloads;
        self.core.tick_observed(now, &mut self.transport, &mut |phase| {
            self.admin_endpoint.end_phase(phase)
        });
        self.transport.end_tick();
        self.admin_endpoint.end_phase(TickPhase::Sending);
        if was_given_a_game {
            self.report_reload(self.core.stats().reloads > reloads);
        }
        self.recording.after_tick(&mut self.core);
        self.handle_migrations();
        self.admin_endpoint.record_scripts(&self.handle.spec.name, &self.core);
        self.admin_endpoint.end_tick(&mut self.core, &|connection| self.transport.rtt(connection));

        let end = origin.elapsed();
        self.schedule.end_tick(end);
        self.handle.status.ticked(origin + end, &self.core, arrived);
        self.metrics.ticked(end - now, &self.schedule, &self.core);
    }

    /// For a restored room, whose journal may be older than a ban.
    fn remove_banned(&mut self) {
        let (bans, seats) =
            (self.context.bans.all(), self.core.seats().cloned().collect::<Vec<_>>());
        for seat in seats {
            if let Some(ban) = bans.iter().find(|it| it.covers(seat.identity.as_deref(), None)) {
                self.core.remove(seat.player, ban.close());
            }
        }
    }

    /// A connection can move to another address, which bans must then go by.
    fn handle_migrations(&mut self) {
        for (connection, address) in self.transport.take_migrations() {
            self.core.handle_migration(connection, address);
            if let Err(close) = self.context.bans.check(None, address) {
                self.core.close(connection, close);
            }
        }
    }

    fn report_reload(&self, is_applied: bool) {
        let world = self.core.world();
        let game = world.game().rules().name();
        if is_applied {
            self.handle.status.set_game(world.game());
            tracing::info!(room = self.handle.spec.name, game, tick = world.tick().0, "reloaded");
        } else {
            self.handle.reloader.refuse("the match cannot be carried over to the edited game");
        }
    }

    /// Gives how many there were.
    fn take_arrivals(&mut self, now: Duration) -> usize {
        let mut count = 0;
        while let Ok(Arrival { client, auth, hello }) = self.arrivals.try_recv() {
            let connection = self.transport.add(client, auth.identity.as_deref());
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
