//! Loads a prop's states and actions.

use gavel_protocol::{PropId, PropPose, to_units};
use glam::{IVec3, Quat, Vec3};

use super::{prop_cues, prop_kinds};
use crate::{
    data::{Fields, Value},
    defs::{
        Base, Keyframe, Mark, Mechanism, Outcome, Pace, Params, Party, PropStateDef, Push,
        ValueSource, ValueType,
    },
    load::{Names, facing, outcomes},
};

struct Loader<'a> {
    prop: PropId,
    names: &'a Names<'a>,
    /// From the prop's own axes to the world's.
    frame: Quat,
    pace: Pace,
}

pub(crate) fn load(prop: PropId, fields: &Fields, names: &Names) -> Mechanism {
    let frame = Quat::from_rotation_y(facing(fields).radians());
    let loader = Loader { prop, names, frame, pace: pace(fields, Pace::default(), names) };
    let merged = |key| prop_kinds::merged(names.props[prop], &names.prop_kinds, key).into_iter();
    let states: Vec<PropStateDef> = merged("state").map(|it| loader.state(it)).collect();
    if let Some((first, _)) =
        merged("state").zip(&states).next().filter(|(_, it)| it.base != Base::Zero)
    {
        first.error("a prop begins in its first state, so that one's `offset` must be @Zero");
    }
    Mechanism {
        actions: merged("action").map(|it| loader.action(it, &states)).collect(),
        states,
        pivot: fields.point("pivot"),
        delay: fields.ticks("delay", names.rate),
        pace: loader.pace,
        autoplay: prop_kinds::play(fields.get("autoplay"), prop, names),
        blocked: fields.word("blocked"),
        on_blocked: outcomes::load(fields.get("on_blocked"), names),
    }
}

fn pace(fields: &Fields, default: Pace, names: &Names) -> Pace {
    Pace {
        ticks: fields.get("duration").ticks(names.rate).unwrap_or(default.ticks),
        speed: fields.get("speed").number().or(default.speed),
        turn_speed: fields.get("turn_speed").number().or(default.turn_speed),
    }
}

impl Loader<'_> {
    fn state(&self, state: Value) -> PropStateDef {
        let (fields, names) = (state.fields(), self.names);
        let degrees = fields.point("rotation");
        let scale = match fields.get("scale") {
            each if each.is_list() => each.point(),
            all => all.number().map(Vec3::splat),
        };
        let growth = (scale.unwrap_or(Vec3::ONE) - 1.0) * PropPose::WHOLE_SCALE as f32;
        let offset = fields.get("offset");
        let (params, mut outcomes) = self.params(fields.get("params"), state.key());
        outcomes.extend(outcomes::load(fields.get("outcomes"), names));
        PropStateDef {
            pose: PropPose {
                offset: to_units(self.frame * fields.point("location")),
                turn: (degrees / 360.0 * PropPose::WHOLE_TURN as f32).round().as_ivec3(),
                growth: growth.round().as_ivec3(),
                hidden: !fields.flag("visible"),
            },
            base: match offset.text() {
                None | Some("@Zero") => Base::Zero,
                Some("@Start") => Base::Start,
                Some(name) => names.props.id(name).map(Base::Prop).unwrap_or_else(|| {
                    offset.unknown("offset", name, names.props.names().chain(["@Zero", "@Start"]));
                    Base::Zero
                }),
            },
            pace: pace(&fields, self.pace, names),
            active: fields.word("active"),
            impulse: fields.get("impulse").present_fields().map(|it| Push {
                change: self.vector(it.get("velocity")),
                drift: Vec3::ZERO,
                zone: zone(it.get("zone")),
            }),
            force: fields.get("force").present_fields().map(|it| self.force(&it)),
            cues: prop_cues::load(fields.get("cues")),
            outcomes,
            params,
        }
    }

    fn vector(&self, value: Value) -> Vec3 {
        self.frame * value.point().unwrap_or_default()
    }

    fn force(&self, fields: &Fields) -> Push {
        let (acceleration, drift) = (fields.get("acceleration"), fields.get("drift"));
        if !acceleration.is_present() && !drift.is_present() {
            fields.error("a force needs `drift` or `acceleration`");
        }
        Push {
            change: self.vector(acceleration),
            drift: self.vector(drift),
            zone: zone(fields.get("zone")),
        }
    }

    /// The params, and the outcomes that they stand for.
    fn params(&self, value: Value, state: &str) -> (Params, Vec<Outcome>) {
        let (fields, names) = (value.fields(), self.names);
        let (action, tag, other) = (fields.get("action"), fields.get("tag"), fields.get("prop"));
        let number = fields.get("number").integer();
        let flag = tag.id(&names.variables);
        if flag.is_some_and(|it| names.variables[it].value_type != ValueType::Integer) {
            tag.error("give a flag, or an integer variable");
        }
        let (of, integer) = (Party::Target, gavel_protocol::Value::Integer);
        let flagged = flag.map(|variable| match number {
            Some(amount) => Outcome::AddToVariable {
                variable,
                of,
                amount: ValueSource::Fixed(Some(integer(amount))),
            },
            None => {
                Outcome::SetVariable { variable, of, value: ValueSource::Fixed(Some(integer(1))) }
            }
        });
        let prop = if other.is_present() { other.id(&names.props) } else { Some(self.prop) };
        let played = prop.and_then(|prop| {
            Some(Outcome::Play { prop, play: prop_kinds::play(action, prop, names)? })
        });
        let key = format_args!("prop.{}.state.{state}.text", names.props.name(self.prop));
        let params = Params {
            action: action.text().map(str::to_owned),
            number,
            tag: tag.text().map(str::to_owned),
            text: fields.get("text").phrase(key),
        };
        (params, flagged.into_iter().chain(played).collect())
    }

    fn action(&self, action: Value, states: &[PropStateDef]) -> Vec<Keyframe> {
        let entries = action.filled().one_or_many();
        let keys: Vec<Keyframe> = entries.filter_map(|entry| self.keyframe(entry)).collect();
        let is_ending = |key: &Keyframe| matches!(key.to, Mark::Loop | Mark::Stop | Mark::StopNow);
        if keys.iter().rev().skip(1).any(is_ending) {
            action.error("nothing can follow @Loop, @Stop or @StopNow");
        }
        if let [round @ .., Keyframe { to: Mark::Loop, .. }] = keys.as_slice() {
            let creeps = |it: &PropStateDef| {
                it.base == Base::Start
                    && (it.pose.offset, it.pose.growth) != (IVec3::ZERO, IVec3::ZERO)
            };
            match round.iter().rfind(|key| key.to != Mark::Current).map(|key| key.to) {
                None => action.error("@Loop needs keyframes before it to repeat"),
                Some(Mark::State(last)) if creeps(&states[usize::from(last.0)]) => {
                    action.error("each round of this loop would end further from where it began");
                }
                Some(_) => {}
            }
        }
        keys
    }

    fn keyframe(&self, entry: Value) -> Option<Keyframe> {
        let (rate, fields) = (self.names.rate, entry.is_table().then(|| entry.fields()));
        let time = |key| fields.as_ref().and_then(|it| it.get(key).ticks(rate));
        let (ticks, wait) = (time("duration"), time("wait").unwrap_or(0));
        let name = fields.as_ref().map_or(entry, |it| it.get("to"));
        Some(Keyframe { to: prop_kinds::mark(name, self.prop, self.names, &[])?, ticks, wait })
    }
}

fn zone(value: Value) -> Option<(Vec3, Vec3)> {
    let fields = value.present_fields()?;
    let (min, max) = fields.corners()?;
    if !min.cmplt(max).all() {
        value.error("`min` must be less than `max` in x, y and z");
    }
    Some((min, max))
}
