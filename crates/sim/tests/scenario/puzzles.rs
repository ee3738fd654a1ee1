//! Puzzles, and the bound on guessing.

use crate::story::{is_fault, plays};

const SAFE: &str = r#"
flag = { opened = {}, misses = {} }
prop.safe = { at = [0, 0, -1.5], puzzle = "safe" }
[puzzle.safe]
text = "Three digits."
answer = "047"
tries = 2
lockout = 5
success = [{ flag = "opened", add = 1 }]
failure = [{ flag = "misses", add = 1 }]
"#;
const PAIR: &str = r#"cast.ann = { class = "mage" }
cast.bob = { class = "mage", at = [1, 0, 0] }"#;

#[test]
fn the_tries_are_shared_and_while_it_is_locked_even_the_answer_is_refused() {
    plays(
        SAFE,
        PAIR,
        r#"{ who = "ann", puzzle = "safe" }, { who = "bob", puzzle = "safe" },
        { wait = 0.1, who = "ann", do = "Action.Puzzle.Guess", detail = 1000, refused = "unknown" },
        { who = "ann", guess = "001" }, { who = "bob", guess = "002" },
        { who = "bob", guess = "047", refused = "cooldown" },
        { wait = 0.1, who = "ann", do = "Action.Puzzle.Leave" }, { who = "ann", puzzle = "safe" },
        { wait = 4.5, who = "ann", guess = "047", refused = "cooldown", expect = { flags = { misses = 2, opened = 0 } } },
        { wait = 0.6, who = "ann", guess = "003" },
        { who = "ann", do = "Action.Puzzle.Guess", detail = 47, expect = { flags = { misses = 3, opened = 1 } } }"#,
    );
}

#[test]
fn it_is_solved_once_for_all_until_the_next_match() {
    plays(
        SAFE,
        PAIR,
        r#"{ who = "ann", puzzle = "safe" }, { who = "bob", puzzle = "safe" },
        { wait = 0.1, who = "ann", guess = "047" },
        { who = "bob", guess = "047", refused = "no_effect", expect = { flags = { opened = 1 }, states = { InPuzzle = false } } },
        { event = "puzzle_ended", ending = "completed", count = 2 },
        { who = "bob", puzzle = "safe", refused = "no_effect" },
        { wait = 0.1, set_stage = "play" },
        { wait = 0.1, who = "bob", teleport = [0, 0, 0], puzzle = "safe" }"#,
    );
}

#[test]
fn walking_away_or_casting_closes_it() {
    plays(
        SAFE,
        PAIR,
        r#"{ who = "ann", puzzle = "safe" }, { who = "bob", puzzle = "safe" },
        { wait = 0.1, who = "ann", hold = "back" },
        { who = "bob", use = "ward" },
        { wait = 1, event = "puzzle_ended", who = "ann", ending = "out_of_reach" },
        { event = "puzzle_ended", who = "bob", ending = "interrupted" },
        { who = "ann", guess = "047", refused = "missing_state" }"#,
    );
}

#[test]
fn each_fault_of_a_puzzle_is_named() {
    for (answer, message) in [
        (r#""04x""#, r#"unknown symbol "x""#),
        (r#""""#, "needs one or more symbols"),
        (r#""0000000001""#, "the answer is too long"),
        ("['a']\nsymbols = ['a']", "two or more symbols"),
        ("['a']\nsymbols = ['a', 'a']", "listed twice"),
    ] {
        is_fault(&SAFE.replace(r#""047""#, answer), message);
    }
}
