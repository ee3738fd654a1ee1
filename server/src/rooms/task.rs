//! The task that owns a room, and ticks it on time.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_journal::End;
use gavel_protocol::{Close, CloseReason, MatchStage, MatchStatus};
use tokio::{
    sync::{mpsc, watch},
    task::yield_now,
};

use super::{Arrival, Order, Status};
use crate::{
    Reloader,
    admin::Desk,
    core::{ServerCore, TickPhase, Transport},
    journal::Journal,
    meters::RoomMeters,
    quic::{Links, Received},
    results::{MatchReport, Results},
    schedule::Schedule,
};

pub(super) struct Room {
    pub name: String,
    /// Drawn at each opening or restore. A room that is restored to an older state plays other
    /// matches under numbers that it has used.
    pub run: String,
    pub match_id: String,
    pub core: ServerCore,
    pub schedule: Schedule,
    pub links: Links,
    pub arrivals: mpsc::UnboundedReceiver<Arrival>,
    pub orders: watch::Receiver<Order>,
    pub status: Arc<Status>,
    pub meters: RoomMeters,
    pub reloader: Reloader,
    pub desk: Desk,
    pub journal: Option<Journal>,
    pub results: Option<Results>,
    /// What clients are told when the server stops.
    pub farewell: CloseReason,
    /// How long it may stay without people.
    pub expiry: Option<Duration>,
    pub peopled_at: Duration,
    /// The number of the last match whose result it gave.
    pub reported: Option<u32>,
    pub plays_one_match: bool,
    /// The number of the match in which it was told to drain.
    pub last_match: Option<u32>,
}

impl Room {
    /// Ticks until it is to end, then closes every client with the reason.
    pub async fn run(mut self) {
        let origin = Instant::now();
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
        if let Some(journal) = self.journal.take() {
            let is_kept = close.reason == CloseReason::Suspended;
            journal.finish(&self.core, if is_kept { End::Suspended } else { End::Closed });
        }
        self.status.begin_closing();
        self.take_arrivals(origin.elapsed());
        self.core.close_all(&close, &mut self.links);
        self.links.finish_closing().await;
    }

    fn ending(&mut self, now: Duration) -> Option<Close> {
        if self.core.seats().len() > 0 {
            self.peopled_at = now;
        }
        let MatchStatus { stage, number, .. } = *self.core.world().status();
        let is_played =
            matches!(stage, MatchStage::Play | MatchStage::Results) && self.core.seats().len() > 0;
        match &*self.orders.borrow() {
            Order::Close(close) => Some(close.clone()),
            Order::Run
                if self.plays_one_match
                    && self.reported.is_some()
                    && stage != MatchStage::Results =>
            {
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
        self.keep_records();
        self.desk.end_tick(&mut self.core, &|connection| self.links.rtt(connection));

        let end = origin.elapsed();
        self.schedule.end_tick(end);
        self.status.ticked(origin + end, &self.core, arrived);
        self.meters.ticked(end - now, &self.schedule, &self.core);
    }

    fn keep_records(&mut self) {
        let (world, journal) = (self.core.world(), &mut self.journal);
        let status = world.status();
        if number_of(&self.match_id) != status.number {
            self.match_id = format!("{}-{}", self.run, status.number);
            journal.iter_mut().for_each(|it| it.name_match(&self.match_id));
        }
        if let Some(journal) = journal {
            journal.record(&self.core);
            if self.core.stats().ticks == u64::from(world.game().rules().tick_rate().hz()) {
                journal.settle();
            }
        }
        if status.stage == MatchStage::Results
            && self.reported.replace(status.number) != Some(status.number)
        {
            let report = || MatchReport::new(&self.name, &self.match_id, &self.core);
            self.results.iter().for_each(|results| drop(results.submit(report())));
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
        while let Ok(Arrival { link, pass, hello }) = self.arrivals.try_recv() {
            let connection = self.links.add(link, pass.identity.as_deref());
            self.core.handle_vetted(connection, pass, now);
            self.core.handle_stream(connection, &hello);
            count += 1;
        }
        count
    }
}

fn number_of(match_id: &str) -> u32 {
    match_id.rsplit_once('-').and_then(|(_, number)| number.parse().ok()).unwrap_or(0)
}
