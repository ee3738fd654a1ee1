//! Loads cutscenes.

use std::collections::BTreeSet;

use gavel_protocol::CutsceneId;

use super::defs::{CutsceneDef, ShotDef};
use crate::{
    data::{Fields, Value},
    defs::{Outcome, Table},
    load::{Draft, Names, outcomes},
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.secrets.story.cutscenes = names.story.cutscenes.read(|_, it| cutscene(it, names));
    check_for_reruns(&draft.secrets.story.cutscenes, names);
}

fn cutscene(fields: &Fields, names: &Names) -> CutsceneDef {
    let given = fields.get("phase");
    let phase = given.look_up(given.or_default(Value::text), &names.phases);
    if phase.is_some_and(|phase| !names.damage.safe_phases.contains(phase)) {
        given.warn("the cutscene's phase is not in `safe_phases`, so its watchers can be hurt");
    }
    let listed = fields.get("shot");
    if listed.is_empty_list() {
        listed.error("a cutscene needs one or more shots");
    }
    let read =
        |(it, nth): (Value, u8)| shot(&it.fields(), &format!("{}.{nth}", fields.path()), names);
    CutsceneDef {
        phase: phase.unwrap_or_default(),
        skip: fields.word("skip"),
        once: fields.flag("once"),
        shots: listed.list().zip(1..).map(read).collect(),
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
        ticks: fields.ticks("duration", names.rate).max(1),
        speaker: fields.phrase("speaker", key),
        text: fields.phrase("text", key),
        picture: fields.string("picture"),
        camera: camera.and_then(|it| it.get("at").point().zip(it.get("look").point())),
        outcomes: outcomes::load(fields.get("outcomes"), names),
    }
}
