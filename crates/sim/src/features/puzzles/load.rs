//! Loads puzzles.

use gavel_protocol::{PropId, PuzzleId, PuzzleView, Text};

use super::defs::PuzzleDef;
use crate::{
    data::{Fields, Value},
    defs::{Table, Verb},
    features::{
        props::defs::PropDef,
        story::load::{need_state, picture},
    },
    load::{Names, outcomes},
};

const MAX_ANSWER: usize = 16;

pub(crate) fn load(names: &Names, props: &Table<PropId, PropDef>) -> Table<PuzzleId, PuzzleDef> {
    names.story.puzzles.map(|id, &it| {
        need_state(it, Verb::LeavePuzzle, names);
        if props.iter().all(|(_, prop)| prop.puzzle != Some(id)) {
            it.warn(format_args!("no prop has the puzzle {:?}, so it is unreachable", it.key()));
        }
        puzzle(&it.fields(), names)
    })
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
    let lockout = fields.number("lockout");
    PuzzleDef {
        text: fields.need("text").phrase(format_args!("{key}.text")).unwrap_or_default(),
        picture: picture(fields),
        length: places.len() as u8,
        answer: PuzzleView::number(&places, symbols.len()).unwrap_or(0),
        symbols,
        tries: fields.integer("tries"),
        lockout: names.rate.ticks(lockout),
        success: outcomes::load(fields.need("success"), names),
        failure: outcomes::load(fields.get("failure"), names),
    }
}

/// The symbols, by default the ten digits, and the answer as places among them.
fn combination(fields: &Fields, key: &str) -> (Vec<(String, Text)>, Vec<usize>) {
    let (listed, answer) = (fields.get("symbols"), fields.need("answer"));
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
