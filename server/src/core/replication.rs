//! Tells each client what a tick did: events on its stream, and a snapshot.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Event, TickRate,
    snapshot::{Outgoing, SharedDeltas, View},
    stream::EventBatch,
};
use gavel_sim::World;

use super::{
    ConnectionId, CoreStats, Transport,
    interest::{Views, weight},
    session::Session,
};

const CHECKSUMS_PER_SECOND: u32 = 2;
/// The snapshots a second for a client that has acknowledged none for a second. They cost the
/// most to encode, and it is not reading them.
const QUIET_SEND_RATE: u32 = 10;

/// Is due `rate` times in `of`, evenly.
#[derive(Debug)]
struct Cadence {
    rate: u32,
    of: u32,
    credit: u32,
}

impl Cadence {
    fn new(rate: u32, of: u32) -> Self {
        Self { rate: rate.min(of), of, credit: 0 }
    }

    fn is_due(&mut self) -> bool {
        self.credit += self.rate;
        let due = self.credit >= self.of;
        self.credit %= self.of;
        due
    }
}

/// One cadence serves the whole room, so that clients come to have the same baselines.
#[derive(Debug)]
pub(super) struct Replication {
    /// None in a game that hides nothing, whose clients share one view and one encoding.
    pub views: Option<Views>,
    rate: TickRate,
    snapshots: Cadence,
    checksums: Cadence,
    events: EventBatch,
    shared: SharedDeltas,
    owner_state: Vec<u8>,
    datagram: Vec<u8>,
}

impl Replication {
    pub fn new(rate: TickRate, send_rate: u32, views: Option<Views>) -> Self {
        Self {
            views,
            rate,
            snapshots: Cadence::new(send_rate, rate.hz()),
            checksums: Cadence::new(CHECKSUMS_PER_SECOND, send_rate),
            events: EventBatch::default(),
            shared: SharedDeltas::default(),
            owner_state: Vec::new(),
            datagram: Vec::new(),
        }
    }

    pub fn send_rate(&self) -> u32 {
        self.snapshots.rate
    }

    pub fn send_events(
        &mut self,
        world: &World,
        sessions: &mut BTreeMap<ConnectionId, Session>,
        transport: &mut impl Transport,
        stats: &mut CoreStats,
    ) {
        let notices = world.notices();
        notices.iter().for_each(|notice| stats.count_event(&notice.event));
        if self.views.is_none() {
            self.events.fill(world.tick(), notices.iter().map(|notice| &notice.event));
        }
        for (&connection, session) in sessions {
            let player = session.player;
            if session.is_behind {
                // Answers are in words. What else it misses, its next welcome makes up for.
                let own = notices.iter().filter(|it| world.is_among(player, it.audience));
                let answers = own.map(|it| &it.event);
                let mut batch = EventBatch::default();
                batch.fill(world.tick(), answers.filter(|event| is_answer(event)));
                batch.write_frame(|_| true, &mut session.outbox.frames);
            } else if let Some(views) = &mut self.views {
                let told = views.events(world, player, stats);
                self.events.fill(world.tick(), told.iter().map(|it| &**it));
                self.events.write_frame(|_| true, &mut session.outbox.frames);
            } else {
                let hears = |index: usize| world.is_among(player, notices[index].audience);
                self.events.write_frame(hears, &mut session.outbox.frames);
            }
            let written = session.outbox.flush(connection, transport) as u64;
            session.bytes_out += written;
            stats.bytes_out += written;
        }
    }

    pub fn send_snapshots(
        &mut self,
        world: &World,
        sessions: &mut BTreeMap<ConnectionId, Session>,
        transport: &mut impl Transport,
        stats: &mut CoreStats,
    ) {
        if !self.snapshots.is_due() || sessions.is_empty() {
            return;
        }
        let with_checksum = self.checksums.is_due();
        let all = self.views.is_none().then(|| view_of_all(world, stats));
        let hz = self.rate.hz();
        for (&connection, session) in sessions {
            let resting =
                session.quiet_ticks > hz && session.ticks_since_snapshot < hz / QUIET_SEND_RATE;
            if !session.loaded || session.is_behind || session.outbox.is_sending_game() || resting {
                continue;
            }
            let player = session.player;
            let own = self.views.as_ref().and_then(|views| views.of(player));
            let Some(view) = own.or(all.as_ref()) else { continue };
            let me = world.character(player);
            let knows = |id| self.views.as_ref().is_none_or(|views| views.knows(player, id));
            world.owner_state_knowing(player, knows, &mut self.owner_state);
            let Some(allowance) = session.pacing.allowance(self.owner_state.len(), stats) else {
                continue;
            };
            let outgoing = Outgoing {
                view,
                owner_state: &self.owner_state,
                receipt: session.inputs.receipt(),
                with_checksum,
                max_bytes: transport.max_datagram(connection).min(allowance),
                weight: &|entity| weight(player, me, entity),
            };
            let sent = session.snapshots.encode(&outgoing, &mut self.shared, &mut self.datagram);
            stats.overflows += u64::from(!sent.is_some_and(|sent| sent.complete));
            if let Some(sent) = sent {
                transport.send_datagram(connection, &self.datagram);
                session.pacing.sent(world.tick(), self.datagram.len());
                session.ticks_since_snapshot = 0;
                stats.snapshots += 1;
                stats.deferred_changes += sent.deferred as u64;
                session.bytes_out += self.datagram.len() as u64;
                stats.bytes_out += self.datagram.len() as u64;
            }
        }
        stats.encodings += self.shared.clear() as u64;
    }
}

fn is_answer(event: &Event) -> bool {
    matches!(event, Event::Accepted { .. } | Event::Refused { .. })
}

fn view_of_all(world: &World, stats: &mut CoreStats) -> Arc<View> {
    let mut entities = Vec::new();
    world.entities(&mut entities);
    let total = entities.len();
    let view = View::new(world.tick(), entities);
    stats.entities_cut += (total - view.entities().len()) as u64;
    Arc::new(view)
}
