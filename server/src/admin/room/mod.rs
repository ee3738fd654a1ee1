//! The room's side of the admin API: it keeps records, and serves requests between ticks.

mod event_log;
mod history;
mod reports;
mod scripts;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use gavel_protocol::PlayerId;
use gavel_sim::UnknownName;
use serde_json::json;
use tokio::{
    sync::{mpsc, mpsc::error::TrySendError, oneshot},
    time::timeout,
};

pub(super) use self::reports::EntityList;
use self::{event_log::EventLog, history::History, scripts::ScriptReport};
use crate::{
    access::Ban,
    core::{ConnectionId, ServerCore, TickPhase},
};

/// Requests that may wait for one room.
const MAX_WAITING: usize = 32;
/// Once a tick has spent this long on answers, the rest wait for the next.
const TIME_PER_TICK: Duration = Duration::from_micros(500);
/// A request that has waited for this long is withdrawn.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

type AdminRequest = Box<dyn FnOnce(&mut AdminContext) + Send>;

/// What a request may read and do. It runs on the room's thread, so it copies data and leaves the
/// JSON to the HTTP thread.
pub(super) struct AdminContext<'a> {
    pub core: &'a mut ServerCore,
    pub history: &'a History,
    pub scripts: &'a ScriptReport,
    pub events: &'a mut EventLog,
    rtt: &'a dyn Fn(ConnectionId) -> Duration,
}

/// The room's end of the admin channel.
pub(crate) struct AdminEndpoint {
    requests: mpsc::Receiver<AdminRequest>,
    history: History,
    events: EventLog,
    scripts: ScriptReport,
}

/// The HTTP routes' end of the admin channel.
#[derive(Clone)]
pub(crate) struct AdminHandle(mpsc::Sender<AdminRequest>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum RequestError {
    #[error("{MAX_WAITING} requests are already waiting for the room")]
    QueueFull,
    #[error("the room did not answer within {TIMEOUT:?}, so the request is withdrawn")]
    TimedOut,
    #[error("the room has closed")]
    RoomClosed,
}

pub(crate) fn channel() -> (AdminEndpoint, AdminHandle) {
    let (handle, requests) = mpsc::channel(MAX_WAITING);
    let history = History::new(Instant::now());
    let (events, scripts) = Default::default();
    (AdminEndpoint { requests, history, events, scripts }, AdminHandle(handle))
}

impl AdminEndpoint {
    pub fn begin_tick(&mut self) {
        self.history.begin_tick(Instant::now());
    }

    pub fn end_phase(&mut self, phase: TickPhase) {
        self.history.end_phase(phase, Instant::now());
    }

    /// Takes note of what the scripts did in this tick, and logs their errors and prints.
    pub fn record_scripts(&mut self, room: &str, core: &ServerCore) {
        self.scripts.record(room, core.world());
    }

    /// Records the tick, and serves the waiting requests. Any that arrive meanwhile wait for the
    /// next tick, so a caller that makes a change and then reads sees the change.
    pub fn end_tick(&mut self, core: &mut ServerCore, rtt: &dyn Fn(ConnectionId) -> Duration) {
        self.events.record(core);
        let until = Instant::now() + TIME_PER_TICK;
        let mut context = AdminContext {
            core,
            scripts: &self.scripts,
            history: &self.history,
            events: &mut self.events,
            rtt,
        };
        for _ in 0..self.requests.len() {
            self.requests.try_recv().into_iter().for_each(|request| request(&mut context));
            if Instant::now() >= until {
                break;
            }
        }
        self.end_phase(TickPhase::Admin);
        self.history.end_tick(core.stats().bytes_in, core.stats().bytes_out);
    }
}

impl AdminHandle {
    /// With `QueueFull` or `TimedOut`, the request has not run and never will.
    pub(super) async fn call<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut AdminContext) -> T + Send + 'static,
    ) -> Result<T, RequestError> {
        let (reply, mut answer) = oneshot::channel();
        // Whoever sets it first decides: the room by starting the request, or the caller by giving
        // up.
        let is_decided = Arc::new(AtomicBool::new(false));
        let is_withdrawn = is_decided.clone();
        let request: AdminRequest = Box::new(move |context| {
            if !reply.is_closed() && !is_withdrawn.swap(true, Relaxed) {
                let _ = reply.send(request(context));
            }
        });
        self.0.try_send(request).map_err(|error| match error {
            TrySendError::Full(_) => RequestError::QueueFull,
            TrySendError::Closed(_) => RequestError::RoomClosed,
        })?;
        let answer = match timeout(TIMEOUT, &mut answer).await {
            Ok(answer) => answer,
            Err(_) if is_decided.swap(true, Relaxed) => answer.await,
            Err(_) => return Err(RequestError::TimedOut),
        };
        answer.or(Err(RequestError::RoomClosed))
    }

    /// Waits with no timeout. It is for work that must follow a change that has been made.
    pub(super) async fn call_without_timeout<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut AdminContext) -> T + Send + 'static,
    ) -> Result<T, RequestError> {
        let (reply, answer) = oneshot::channel();
        let request: AdminRequest = Box::new(move |context| drop(reply.send(request(context))));
        self.0.send(request).await.or(Err(RequestError::RoomClosed))?;
        answer.await.or(Err(RequestError::RoomClosed))
    }
}

impl AdminContext<'_> {
    pub fn kick(&mut self, player: PlayerId, reason: &str) -> bool {
        let name = self.core.world().info(player).map(|it| it.name.clone());
        let is_kicked = self.core.kick(player, reason);
        if is_kicked {
            tracing::info!(player = player.0, reason, "kicked by an admin");
            let tick = self.core.world().tick();
            self.events.note(tick, "kicked", json!({ "who": name, "reason": reason }));
        }
        is_kicked
    }

    /// Returns how many it removed.
    pub fn remove_banned(&mut self, ban: &Ban) -> usize {
        let is_covered = |player: &PlayerId| {
            self.core.credentials(*player).is_some_and(|(who, from)| ban.covers(who, from))
        };
        let banned: Vec<_> = self.core.seats().map(|it| it.player).filter(is_covered).collect();
        for &player in &banned {
            let world = self.core.world();
            let fields =
                json!({ "who": world.info(player).map(|it| &it.name), "reason": ban.reason });
            self.events.note(world.tick(), "banned", fields);
            self.core.remove(player, ban.close());
        }
        banned.len()
    }

    pub fn set_phase(&mut self, phase: &str) -> Result<(), UnknownName> {
        self.core.set_phase(phase)?;
        tracing::info!(phase, "phase set by an admin");
        Ok(())
    }
}

#[cfg(test)]
mod tests;
