//! Loads outcomes. Each is a table, known by the one key that names its kind.

use gavel_protocol::{Angle, IdSet, StateId};

use super::{Names, attributes::pool, delivery::Delivery, variables};
use crate::{
    data::{Fields, Value},
    defs::{Damage, Falloff, HEALTH, Magnitude, Outcome},
    features::props::load::prop_kinds,
};

pub(crate) const MAX_SPEED: f32 = 100.0;

type Reader = fn(Value, &Fields, &Names) -> Option<Outcome>;

const KINDS: &[(&str, Reader)] = &[
    ("damage", damage),
    ("restore", |name, fields, names| {
        let amount = magnitude(fields.need("amount"), names);
        Some(Outcome::Restore { pool: pool(name, &names.attributes)?, amount })
    }),
    ("drain", |name, fields, names| {
        let amount = magnitude(fields.need("amount"), names);
        let pool = pool(name, &names.attributes)?;
        if pool == HEALTH {
            name.error("health is taken by `damage`, not by `drain`");
        }
        Some(Outcome::Drain { pool, amount })
    }),
    ("set", |name, fields, names| {
        let value = magnitude(fields.need("to"), names);
        Some(Outcome::Set { pool: pool(name, &names.attributes)?, value })
    }),
    ("ammo", |count, _, _| Some(Outcome::Ammo { magazines: count.number()? })),
    ("apply", |name, _, names| name.id(&names.effects).map(Outcome::Apply)),
    ("remove", |name, _, names| name.id(&names.effects).map(Outcome::Remove)),
    ("dispel", |tags, _, names| Some(Outcome::Dispel(tags.filled().set(&names.tags)))),
    ("revive", |share, _, _| Some(Outcome::Revive { health: share.number()? })),
    ("area", |name, _, names| name.id(&names.areas).map(Outcome::Area)),
    ("call", crate::features::load::call),
    ("cue", |name, _, names| name.id(&names.cues).map(Outcome::Cue)),
    ("enter", enter),
    ("trial", |name, _, names| name.id(&names.story.trials).map(Outcome::Trial)),
    ("cutscene", |name, _, names| name.id(&names.story.cutscenes).map(Outcome::Cutscene)),
    ("end_match", |result, _, _| {
        Some(Outcome::EndMatch { won: result.choice(&[("win", true), ("lose", false)])? })
    }),
    ("impulse", |push, _, _| {
        let push = push.fields();

        Some(Outcome::Impulse { away: push.number("away"), up: push.number("up") })
    }),
    ("dash", |speed, fields, names| {
        let ticks = fields.need("duration").ticks(names.rate);
        Some(Outcome::Dash { speed: speed.number()?, ticks: ticks? })
    }),
    ("teleport", |feet, fields, _| {
        let yaw = fields.get("facing").radians().map(Angle::from_radians);
        Some(Outcome::Teleport { feet: feet.point()?, yaw })
    }),
    ("launch", |velocity, _, _| velocity.point().map(Outcome::Launch)),
    ("play", |name, fields, names| {
        let prop = fields.need("prop").id(&names.props)?;
        Some(Outcome::Play { prop, play: prop_kinds::play(name, prop, names)? })
    }),
    ("var", variables::change),
    ("flag", variables::change),
    ("emit", variables::emit),
    ("spawn", |name, fields, names| {
        let attached = fields.flag("attached");
        Some(Outcome::Spawn { entity: name.id(&names.entities)?, attached })
    }),
    ("journal", |name, _, names| name.id(&names.journal).map(Outcome::Journal)),
    ("give", |name, fields, names| {
        let count = fields.integer("count");
        Some(Outcome::Give { item: name.id(&names.items)?, count })
    }),
    ("take", |name, fields, names| {
        let count = fields.integer("count");
        Some(Outcome::Take { item: name.id(&names.items)?, count })
    }),
];

/// For outcomes that the level or the story does to a character.
pub(crate) fn load(list: Value, names: &Names) -> Vec<Outcome> {
    delivered(list, Delivery::default(), names)
}

pub(crate) fn delivered(list: Value, mut delivery: Delivery, names: &Names) -> Vec<Outcome> {
    let entries = list.filled().list();
    entries.filter_map(|entry| outcome(entry, &mut delivery, names)).collect()
}

fn outcome(entry: Value, delivery: &mut Delivery, names: &Names) -> Option<Outcome> {
    let (key, read) = entry.kind("outcome", "outcome", KINDS)?;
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
        let start = falloff.number("start");
        let end = falloff.need("end").at_least(start + 0.01).number().unwrap_or(f32::MAX);
        Falloff { start, end, share: falloff.number("share") }
    });
    Some(Outcome::Damage(Damage {
        amount: magnitude(amount, names),
        kind: fields.get("type").id(&names.damage_types),
        headshot: fields.number("headshot"),
        falloff,
        leech: fields.number("leech"),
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
pub(super) fn magnitude(value: Value, names: &Names) -> Magnitude {
    if !value.is_table() {
        return Magnitude { base: value.number().unwrap_or(0.0), ..Magnitude::default() };
    }
    let fields = value.fields();
    let scales = fields.get("per_point").is_present() || fields.get("of").is_present();
    let scaling = |key| if scales { fields.need(key) } else { fields.get(key) };
    Magnitude {
        base: fields.get("base").within(value.range()).or_default(Value::number),
        random: fields.number("random"),
        per_point: scaling("per_point").within(value.range()).number().unwrap_or(0.0),
        of: scaling("of").id(&names.attributes),
    }
}
