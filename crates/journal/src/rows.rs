//! Commands and entities as rows of numbers. They are most of a journal, so their fields are named
//! once, in its header.

use std::collections::BTreeMap;

use gavel_protocol::{
    Angle, Buttons, Command, EntityId, EntityKind, EntityView, IdSet, Input, Intent, Life, Moment,
    PlayerId, TeamId, Tick, WeaponId,
};
use glam::IVec3;
use serde::{Deserialize, Serialize};

pub(crate) const LEGEND: &[(&str, &[&str])] = &[
    (
        "command",
        &[
            "who",
            "ticks_ago",
            "life",
            "forward",
            "right",
            "yaw",
            "pitch",
            "buttons",
            "view",
            "intents",
        ],
    ),
    ("entity", &ENTITY),
    (
        "entity_kind",
        &[
            "character",
            "pickup",
            "weapon",
            "projectile",
            "area",
            "object",
            "stack",
            "loose",
            "plain",
        ],
    ),
];

/// A column that may have no value holds -1 for none.
const ENTITY: [&str; 23] = [
    "kind",
    "def",
    "player",
    "team",
    "x",
    "y",
    "z",
    "velocity_x",
    "velocity_y",
    "velocity_z",
    "warps",
    "yaw",
    "pitch",
    "health",
    "max_health",
    "states_low",
    "states_high",
    "effects_low",
    "effects_high",
    "weapon",
    "carrying",
    "parent",
    "owner_plus_1",
];
const KINDS: [EntityKind; 9] = [
    EntityKind::Character,
    EntityKind::Pickup,
    EntityKind::Weapon,
    EntityKind::Projectile,
    EntityKind::Area,
    EntityKind::Object,
    EntityKind::Stack,
    EntityKind::Loose,
    EntityKind::Plain,
];

#[derive(Serialize, Deserialize)]
pub(crate) struct CommandRow(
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
);

impl CommandRow {
    pub fn new(
        who: u32,
        Command { tick, life, input, view, intents, .. }: Command,
        now: Tick,
    ) -> Self {
        let Input { forward, right, yaw, pitch, buttons, .. } = input;
        Self(who, now.since(tick), life, forward, right, yaw, pitch, buttons, view, intents)
    }

    pub fn into_command(self, now: Tick) -> (u32, Command) {
        let Self(who, ago, life, forward, right, yaw, pitch, buttons, view, intents) = self;
        let input = Input::looking(yaw, pitch).moving(forward, right).holding(buttons);
        let mut command = Command::new(Tick(now.0.wrapping_sub(ago as u32)), life, input);
        (command.view, command.intents) = (view, intents);
        (who, command)
    }
}

pub(crate) type Row = [i64; ENTITY.len()];

fn row(it: &EntityView) -> Row {
    let maybe = |id: Option<u32>| id.map_or(-1, i64::from);
    let (states, effects) = (it.states.low_bits(), it.effects.low_bits());
    [
        KINDS.iter().position(|&kind| kind == it.kind).map_or(-1, |place| place as i64),
        it.def.into(),
        maybe(it.player.map(|id| id.0)),
        maybe(it.team.map(|id| id.0.into())),
        it.position.x.into(),
        it.position.y.into(),
        it.position.z.into(),
        it.velocity.x.into(),
        it.velocity.y.into(),
        it.velocity.z.into(),
        it.warps.into(),
        u16::from(it.yaw).into(),
        u16::from(it.pitch).into(),
        it.health.into(),
        it.max_health.into(),
        states as i64,
        (states >> 64) as i64,
        effects as i64,
        (effects >> 64) as i64,
        maybe(it.weapon.map(|id| id.0.into())),
        -1,
        it.parent.unwrap_or(EntityId::NOBODY).0.into(),
        maybe(it.owner.map(|id| id.0)) + 1,
    ]
}

fn entity(id: EntityId, row: &Row) -> Option<EntityView> {
    let [kind, def, player, team, x, y, z, vx, vy, vz, warps, yaw, pitch, health, most, ..] = *row;
    let [.., states_low, states_high, effects_low, effects_high, weapon, _, parent, owner] = *row;
    let vector = |x: i64, y: i64, z: i64| IVec3::new(x as i32, y as i32, z as i32);
    let bits = |low: i64, high: i64| u128::from(high as u64) << 64 | u128::from(low as u64);
    let kind = *KINDS.get(usize::try_from(kind).ok()?)?;
    let mut it = EntityView::new(id, kind, def as u16, vector(x, y, z));
    it.player = player.try_into().ok().map(PlayerId);
    it.team = team.try_into().ok().map(TeamId);
    (it.velocity, it.warps) = (vector(vx, vy, vz), warps as u8);
    (it.yaw, it.pitch) = ((yaw as u16).into(), (pitch as u16).into());
    (it.health, it.max_health) = (health as u32, most as u32);
    it.states = IdSet::from_le_bytes(&bits(states_low, states_high).to_le_bytes());
    it.effects = IdSet::from_le_bytes(&bits(effects_low, effects_high).to_le_bytes());
    it.weapon = weapon.try_into().ok().map(WeaponId);
    it.parent = Some(EntityId(parent as u32)).filter(|&it| it != EntityId::NOBODY);
    it.owner = owner.wrapping_sub(1).try_into().ok().map(PlayerId);
    Some(it)
}

/// The entities of a snapshot's rows. In the first release's, a carried object is a column of its
/// carrier. It becomes a child, with an id from the other end of the range.
pub(crate) fn entities(rows: &BTreeMap<EntityId, Row>) -> Option<Vec<EntityView>> {
    let mut all = Vec::new();
    for (&id, row) in rows {
        let (it, [.., carrying, _, _]) = (entity(id, row)?, *row);
        all.push(it.clone());
        all.extend(u16::try_from(carrying).map(|object| {
            let child = EntityView::new(EntityId(!id.0), EntityKind::Loose, object, it.position);
            EntityView { parent: Some(id), velocity: it.velocity, ..child }
        }));
    }
    all.sort_by_key(|it| it.id);
    all.dedup_by_key(|it| it.id);
    Some(all)
}

/// Cheap enough for every tick, and the same on every platform.
pub(crate) fn digest(entities: &[EntityView]) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |sum: u64, value: i64| (sum.rotate_left(23) ^ value as u64).wrapping_mul(ODD);
    let all =
        entities.iter().fold(1, |sum, it| row(it).into_iter().fold(mix(sum, it.id.0.into()), mix));
    (all >> 32) as u32
}

/// Entities as they differ from the snapshot before, in the same record.
#[derive(Serialize, Deserialize)]
pub(crate) struct Changes {
    gone: Vec<EntityId>,
    /// For each entity that is new or has changed, in order: its id, a bit for each column that
    /// differs, and those differences. A new entity differs from a row of zeros.
    rows: Vec<i64>,
}

impl Changes {
    /// Both are in order of id.
    pub fn between(old: &[EntityView], new: &[EntityView]) -> Self {
        let gone = old.iter().map(|it| it.id).filter(|&id| find(new, id).is_none()).collect();
        let mut rows = Vec::new();
        for it in new {
            let before = find(old, it.id);
            if before == Some(it) {
                continue;
            }
            rows.extend([it.id.0.into(), 0]);
            let mask = rows.len() - 1;
            for (column, (was, is)) in
                before.map(row).unwrap_or_default().iter().zip(row(it)).enumerate()
            {
                if *was != is {
                    rows[mask] |= 1 << column;
                    rows.push(is.wrapping_sub(*was));
                }
            }
        }
        Self { gone, rows }
    }

    /// None if they are not what [`Self::between`] makes.
    pub fn apply(self, rows: &mut BTreeMap<EntityId, Row>) -> Option<()> {
        self.gone.iter().for_each(|id| _ = rows.remove(id));
        let mut numbers = self.rows.into_iter();
        while let Some(id) = numbers.next() {
            let (id, mask) = (EntityId(id.try_into().ok()?), numbers.next()?);
            let values = rows.entry(id).or_default().iter_mut();
            for (_, value) in values.enumerate().filter(|(at, _)| mask >> at & 1 == 1) {
                *value = value.wrapping_add(numbers.next()?);
            }
        }
        Some(())
    }
}

fn find(entities: &[EntityView], id: EntityId) -> Option<&EntityView> {
    entities.binary_search_by_key(&id, |it| it.id).ok().map(|at| &entities[at])
}
