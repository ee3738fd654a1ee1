//! The room's side of the admin API: it keeps records, and answers questions between ticks.

mod event_log;
mod history;
mod reports;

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

use self::{event_log::EventLog, history::History};
use crate::{
    access::Ban,
    core::{ConnectionId, ServerCore, TickPhase},
};

/// Questions that may wait for one room.
const MAX_WAITING: usize = 32;
/// Once a tick has spent this long on answers, the rest wait for the next.
const TIME_PER_TICK: Duration = Duration::from_micros(500);
/// A question that has waited for this long is withdrawn.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);

type Question = Box<dyn FnOnce(&mut Visit) + Send>;

/// What a question may look at and do. It must be quick, so it copies and leaves the JSON to others.
pub(super) struct Visit<'a> {
    pub core: &'a mut ServerCore,
    pub history: &'a History,
    pub events: &'a mut EventLog,
    rtt: &'a dyn Fn(ConnectionId) -> Duration,
}

/// The end that the room holds.
pub(crate) struct Desk {
    questions: mpsc::Receiver<Question>,
    history: History,
    events: EventLog,
}

/// The end that routes hold.
#[derive(Clone)]
pub(crate) struct Bell(mpsc::Sender<Question>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Unanswered {
    #[error("{MAX_WAITING} requests are already waiting for the room")]
    Crowded,
    #[error("the room did not answer within {PATIENCE:?}, so the request is withdrawn")]
    Silent,
    #[error("the room has closed")]
    Gone,
}

pub(crate) fn desk() -> (Desk, Bell) {
    let (bell, questions) = mpsc::channel(MAX_WAITING);
    let history = History::new(Instant::now());
    (Desk { questions, history, events: EventLog::default() }, Bell(bell))
}

impl Desk {
    pub fn begin_tick(&mut self) {
        self.history.begin_tick(Instant::now());
    }

    pub fn end_phase(&mut self, phase: TickPhase) {
        self.history.end_phase(phase, Instant::now());
    }

    /// Records the tick, and answers. What is asked meanwhile waits for the next tick, so whoever
    /// gives an order and then asks again sees it carried out.
    pub fn end_tick(&mut self, core: &mut ServerCore, rtt: &dyn Fn(ConnectionId) -> Duration) {
        self.events.record(core);
        let until = Instant::now() + TIME_PER_TICK;
        let mut visit = Visit { core, history: &self.history, events: &mut self.events, rtt };
        for _ in 0..self.questions.len() {
            self.questions.try_recv().into_iter().for_each(|question| question(&mut visit));
            if Instant::now() >= until {
                break;
            }
        }
        self.end_phase(TickPhase::Admin);
        self.history.end_tick(core.stats().bytes_in, core.stats().bytes_out);
    }
}

impl Bell {
    /// With `Crowded` or `Silent`, the question has not been put and never will be.
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Visit) -> T + Send + 'static,
    ) -> Result<T, Unanswered> {
        let (reply, mut answer) = oneshot::channel();
        // Whoever raises it first decides: the room by beginning, or the asker by giving up.
        let is_decided = Arc::new(AtomicBool::new(false));
        let is_withdrawn = is_decided.clone();
        let question: Question = Box::new(move |visit| {
            if !reply.is_closed() && !is_withdrawn.swap(true, Relaxed) {
                let _ = reply.send(question(visit));
            }
        });
        self.0.try_send(question).map_err(|error| match error {
            TrySendError::Full(_) => Unanswered::Crowded,
            TrySendError::Closed(_) => Unanswered::Gone,
        })?;
        let answer = match timeout(PATIENCE, &mut answer).await {
            Ok(answer) => answer,
            Err(_) if is_decided.swap(true, Relaxed) => answer.await,
            Err(_) => return Err(Unanswered::Silent),
        };
        answer.or(Err(Unanswered::Gone))
    }

    /// Waits for as long as the room lasts. It is for what must follow a change that has been made.
    pub(super) async fn insist<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Visit) -> T + Send + 'static,
    ) -> Result<T, Unanswered> {
        let (reply, answer) = oneshot::channel();
        let question: Question = Box::new(move |visit| drop(reply.send(question(visit))));
        self.0.send(question).await.or(Err(Unanswered::Gone))?;
        answer.await.or(Err(Unanswered::Gone))
    }
}

impl Visit<'_> {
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

    /// Gives how many it removed.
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
