//! The room manager: which rooms exist, and how other threads reach each.

mod opening;
mod recording;
mod recovery;
mod request;
mod same_game;
mod status;
mod task;

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use dashmap::DashMap;
use gavel_journal::RoomSpec;
use gavel_protocol::{Close, CloseReason};
use tokio::sync::{mpsc, watch};

pub use self::opening::OpenError;
pub(crate) use self::{
    recovery::FirstGame,
    request::RoomRequest,
    status::{Claim, Listing, Status},
};
use crate::{
    Reloader,
    admin::{AdminHandle, AdminRecords},
    context::ServerContext,
    core::AuthResult,
    net::ClientConnection,
    results::Results,
};

/// The rooms of one [`Server`](crate::Server), from any thread.
#[derive(Clone)]
pub struct Rooms {
    pub(crate) context: Arc<ServerContext>,
    manager: Arc<RoomManager>,
}

#[derive(Default)]
struct RoomManager {
    open: DashMap<String, Arc<RoomHandle>>,
    /// Held while a room is added, so that the limit and the names hold.
    adding: Mutex<()>,
    /// Tasks that have yet to end, closed or not.
    running: watch::Sender<usize>,
    is_serving: watch::Sender<bool>,
    is_draining: AtomicBool,
    /// Under Agones, nobody may join until the server is allocated and has opened that room.
    is_held: watch::Sender<bool>,
}

/// One room, as other threads reach it.
pub(crate) struct RoomHandle {
    pub spec: RoomSpec,
    pub status: Status,
    pub admin: AdminHandle,
    pub admin_records: AdminRecords,
    pub reloader: Reloader,
    thread: usize,
    /// The fingerprint of the game that it began with.
    first_fingerprint: u64,
    /// Each connection in it holds a slot, so admission bounds it.
    arrivals: mpsc::UnboundedSender<Arrival>,
    control: watch::Sender<RoomControl>,
}

/// A connection for a room, and the bytes of its hello.
pub(crate) struct Arrival {
    pub client: ClientConnection,
    pub auth: AuthResult,
    pub hello: Vec<u8>,
}

#[derive(Clone, Debug)]
enum RoomControl {
    Run,
    /// Stop when no match is being played.
    Drain,
    Stop,
    Close(Close),
}

/// A room's settings and players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomInfo {
    pub spec: RoomSpec,
    /// Those who have a seat, connected or not: each one's identity, or else its player id.
    pub people: Vec<String>,
    /// How many of them are connected.
    pub players: usize,
}

impl RoomHandle {
    /// Returns the connection if the room has closed.
    pub fn receive(&self, arrival: Arrival) -> Option<ClientConnection> {
        self.status.expect_one();
        self.arrivals.send(arrival).err().map(|unsent| unsent.0.client)
    }
}

impl Rooms {
    pub(crate) fn new(context: Arc<ServerContext>) -> Self {
        let is_held = watch::Sender::new(context.config.agones_port.is_some());
        Self { context, manager: Arc::new(RoomManager { is_held, ..RoomManager::default() }) }
    }

    /// In order of name.
    pub fn list(&self) -> Vec<RoomInfo> {
        let info = |it: Arc<RoomHandle>| RoomInfo {
            spec: it.spec.clone(),
            people: it.status.people.borrow().clone(),
            players: it.status.players(),
        };
        self.all().into_iter().map(info).collect()
    }

    /// Ends a room for good, and tells its players `reason`. Its name is free at once. False if
    /// there is no such room.
    pub fn close(&self, name: &str, reason: &str) -> bool {
        let order = RoomControl::Close(Close::new(CloseReason::RoomClosed, reason));
        self.manager.open.remove(name).map(|(_, room)| room.control.send_replace(order)).is_some()
    }

    /// Whether every room is ticking.
    pub(crate) fn are_ticking(&self) -> bool {
        let now = Instant::now();
        self.manager.open.iter().all(|it| it.status.is_closing() || it.status.is_ticking(now))
    }

    pub(crate) fn get(&self, name: &str) -> Option<Arc<RoomHandle>> {
        self.manager.open.get(name).map(|it| it.clone()).filter(|it| !it.status.is_closing())
    }

    /// In order of name.
    pub(crate) fn all(&self) -> Vec<Arc<RoomHandle>> {
        let open = self.manager.open.iter().filter(|it| !it.status.is_closing());
        let mut all: Vec<_> = open.map(|it| it.clone()).collect();
        all.sort_by(|a, b| a.spec.name.cmp(&b.spec.name));
        all
    }

    /// The room for a client that names none: the listed room in which it has a seat, or else the
    /// fullest that has a free seat and is ticking, so that matches can start. Ties go to the
    /// server's first room, and then by name. If no room qualifies, this is the closest.
    pub(crate) fn find_room(&self, claim: Option<Claim>) -> Option<Arc<RoomHandle>> {
        let (now, listed) =
            (Instant::now(), self.all().into_iter().rev().filter(|it| it.spec.listed));
        listed.max_by_key(|room| {
            let status = &room.status;
            let is_own = claim.is_some_and(|claim| status.seats(claim));
            let is_first = self.context.is_first_room(&room.spec);
            (is_own, status.has_free_seat(), status.is_ticking(now), status.occupancy(), is_first)
        })
    }

    pub(crate) fn largest_max_players(&self) -> usize {
        self.manager.open.iter().map(|it| it.status.max_players).max().unwrap_or(0)
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.manager.is_draining.load(Relaxed)
    }

    /// Lets the rooms tick.
    pub(crate) fn serve(&self) {
        self.manager.is_serving.send_replace(true);
    }

    /// Whether every room has ended, and every result is written and posted.
    pub(crate) fn are_results_settled(&self) -> bool {
        *self.manager.running.borrow() == 0
            && self.context.results.as_ref().is_none_or(Results::is_settled)
    }

    pub(crate) fn is_held(&self) -> bool {
        *self.manager.is_held.borrow()
    }

    /// Lets in those who wait, and all who come later.
    pub(crate) fn release(&self) {
        self.manager.is_held.send_replace(false);
    }

    pub(crate) async fn released(&self) {
        let _ = self.manager.is_held.subscribe().wait_for(|&is_held| !is_held).await;
    }

    /// Has each room stop when no match is being played in it, or with `at_once` after its next
    /// tick. Resolves when all have.
    pub(crate) fn stop(&self, at_once: bool) -> impl Future<Output = ()> + use<> {
        let _adding = self.manager.adding.lock();
        if !self.manager.is_draining.swap(true, Relaxed) {
            self.context.results.iter().for_each(Results::expedite);
        }
        let order = if at_once { RoomControl::Stop } else { RoomControl::Drain };
        self.manager.open.iter().for_each(|room| drop(room.control.send_replace(order.clone())));
        self.serve();
        let mut running = self.manager.running.subscribe();
        async move { drop(running.wait_for(|&count| count == 0).await) }
    }

    /// The thread with the fewest rooms, of those on which none has stalled.
    fn least_busy_thread(&self) -> usize {
        // Rooms that are being restored have yet to tick.
        let (now, is_serving) = (Instant::now(), *self.manager.is_serving.borrow());
        let mut loads = vec![(false, 0); self.context.threads.len()];
        for room in self.manager.open.iter() {
            let (has_stalled, rooms) = &mut loads[room.thread];
            *has_stalled |= is_serving && !room.status.is_ticking(now);
            *rooms += 1;
        }
        (0..loads.len()).min_by_key(|&thread| loads[thread]).unwrap_or(0)
    }
}
