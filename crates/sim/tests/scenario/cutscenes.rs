//! Cutscenes, the vote to skip them, and ending a match.

use crate::{
    runner::DUEL,
    story::{faults, is_fault, plays},
};

const TRIO: &str = r#"cast.ann = { class = "mage" }
cast.bob = { class = "mage", at = [2, 0, 0] }
cast.cat = { class = "mage", at = [4, 0, 0] }"#;
const SKIP: &str = r#"do = "Action.Cutscene.Skip""#;

/// The effect `film` begins a cutscene of two shots, with these keys.
fn film(keys: &str) -> String {
    format!(
        r#"flag.n = {{}}
effect.film = {{ outcomes = [{{ cutscene = "film" }}] }}
effect.finale = {{ outcomes = [{{ cutscene = "film" }}, {{ cutscene = "credits" }}, {{ end_match = "lose" }}] }}
cutscene.credits = {{ shot = [{{ duration = 1 }}] }}
[cutscene.film]
shot = [{{ duration = 1, outcomes = [{{ flag = "n", add = 1 }}] }}, {{ duration = 2, outcomes = [{{ flag = "n", add = 10 }}] }}]
outcomes = [{{ flag = "n", add = 100 }}]
{keys}"#
    )
}

#[test]
fn everybody_watches_unharmed_and_it_plays_once() {
    plays(
        &film(""),
        DUEL,
        r#"{ who = "bob", apply = "poison" }, { who = "ann", apply = "film" },
        { time = 0.9, who = "bob", expect = { states = ["InCutscene"], phase = "Cutscene", flags = { n = 1 } } },
        { time = 2.9, who = "bob", expect = { health = 100, cutscene = "film", flags = { n = 11 } } },
        { time = 3.1, who = "bob", expect = { states = { InCutscene = false }, phase = "InGame", flags = { n = 111 } } },
        { who = "ann", apply = "film" },
        { wait = 0.1, expect = { cutscene = false } },
        { event = "shot", count = 2 }"#,
    );
}

#[test]
fn each_quorum_needs_its_votes_and_a_skip_loses_no_outcome() {
    for (quorum, voters) in
        [("anyone", &["bob"][..]), ("majority", &["bob", "cat"]), ("all", &["bob", "cat", "ann"])]
    {
        let vote = |who| {
            format!(
                r#"{{ wait = 0.1, expect = {{ cutscene = "film" }} }}, {{ who = "{who}", {SKIP} }},"#
            )
        };
        plays(
            &film(&format!("skip = '{quorum}'")),
            TRIO,
            &format!(
                r#"{{ who = "ann", apply = "film" }}, {}
                {{ expect = {{ phase = "InGame", flags = {{ n = 111 }} }} }},
                {{ event = "cutscene_ended", ending = "skipped" }}"#,
                voters.iter().map(vote).collect::<String>()
            ),
        );
    }
}

#[test]
fn a_vote_counts_once_and_leaves_with_its_voter() {
    plays(
        &film(""),
        TRIO,
        &format!(
            r#"{{ who = "ann", apply = "film" }},
            {{ wait = 0.1, who = "ann", {SKIP} }}, {{ who = "ann", {SKIP}, refused = "no_effect" }},
            {{ wait = 0.1, who = "ann", leave = true }},
            {{ wait = 0.1, who = "bob", {SKIP}, expect = {{ cutscene = "film" }} }},
            {{ wait = 0.1, who = "cat", leave = true }},
            {{ wait = 0.1, expect = {{ cutscene = false, flags = {{ n = 111 }} }} }}"#
        ),
    );
}

#[test]
fn one_that_cannot_be_skipped_says_so_and_one_that_repeats_does() {
    plays(
        &film("skip = 'never'\nonce = false"),
        DUEL,
        &format!(
            r#"{{ who = "ann", apply = "film" }},
            {{ wait = 0.1, who = "ann", {SKIP}, refused = "unavailable" }},
            {{ time = 3.5, who = "ann", apply = "film" }},
            {{ time = 7, expect = {{ flags = {{ n = 222 }} }} }}"#
        ),
    );
}

#[test]
fn the_match_ends_after_the_cutscenes_that_are_due() {
    plays(
        &film(""),
        DUEL,
        &format!(
            r#"{{ who = "ann", apply = "finale" }},
            {{ time = 3.5, expect = {{ cutscene = "credits", stage = "play" }} }},
            {{ time = 4.2, expect = {{ stage = "results", result = "lost" }} }},
            {{ who = "ann", {SKIP}, refused = "no_effect" }}"#
        ),
    );
}

#[test]
fn the_results_cut_a_cutscene_short_and_keep_their_phase() {
    plays(
        &film(""),
        DUEL,
        r#"{ who = "ann", apply = "film" },
        { wait = 0.1, set_stage = "results" },
        { wait = 0.1, expect = { cutscene = false, phase = "Cutscene", flags = { n = 1 } } },
        { event = "cutscene_ended", ending = "interrupted" }"#,
    );
}

#[test]
fn each_fault_of_a_cutscene_is_named() {
    let rerun = "cutscene.a = { shot = [{ duration = 1 }], outcomes = [{ cutscene = 'a' }] }";
    assert_eq!(faults(rerun), [""; 0]);
    is_fault(&rerun.replace("shot", "once = false, shot"), "sets itself off again without end");
    is_fault("cutscene.a.shot = []", "needs one or more shots");
    is_fault(&film("phase = 'InGame'"), "its watchers can be hurt");
    is_fault("effect.a.outcomes = [{ cutscene = 'b' }]", r#"unknown cutscene "b""#);
}
