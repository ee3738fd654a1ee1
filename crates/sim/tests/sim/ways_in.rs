//! States that nothing enters.

use crate::data::{assert_one_fault, faults_of};

const DIZZY: &str = "state.Dizzy = { layer = 'conditions', duration = 1 }";

#[test]
fn a_state_that_nothing_enters_is_warned_of_and_so_is_what_it_implies() {
    assert_one_fault(DIZZY, 2, "warning: the state \"Dizzy\" has no way in");
    let blocks = "rule = [{ action = 'Action.Move.Jump', blocked_states = ['Dizzy'] }]";
    assert_one_fault(&format!("{DIZZY}\n{blocks}"), 2, "no way in");
    let implier = "state.Drunk = { layer = 'conditions', duration = 1, implies = ['Dizzy'] }";
    assert_eq!(faults_of(&format!("{DIZZY}\n{implier}")).len(), 2);
}

#[test]
fn any_way_in_will_do() {
    for way in [
        "effect.x = { duration = 1, states = ['Dizzy'] }",
        "ability.x = { windup = 1, states = ['Dizzy'] }",
        "effect.x.outcomes = [{ enter = 'Dizzy' }]",
        "state.X = { layer = 'conditions', while = 'injured', implies = ['Dizzy'] }",
        "state.X = { layer = 'conditions', in_phase = 'Loading', implies = ['Dizzy'] }",
        "state.X = { layer = 'conditions', duration = 1, reserved = true, implies = ['Dizzy'] }",
    ] {
        assert_eq!(faults_of(&format!("{DIZZY}\n{way}")), [""; 0], "{way}");
    }
}
