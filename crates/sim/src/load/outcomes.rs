//! Loads outcomes. Each is a table, known by the one key that names its kind.

use gavel_protocol::{Angle, IdSet, StateId};

use super::{Names, attributes::pool, delivery::Delivery, locations::location, variables};
use crate::{
    data::{Fields, Value},
    defs::{
        Amount, Damage, Expression, Falloff, Function, HEALTH, Input, Operand, Outcome, Party,
        Prefab, Pull, Summon, When,
    },
    features::props::load::prop_kinds,
};

pub(crate) const MAX_SPEED: f32 = 100.0;

/// How long a pull lasts at most, unless it says.
const PULL_SECONDS: f32 = 3.0;
/// How deep `else` may nest.
const MAX_DEPTH: usize = 8;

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
    ("ammo", |count, _, names| Some(Outcome::Ammo { magazines: names.on_hit().amount(count)? })),
    ("apply", |name, _, names| name.id(&names.effects).map(Outcome::Apply)),
    ("remove", |name, _, names| name.id(&names.effects).map(Outcome::Remove)),
    ("dispel", |tags, _, names| Some(Outcome::Dispel(tags.filled().set(&names.tags)))),
    ("revive", |share, _, names| Some(Outcome::Revive { health: names.on_hit().amount(share)? })),
    ("area", |name, _, names| name.id(&names.areas).map(Outcome::Area)),
    ("call", crate::features::load::call),
    ("cue", |name, fields, names| {
        let size = names.on_hit().amount(fields.get("size"));
        Some(Outcome::Cue { cue: name.id(&names.cues)?, size })
    }),
    ("enter", enter),
    ("trial", |name, _, names| name.id(&names.story.trials).map(Outcome::Trial)),
    ("cutscene", |name, _, names| name.id(&names.story.cutscenes).map(Outcome::Cutscene)),
    ("end_match", |result, _, _| {
        Some(Outcome::EndMatch { won: result.choice(&[("win", true), ("lose", false)])? })
    }),
    ("impulse", |push, _, names| {
        let push = push.fields();
        let [away, up] = ["away", "up"].map(|key| names.on_hit().amount_or_default(push.get(key)));
        Some(Outcome::Impulse { away, up })
    }),
    ("dash", |speed, fields, names| {
        let duration = names.on_hit().amount(fields.need("duration"));
        Some(Outcome::Dash { speed: names.on_hit().amount(speed)?, duration: duration? })
    }),
    ("teleport", |place, fields, names| {
        let yaw = fields.get("facing").radians().map(Angle::from_radians);
        let (sweep, to) = (fields.get("sweep").flag(), location(place, names)?);
        Some(Outcome::Teleport { sweeps: sweep.unwrap_or(!to.is_known_ground()), to, yaw })
    }),
    ("pull", pull),
    ("launch", |velocity, _, _| velocity.point().map(Outcome::Launch)),
    ("play", |name, fields, names| {
        let prop = fields.need("prop").id(&names.props)?;
        Some(Outcome::Play { prop, play: prop_kinds::play(name, prop, names)? })
    }),
    ("var", variables::change),
    ("flag", variables::change),
    ("emit", variables::emit),
    ("spawn", spawn),
    ("despawn", |name, _, names| prefab(name, names).map(Outcome::Despawn)),
    ("journal", |name, _, names| name.id(&names.journal).map(Outcome::Journal)),
    ("give", |name, fields, names| {
        let count = names.on_hit().amount_or_default(fields.get("count"));
        Some(Outcome::Give { item: name.id(&names.items)?, count })
    }),
    ("take", |name, fields, names| {
        let count = names.on_hit().amount_or_default(fields.get("count"));
        Some(Outcome::Take { item: name.id(&names.items)?, count })
    }),
];

/// For outcomes that the level or the story does to a character.
pub(crate) fn load(list: Value, names: &Names) -> Vec<Outcome> {
    delivered(list, Delivery::default(), names)
}

pub(crate) fn delivered(list: Value, delivery: Delivery, names: &Names) -> Vec<Outcome> {
    entries(list, delivery, names).concat()
}

/// Each entry of the list, with its branches.
pub(super) fn entries(list: Value, mut delivery: Delivery, names: &Names) -> Vec<Vec<Outcome>> {
    list.filled().list().filter_map(|it| entry(it, &mut delivery, 0, names)).collect()
}

fn entry(
    value: Value,
    delivery: &mut Delivery,
    depth: usize,
    names: &Names,
) -> Option<Vec<Outcome>> {
    let (key, read) = value.kind("outcome", "outcome", KINDS)?;
    let fields = value.fields();
    let (when, otherwise) = (fields.get("when"), fields.get("else"));
    let is_on_user = fields.choice("on", &[("target", false), ("user", true)]);
    let outcome = read(fields.get(key), &fields, names)?;
    if !value.game_has_errors() && !is_on_user {
        delivery.check(&outcome, &fields, names);
    }
    let mut all =
        Vec::from_iter(is_on_user.then_some(Outcome::OnUser).into_iter().chain([outcome]));
    if !when.is_present() {
        fields.needs(&["else"], "a `when`");
        return Some(all);
    }
    if depth == MAX_DEPTH && otherwise.is_present() {
        otherwise.error(format_args!("`else` may nest at most {MAX_DEPTH} deep"));
        return None;
    }
    let others = otherwise.list().filter_map(|it| entry(it, delivery, depth + 1, names));
    let others: Vec<_> = others.flatten().collect();
    let Ok(count) = u16::try_from(others.len()) else {
        otherwise.error("`else` has too many outcomes");
        return None;
    };
    all.extend((count > 0).then_some(Outcome::Skip(count)));
    all.insert(0, Outcome::When(When(names.on_hit().condition(when)?), all.len() as u16));
    all.extend(others);
    Some(all)
}

fn pull(place: Value, fields: &Fields, names: &Names) -> Option<Outcome> {
    let on_hit = names.on_hit();
    let [stop, momentum] =
        ["stop", "momentum"].map(|key| on_hit.amount_or_default(fields.get(key)));
    let duration = on_hit.amount(fields.get("duration")).unwrap_or(PULL_SECONDS.into());
    let speed = on_hit.amount(fields.need("speed"));
    let to = location(place, names)?;
    Some(Outcome::Pull(Box::new(Pull { to, speed: speed?, duration, stop, momentum })))
}

fn spawn(name: Value, fields: &Fields, names: &Names) -> Option<Outcome> {
    let [lifetime, health, cap] =
        ["lifetime", "health", "cap"].map(|key| names.on_hit().amount(fields.get(key)));
    let (attached, dies_with_owner) = (fields.flag("attached"), fields.flag("dies_with_owner"));
    let (at, prefab) = (location(fields.get("at"), names), prefab(name, names)?);
    match prefab {
        Prefab::Plain(def) if !names.entities[def].peek("health").is_present() => {
            fields.needs(&["health"], "an entity that has `health` of its own");
        }
        Prefab::Plain(_) => {}
        _ => fields.needs(&["attached", "health"], "an entity, and this is a class"),
    }
    let summon = Summon {
        prefab,
        at,
        attached,
        falls: fields.flag("falls"),
        lifetime,
        health,
        cap,
        dies_with_owner,
    };
    Some(Outcome::Spawn(Box::new(summon)))
}

/// An entity, or else a class.
fn prefab(name: Value, names: &Names) -> Option<Prefab> {
    let text = name.text()?;
    let found = names.entities.id(text).map(Prefab::Plain);
    let found = found.or(names.classes.id(text).map(Prefab::Character));
    if found.is_none() {
        name.unknown("entity or class", text, names.entities.names().chain(names.classes.names()));
    }
    found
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

/// A number, an expression, or a table that is short for one.
fn magnitude(value: Value, names: &Names) -> Amount {
    if !value.is_table() {
        return names.on_hit().amount(value).unwrap_or_default();
    }
    let (base, random, scaled) = magnitude_parts(value, names);
    let roll = (random > 0.0).then_some((random, Expression::Input(Input::Roll(0))));
    let sum = roll.into_iter().chain(scaled).fold(Expression::Number(base), |sum, (factor, it)| {
        let part = Expression::call(Function::Multiply, [Expression::Number(factor), it]);
        Expression::call(Function::Add, [sum, part])
    });
    Amount::computed(sum, (0.0, f32::MAX))
}

/// The base, the random part, and the factor of an attribute.
pub(super) fn magnitude_parts(
    table: Value,
    names: &Names,
) -> (f32, f32, Option<(f32, Expression)>) {
    let fields = table.fields();
    let scales = fields.has("per_point") || fields.has("of");
    let scaling = |key| if scales { fields.need(key) } else { fields.get(key) };
    let base = fields.get("base").within(table.range()).or_default(Value::number);
    let per_point = scaling("per_point").within(table.range()).number();
    let of = scaling("of").id(&names.attributes).map(Operand::Attribute);
    (
        base,
        fields.number("random"),
        per_point.zip(of.map(|it| Expression::read(Party::Instigator, it))),
    )
}
