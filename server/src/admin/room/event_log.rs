//! A ring buffer of a room's latest events, for the dashboard. It is only written while somebody
//! reads it.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use gavel_protocol::{Event, MatchStage, PhaseId, PlayerId, Tick};
use gavel_sim::{Description, Notice, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::core::ServerCore;

pub(super) const MAX_KEPT: usize = 4096;
pub(super) const MAX_PER_TICK: usize = 128;
const MAX_PER_PAGE: usize = 1000;
/// Recording goes on for this long after a read.
pub(super) const RECORD_SECONDS: f32 = 60.0;

#[derive(Default)]
pub(in crate::admin) struct EventLog {
    entries: VecDeque<Arc<Entry>>,
    /// An event that is not recorded takes an id too, so a gap is a loss.
    last_id: u64,
    ticks_to_record: u32,
    /// While recording: the names of the players, for when they have left.
    names: BTreeMap<PlayerId, String>,
    stage_and_phase: (MatchStage, PhaseId),
    reloads: u64,
}

#[derive(Serialize)]
pub(in crate::admin) struct Entry {
    id: u64,
    tick: Tick,
    kind: &'static str,
    fields: Fields,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fields {
    OfWorld(Description),
    OfRoom(Value),
}

#[derive(Serialize)]
pub(in crate::admin) struct Page {
    events: Vec<Arc<Entry>>,
    next: u64,
    lost: u64,
    more: bool,
}

impl EventLog {
    /// The events that follow the id `after`. With none, or one that this room has not reached,
    /// it begins at the oldest that is kept.
    pub fn read(&mut self, after: Option<u64>, world: &World) -> Page {
        if self.ticks_to_record == 0 {
            self.names = world.players().map(|it| (it.id, it.name.clone())).collect();
        }
        self.ticks_to_record = world.game().rules().tick_rate().ticks(RECORD_SECONDS);
        let after = after.filter(|&id| id <= self.last_id);
        let first = self.entries.partition_point(|it| Some(it.id) <= after);
        let events: Vec<_> = self.entries.range(first..).take(MAX_PER_PAGE).cloned().collect();
        let more = first + events.len() < self.entries.len();
        let next = events.last().filter(|_| more).map_or(self.last_id, |it| it.id);
        let lost = after.map_or(0, |after| next - after - events.len() as u64);
        Page { events, next, lost, more }
    }

    /// Adds something that the room did, as opposed to its world.
    pub(super) fn note(&mut self, tick: Tick, kind: &'static str, fields: Value) {
        self.push(tick, kind, Fields::OfRoom(fields));
    }

    pub(super) fn record(&mut self, core: &ServerCore) {
        let (world, input) = (core.world(), core.last_input());
        let (tick, rules, status) = (world.tick(), world.game().rules(), world.status());
        let stage_and_phase = (status.stage, status.phase);
        let has_changed =
            std::mem::replace(&mut self.stage_and_phase, stage_and_phase) != stage_and_phase;
        let was_reloaded = self.reloads < core.stats().reloads;
        self.reloads = core.stats().reloads;
        let mut notices = world.notices().iter().filter(|it| is_logged(&it.event));
        if self.ticks_to_record == 0 {
            let own = input.joins.len() + usize::from(has_changed) + usize::from(was_reloaded);
            self.last_id += (own + notices.count()) as u64;
            return;
        }
        self.ticks_to_record -= 1;
        if was_reloaded {
            self.note(tick, "reloaded", json!({ "game": rules.name() }));
        }
        for join in &input.joins {
            let name = world.info(join.player).map_or(&join.name, |it| &it.name);
            self.names.insert(join.player, name.clone());
            self.note(tick, "joined", json!({ "who": name }));
        }
        if has_changed {
            let phase = rules.phases().name(status.phase);
            self.note(tick, "match", json!({ "stage": status.stage, "phase": phase }));
        }
        notices.by_ref().take(MAX_PER_TICK).for_each(|notice| self.describe(notice, world));
        self.last_id += notices.count() as u64;
        for player in &input.leaves {
            self.names.remove(player);
        }
    }

    fn describe(&mut self, notice: &Notice, world: &World) {
        if let Event::PlayerLeft { player } = notice.event {
            self.note(world.tick(), "left", json!({ "who": self.names.get(&player) }));
        } else if let Some(description) = world.describe_notice(notice) {
            self.push(world.tick(), description.kind(), Fields::OfWorld(description));
        }
    }

    fn push(&mut self, tick: Tick, kind: &'static str, fields: Fields) {
        self.last_id += 1;
        if self.entries.len() == MAX_KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(Arc::new(Entry { id: self.last_id, tick, kind, fields }));
    }
}

/// False for events that only keep a client's state in sync.
fn is_logged(event: &Event) -> bool {
    !matches!(
        event,
        Event::PlayerUpdated(_)
            | Event::MatchUpdated(_)
            | Event::Accepted { .. }
            | Event::Reset
            | Event::PropPlayed { .. }
            | Event::JournalRead { .. }
            | Event::MapRead { .. }
            | Event::SettingChanged { .. }
    )
}
