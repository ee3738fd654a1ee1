//! Loads puzzles.

use gavel_protocol::{PuzzleView, Text};

use super::defs::PuzzleDef;
use crate::{
    data::{Fields, Value},
    defs::Verb,
    features::story::load::need_state,
    load::{Draft, Names, outcomes},
};

const MAX_ANSWER: usize = 16;

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.secrets.story.puzzles = names.story.puzzles.map(|id, &it| {
        need_state(it, Verb::LeavePuzzle, names);
        if draft.rules.props.iter().all(|(_, prop)| prop.puzzle != Some(id)) {
            it.warn(format_args!("no prop has the puzzle {:?}, so it is unreachable", it.key()));
        }
        puzzle(&it.fields(), names)
    });
}

fn puzzle(fields: &Fields, names: &Names) -> PuzzleDef {
    let key = fields.path();
    let (symbols, places) = combination(fields, &key);
    let all_last = vec![symbols.len().saturating_sub(1); places.len()];
    if places.len() > MAX_ANSWER || PuzzleView::number(&all_last, symbols.len()).is_none() {
        fields.get("answer").error(format_args!(
            "the answer is too long: at most {MAX_ANSWER} symbols, and 2^32 possible answers"
        ));
    }

    PuzzleDef {
        text: fields.phrase("text", &key).unwrap_or_default(),
        picture: fields.string("picture"),
        length: places.len() as u8,
        answer: PuzzleView::number(&places, symbols.len()).unwrap_or(0),
        symbols,
        tries: fields.integer("tries"),
        lockout: fields.ticks("lockout", names.rate),
        success: outcomes::load(fields.get("success"), names),
        failure: outcomes::load(fields.get("failure"), names),
    }
}

/// The symbols, by default the ten digits, and the answer as places among them.
fn combination(fields: &Fields, key: &str) -> (Vec<(String, Text)>, Vec<usize>) {
    let (listed, answer) = (fields.get("symbols"), fields.get("answer"));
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
    let written = answer.symbols();
    if answer.is_present() && written.is_empty() {
        answer.error("the answer needs one or more symbols");
    }
    let known = || symbols.iter().map(|(name, _)| name.as_str());
    let places = written.iter().filter_map(|it| answer.position("symbol", it, known())).collect();
    (symbols, places)
}
