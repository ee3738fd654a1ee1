//! Rules that can never pass are warned of, and hard ones are not.

use crate::data::{assert_one_fault, faults_of};

fn rule(keys: &str) -> String {
    format!(
        "tags = ['Gear', 'Gear.Rope']\nflag.n = {{}}\nrule = [{{ action = 'Action.X', {keys} }}]"
    )
}

#[test]
fn each_kind_of_contradiction_is_named() {
    for (keys, why) in [
        (
            "required_states = ['Peeking'], blocked_states = ['Hiding']",
            "Peeking, and Hiding blocks",
        ),
        ("required_tags = ['Gear.Rope'], blocked_tags = ['Gear']", "Gear.Rope, and Gear blocks"),
        ("blocked_phases = ['MainMenu', 'Loading', 'InGame', 'Cutscene']", "every phase"),
        ("required_states = ['Crouching'], also = ['Action.Move.StandUp']", "never held together"),
        ("required_states = ['Dead'], also = ['Action.Move.StandUp']", "never held together"),
        ("required_states = ['Dead'], also = ['Action.Move.Walk']", "Dead blocks"),
        ("requires = ['health > 5', 'health < 2 || health == 5']", "cannot hold"),
        ("requires = 'flag.n > 1 && flag.n < 2'", "cannot hold"),
        ("requires = 'state.Aiming', blocked_states = ['Aiming']", "cannot hold"),
    ] {
        assert_one_fault(&rule(keys), 4, why);
    }
}

#[test]
fn a_rule_that_can_pass_or_that_forbids_on_purpose_is_left_alone() {
    for keys in [
        "required_states = ['Hiding'], blocked_states = ['Peeking']",
        "required_states = ['Hiding', 'Aiming'], blocked_states = ['Hiding']",
        "required_tags = ['Gear'], blocked_tags = ['Gear.Rope']",
        "required_states = ['Aiming'], also = ['Action.Move.StandUp']",
        "requires = 'health > 1 && health < 2'",
        "requires = ['health > 5', 'health < 2 || mana > 0']",
        "requires = 'false'",
    ] {
        assert_eq!(faults_of(&rule(keys)), [""; 0], "{keys}");
    }
}

#[test]
fn a_table_that_is_not_played_is_judged_too() {
    let text = "table.x.rule = [{ action = 'Action.Move.StandUp', blocked_states = ['Sitting'] }]";
    assert_one_fault(text, 2, "Action.Move.StandUp can never pass");
}
