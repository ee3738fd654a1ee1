//! Loads a prop's shape, and what it does when it is used, touched or shot.

use gavel_protocol::PropId;
use glam::Vec3;

use super::prop_kinds;
use crate::{
    Geometry,
    data::{Fields, Value},
    defs::{Outcome, Period, Reaction, Reactions},
    load::{Names, outcomes},
};

/// Its `solids`, or else the box of its `size`.
pub(crate) fn shape(fields: &Fields) -> Geometry {
    let (mut shape, solids, size) = (Geometry::default(), fields.get("solids"), fields.get("size"));
    for solid in solids.list() {
        let fields = solid.fields();
        let added = if fields.has("points") {
            let points: Option<Vec<Vec3>> = fields.get("points").list().map(Value::point).collect();
            points.map(|points| shape.add_solid(&points))
        } else {
            fields.corners().map(|(min, max)| shape.add_box(min, max))
        };
        if let Some(Err(error)) = added {
            solid.error(format_args!("bad solid: {error}"));
        }
    }
    if shape == Geometry::default() {
        let whole = fields.point("size").abs();
        let half = whole.with_y(0.0) / 2.0;
        if let Err(error) = shape.add_box(-half, half.with_y(whole.y)) {
            size.error(format_args!("bad size: {error}"));
        }
    }
    shape
}

pub(crate) fn load(prop: PropId, fields: &Fields, names: &Names) -> Reactions {
    let all = |key, timer| {
        let entries = fields.get(key).numbered(format!("{}.{key}", fields.path()));
        entries.map(move |(key, entry)| reaction(&entry.fields(), &key, timer, prop, names))
    };
    let (held, instant) = all("use", Some("hold")).partition(|it| it.ticks.is_some());
    let (touch, shot) = (all("touch", Some("repeat")).collect(), all("shot", None).collect());
    Reactions { instant, held, touch, shot }
}

/// `timer` is the key of its time, if it has one.
fn reaction(
    fields: &Fields,
    key: &str,
    timer: Option<&'static str>,
    prop: PropId,
    names: &Names,
) -> Reaction {
    let place = names.public().of_prop(prop);
    let (play, listed) = (fields.get("play"), fields.get("outcomes"));
    if !play.is_present() && !listed.is_present() {
        fields.error("give `play` or `outcomes`, or this does nothing");
    }
    let played = prop_kinds::play(play, prop, names).map(|play| Outcome::Play { prop, play });
    let time = |key| {
        timer.filter(|&it| it == key).and_then(|it| fields.get(it).number()).filter(|&it| it > 0.0)
    };
    let prompt = (timer == Some("hold")).then(|| fields.get("prompt"));
    Reaction {
        when: place.condition(fields.get("when")),
        requires: place.requirements(fields.get("requires"), key),
        prompt: prompt.and_then(|it| it.phrase(format_args!("{key}.prompt"))),
        ticks: time("hold").map(|seconds| names.rate.ticks(seconds)),
        repeat: time("repeat").map(|seconds| Period::new(seconds, names.rate)),
        outcomes: played.into_iter().chain(outcomes::load(listed, names)).collect(),
    }
}
