//! Mistakes in a scenario file are errors with a line, before anything runs.

use crate::runner::{DUEL, load, text};

const EXPECT: &str = "{ expect = { stage = 'play' } }";

#[track_caller]
fn assert_fault(file: &str, line: usize, part: &str) {
    let suite = load(file);
    let faults: Vec<String> = suite.diagnostics.iter().map(ToString::to_string).collect();
    let place = format!("scenarios/test.toml:{line}:");
    let is_it = |fault: &String| fault.contains(&place) && fault.contains(part);
    assert!(faults.len() == 1 && is_it(&faults[0]), "no lone {place} {part:?} in {faults:#?}");
    assert!(suite.scenarios.is_empty());
}

fn file(head: &str, steps: &str) -> String {
    format!("version = 1\n{}", text(0, head, steps))
}

#[test]
fn a_bad_step() {
    for (step, part) in [
        ("who = 'ann', uze = 'bolt'", r#"did you mean "use"?"#),
        ("who = 'ann', use = 'blot'", r#"did you mean "bolt"?"#),
        ("who = 'anne', use = 'bolt'", r#"did you mean "ann"?"#),
        ("who = 'ann', do = 'Action.Move.Jmup'", r#"did you mean "Action.Move.Jump"?"#),
        ("who = 'ann', pick_up = 'canon'", r#"did you mean "cannon"?"#),
        ("who = 'ann', hold = ['forwards']", r#"did you mean "forward"?"#),
        ("who = 'ann', expect = { helth = 1 }", r#"did you mean "health"?"#),
        ("who = 'ann', expect = { states = { Ded = false } }", r#"did you mean "Dead"?"#),
        ("who = 'ann', use = 'bolt', refused = 'cots'", r#"did you mean "cost"?"#),
        (
            "who = 'ann', use = 'bolt', refused = { kind = 'cost', name = 'manna' }",
            r#"mean "mana"?"#,
        ),
        (
            "who = 'ann', do = 'fire', refused = { kind = 'ammo', name = 'rifel' }",
            r#"mean "rifle"?"#,
        ),
        ("event = 'refused', kind = 'state', name = 'Ded', count = 0", r#"did you mean "Dead"?"#),
        (
            "event = 'refused', kind = 'missing_state', name = 'Dead or Castng'",
            r#"mean "Casting"?"#,
        ),
        ("event = 'damage', amount = 1", r#"did you mean "damaged"?"#),
        ("event = 'died', cause = 'rifel', count = 0", r#"did you mean "rifle"?"#),
        ("event = 'died', amount = 1, count = 0", r#"unknown key "amount""#),
        ("event = 'died', expect = { stage = 'play' }", "a step of its own"),
        ("use = 'bolt'", r#"lacks the key "who""#),
        ("expect = { health = 1 }", r#"lacks the key "who""#),
        ("who = 'ann', expect = {}", "expects nothing"),
        ("who = 'ann', expect = { states = [] }", "expects nothing"),
        ("who = 'ann', expect = { health = {} }", "give `min`"),
        ("who = 'ann', expect = { health = { min = 2, max = 1 } }", "above `max`"),
        ("who = 'ann', expect = { health = nan }", "not NaN"),
        ("who = 'ann', use = 'bolt', refused = []", "must name a blocker"),
        ("who = 'ann', refused = 'cost'", "needs an intent"),
        ("who = 'ann', use = 'bolt', do = 'fire'", "one intent"),
        ("who = 'ann', target = 'bob'", "goes with an intent"),
        ("who = 'ann', set = { armour = 1 }", "is a stat"),
        ("who = 'ann', teleport = [500, 0, 0]", "does not fit"),
        ("place = { pickup = 'health', at = [500, 0, 0] }", "nothing can lie here"),
        ("time = 901", "from 0 to 900"),
        ("wait = 900 }, { wait = 1", "at most 900 s"),
        ("time = 2 }, { time = 1", "steps go in order"),
        ("time = 2, wait = 1", "not both"),
    ] {
        assert_fault(&file(DUEL, &format!("{{ {step} }},\n{EXPECT}")), 7, part);
    }
}

#[test]
fn a_bad_setting() {
    for (line, part) in [
        ("cast.bob = { class = 'mag' }", r#"did you mean "mage"?"#),
        ("cast.bob = { class = 'mage', team = 'rde' }", r#"did you mean "red"?"#),
        ("cast.bob = { class = 'crate', player = true }", "players cannot be"),
        ("cast.bob = { class = 'crate', pools = { health = 1 } }", "takes no orders"),
        ("cast.bob = { class = 'mage', at = [0, 0, 500] }", "does not fit"),
        ("walls = [{ min = [9, 9, 9], max = [8, 8, 8] }]", "cannot be built"),
        ("levle = 'game'", r#"did you mean "level"?"#),
    ] {
        assert_fault(&file(&format!("cast.ann = {{ class = 'mage' }}\n{line}"), EXPECT), 5, part);
    }
    assert_fault(&file("cast.box = { class = 'crate' }", EXPECT), 4, "needs a player");
}

#[test]
fn a_bad_file() {
    let good = file(DUEL, EXPECT);
    assert_fault(&file(DUEL, "{ who = 'ann', do = 'fire' }"), 2, "expects nothing");
    assert_fault(&good.replace("version = 1", "version = 2"), 1, "format version 2");
    let unnamed = "version = 1\n[[scenario]]\nname = ' '\ncast.ann.class = 'mage'";
    assert_fault(&format!("{unnamed}\nsteps = [{EXPECT}]"), 3, "needs a name");
    assert_fault(&(good.clone() + &text(0, DUEL, EXPECT)), 9, "line 2 has the same name");
    assert_fault(&(good + &"#".repeat(256 << 10)), 1, "at most 256 KiB");
    assert_fault(&file(DUEL, &format!("{EXPECT},").repeat(501)), 6, "at most 500");
}

#[test]
fn a_file_saved_on_windows_runs() {
    let suite = load(&format!("\u{feff}{}", file(DUEL, EXPECT).replace('\n', "\r\n")));
    assert_eq!((suite.diagnostics, suite.scenarios[0].line()), (Vec::new(), 2));
    suite.scenarios[0].run().unwrap();
}
