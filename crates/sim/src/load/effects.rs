//! Loads effects.

use gavel_protocol::EffectId;

use super::{Bearer, Delivery, Names, attributes::stat, outcomes};
use crate::{
    data::{Fields, Value},
    defs::{
        Amount, EffectDef, Expression, Input, Lifetime, Modifier, ModifierKind, Pulses, Refresh,
        Table,
    },
};

const MODIFIERS: &[(&str, ModifierKind)] = &[
    ("add", ModifierKind::Add),
    ("percent", ModifierKind::Percent),
    ("multiply", ModifierKind::Multiply),
    ("strongest", ModifierKind::Strongest),
    ("override", ModifierKind::Override),
];

pub(super) fn load(names: &Names) -> Table<EffectId, EffectDef> {
    names.effects.read(|_, fields| {
        let (def, captures) = names.capturing(true, || effect(fields, names));
        EffectDef { captures, ..def }
    })
}

fn effect(fields: &Fields, names: &Names) -> EffectDef {
    let modifiers = fields.get("modifiers");
    let length = names.at_launch(|_| names.on_hit().shared().amount(fields.get("duration")));
    let (rate, duration) = (names.rate, length.as_ref().map_or(0.0, Amount::most));
    let replaced = |it: Value| it.key_id(&names.abilities).zip(it.id(&names.abilities));
    let survives_death = fields.flag("survives_death");
    let bearer = if survives_death { Bearer::Anybody } else { Bearer::Living };
    let delivery = Delivery { has_attacker: true, ..Delivery::to(bearer) };
    let def = EffectDef {
        name: fields.title(),
        lifetime: lifetime(fields, length.as_ref(), names),
        pulses: fields.get("period").period(rate).map(|it| Pulses::through(it, duration, rate)),
        chance: fields.number("chance"),
        outcomes: outcomes::delivered(fields.get("outcomes"), delivery, names),
        modifiers: modifiers.list().filter_map(|entry| modifier(entry, names)).collect(),
        max_stacks: fields.integer("max_stacks"),
        refresh: fields.word("refresh"),
        states: names.granted_states(fields.get("states")),
        tags: names.granted_tags(fields.get("tags")),
        immune_to: fields.get("immune_to").set(&names.tags),
        survives_death,
        ends_on_attack: fields.flag("ends_on_attack"),
        duration: length.filter(|it| it.fixed().is_none()),
        ends_when: names.public().condition(fields.get("ends_when")),
        ends_on_use: fields.flag("ends_on_use"),
        holds: fields
            .get("holds")
            .list()
            .filter_map(|it| it.choice(super::abilities::BUTTONS))
            .fold(Default::default(), |all, it| all | it),
        grants: fields.get("grants").list().filter_map(|it| it.id(&names.abilities)).collect(),
        replaces: fields.get("replaces").entries().filter_map(replaced).collect(),
        reveals: fields.get("reveals").word(),
        captures: Vec::new(),
    };
    warn_of_unused_keys(&def, fields);
    def
}

fn warn_of_unused_keys(def: &EffectDef, fields: &Fields) {
    let unused = |keys: &[&'static str], why| fields.warn_unused(keys, why);
    if fields.value().game_has_errors() {
        return;
    }
    if def.outcomes.is_empty() {
        unused(&["period"], "the effect has no `outcomes`");
        unused(
            &["chance"],
            "it is the chance of the `outcomes`; to make an effect chancy, apply it from another",
        );
    }
    let stacks =
        |it: &Modifier| !matches!(it.kind, ModifierKind::Strongest | ModifierKind::Override);
    if def.max_stacks > 1
        && !def.modifiers.is_empty()
        && !def.modifiers.iter().any(stacks)
        && def.pulses.is_none()
        && def.refresh != Refresh::Extend
    {
        unused(&["max_stacks"], "`strongest` and `override` count once, however many the stacks");
    }
    let seconds = |key| fields.get(key).number();
    if def.abilities().next().is_none() {
        unused(&["ends_on_use"], "the effect `grants` and `replaces` no ability");
    }
    match def.lifetime {
        Lifetime::Instant => {
            let why = "the effect has no `duration`, and is not `endless`";
            let keys = [
                ("refresh", true),
                ("survives_death", def.survives_death),
                ("ends_on_attack", def.ends_on_attack),
            ];
            keys.into_iter().filter(|it| it.1).for_each(|(key, _)| unused(&[key], why));
        }
        Lifetime::Endless => unused(&["refresh"], "an endless effect has no timer"),
        Lifetime::Timed(_) if def.duration.is_none() && seconds("period") > seconds("duration") => fields.get("period").warn(
            "the `period` is longer than the `duration`, so the effect ends before its first pulse",
        ),
        Lifetime::Timed(_) => {}
    }
    if def.lifetime == Lifetime::Instant && def.outcomes.is_empty() {
        unused(&["tags"], "an effect holds them only with a `duration`, or `endless = true`");
    }
}

fn lifetime(fields: &Fields, length: Option<&Amount>, names: &Names) -> Lifetime {
    let duration = fields.get("duration");
    match (duration.is_present(), fields.flag("endless")) {
        (true, true) => {
            duration.error("an endless effect has no `duration`");
            Lifetime::Endless
        }
        (true, false) => {
            Lifetime::Timed(length.map_or(1, |it| names.rate.ticks(it.typical())).max(1))
        }
        (false, true) => Lifetime::Endless,
        (false, false) => {
            let lasting = [
                "period",
                "modifiers",
                "states",
                "max_stacks",
                "immune_to",
                "ends_when",
                "holds",
                "grants",
                "replaces",
                "reveals",
            ];
            let what = "a `duration`, or `endless = true`";
            for key in lasting.into_iter().filter(|key| fields.has(key)) {
                fields.get(key).error(format_args!("{key:?} needs {what}"));
            }
            Lifetime::Instant
        }
    }
}

fn modifier(entry: Value, names: &Names) -> Option<Modifier> {
    let fields = entry.fields();
    let stat = stat(fields.get("stat"), &names.attributes);
    let given: Vec<_> = MODIFIERS.iter().filter(|(key, ..)| fields.has(key)).collect();
    let [&(key, kind)] = given[..] else {
        fields.error("a modifier has exactly one of: add, percent, multiply, strongest, override");
        return None;
    };
    let value = fields.get(key);
    let (base, random, scaled) = if value.is_table() {
        outcomes::magnitude_parts(value, names)
    } else {
        let amount = names.at_launch(|_| names.on_hit().shared().amount(value))?;
        (amount.fixed().unwrap_or(0.0), 0.0, amount.bounded().map(|it| (1.0, it)))
    };
    if random > 0.0 {
        value.error("a modifier cannot be random");
    }
    let scaled = scaled.and_then(|(factor, it)| match names.capture(it, value) {
        Expression::Input(Input::Captured(slot, _)) => Some((factor, slot)),
        _ => None,
    });
    Some(Modifier { stat: stat?, kind, base, scaled })
}
