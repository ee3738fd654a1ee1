//! Loads the cues of a prop's state. Each is a table, known by the one key that names its kind.

use std::sync::Arc;

use crate::{
    data::{Fields, Value},
    defs::{PropCue, PropCueKind},
};

type Reader = fn(Value, &Fields) -> Option<PropCueKind>;

/// Each kind, and whether it lasts by default.
const KINDS: &[(&str, bool, Reader)] = &[
    ("sound", false, |name, fields| {
        let start = fields.number("start");
        Some(PropCueKind::Sound {
            volume: fields.number("volume"),
            pitch: fields.number("pitch"),
            start,
            end: fields.get("end").at_least(start).number(),
            range: fields.get("range").number(),
            name: name.text()?.to_owned(),
        })
    }),
    ("particles", false, |name, _| Some(PropCueKind::Particles { name: name.text()?.to_owned() })),
    ("light", true, |intensity, fields| {
        Some(PropCueKind::Light {
            colour: fields.point("colour"),
            temperature: fields.get("temperature").number(),
            intensity: intensity.number()?,
        })
    }),
    ("material", true, |name, fields| {
        let slot = fields.integer("slot");
        Some(PropCueKind::Material { slot, name: name.text()?.to_owned() })
    }),
    ("animation", false, |name, fields| {
        let rate = fields.number("rate");
        Some(PropCueKind::Animation { rate, name: name.text()?.to_owned() })
    }),
    ("vibration", true, |amplitude, fields| {
        let frequency = fields.number("frequency");
        Some(PropCueKind::Vibration { frequency, amplitude: amplitude.number()? })
    }),
];

pub(crate) fn load(list: Value) -> Vec<Arc<PropCue>> {
    list.list().filter_map(cue).map(Arc::new).collect()
}

fn cue(entry: Value) -> Option<PropCue> {
    let kind = entry.entries().find_map(|key| KINDS.iter().find(|(kind, ..)| *kind == key.key()));
    let Some((key, lasts, read)) = kind else {
        match entry.entries().next() {
            Some(first) => first.unknown("kind of cue", first.key(), KINDS.iter().map(|it| it.0)),
            None if entry.is_table() => entry.error("the cue is empty"),
            None => {}
        }
        return None;
    };
    let fields = entry.fields();
    Some(PropCue {
        lasting: fields.get("lasting").flag().unwrap_or(*lasts),
        part: fields.get("part").text().map(str::to_owned),
        offset: fields.point("offset"),
        fade: fields.number("fade"),
        kind: read(fields.get(key), &fields)?,
    })
}
