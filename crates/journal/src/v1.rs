//! Reads journals of format 1 as today's records. It holds only what has changed since: snapshots
//! were rows of numbers, flags were not variables, and each kind of thing had a directive to place it.

use std::{collections::BTreeMap, sync::Arc};

use ciborium::Value as Cbor;
use gavel_protocol::{
    Actor, Angle, AreaId, ClassId, EntityId, EntityKind, EntityView, Event, Holder, IdSet, LooseId,
    PickupId, PlayerId, TeamId, Value, VariableId, WeaponId, to_metres,
};
use gavel_sim::{
    Audience, Directive, Spawn,
    defs::{Prefab, ValueSource},
};
use glam::IVec3;
use serde::Deserialize;

use crate::{
    Checkpoint, GameData, RecordedEvent, TickRecord,
    stored::{StoredTick, collect_bounded},
};

pub(crate) fn game(mut game: GameData) -> Arc<GameData> {
    let flags = game.names.remove("flags");
    game.names.extend(flags.map(|names| ("variables".to_owned(), names)));
    Arc::new(game)
}

pub(crate) fn checkpoint(mut fields: Cbor) -> Result<Checkpoint, String> {
    let mut entries = fields.as_map_mut().into_iter().flatten();
    let recap = entries.find(|(key, _)| key.as_text() == Some("recap")).ok_or("it has no recap")?;
    let recap = std::mem::replace(&mut recap.1, Cbor::Array(Vec::new()));
    let recap: Vec<OldEvent> = recap.deserialized().map_err(|it| it.to_string())?;
    let checkpoint = fields.deserialized().map_err(|it| it.to_string())?;
    Ok(Checkpoint { recap: recap.into_iter().map(Event::from).collect(), ..checkpoint })
}

pub(crate) fn ticks(ticks: Vec<OldTick>) -> Result<Vec<TickRecord>, String> {
    let mut rows = BTreeMap::new();
    collect_bounded(ticks.into_iter().map(|OldTick { directives, events, snapshot, mut same }| {
        let event = |OldNotice { to, event }| RecordedEvent { to, event: event.into() };
        same.events = events.into_iter().map(event).collect();
        same.directives = directives.into_iter().map(Directive::from).collect();
        let snapshot = snapshot.map(|it| it.apply(&mut rows).ok_or("a snapshot is malformed"));
        Ok(same.into_record(snapshot.transpose()?))
    }))
}

#[derive(Deserialize)]
pub(crate) struct OldTick {
    #[serde(default)]
    directives: Vec<OldDirective>,
    #[serde(default)]
    events: Vec<OldNotice>,
    snapshot: Option<Changes>,
    #[serde(flatten)]
    same: StoredTick,
}

#[derive(Deserialize)]
struct OldNotice {
    to: Audience,
    event: OldEvent,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldEvent {
    FlagChanged {
        flag: VariableId,
        value: i32,
        of: Option<Actor>,
    },
    #[serde(untagged)]
    Same(Event),
}

impl From<OldEvent> for Event {
    fn from(old: OldEvent) -> Self {
        match old {
            OldEvent::FlagChanged { flag, value, of } => Self::VariableChanged {
                holder: of
                    .map_or(Holder::Room, |it| it.player.map_or(it.entity.into(), Holder::from)),
                variable: flag,
                value: Some(Value::Integer(value)),
            },
            OldEvent::Same(event) => event,
        }
    }
}

#[derive(Deserialize)]
enum OldDirective {
    SetFlag {
        player: Option<PlayerId>,
        flag: VariableId,
        value: i32,
    },
    PlacePickup {
        pickup: PickupId,
        at: IVec3,
    },
    PlaceWeapon {
        weapon: WeaponId,
        at: IVec3,
    },
    PlaceLoose {
        object: LooseId,
        at: IVec3,
    },
    PlaceArea {
        area: AreaId,
        at: IVec3,
    },
    PlaceCharacter {
        class: ClassId,
        team: Option<TeamId>,
        feet: IVec3,
        yaw: Angle,
    },
    #[serde(untagged)]
    Same(Directive),
}

impl From<OldDirective> for Directive {
    fn from(old: OldDirective) -> Self {
        let place = |prefab, at| Self::Place(Spawn::new(prefab, to_metres(at)));
        match old {
            OldDirective::SetFlag { player, flag, value } => {
                let value = ValueSource::Fixed(Some(Value::Integer(value)));
                Self::SetVariable { player, variable: flag, value }
            }
            OldDirective::PlacePickup { pickup, at } => place(Prefab::Pickup(pickup), at),
            OldDirective::PlaceWeapon { weapon, at } => place(Prefab::Weapon(weapon), at),
            OldDirective::PlaceLoose { object, at } => place(Prefab::Loose(object), at),
            OldDirective::PlaceArea { area, at } => place(Prefab::Area(area), at),
            OldDirective::PlaceCharacter { class, team, feet, yaw } => Self::Place(Spawn {
                team,
                yaw,
                ..Spawn::new(Prefab::Character(class), to_metres(feet))
            }),
            OldDirective::Same(directive) => directive,
        }
    }
}

/// An entity's columns, as [`entities`] names them. One that may have no value holds -1 for none.
type Row = [i64; 21];

/// Entities as they differ from the snapshot before, in the same record.
#[derive(Deserialize)]
struct Changes {
    gone: Vec<EntityId>,
    /// For each entity that is new or has changed: its id, a bit for each column that differs, and
    /// those differences. A new entity differs from a row of zeros.
    rows: Vec<i64>,
}

impl Changes {
    fn apply(self, rows: &mut BTreeMap<EntityId, Row>) -> Option<Vec<EntityView>> {
        self.gone.iter().for_each(|id| _ = rows.remove(id));
        let mut numbers = self.rows.into_iter();
        while let Some(id) = numbers.next() {
            let (id, mask) = (EntityId(id.try_into().ok()?), numbers.next()?);
            let values = rows.entry(id).or_default().iter_mut();
            for (_, value) in values.enumerate().filter(|(at, _)| mask >> at & 1 == 1) {
                *value = value.wrapping_add(numbers.next()?);
            }
        }
        entities(rows)
    }
}

/// A carried object was a column of its carrier. It becomes a child, with an id from the other end
/// of the range.
fn entities(rows: &BTreeMap<EntityId, Row>) -> Option<Vec<EntityView>> {
    use EntityKind::{Area, Character, Loose, Object, Pickup, Projectile, Stack, Weapon};
    let kinds = [Character, Pickup, Weapon, Projectile, Area, Object, Stack, Loose];
    let vector = |x: i64, y: i64, z: i64| IVec3::new(x as i32, y as i32, z as i32);
    let bits =
        |low: i64, high: i64| (i128::from(high) << 64 | i128::from(low as u64)).to_le_bytes();
    let mut all = Vec::new();
    for (&id, &row) in rows {
        let [kind, def, player, team, x, y, z, vx, vy, vz, warps, yaw, pitch, health, most, ..] =
            row;
        let [.., states_low, states_high, effects_low, effects_high, weapon, carrying] = row;
        let (position, velocity) = (vector(x, y, z), vector(vx, vy, vz));
        all.push(EntityView {
            player: player.try_into().ok().map(PlayerId),
            team: team.try_into().ok().map(TeamId),
            velocity,
            warps: warps as u8,
            yaw: (yaw as u16).into(),
            pitch: (pitch as u16).into(),
            health: health as u32,
            max_health: most as u32,
            states: IdSet::from_le_bytes(&bits(states_low, states_high)),
            effects: IdSet::from_le_bytes(&bits(effects_low, effects_high)),
            weapon: weapon.try_into().ok().map(WeaponId),
            ..EntityView::new(id, *kinds.get(usize::try_from(kind).ok()?)?, def as u16, position)
        });
        all.extend(u16::try_from(carrying).map(|object| EntityView {
            parent: Some(id),
            velocity,
            ..EntityView::new(EntityId(!id.0), Loose, object, position)
        }));
    }
    all.sort_by_key(|it| it.id);
    all.dedup_by_key(|it| it.id);
    Some(all)
}
