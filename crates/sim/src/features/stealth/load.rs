//! Loads seats, hiding places, `[heart]` and `[breath]`.

use gavel_protocol::{Angle, look_direction};
use glam::Vec3;

use crate::{
    data::Value,
    defs::{BreathRules, HeartRules, HideDef, Posture, SeatDef},
    load::{Names, outcomes::entered_state, sections::Sections},
};

/// The furthest that a body is put from its prop's box, in metres.
const MAX_OFFSET: f32 = 2.0;
/// How far in front of its hiding place a peeker's eye is, by default.
const LEAN: f32 = 0.1;
const MAX_RATE: f32 = 1000.0;
const MAX_SECONDS: f32 = 600.0;
const MAX_RANGE: f32 = 100.0;

const POSTURES: &[(&str, Posture)] = &[
    ("standing", Posture::Standing),
    ("crouching", Posture::Crouching),
    ("crawling", Posture::Crawling),
];

/// A prop's place, in which its offsets are given: x is its right, and -z its front.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub at: Vec3,
    pub facing: Angle,
    pub size: Vec3,
}

impl Frame {
    fn locate(self, offset: Value, default: Vec3) -> Vec3 {
        let local = offset.point().unwrap_or(default);
        if local.length() > self.size.length() + MAX_OFFSET {
            let key = offset.key();
            offset.error(format_args!("{key:?} is counted from the prop, and is too far from it"));
        }
        let ahead = look_direction(self.facing, Angle::default());
        self.at + ahead.cross(Vec3::Y) * local.x + Vec3::Y * local.y - ahead * local.z
    }
}

/// `true` stands for an empty table, and `false` for none.
fn switch(value: Value) -> Option<Value> {
    if value.is_flag() {
        return value.flag()?.then(|| value.absent());
    }
    value.is_present().then_some(value)
}

pub(crate) fn seat(value: Value, frame: Frame) -> Option<SeatDef> {
    let fields = switch(value)?.fields();
    Some(SeatDef { feet: frame.locate(fields.get("offset"), Vec3::ZERO) })
}

pub(crate) fn hide(value: Value, frame: Frame) -> Option<HideDef> {
    let fields = switch(value)?.fields();
    Some(HideDef {
        feet: frame.locate(fields.get("offset"), Vec3::ZERO),
        peek: frame.locate(fields.get("peek"), Vec3::NEG_Z * (frame.size.z / 2.0 + LEAN)),
        posture: fields.get("posture").choice(POSTURES).unwrap_or_default(),
        sees_out: fields.get("sees_out").flag().unwrap_or(false),
    })
}

pub(crate) fn heart(sections: &Sections, names: &Names) -> HeartRules {
    let fields = sections.single("heart", false).fields();
    let number = |key, range, default| fields.get(key).number(range).unwrap_or(default);
    let rest = number("rest", 1.0..=MAX_RATE / 2.0, 70.0);
    let max = number("max", rest + 1.0..=MAX_RATE, rest + 110.0);
    HeartRules {
        is_declared: fields.value().is_present(),
        rest,
        max,
        strained: number("strained", rest..=max - 1.0, rest + (max - rest) * 7.0 / 11.0),
        exertion: number("exertion", 0.0..=MAX_RATE, 12.0),
        danger: number("danger", 0.0..=MAX_RATE, 10.0),
        recovery: number("recovery", 0.0..=MAX_RATE, 8.0),
        damage: number("damage", 0.0..=MAX_RATE, 120.0),
        danger_range: number("danger_range", 0.0..=MAX_RANGE, 4.0),
        panic: entered_state(fields.get("panic"), names),
    }
}

pub(crate) fn breath(sections: &Sections) -> BreathRules {
    let fields = sections.single("breath", false).fields();
    let number = |key, range, default| fields.get(key).number(range).unwrap_or(default);
    let hold = number("hold", 0.1..=MAX_SECONDS, 8.0);
    BreathRules {
        hold,
        hold_racing: number("hold_racing", 0.01..=hold, hold * 0.375),
        recovery: number("recovery", 0.1..=MAX_SECONDS, 4.0),
        needs: number("needs", 0.01..=1.0, 0.25),
        period: number("period", 0.1..=MAX_SECONDS, 2.0),
        earshot: number("earshot", 0.0..=MAX_RANGE, 4.0),
        gasp_earshot: number("gasp_earshot", 0.0..=MAX_RANGE, 12.0),
    }
}
