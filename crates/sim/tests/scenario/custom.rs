//! Actions and messages that a game adds.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

const PRAY: &str = r#"
rule = [{ action = "Action.Pray", blocked_states = ["Crouching"], reason = "Stand first." }]
[[action]]
name = "Action.Pray"
cost = { mana = 40 }
cooldown = 2
outcomes = [{ restore = "health", amount = 10 }]
"#;

#[test]
fn an_action_in_data_passes_its_gate_and_pays_before_it_acts() {
    plays(
        PRAY,
        DUEL,
        r#"{ who = "ann", set = { health = 50 }, hold = "crouch" },
        { wait = 0.1, who = "ann", do = "Action.Pray", refused = { kind = "state", name = "Crouching" } },
        { who = "ann", hold = [], expect = { health = 50, mana = 100 } },
        { wait = 0.1, who = "ann", do = "Action.Pray", expect = { health = 60, mana = 60 } },
        { event = "restored", cause = "Action.Pray", count = 1 },
        { who = "ann", do = "Action.Pray", refused = { kind = "cooldown" } },
        { wait = 2, who = "ann", do = "Action.Pray", expect = { health = 70, mana = 20 } },
        { wait = 2, who = "ann", do = "Action.Pray", refused = { kind = "cost", have = 20, want = 40 } },
        { who = "ann", expect = { health = 70, mana = 20 } }"#,
    );
}

#[test]
fn chat_has_charges_that_come_back_and_a_refused_line_spends_none() {
    let say = |body: &str, more: &str| {
        format!(
            r#"{{ who = "ann", send = {{ action = "Action.Chat.All", body = "{body}" }}{more} }},"#
        )
    };
    let steps = [
        say("far too long", r#", refused = { kind = "body", have = 12, want = 8 }"#),
        say("  ", r#", refused = { kind = "body", name = "empty" }"#),
        say("one", ""),
        say("two", ""),
        say("three", r#", refused = { kind = "cooldown" }"#),
        r#"{ wait = 1.1 },"#.to_owned(),
        say("four", ""),
        say("five", r#", refused = { kind = "cooldown" }"#),
        r#"{ event = "message", who = "ann", body = "one", count = 1 },"#.to_owned(),
        r#"{ event = "message", count = 3 }"#.to_owned(),
    ];
    plays("chat = { max_bytes = 8, cooldown = 1, charges = 2 }", DUEL, &steps.join("\n"));
}

#[test]
fn a_games_message_passes_its_gate_and_cannot_be_given_as_an_intent() {
    plays(
        r#"flag.pings = {}
        rule = [{ action = "Action.Ping", blocked_states = ["Dead"], reason = "You are dead." }]
        action = [{ name = "Action.Ping", message = { to = "team" }, outcomes = [{ flag = "pings", add = 1 }] }]"#,
        DUEL,
        r#"{ who = "ann", send = { action = "Action.Ping", body = "3,4" } },
        { who = "ann", do = "Action.Ping", refused = { kind = "unavailable" } },
        { who = "ann", send = { action = "Action.Move.Jump", body = "" }, refused = { kind = "unknown" } },
        { wait = 0.1, who = "ann", set = { health = 0 } },
        { wait = 0.1, who = "ann", send = { action = "Action.Ping", body = "" }, refused = { kind = "state", name = "Dead" } },
        { who = "ann", expect = { flags = { pings = 1 } } }"#,
    );
}

#[test]
fn an_action_that_could_not_work_is_a_fault() {
    let gate = r#"rule = [{ action = "Action.Pray", reason = "No." }]"#;
    let action = |keys: &str| format!("{gate}\naction = [{{ name = {keys} }}]");
    is_fault(&action(r#""Action.Sing", message = { to = "all" }"#), "has no gate");
    is_fault(&action(r#""Action.Move.Jump", message = { to = "all" }"#), "built in");
    is_fault(&action(r#""Action.Pray""#), "this does nothing");
    is_fault(&action(r#""Action.Pray", handler = "pray""#), "has no handlers");
    is_fault(&action(r#""Action.Pray", message = { to = "all", max_bytes = 1025 }"#), "1024");
    is_fault(&action(r#""Action.Pray", message = { to = "all" }, cooldown = 0"#), "0.1");
}
