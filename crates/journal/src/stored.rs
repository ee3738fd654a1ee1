//! A run of ticks as it is stored. What is empty is left out.

use gavel_protocol::{EntityId, EntityView, PlayerId, Tick, stream::Message};
use gavel_sim::{Directive, Join};
use serde::{Deserialize, Serialize};

use crate::{
    RecordedEvent, Seat, TickRecord,
    rows::{Changes, CommandRow},
};

/// A few bytes can repeat a large snapshot, so what a record unfolds to has a bound of its own.
const MAX_ENTITIES: usize = 1 << 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredTick {
    tick: Tick,
    digest: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    hash: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reloaded: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    joins: Vec<Join>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    leaves: Vec<PlayerId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seated: Vec<Seat>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    directives: Vec<Directive>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commands: Vec<CommandRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    enemy_commands: Vec<CommandRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<(PlayerId, Message)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<RecordedEvent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snapshot: Option<Changes>,
}

pub(crate) fn fold(ticks: Vec<TickRecord>) -> Vec<StoredTick> {
    let mut last: Vec<EntityView> = Vec::new();
    let store = |record: TickRecord| {
        let TickRecord { tick, input, reloaded, seated, events, snapshot, digest, hash } = record;
        let (commands, enemies) = (input.commands.into_iter(), input.enemy_commands.into_iter());
        StoredTick {
            tick,
            digest,
            hash,
            reloaded,
            joins: input.joins,
            leaves: input.leaves,
            seated,
            directives: input.directives,
            commands: commands.map(|(who, it)| CommandRow::new(who.0, it, tick)).collect(),
            enemy_commands: enemies.map(|(who, it)| CommandRow::new(who.0, it, tick)).collect(),
            messages: input.messages,
            events,
            snapshot: snapshot
                .map(|new| Changes::between(&std::mem::replace(&mut last, new), &last)),
        }
    };
    ticks.into_iter().map(store).collect()
}

pub(crate) fn unfold(ticks: Vec<StoredTick>) -> Result<Vec<TickRecord>, String> {
    let (mut rows, mut entities) = (Default::default(), 0);
    let read = |stored: StoredTick| {
        let StoredTick { tick, digest, hash, reloaded, seated, events, .. } = stored;
        let mut record =
            TickRecord { tick, digest, hash, reloaded, seated, events, ..TickRecord::default() };
        let input = &mut record.input;
        (input.joins, input.leaves) = (stored.joins, stored.leaves);
        (input.directives, input.messages) = (stored.directives, stored.messages);
        let commands = |rows: Vec<CommandRow>| rows.into_iter().map(|it| it.into_command(tick));
        input.commands = commands(stored.commands).map(|(who, it)| (PlayerId(who), it)).collect();
        input.enemy_commands =
            commands(stored.enemy_commands).map(|(who, it)| (EntityId(who), it)).collect();
        if let Some(changes) = stored.snapshot {
            let last = changes
                .apply(&mut rows)
                .and_then(|()| crate::rows::entities(&rows))
                .ok_or("a snapshot's rows are malformed")?;
            entities += last.len();
            if entities > MAX_ENTITIES {
                return Err(format!("its snapshots hold over {MAX_ENTITIES} entities"));
            }
            record.snapshot = Some(last);
        }
        Ok(record)
    };
    ticks.into_iter().map(read).collect()
}
