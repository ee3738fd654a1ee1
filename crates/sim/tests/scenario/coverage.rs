//! What a scenario is counted as having tested.

use crate::runner::{DUEL, run_all};

#[test]
fn an_action_counts_when_it_is_let_through_or_a_rule_refuses_it_as_expected() {
    let steps = r#"{ who = "ann", do = "jump" },
        { who = "bob", hold = ["forward", "crouch", "sprint"] },
        { wait = 1, who = "ann", do = "Action.Match.ChooseClass", subject = 99, refused = "unknown" },
        { who = "ann", set = { health = 0 } },
        { wait = 0.1, who = "ann", do = "reload", refused = "state" }"#;
    let coverage = run_all(&[(DUEL, steps.to_owned())]).remove(0).unwrap();
    let taken = ["Action.Move.Crouch", "Action.Move.Jump", "Action.Move.Walk"];
    assert_eq!(Vec::from_iter(coverage.taken), taken);
    assert_eq!(Vec::from_iter(coverage.refused), ["Action.Weapon.Reload"]);
}
