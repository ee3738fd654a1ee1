//! Loads outcomes. Each is a table, known by the one key that names its kind.

use std::ops::RangeInclusive;

use gavel_protocol::{IdSet, StateId};

use super::{
    Names,
    attributes::{MAX_AMOUNT, pool},
    delivery::Delivery,
    places::facing,
    steps::MAX_REACH,
    variables,
};
use crate::{
    data::{Fields, Value},
    defs::{Damage, Falloff, HEALTH, MAX_COUNT, Magnitude, Outcome},
    features::props::load::prop_kinds,
};

const MAX_OUTCOMES: usize = 16;
pub(crate) const MAX_SPEED: f32 = 100.0;
const AMOUNTS: RangeInclusive<f32> = 0.0..=MAX_AMOUNT;

type Reader = fn(Value, &Fields, &Names) -> Option<Outcome>;

const KINDS: &[(&str, Reader)] = &[
    ("damage", damage),
    ("restore", |name, fields, names| {
        let amount = magnitude(fields.need("amount"), AMOUNTS, names);
        Some(Outcome::Restore { pool: pool(name, &names.attributes)?, amount })
    }),
    ("drain", |name, fields, names| {
        let amount = magnitude(fields.need("amount"), AMOUNTS, names);
        let pool = pool(name, &names.attributes)?;
        if pool == HEALTH {
            name.error("health is taken by `damage`, not by `drain`");
        }
        Some(Outcome::Drain { pool, amount })
    }),
    ("set", |name, fields, names| {
        let value = magnitude(fields.need("to"), AMOUNTS, names);
        Some(Outcome::Set { pool: pool(name, &names.attributes)?, value })
    }),
    ("ammo", |count, _, _| Some(Outcome::Ammo { magazines: count.number(0.01..=1000.0)? })),
    ("apply", |name, _, names| name.id(&names.effects).map(Outcome::Apply)),
    ("remove", |name, _, names| name.id(&names.effects).map(Outcome::Remove)),
    ("dispel", |tags, _, names| Some(Outcome::Dispel(tags.filled().set(&names.tags)))),
    ("revive", |share, _, _| Some(Outcome::Revive { health: share.number(0.01..=1.0)? })),
    ("area", |name, _, names| name.id(&names.areas).map(Outcome::Area)),
    ("cue", |name, _, names| name.id(&names.cues).map(Outcome::Cue)),
    ("enter", enter),
    ("trial", |name, _, names| name.id(&names.story.trials).map(Outcome::Trial)),
    ("cutscene", |name, _, names| name.id(&names.story.cutscenes).map(Outcome::Cutscene)),
    ("end_match", |result, _, _| {
        Some(Outcome::EndMatch { won: result.choice(&[("win", true), ("lose", false)])? })
    }),
    ("impulse", |push, _, _| {
        let push = push.fields();
        let speed = |key| push.get(key).number(-MAX_SPEED..=MAX_SPEED).unwrap_or(0.0);
        Some(Outcome::Impulse { away: speed("away"), up: speed("up") })
    }),
    ("dash", |speed, fields, names| {
        let ticks = fields.need("duration").ticks(names.rate);
        Some(Outcome::Dash { speed: speed.number(0.0..=MAX_SPEED)?, ticks: ticks? })
    }),
    ("teleport", |feet, fields, _| {
        let yaw = fields.get("facing").is_present().then(|| facing(fields));
        Some(Outcome::Teleport { feet: feet.point()?, yaw })
    }),
    ("launch", |velocity, _, _| {
        super::steps::triple(velocity, (-MAX_SPEED, MAX_SPEED)).map(Outcome::Launch)
    }),
    ("play", |name, fields, names| {
        let prop = fields.need("prop").id(&names.props)?;
        Some(Outcome::Play { prop, play: prop_kinds::play(name, prop, names)? })
    }),
    ("var", variables::change),
    ("flag", variables::change),
    ("emit", variables::emit),
    ("spawn", |name, fields, names| {
        let attached = fields.get("attached").flag().unwrap_or(false);
        Some(Outcome::Spawn { entity: name.id(&names.entities)?, attached })
    }),
    ("journal", |name, _, names| name.id(&names.journal).map(Outcome::Journal)),
    ("give", |name, fields, names| {
        let count = fields.get("count").integer(1..=MAX_COUNT).unwrap_or(1);
        Some(Outcome::Give { item: name.id(&names.items)?, count })
    }),
    ("take", |name, fields, names| {
        let count = fields.get("count").integer(1..=MAX_COUNT).unwrap_or(1);
        Some(Outcome::Take { item: name.id(&names.items)?, count })
    }),
];

/// For outcomes that the level or the story does to a character.
pub(crate) fn load(list: Value, names: &Names) -> Vec<Outcome> {
    delivered(list, Delivery::default(), names)
}

pub(crate) fn delivered(list: Value, mut delivery: Delivery, names: &Names) -> Vec<Outcome> {
    let entries = list.at_most(MAX_OUTCOMES).filled().list();
    entries.filter_map(|entry| outcome(entry, &mut delivery, names)).collect()
}

fn outcome(entry: Value, delivery: &mut Delivery, names: &Names) -> Option<Outcome> {
    let kind = entry.entries().find_map(|key| KINDS.iter().find(|(kind, _)| *kind == key.key()));
    let Some((key, read)) = kind else {
        match entry.entries().next() {
            Some(first) => {
                first.unknown("outcome", first.key(), KINDS.iter().map(|(kind, _)| *kind))
            }
            None if entry.is_table() => entry.error("the outcome is empty"),
            None => {}
        }
        return None;
    };
    let fields = entry.fields();
    let outcome = read(fields.get(key), &fields, names)?;
    // After an error, what was read may be a stand-in.
    if !entry.game_has_errors() {
        delivery.check(&outcome, &fields, names);
    }
    Some(outcome)
}

fn damage(amount: Value, fields: &Fields, names: &Names) -> Option<Outcome> {
    let falloff = fields.get("falloff").present_fields().map(|falloff| {
        let start = falloff.get("start").number(0.0..=MAX_REACH).unwrap_or(0.0);
        let end = falloff.need("end").number(start + 0.01..=MAX_REACH).unwrap_or(MAX_REACH);
        Falloff { start, end, share: falloff.get("share").number(0.0..=1.0).unwrap_or(0.0) }
    });
    Some(Outcome::Damage(Damage {
        amount: magnitude(amount, AMOUNTS, names),
        kind: fields.get("type").id(&names.damage_types),
        headshot: fields.get("headshot").number(0.0..=100.0).unwrap_or(1.0),
        falloff,
        leech: fields.get("leech").number(0.0..=10.0).unwrap_or(0.0),
    }))
}

fn enter(name: Value, _: &Fields, names: &Names) -> Option<Outcome> {
    entered_state(name, names).map(Outcome::Enter)
}

pub(crate) fn entered_state(name: Value, names: &Names) -> Option<StateId> {
    let state = name.id(&names.states)?;
    names.give_states(IdSet::only(state));
    let def = &names.states[state];
    if def.duration.is_none() && def.exits.is_empty() {
        let state = names.states.name(state);
        name.error(format_args!(
            "{state:?} has no `duration` or `exits`, so it would never end once entered"
        ));
    }
    Some(state)
}

/// A number, or `{ base, random, per_point, of }`.
pub(super) fn magnitude(value: Value, range: RangeInclusive<f32>, names: &Names) -> Magnitude {
    if !value.is_table() {
        return Magnitude { base: value.number(range).unwrap_or(0.0), ..Magnitude::default() };
    }
    let fields = value.fields();
    let scales = fields.get("per_point").is_present() || fields.get("of").is_present();
    let scaling = |key| if scales { fields.need(key) } else { fields.get(key) };
    Magnitude {
        base: fields.get("base").number(range.clone()).unwrap_or(0.0),
        random: fields.get("random").number(AMOUNTS).unwrap_or(0.0),
        per_point: scaling("per_point").number(range).unwrap_or(0.0),
        of: scaling("of").id(&names.attributes),
    }
}
