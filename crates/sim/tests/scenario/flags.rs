//! Flags and items, and the conditions that ask about them.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

const WORDS: &str = r#"
flag.alarm = {}
flag.met = { personal = true }
flag.traitor = { secret = true }
item.coin = { stack = 5 }
"#;

#[test]
fn outcomes_set_and_count_the_rooms_flags_and_the_takers_own() {
    let outcomes =
        r#"[{ flag = "alarm", add = 2 }, { flag = "met" }, { give = "coin", count = 2 }]"#;
    plays(
        &format!("{WORDS}pickup.purse = {{ outcomes = {outcomes} }}"),
        DUEL,
        r#"{ place = { pickup = "purse", at = [0, 0, 0] } },
        { wait = 0.1, place = { pickup = "purse", at = [0, 0, 0] } },
        { wait = 0.1, who = "ann", expect = { flags = { alarm = 4, met = 1 }, items = { coin = 4 } } },
        { who = "bob", expect = { flags = { alarm = 4, met = 0 }, items = { coin = 0 } } },
        { event = "flag_changed", flag = "met", count = 1 },
        { set_stage = "play", who = "ann", expect = { flags = { alarm = 0, met = 0 }, items = { coin = 0 } } }"#,
    );
}

#[test]
fn a_pickup_stays_until_its_condition_holds() {
    plays(
        &format!(
            r#"{WORDS}pickup.ware = {{ requires = "item.coin >= 3", outcomes = [{{ take = "coin", count = 3 }}] }}"#
        ),
        DUEL,
        r#"{ who = "ann", give = { coin = 2 }, place = { pickup = "ware", at = [0, 0, 0] } },
        { wait = 0.1, who = "ann", pick_up = "ware", refused = { kind = "condition", have = 2, want = 3 } },
        { wait = 0.1, who = "ann", give = { coin = 2 } },
        { wait = 0.1, who = "ann", expect = { items = { coin = 1 }, pickups = { ware = 0 } } }"#,
    );
}

#[test]
fn a_rules_condition_stops_what_is_under_way() {
    let rules = r#"rule = [{ action = "Action", requires = "!flag.alarm" }]"#;
    plays(
        &format!("{rules}{WORDS}"),
        DUEL,
        r#"{ who = "ann", use = "ward" },
        { wait = 0.1, who = "bob", flags = { alarm = 1 } },
        { wait = 0.1, event = "ability_ended", who = "ann", reason = "interrupted" },
        { who = "ann", hold = "forward", refused = { kind = "condition", name = "flag.alarm" } }"#,
    );
}

#[test]
fn each_fault_of_a_condition_is_named() {
    let deep = format!("{}mana{}", "(".repeat(9), ")".repeat(9));
    let long = ["mana"; 17].join(" && ");
    for (condition, message) in [
        ("helth > 3", r#"unknown attribute "helth" (did you mean "health"?)"#),
        ("helth && item.coim", r#"unknown item "coim" (did you mean "coin"?)"#),
        ("coin", "write item.coin"),
        ("iten.coin", r#"did you mean "item"?"#),
        ("flag.traitor", "cannot use the secret"),
        ("max.speed", "has no maximum"),
        ("mana = 3", "compares with `==`"),
        ("mana > nan", "unknown attribute"),
        ("mana >", "ends where a name or a number should follow"),
        ("", "ends where a name or a number should follow"),
        ("(mana", "ends where `)` should follow"),
        ("mana and health", r#"needs `&&` or `||` before "and health""#),
        (":Open", "belongs to no prop"),
        ("?@gate:Open", r#"unknown prop "gate""#),
        (&deep, "at most 8 deep"),
        (&"!".repeat(200), "at most 8 deep"),
        (&long, "at most 16 terms"),
    ] {
        is_fault(&format!("{WORDS}ability.it.requires = {condition:?}"), message);
    }
}
