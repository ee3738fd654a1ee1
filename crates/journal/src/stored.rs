//! A run of ticks as it is stored. What is empty is left out.

use gavel_protocol::{
    Angle, Buttons, Command, EntityId, EntityView, Input, Intent, Life, Moment, PlayerId, Tick,
    snapshot::View, stream::Message,
};
use gavel_sim::{Directive, Join, TickInput};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{RecordedEvent, Seat, TickRecord};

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
    pub directives: Vec<Directive>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commands: Vec<CommandRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    enemy_commands: Vec<CommandRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<(PlayerId, Message)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<RecordedEvent>,
    /// As it differs from the one before in the same record, in the protocol's coding.
    #[serde(skip_serializing_if = "Option::is_none")]
    snapshot: Option<ByteBuf>,
}

/// Commands are most of a journal, so their fields go unnamed: who, ticks ago, life, forward,
/// right, yaw, pitch, buttons, view, intents and the camera's lag.
#[derive(Serialize, Deserialize)]
struct CommandRow(
    u32,
    i32,
    Life,
    i8,
    i8,
    Angle,
    Angle,
    Buttons,
    Option<Moment>,
    Vec<Intent>,
    #[serde(default, skip_serializing_if = "is_zero")] u8,
);

fn is_zero(number: &u8) -> bool {
    *number == 0
}

impl CommandRow {
    fn new(
        who: u32,
        Command { tick, life, input, view, camera_lag, intents, .. }: Command,
        now: Tick,
    ) -> Self {
        let Input { forward, right, yaw, pitch, buttons, .. } = input;
        Self(
            who,
            now.since(tick),
            life,
            forward,
            right,
            yaw,
            pitch,
            buttons,
            view,
            intents,
            camera_lag,
        )
    }

    fn into_command(self, now: Tick) -> (u32, Command) {
        let Self(who, ago, life, forward, right, yaw, pitch, buttons, view, intents, camera_lag) =
            self;
        let input = Input::looking(yaw, pitch).moving(forward, right).holding(buttons);
        let mut command = Command::new(Tick(now.0.wrapping_sub(ago as u32)), life, input);
        (command.view, command.intents, command.camera_lag) = (view, intents, camera_lag);
        (who, command)
    }
}

pub(crate) fn fold(ticks: Vec<TickRecord>) -> Vec<StoredTick> {
    let mut last = View::default();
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
            snapshot: snapshot.map(|entities| {
                let baseline = std::mem::replace(&mut last, View::new(tick, entities));
                ByteBuf::from(last.encode_delta(&baseline))
            }),
        }
    };
    ticks.into_iter().map(store).collect()
}

pub(crate) fn unfold(ticks: Vec<StoredTick>) -> Result<Vec<TickRecord>, String> {
    let mut last = View::default();
    let read = |mut stored: StoredTick| {
        let Some(bytes) = stored.snapshot.take() else { return Ok(stored.into_record(None)) };
        last = View::decode_delta(&last, stored.tick, &bytes)
            .map_err(|error| format!("a snapshot is malformed: {error}"))?;
        Ok(stored.into_record(Some(last.entities().to_vec())))
    };
    collect_bounded(ticks.into_iter().map(read))
}

pub(crate) fn collect_bounded(
    ticks: impl Iterator<Item = Result<TickRecord, String>>,
) -> Result<Vec<TickRecord>, String> {
    let (mut all, mut entities) = (Vec::new(), 0);
    for record in ticks {
        let record = record?;
        entities += record.snapshot.as_ref().map_or(0, Vec::len);
        if entities > MAX_ENTITIES {
            return Err(format!("its snapshots hold over {MAX_ENTITIES} entities"));
        }
        all.push(record);
    }
    Ok(all)
}

impl StoredTick {
    pub fn into_record(self, snapshot: Option<Vec<EntityView>>) -> TickRecord {
        let Self { tick, digest, hash, reloaded, seated, events, .. } = self;
        let commands = |rows: Vec<CommandRow>| rows.into_iter().map(|it| it.into_command(tick));
        let mut input = TickInput::default();
        (input.joins, input.leaves) = (self.joins, self.leaves);
        (input.directives, input.messages) = (self.directives, self.messages);
        input.commands = commands(self.commands).map(|(who, it)| (PlayerId(who), it)).collect();
        input.enemy_commands =
            commands(self.enemy_commands).map(|(who, it)| (EntityId(who), it)).collect();
        TickRecord { tick, input, reloaded, seated, events, snapshot, digest, hash }
    }
}
