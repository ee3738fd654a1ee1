//! Loads the cues of a prop's state. Each is a table, known by the one key that names its kind.

use std::sync::Arc;

use crate::{
    data::{Fields, Value},
    defs::{PropCue, PropCueKind},
};

type Reader = fn(Value, &Fields) -> Option<PropCueKind>;

const KINDS: &[(&str, Reader)] = &[
    ("sound", |name, fields| {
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
    ("particles", |name, _| Some(PropCueKind::Particles { name: name.text()?.to_owned() })),
    ("light", |intensity, fields| {
        Some(PropCueKind::Light {
            colour: fields.point("colour"),
            temperature: fields.get("temperature").number(),
            intensity: intensity.number()?,
        })
    }),
    ("material", |name, fields| {
        let slot = fields.integer("slot");
        Some(PropCueKind::Material { slot, name: name.text()?.to_owned() })
    }),
    ("animation", |name, fields| {
        let rate = fields.number("rate");
        Some(PropCueKind::Animation { rate, name: name.text()?.to_owned() })
    }),
    ("vibration", |amplitude, fields| {
        let frequency = fields.number("frequency");
        Some(PropCueKind::Vibration { frequency, amplitude: amplitude.number()? })
    }),
];

pub(crate) fn load(list: Value) -> Vec<Arc<PropCue>> {
    list.list().filter_map(cue).map(Arc::new).collect()
}

fn cue(entry: Value) -> Option<PropCue> {
    let (key, read) = entry.kind("cue", "kind of cue", KINDS)?;
    let lasts = matches!(key, "light" | "material" | "vibration");
    let fields = entry.fields();
    Some(PropCue {
        lasting: fields.get("lasting").flag().unwrap_or(lasts),
        part: fields.string("part"),
        offset: fields.point("offset"),
        fade: fields.number("fade"),
        kind: read(fields.get(key), &fields)?,
    })
}
