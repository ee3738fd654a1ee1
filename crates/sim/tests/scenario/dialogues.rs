//! Dialogue graphs: what they do, how they end, and what loading says of them.

use crate::{
    runner::DUEL,
    story::{faults, is_fault, plays},
};

/// A prop within reach of ann alone, whose dialogue starts at the node `a`.
fn sage(nodes: &str) -> String {
    format!(
        r#"flag.n = {{}}
item.coin = {{ stack = 9 }}
prop.sage = {{ at = [0, 0, 1.5], dialogue = "sage" }}
prop.rock = {{ at = [1.5, 0, 0] }}
[dialogue.sage]
start = "a"
[dialogue.sage.node]
{nodes}"#
    )
}

const SHOP: &str = r#"
a = { text = "Buy?", choice = [{ to = "b", requires = "mana > 100", outcomes = [{ flag = "n" }] }, { id = "pay", to = "b", outcomes = [{ take = "coin", count = 2 }] }] }
b = { label = "Yes", text = "Thanks.", requires = "2 <= item.coin", outcomes = [{ flag = "n", add = 10 }], choice = [{ text = "Bye", end = true }] }"#;

#[test]
fn a_choice_is_locked_by_its_own_gate_and_by_its_destination_and_a_refusal_changes_nothing() {
    plays(
        &sage(SHOP),
        DUEL,
        r#"{ who = "ann", give = { coin = 1 }, talk = "sage", expect = { node = "a" } },
        { who = "ann", reply = "b", refused = [{ kind = "condition", name = "mana" }, { kind = "condition", have = 1, want = 2 }] },
        { who = "ann", expect = { node = "a", flags = { n = 0 }, choices = { pay = "locked" } } },
        { who = "ann", give = { coin = 2 }, reply = "pay", expect = { node = "b", items = { coin = 1 }, flags = { n = 10 } } },
        { who = "ann", reply = "end", expect = { node = false, states = { InDialogue = false } } },
        { event = "dialogue_ended", ending = "completed", count = 1 }"#,
    );
}

#[test]
fn a_reply_that_is_sent_twice_acts_once() {
    plays(
        &sage(
            r#"a = { text = "Again?", label = "Yes", choice = [{ to = "a", outcomes = [{ flag = "n", add = 1 }] }] }"#,
        ),
        DUEL,
        r#"{ who = "ann", talk = "sage" },
        { wait = 0.1, who = "ann", reply = "a" },
        { who = "ann", reply = "a", refused = { kind = "stale", have = 1, want = 2 } },
        { wait = 1, expect = { flags = { n = 1 } } },
        { event = "dialogue", count = 2 }"#,
    );
}

#[test]
fn the_first_jump_that_holds_is_taken_past_any_requirement() {
    plays(
        &sage(
            r#"a = { outcomes = [{ flag = "n", add = 1 }], jump = [{ to = "b", if = "flag.n == 1" }, { to = "c", if = "flag.n < 3" }] }
b = { text = "First.", requires = "false", shown_if = "false" }
c = { text = "Second." }"#,
        ),
        DUEL,
        r#"{ who = "ann", talk = "sage", expect = { node = "b" } },
        { who = "ann", do = "Action.Dialogue.Leave" },
        { who = "ann", talk = "sage", expect = { node = "c", states = ["InDialogue"] } },
        { who = "ann", do = "Action.Dialogue.Leave" },
        { who = "ann", talk = "sage", expect = { node = false, states = { InDialogue = false } } }"#,
    );
}

#[test]
fn jumps_that_conditions_keep_going_are_cut() {
    plays(
        &sage(r#"a = { outcomes = [{ flag = "n", add = 1 }], jump = { to = "a", if = "mana" } }"#),
        DUEL,
        r#"{ who = "ann", talk = "sage", expect = { flags = { n = 33 }, states = { InDialogue = false } } },
        { event = "dialogue_ended", ending = "interrupted" }"#,
    );
}

#[test]
fn starting_takes_a_prop_in_reach_that_has_something_to_say() {
    plays(
        &sage(r#"a = { text = "Hi.", requires = "item.coin", shown_if = "!flag.n" }"#),
        DUEL,
        r#"{ who = "bob", talk = "sage", refused = "range" },
        { who = "bob", do = "Action.Dialogue.Start", subject = 999, refused = "unknown" },
        { who = "bob", do = "Action.Dialogue.Leave" },
        { who = "ann", talk = "rock", refused = "target" },
        { who = "ann", talk = "sage", refused = "condition" },
        { wait = 0.1, who = "ann", give = { coin = 1 }, flags = { n = 1 }, talk = "sage", refused = "no_effect" },
        { wait = 0.1, who = "ann", flags = { n = 0 }, talk = "sage" },
        { who = "ann", talk = "sage", refused = "busy" }"#,
    );
}

#[test]
fn every_way_out_ends_a_conversation_once() {
    for (order, ending) in [
        (r#"do = "Action.Dialogue.Leave""#, "left"),
        ("set = { health = 0 }", "died"),
        ("teleport = [0, 0, -3]", "out_of_reach"),
        (r#"enter = "KnockedDown""#, "interrupted"),
        (r#"set_stage = "results""#, "interrupted"),
        ("leave = true", "left"),
    ] {
        let after = match order {
            "leave = true" => "",
            _ => r#"{ who = "ann", expect = { node = false, states = { InDialogue = false } } }"#,
        };
        plays(
            &sage(SHOP),
            DUEL,
            &format!(
                r#"{{ who = "ann", talk = "sage" }},
                {{ wait = 0.1, who = "ann", {order} }},
                {{ wait = 0.5, event = "dialogue_ended", who = "ann", ending = "{ending}" }},
                {{ event = "dialogue_ended", count = 1 }}, {after}"#
            ),
        );
    }
}

#[test]
fn each_fault_of_a_graph_is_named() {
    assert_eq!(faults(&sage(SHOP)), [""; 0]);
    let asks = |choices: &str| {
        format!("a = {{ text = 'A', choice = [{choices}] }}\nb = {{ text = 'B', label = 'b' }}")
    };
    let unreachable = r#"warning: the node "b" is unreachable"#;
    for (nodes, message) in [
        (asks("{ to = 'bb' }"), r#"error: unknown node "bb" (did you mean "b"?)"#),
        (asks("{ text = 'Hm' }"), "error: a choice needs either `to`"),
        (asks("{ to = 'a' }"), "error: the choice has no words"),
        (asks("{ to = 'b' }, { to = 'b' }"), "error: another choice here has the id"),
        (asks(""), unreachable),
        (asks("{ to = 'b', shown_if = 'false' }"), unreachable),
        ("a = { jump = ['c', 'b'] }\nb = {}\nc = {}".into(), unreachable),
        ("a = { jump = 'b' }\nb = { jump = 'a' }".into(), "lead back to it without end"),
        ("a = { text = 'A', jump = 'b' }\nb = {}".into(), "always jumps away"),
        ("b = {}".into(), r#"unknown node "a""#),
    ] {
        is_fault(&sage(&nodes), message);
    }
    is_fault("dialogue.lost = { start = 'a', node.a = {} }", "warning: no prop has the dialogue");
}
