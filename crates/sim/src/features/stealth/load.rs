//! Loads seats, hiding places, `[heart]` and `[breath]`.

use gavel_protocol::{Angle, look_direction};
use glam::Vec3;

use crate::{
    data::{Fields, Value},
    defs::{BreathRules, HeartRules, HideDef, SeatDef},
    load::{Draft, Names, outcomes::entered_state},
};

/// The furthest that a body is put from its prop's box, in metres.
const MAX_OFFSET: f32 = 2.0;
/// How far in front of its hiding place a peeker's eye is, by default.
const LEAN: f32 = 0.1;

/// A prop's place, in which its offsets are given: x is its right, and -z its front.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub at: Vec3,
    pub facing: Angle,
    pub size: Vec3,
}

impl Frame {
    fn locate(self, offset: Value, local: Vec3) -> Vec3 {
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
    Some(SeatDef { feet: frame.locate(fields.get("offset"), fields.point("offset")) })
}

pub(crate) fn hide(value: Value, frame: Frame) -> Option<HideDef> {
    let fields = switch(value)?.fields();
    let (peek, in_front) = (fields.get("peek"), Vec3::NEG_Z * (frame.size.z / 2.0 + LEAN));
    Some(HideDef {
        feet: frame.locate(fields.get("offset"), fields.point("offset")),
        peek: frame.locate(peek, peek.point().unwrap_or(in_front)),
        posture: fields.word("posture"),
        sees_out: fields.flag("sees_out"),
    })
}

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.heart = heart(&draft.sections.fields("heart"), names);
    draft.rules.breath = breath(&draft.sections.fields("breath"));
}

fn heart(fields: &Fields, names: &Names) -> HeartRules {
    let rest = fields.number("rest");
    let max = fields.get("max").at_least(rest + 1.0).number().unwrap_or(rest + 110.0);
    let strained = fields.get("strained").within(rest..=max - 1.0).number();
    HeartRules {
        is_declared: fields.value().is_present(),
        rest,
        max,
        strained: strained.unwrap_or(rest + (max - rest) * 7.0 / 11.0),
        exertion: fields.number("exertion"),
        danger: fields.number("danger"),
        recovery: fields.number("recovery"),
        damage: fields.number("damage"),
        danger_range: fields.number("danger_range"),
        panic: entered_state(fields.get("panic"), names),
    }
}

fn breath(fields: &Fields) -> BreathRules {
    let hold = fields.number("hold");
    BreathRules {
        hold,
        hold_racing: fields.get("hold_racing").at_most(hold).number().unwrap_or(hold * 0.375),
        recovery: fields.number("recovery"),
        needs: fields.number("needs"),
        period: fields.number("period"),
        earshot: fields.number("earshot"),
        gasp_earshot: fields.number("gasp_earshot"),
    }
}
