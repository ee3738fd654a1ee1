//! Trials.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

/// The effect `go` begins a trial with these keys.
fn trial(keys: &str) -> String {
    format!(
        r#"flag = {{ won = {{}}, lost = {{}}, rings = {{}} }}
effect.go = {{ outcomes = [{{ trial = "it" }}] }}
effect.film = {{ outcomes = [{{ cutscene = "film" }}] }}
cutscene.film = {{ shot = [{{ duration = 3 }}] }}
[trial.it]
text = "Go."
success = [{{ flag = "won", add = 1 }}]
failure = [{{ flag = "lost", add = 1 }}]
{keys}"#
    )
}

#[test]
fn each_ending_has_its_outcomes_once() {
    let race = "time_limit = 2\ngoal = 'flag.rings >= 3'\nfails_if = 'mana < 50'";
    for (keys, order, ending) in [
        (race, "flags = { rings = 3 }", "completed"),
        (race, "flags = { rings = 2 }", "timed_out"),
        (race, "set = { mana = 1 }", "failed"),
        (race, "set = { health = 0 }", "died"),
        (race, "do = 'Action.Trial.Leave'", "left"),
        (race, "leave = true", "left"),
        ("time_limit = 2", "facing = 0", "completed"),
        ("reach = { at = [9, 0, 9] }", "teleport = [9, 0, 9.5]", "completed"),
        ("time_limit = 2\nreach = { at = [9, 0, 9] }", "teleport = [9, 0, 11]", "timed_out"),
    ] {
        let won = u8::from(ending == "completed");
        plays(
            &trial(keys),
            DUEL,
            &format!(
                r#"{{ who = "ann", apply = "go" }},
                {{ wait = 1, who = "ann", expect = {{ trial = "it", states = ["InTrialScenario"] }} }},
                {{ who = "ann", {order} }},
                {{ wait = 2, event = "trial_ended", who = "ann", ending = "{ending}", count = 1 }},
                {{ expect = {{ flags = {{ won = {won}, lost = {} }} }} }}"#,
                1 - won
            ),
        );
    }
}

#[test]
fn its_clock_stops_for_a_cutscene_and_is_not_restarted_by_a_second_start() {
    plays(
        &trial("time_limit = 2\ngoal = 'flag.rings'"),
        DUEL,
        r#"{ who = "ann", apply = "go" },
        { time = 1, who = "ann", apply = ["go", "film"] },
        { time = 4.8, who = "ann", expect = { trial = "it", cutscene = false } },
        { time = 5.2, who = "ann", expect = { trial = false, states = { InTrialScenario = false } } }"#,
    );
}

#[test]
fn a_trial_that_could_never_end_is_an_error() {
    is_fault(&trial(""), "a trial needs a `goal`");
}
