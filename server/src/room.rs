//! The task that owns a room, and ticks it on time.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, watch},
    task::yield_now,
    time::{Instant, sleep_until, timeout_at},
};

use crate::{
    Reloader,
    admin::Desk,
    core::{ServerCore, Transport},
    meters::RoomMeters,
    quic::{Link, Links, Received},
    schedule::Schedule,
    status::Status,
    worker::Idle,
};

pub(crate) struct Room {
    pub core: ServerCore,
    pub schedule: Schedule,
    pub idle: Idle,
    pub links: Links,
    pub arrivals: mpsc::UnboundedReceiver<Link>,
    pub status: Arc<Status>,
    pub meters: RoomMeters,
    pub reloader: Reloader,
    pub desk: Desk,
}

impl Room {
    /// Ticks until told to stop, then closes every client with the reason.
    pub async fn run(mut self, stop: watch::Receiver<bool>) {
        let origin = Instant::now();
        while !*stop.borrow() {
            sleep_until(origin + self.schedule.next_due()).await;
            // Even a late tick lets quinn send the last one's packets, and read what has come.
            yield_now().await;
            let _ = timeout_at(origin + self.schedule.network_until(), self.idle.wait()).await;
            self.tick(origin);
        }
        self.status.begin_stopping();
        self.arrivals.close();
        self.take_arrivals(origin.elapsed());
        self.core.shutdown(&mut self.links);
        self.links.finish_closing().await;
    }

    fn tick(&mut self, origin: Instant) {
        let now = origin.elapsed();
        self.schedule.begin_tick(now);
        self.desk.begin_tick();
        self.take_arrivals(now);
        self.links.begin_tick(|connection, received| match received {
            Received::Datagram { bytes, arrived } => {
                self.core.handle_datagram(connection, bytes, arrived - origin)
            }
            Received::Stream(bytes) => self.core.handle_stream(connection, bytes),
            Received::Gone => self.core.handle_disconnect(connection),
        });
        let was_given_a_game = self.reloader.take().map(|next| self.core.reload(next)).is_some();
        let reloads = self.core.stats().reloads;
        self.core.tick_observed(now, &mut self.links, &mut |phase| self.desk.end_phase(phase));
        if was_given_a_game {
            self.report_reload(self.core.stats().reloads > reloads);
        }
        self.desk.end_tick(&mut self.core, &|connection| self.links.rtt(connection));

        let end = origin.elapsed();
        self.schedule.end_tick(end);
        self.status.ticked((origin + end).into_std(), self.core.players());
        self.status.set_bots(self.core.world().bots().count());
        self.meters.ticked(end - now, &self.schedule, &self.core);
    }

    fn report_reload(&self, is_applied: bool) {
        let world = self.core.world();
        let game = world.game().rules().name();
        if is_applied {
            self.status.set_game(world.game());
            tracing::info!(game, tick = world.tick().0, "reloaded");
        } else {
            self.reloader.refuse("the match cannot be carried over to the edited game");
        }
    }

    fn take_arrivals(&mut self, now: Duration) {
        while let Ok(link) = self.arrivals.try_recv() {
            self.core.handle_connect(self.links.add(link), now);
        }
    }
}
