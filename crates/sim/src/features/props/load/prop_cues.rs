//! Loads the cues of a prop's state. Each is a table, known by the one key that names its kind.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    data::{Fields, Value},
    defs::{PropCue, PropCueKind},
};

const MAX_CUES: usize = 16;
const MAX_SECONDS: f32 = 3600.0;

type Reader = fn(Value, &Fields) -> Option<PropCueKind>;

/// Each kind, and whether it lasts by default.
const KINDS: &[(&str, bool, Reader)] = &[
    ("sound", false, |name, fields| {
        let start = fields.get("start").number(0.0..=MAX_SECONDS).unwrap_or(0.0);
        Some(PropCueKind::Sound {
            volume: fields.get("volume").number(0.0..=10.0).unwrap_or(1.0),
            pitch: fields.get("pitch").number(0.01..=10.0).unwrap_or(1.0),
            start,
            end: fields.get("end").number(start..=MAX_SECONDS),
            range: fields.get("range").number(0.1..=2000.0),
            name: name.text()?.to_owned(),
        })
    }),
    ("particles", false, |name, _| Some(PropCueKind::Particles { name: name.text()?.to_owned() })),
    ("light", true, |intensity, fields| {
        Some(PropCueKind::Light {
            colour: fields.get("colour").point().unwrap_or(Vec3::ONE),
            temperature: fields.get("temperature").number(1000.0..=40_000.0),
            intensity: intensity.number(0.0..=1e6)?,
        })
    }),
    ("material", true, |name, fields| {
        let slot = fields.get("slot").integer(0..=u8::MAX).unwrap_or(0);
        Some(PropCueKind::Material { slot, name: name.text()?.to_owned() })
    }),
    ("animation", false, |name, fields| {
        let rate = fields.get("rate").number(-100.0..=100.0).unwrap_or(1.0);
        Some(PropCueKind::Animation { rate, name: name.text()?.to_owned() })
    }),
    ("vibration", true, |amplitude, fields| {
        let frequency = fields.get("frequency").number(0.1..=1000.0).unwrap_or(20.0);
        Some(PropCueKind::Vibration { frequency, amplitude: amplitude.number(0.0..=10.0)? })
    }),
];

pub(crate) fn load(list: Value) -> Vec<Arc<PropCue>> {
    list.at_most(MAX_CUES).list().filter_map(cue).map(Arc::new).collect()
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
        offset: fields.get("offset").point().unwrap_or_default(),
        fade: fields.get("fade").number(0.0..=MAX_SECONDS).unwrap_or(0.0),
        kind: read(fields.get(key), &fields)?,
    })
}
