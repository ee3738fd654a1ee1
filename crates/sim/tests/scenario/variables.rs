//! Variables and game events in data: outcomes, conditions, scenario keys and load errors.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

const MODEL: &str = r#"
text.hello = "Hello"
event.marked.fields = { victim = "player", at = "position", power = "number", unsaid = "text" }

[variable]
lit = { type = "flag" }
heat = { type = "number", on = "team", default = 1 }
marks = { type = "integer", on = "player" }
word = { type = "text", on = "entity" }
spot = { type = "position" }
marker = { type = "player" }
body = { type = "entity" }
side = { type = "team" }
fuse = { type = "deadline" }
hidden = { type = "flag", audience = "server" }

[class.marker]
abilities = ["mark", "gloat"]
attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }

[[ability.mark.step]]
target = "ray"
range = 9
outcomes = [
    { var = "lit" }, { var = "heat", add = 0.5 }, { var = "marks", add = 2, of = "instigator" },
    { var = "word", to = "hello" }, { var = "spot", to = "target" }, { var = "marker", to = "instigator" },
    { var = "body", to = "target" }, { var = "side", to = "instigator" }, { var = "fuse", to = 2 },
    { emit = "marked", with = { victim = "target", at = [1, 2, 3], power = 0.5 } },
]

[ability.gloat]
"#;

fn plays_with(requires: &str, steps: &str) {
    plays(&format!("{MODEL}requires = {requires:?}"), &DUEL.replace("mage", "marker"), steps);
}

#[test]
fn outcomes_set_each_type_on_each_holder_and_emit_events() {
    plays_with(
        "true",
        r#"{ expect = { variables = { lit = false, spot = false, marker = false, fuse = false } } },
        { who = "ann", use = "mark" },
        { wait = 0.5, who = "ann", expect = { variables = { lit = true, heat = 1, marks = 2, word = false } } },
        { who = "bob", expect = { variables = { heat = 1.5, marks = 0, word = "hello", spot = [0, 0, -5] } } },
        { expect = { variables = { marker = "ann", body = "bob", side = "red", fuse = { min = 1.4, max = 1.6 } } } },
        { event = "variable_changed", who = "ann", variable = "marks", value = 2, count = 1 },
        { event = "game_event", name = "marked", with = { victim = "bob", at = [1, 2, 3], power = 0.5, unsaid = false } },
        { event = "game_event", name = "marked", with = { victim = "ann" }, count = 0 },
        { who = "bob", variables = { word = false, marker = "target", side = "blue", heat = 7 } },
        { who = "bob", expect = { variables = { word = false, marker = "bob", side = "blue", heat = 7 } } }"#,
    );
}

#[test]
fn conditions_read_numbers_the_time_left_and_whose_a_thing_is() {
    for (condition, [for_ann, for_bob]) in [
        ("var.lit && var.spot && var.fuse > 1", [true, true]),
        ("var.fuse > 1.9", [false, false]),
        ("var.marks == 2 && mine.marker && mine.side", [true, false]),
        ("var.heat > 1 && var.word && mine.body", [false, true]),
    ] {
        let gloat = |who, may| {
            let refused = if may { "" } else { ", refused = { kind = 'condition' }" };
            format!("{{ who = '{who}', use = 'gloat'{refused} }}")
        };
        let steps = [
            "{ who = 'ann', use = 'mark' }, { wait = 0.5, expect = { variables = { lit = true } } }",
            &gloat("ann", for_ann),
            &gloat("bob", for_bob),
        ];
        plays_with(condition, &steps.join(",\n"));
    }
}

#[test]
fn each_fault_is_named() {
    let outcome = |it: &str| format!("[effect.it]\noutcomes = [{it}]");
    let variable = |keys: &str| format!("[variable.it]\n{keys}");
    for (text, message) in [
        (variable("type = 'intger'"), r#"did you mean "integer"?"#),
        (variable("type = 'flag'\naudience = 'team'"), "nobody could read it"),
        (
            variable("type = 'flag'\non = 'entity'\naudience = 'all'"),
            "only those who see an entity",
        ),
        (variable("type = 'flag'\nlifetime = 'life'"), "only a player or an entity has a life"),
        (variable("type = 'deadline'\ndefault = 3"), "known before the match begins"),
        ("[flag.lit]".into(), "is already a flag"),
        ("[event.it]\nfields.tick = 'flag'".into(), "name the field otherwise"),
        (outcome("{ var = 'lit', add = 1 }"), "nothing can be added to a flag"),
        (outcome("{ var = 'marks', to = 1, add = 1 }"), "not both"),
        (outcome("{ var = 'word', to = 'helo' }"), r#"did you mean "hello"?"#),
        (outcome("{ emit = 'marked', with = { victin = 'target' } }"), r#"did you mean "victim"?"#),
        ("requires = 'mine.lit'".into(), "write var.lit"),
        ("requires = 'var.hidden'".into(), "cannot use the secret"),
    ] {
        is_fault(&format!("{MODEL}{text}"), message);
    }
}
