//! Sends each client the results of a tick: events on its stream, and a snapshot.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Event, PlayerId, TickRate,
    snapshot::{MAX_OWNER_DELTA_BYTES, Outgoing, SharedDeltas, View},
    stream::EventBatch,
};
use gavel_sim::{Audience, Notice, World};

use super::{
    ConnectionId, CoreStats, Transport,
    interest::{InterestManager, Sight, StateChanges, VariableContext, weight},
    session::Session,
};

const CHECKSUMS_PER_SECOND: u64 = 2;
/// The snapshots a second for a client that has acknowledged none for a second. They cost the
/// most to encode, and it is not reading them.
const QUIET_SEND_RATE: u32 = 10;

/// Spreads `rate` snapshots evenly over every `of` ticks.
#[derive(Debug, Default)]
struct SendSchedule {
    rate: u64,
    of: u64,
    ticks: u64,
    /// With fog of war on, snapshots are staggered across ticks to spread the work.
    is_staggered: bool,
}

impl SendSchedule {
    /// How many snapshots have fallen due, if one does in this tick.
    fn due(&self, player: PlayerId) -> Option<u64> {
        let ticks = self.ticks + if self.is_staggered { player.0.into() } else { 0 };
        (ticks * self.rate % self.of < self.rate).then(|| ticks * self.rate / self.of)
    }
}

#[derive(Debug, Default)]
pub(super) struct Replication {
    /// None in a game that hides nothing, whose clients share one view and one encoding.
    pub interest: Option<InterestManager>,
    rate: TickRate,
    schedule: SendSchedule,
    events: EventBatch,
    changes: StateChanges,
    /// Indices of the `events` that one client is sent.
    selected: Vec<usize>,
    shared: SharedDeltas,
    owner_state: Vec<u8>,
    datagram: Vec<u8>,
}

impl Replication {
    pub fn new(rate: TickRate, send_rate: u32, interest: Option<InterestManager>) -> Self {
        let schedule =
            SendSchedule { rate: send_rate.into(), of: rate.hz().into(), ..Default::default() };
        Self { interest, rate, schedule, ..Self::default() }
    }

    pub fn send_rate(&self) -> u32 {
        self.schedule.rate as u32
    }

    /// Replicates one tick.
    pub fn send(
        &mut self,
        world: &World,
        sessions: &mut BTreeMap<ConnectionId, Session>,
        transport: &mut impl Transport,
        stats: &mut CoreStats,
    ) {
        self.schedule.ticks += 1;
        self.schedule.is_staggered = self.interest.is_some();
        self.send_events(world, sessions, transport, stats);
        self.send_snapshots(world, sessions, transport, stats);
    }

    fn send_events(
        &mut self,
        world: &World,
        sessions: &mut BTreeMap<ConnectionId, Session>,
        transport: &mut impl Transport,
        stats: &mut CoreStats,
    ) {
        let notices = world.notices();
        notices.iter().for_each(|notice| stats.count_event(&notice.event));
        self.events.fill(world.tick(), notices.iter().map(|notice| &notice.event));
        // A recap tells one client of every prop, and changes none.
        let is_recap = |it: &Notice| {
            it.audience != Audience::Everyone && matches!(it.event, Event::PropPlayed { .. })
        };
        self.changes.fill(notices.iter().filter(|it| !is_recap(it)).map(|it| &it.event));
        let changes = &self.changes;
        for (&connection, session) in sessions {
            let player = session.player;
            let addressed =
                (0..notices.len()).filter(|&it| world.is_among(player, notices[it].audience));
            self.selected.clear();
            if changes.was_reset {
                (session.props, session.variables) = Default::default();
            }
            if session.needs_reload {
                // Answers to intents hold no ids, so it can read them. Its next welcome makes up
                // for the other events.
                self.selected.extend(addressed.filter(|&it| is_answer(&notices[it].event)));
            } else if let Some(interest) = &mut self.interest {
                let known = (&mut session.props, &mut session.variables);
                let (batch, selected) = (&mut self.events, &mut self.selected);
                interest.filter_events((world, player), known, changes, batch, selected, stats);
            } else {
                let is_variable =
                    |it: &usize| matches!(notices[*it].event, Event::VariableChanged { .. });
                self.selected.extend(addressed.filter(|it| !is_variable(it)));
                let truth = world.room_state().variables();
                let context = VariableContext { world, player, truth, changes, sight: Sight::All };
                session
                    .variables
                    .update(&context, |event| self.selected.push(self.events.push(event)));
            }
            self.events.write_frame(self.selected.iter().copied(), &mut session.send_queue.frames);
            // Events wait for the next snapshot, whose packet they share. A download does not.
            if self.schedule.due(player).is_none() && session.is_ready_for_game() {
                continue;
            }
            let written = session.send_queue.flush(connection, transport) as u64;
            session.bytes_out += written;
            stats.bytes_out += written;
        }
    }

    fn send_snapshots(
        &mut self,
        world: &World,
        sessions: &mut BTreeMap<ConnectionId, Session>,
        transport: &mut impl Transport,
        stats: &mut CoreStats,
    ) {
        let (hz, mut all) = (self.rate.hz(), None);
        for (&connection, session) in sessions {
            let player = session.player;
            let Some(count) = self.schedule.due(player) else { continue };
            let is_throttled =
                session.quiet_ticks > hz && session.ticks_since_snapshot < hz / QUIET_SEND_RATE;
            if !session.loaded
                || session.needs_reload
                || session.send_queue.is_sending_game()
                || is_throttled
            {
                continue;
            }
            let view = match &self.interest {
                Some(interest) => interest.of(player),
                None => Some(&*all.get_or_insert_with(|| view_of_all(world, stats))),
            };
            let Some(view) = view else { continue };
            let me = world.character(player);
            let knows =
                |id| self.interest.as_ref().is_none_or(|interest| interest.knows(player, id));
            world.owner_state_knowing(player, knows, &mut self.owner_state);
            let owner_bytes = self.owner_state.len().min(MAX_OWNER_DELTA_BYTES);
            let Some(allowance) = session.pacing.allowance(owner_bytes, stats) else {
                continue;
            };
            let outgoing = Outgoing {
                view,
                owner_state: &self.owner_state,
                receipt: session.inputs.receipt,
                with_checksum: count * CHECKSUMS_PER_SECOND % self.schedule.rate
                    < CHECKSUMS_PER_SECOND,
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
