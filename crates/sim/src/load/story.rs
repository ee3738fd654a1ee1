//! Loads a game's puzzles, trials and cutscenes.

use std::collections::BTreeSet;

use gavel_protocol::{CutsceneId, DialogueId, PropId, PuzzleId, PuzzleView, Text, TrialId};

use super::{
    MAX_DEFINITIONS, Names,
    conditions::{self, Place},
    dialogues, outcomes,
    sections::{Declared, Sections},
    steps::MAX_REACH,
};
use crate::{
    data::{Fields, Value},
    defs::{
        CutsceneDef, Outcome, PropDef, PuzzleDef, Quorum, ShotDef, Story, Table, TrialDef, Verb,
    },
};

const MAX_SYMBOLS: usize = 36;
const MAX_ANSWER: usize = 16;
const MAX_SHOTS: usize = 64;
const QUORUMS: &[(&str, Quorum)] = &[
    ("anyone", Quorum::Anyone),
    ("majority", Quorum::Majority),
    ("all", Quorum::All),
    ("never", Quorum::Never),
];

pub(super) struct StoryNames<'a> {
    pub dialogues: Declared<'a, DialogueId>,
    pub puzzles: Declared<'a, PuzzleId>,
    pub trials: Declared<'a, TrialId>,
    pub cutscenes: Declared<'a, CutsceneId>,
}

pub(super) fn declare<'a>(sections: &Sections<'a>) -> StoryNames<'a> {
    StoryNames {
        dialogues: sections.declare("dialogue", "dialogue", MAX_DEFINITIONS, &[]),
        puzzles: sections.declare("puzzle", "puzzle", MAX_DEFINITIONS, &[]),
        trials: sections.declare("trial", "trial", MAX_DEFINITIONS, &[]),
        cutscenes: sections.declare("cutscene", "cutscene", MAX_DEFINITIONS, &[]),
    }
}

pub(super) fn load(names: &Names, props: &Table<PropId, PropDef>) -> Story {
    let puzzles = names.story.puzzles.map(|id, &it| {
        need_state(it, Verb::LeavePuzzle, names);
        if props.iter().all(|(_, prop)| prop.puzzle != Some(id)) {
            it.warn(format_args!("no prop has the puzzle {:?}, so it is unreachable", it.key()));
        }
        puzzle(&it.fields(), names)
    });
    let cutscenes = names.story.cutscenes.map(|_, it| cutscene(&it.fields(), names));
    check_for_reruns(&cutscenes, names);
    Story {
        dialogues: dialogues::load(names, props),
        puzzles,
        trials: names.story.trials.map(|_, it| trial(&it.fields(), names)),
        cutscenes,
    }
}

/// A character is in a conversation, a puzzle or a trial by holding the state that `leave` ends.
pub(super) fn need_state(at: Value, leave: Verb, names: &Names) {
    if names.states.iter().all(|(_, state)| !state.exits.contains(&leave.id())) {
        at.error(format_args!("this needs a state whose `exits` has {:?}", leave.name()));
    }
}

/// A key that means something only to clients.
pub(super) fn picture(fields: &Fields) -> Option<String> {
    fields.get("picture").text().map(str::to_owned)
}

fn puzzle(fields: &Fields, names: &Names) -> PuzzleDef {
    let key = format!("puzzle.{}", fields.value().key());
    let (symbols, places) = combination(fields, &key);
    let all_last = vec![symbols.len().saturating_sub(1); places.len()];
    if places.len() > MAX_ANSWER || PuzzleView::number(&all_last, symbols.len()).is_none() {
        fields.get("answer").error(format_args!(
            "the answer is too long: at most {MAX_ANSWER} symbols, and 2^32 possible answers"
        ));
    }
    let lockout = fields.get("lockout").number(0.1..=86_400.0).unwrap_or(10.0);
    PuzzleDef {
        text: fields.need("text").phrase(format_args!("{key}.text")).unwrap_or_default(),
        picture: picture(fields),
        length: places.len() as u8,
        answer: PuzzleView::number(&places, symbols.len()).unwrap_or(0),
        symbols,
        tries: fields.get("tries").integer(1..=100).unwrap_or(3),
        lockout: names.rate.ticks(lockout),
        success: outcomes::load(fields.need("success"), names),
        failure: outcomes::load(fields.get("failure"), names),
    }
}

/// The symbols, by default the ten digits, and the answer as places among them.
fn combination(fields: &Fields, key: &str) -> (Vec<(String, Text)>, Vec<usize>) {
    let (listed, answer) = (fields.get("symbols").at_most(MAX_SYMBOLS), fields.need("answer"));
    let symbol = |at: Value, name: &str| {
        (name.to_owned(), at.keyed(Text::new(format!("{key}.symbol.{name}"), name)))
    };
    let symbols: Vec<(String, Text)> = if listed.is_present() {
        listed.distinct().list().filter_map(|it| Some(symbol(it, it.text()?))).collect()
    } else {
        (0..10).map(|digit| symbol(answer, &digit.to_string())).collect()
    };
    if symbols.len() < 2 {
        listed.error("a puzzle needs two or more symbols");
    }
    let written: Vec<String> = if answer.is_list() {
        answer.list().filter_map(Value::text).map(str::to_owned).collect()
    } else {
        answer.text().unwrap_or_default().chars().map(String::from).collect()
    };
    if answer.is_present() && written.is_empty() {
        answer.error("the answer needs one or more symbols");
    }
    let known = || symbols.iter().map(|(name, _)| name.as_str());
    let place = |name: &String| {
        let place = known().position(|it| it == name);
        if place.is_none() {
            answer.unknown("symbol", name, known());
        }
        place
    };
    let places = written.iter().filter_map(place).collect();
    (symbols, places)
}

fn trial(fields: &Fields, names: &Names) -> TrialDef {
    need_state(fields.value(), Verb::LeaveTrial, names);
    let (key, on_server) = (format!("trial.{}", fields.value().key()), Place::on_server(names));
    let place = fields.get("reach").present_fields().and_then(|place| {
        let radius = place.get("radius").number(0.1..=MAX_REACH).unwrap_or(1.0);
        Some((place.need("at").point()?, radius))
    });
    let time_limit = fields.get("time_limit").ticks(names.rate).filter(|&ticks| ticks > 0);
    if time_limit.is_none() && ["goal", "reach"].iter().all(|key| !fields.get(key).is_present()) {
        fields.error("a trial needs a `goal`, a place to `reach` or a `time_limit`");
    }
    TrialDef {
        name: fields.title("trial"),
        text: fields.need("text").phrase(format_args!("{key}.text")).unwrap_or_default(),
        time_limit,
        goal: conditions::requirements(fields.get("goal"), &key, on_server),
        place,
        fails_if: conditions::condition(fields.get("fails_if"), on_server),
        success: outcomes::load(fields.get("success"), names),
        failure: outcomes::load(fields.get("failure"), names),
    }
}

fn cutscene(fields: &Fields, names: &Names) -> CutsceneDef {
    let given = fields.get("phase");
    let phase = given.look_up(given.text().unwrap_or("Cutscene"), &names.phases);
    if phase.is_some_and(|phase| !names.damage.safe_phases.contains(phase)) {
        given.warn("the cutscene's phase is not in `safe_phases`, so its watchers can be hurt");
    }
    let listed = fields.need("shot").at_most(MAX_SHOTS);
    if listed.is_list() && listed.list().next().is_none() {
        listed.error("a cutscene needs one or more shots");
    }
    let name = fields.value().key();
    let read = |(index, entry): (usize, Value)| {
        shot(&entry.fields(), &format!("cutscene.{name}.{}", index + 1), names)
    };
    CutsceneDef {
        phase: phase.unwrap_or_default(),
        skip: fields.get("skip").choice(QUORUMS).unwrap_or(Quorum::Majority),
        once: fields.get("once").flag().unwrap_or(true),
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
