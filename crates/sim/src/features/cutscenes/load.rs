//! Loads cutscenes.

use std::collections::BTreeSet;

use gavel_protocol::CutsceneId;

use super::defs::{CutsceneDef, Quorum, ShotDef};
use crate::{
    data::{Fields, Value},
    defs::{Outcome, Table},
    features::story::load::picture,
    load::{Names, outcomes},
};

const QUORUMS: &[(&str, Quorum)] = &[
    ("anyone", Quorum::Anyone),
    ("majority", Quorum::Majority),
    ("all", Quorum::All),
    ("never", Quorum::Never),
];

pub(crate) fn load(names: &Names) -> Table<CutsceneId, CutsceneDef> {
    let cutscenes = names.story.cutscenes.map(|_, it| cutscene(&it.fields(), names));
    check_for_reruns(&cutscenes, names);
    cutscenes
}

fn cutscene(fields: &Fields, names: &Names) -> CutsceneDef {
    let given = fields.get("phase");
    let phase = given.look_up(given.or_default(Value::text), &names.phases);
    if phase.is_some_and(|phase| !names.damage.safe_phases.contains(phase)) {
        given.warn("the cutscene's phase is not in `safe_phases`, so its watchers can be hurt");
    }
    let listed = fields.need("shot");
    if listed.is_list() && listed.list().next().is_none() {
        listed.error("a cutscene needs one or more shots");
    }
    let name = fields.value().key();
    let read = |(index, entry): (usize, Value)| {
        shot(&entry.fields(), &format!("cutscene.{name}.{}", index + 1), names)
    };
    CutsceneDef {
        phase: phase.unwrap_or_default(),
        skip: fields.choice("skip", QUORUMS),
        once: fields.flag("once"),
        shots: listed.list().enumerate().map(read).collect(),
        outcomes: outcomes::load(fields.get("outcomes"), names),
    }
}

/// A cutscene that leads back to itself would hold the room for ever.
fn check_for_reruns(cutscenes: &Table<CutsceneId, CutsceneDef>, names: &Names) {
    let sequels = cutscenes.map(|_, def| -> BTreeSet<CutsceneId> {
        let outcomes = def.shots.iter().flat_map(|shot| &shot.outcomes).chain(&def.outcomes);
        let rerun = |outcome: &Outcome| match *outcome {
            Outcome::Cutscene(next) if !cutscenes[next].once => Some(next),
            _ => None,
        };
        outcomes.filter_map(rerun).collect()
    });
    for (id, first) in sequels.iter() {
        let (mut reached, mut unread) = (BTreeSet::new(), Vec::from_iter(first));
        while let Some(&next) = unread.pop() {
            if reached.insert(next) {
                unread.extend(&sequels[next]);
            }
        }
        if reached.contains(&id) {
            names.story.cutscenes[id].error("this cutscene sets itself off again without end");
        }
    }
}

fn shot(fields: &Fields, key: &str, names: &Names) -> ShotDef {
    let camera = fields.get("camera").present_fields();
    ShotDef {
        ticks: fields.need("duration").ticks(names.rate).unwrap_or(0).max(1),
        speaker: fields.get("speaker").phrase(format_args!("{key}.speaker")),
        text: fields.get("text").phrase(format_args!("{key}.text")),
        picture: picture(fields),
        camera: camera.and_then(|it| it.need("at").point().zip(it.need("look").point())),
        outcomes: outcomes::load(fields.get("outcomes"), names),
    }
}
