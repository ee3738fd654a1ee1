//! Every kind of expectation passes when it is right, and fails when it is wrong.

use crate::runner::{DUEL, fails, run_all};

/// Each case is a last step with a `$`, a value for that which is right, and one which is wrong.
fn check(head: &str, before: &str, cases: &[(&str, &str, &str)]) {
    let steps = |step: &str, value| format!("{before}\n{{ {} }},", step.replace('$', value));
    let both =
        cases.iter().flat_map(|(step, right, wrong)| [steps(step, right), steps(step, wrong)]);
    let results = run_all(&both.map(|steps| (head, steps)).collect::<Vec<_>>());
    for (case, pair) in cases.iter().zip(results.chunks(2)) {
        if let Err(failure) = &pair[0] {
            panic!("{case:?} failed with the right value: {failure}");
        }
        assert!(pair[1].is_err(), "{case:?} passed with the wrong value");
    }
}

#[test]
fn a_characters_values() {
    let before = r#"{ who = "ann", use = "bolt", apply = ["plate", "plate", "protection"] },
        { time = 0.5, who = "ann", do = "fire" }, { time = 1, who = "ann", use = "ward" },"#;
    let cases = [
        ("mana = $", "70", "70.02"),
        ("armour = $", "200", "100"),
        ("mana = { near = $, within = 1 }", "71", "71.1"),
        ("mana = { min = $ }", "70", "70.1"),
        ("mana = { max = $ }", "70", "69.9"),
        ("mana = { min = 60, max = $ }", "80", "65"),
        ("alive = $", "true", "false"),
        ("class = '$'", "mage", "crate"),
        ("team = $", "'red'", "'blue'"),
        ("position = [0, 0, $]", "0.05", "0.2"),
        ("x = $", "0", "1"),
        ("y = $", "0", "1"),
        ("z = $", "0", "1"),
        ("states = ['Casting', '$']", "Casting", "Dead"),
        ("states = { Casting = $ }", "true", "false"),
        ("states = { Dead = $ }", "false", "true"),
        ("tags = { Invincible = $ }", "true", "false"),
        ("effects = ['$']", "plate", "poison"),
        ("stacks = { plate = $, poison = 0 }", "2", "1"),
        ("using = ['$']", "ward", "bolt"),
        ("charges = { bolt = $ }", "0", "1"),
        ("cooldown = { bolt = { near = $, within = 0.05 } }", "1.25", "2"),
        ("in_hand = $", "'rifle'", "'pistol'"),
        ("in_hand = $", "'rifle'", "false"),
        ("carries = ['$']", "pistol", "cannon"),
        ("magazine = $", "4", "5"),
        ("reserve = $", "7", "4"),
        ("rounds = { rifle = $ }", "11", "12"),
        ("rounds = { $ = { min = 0 } }", "pistol", "cannon"),
    ];
    let steps = cases.map(|(expect, ..)| format!("who = 'ann', expect = {{ {expect} }}"));
    let cases = cases.iter().zip(&steps).map(|(case, step)| (step.as_str(), case.1, case.2));
    check(DUEL, before, &cases.collect::<Vec<_>>());
}

#[test]
fn the_score_and_the_world() {
    let head = format!(
        "{DUEL}\ncast.cat = {{ class = 'mage', team = 'red', at = [5, 0, -5], look = 'bob' }}
        place = [{{ pickup = 'health', at = [9, 0, 9] }}, {{ weapon = 'cannon', at = [9, 0, 7] }},
                 {{ area = 'fire', at = [9, 0, 0] }}]"
    );
    let before = r#"{ who = "cat", do = "fire" }, { wait = 0.1, who = "bob", set = { health = 5 } },
        { who = "ann", do = "fire" }, { wait = 0.5, who = "ann", use = "lob" },"#;
    let cases = [
        ("who = 'ann', expect = { kills = $ }", "1", "0"),
        ("who = 'ann', expect = { points = $ }", "1", "0"),
        ("who = 'bob', expect = { deaths = $ }", "1", "0"),
        ("who = 'cat', expect = { assists = $ }", "1", "0"),
        ("event = 'died', who = 'bob', by = 'ann', assist = '$'", "cat", "ann"),
        ("expect = { team_points = { $ = 1 } }", "red", "blue"),
        ("expect = { pickups = { health = $ } }", "1", "0"),
        ("expect = { weapons = { cannon = $ } }", "1", "2"),
        ("expect = { areas = { fire = $ } }", "1", "0"),
        ("expect = { projectiles = { ball = $ } }", "1", "0"),
        ("expect = { characters = { mage = $, crate = 0 } }", "3", "2"),
        ("expect = { stage = '$' }", "play", "warm_up"),
        ("expect = { phase = '$' }", "InGame", "Cutscene"),
    ];
    check(&head, before, &cases);
}

#[test]
fn events_with_each_of_their_fields() {
    let head = format!(
        "{DUEL}\ncast.cat = {{ class = 'mage', team = 'blue', at = [3, 0, -5], pools = {{ health = 50 }} }}
        cast.box = {{ class = 'crate', at = [-5, 0, 0] }}
        place = [{{ pickup = 'health', at = [3, 0, -5] }}, {{ weapon = 'cannon', at = [1.5, 0, 0] }}]"
    );
    let before = r#"{ who = "ann", use = "bolt" }, { who = "cat", do = "jump" },
        { time = 0.5, who = "ann", look = "box", do = "fire" },
        { time = 1, who = "ann", pick_up = "cannon" }, { who = "bob", set = { health = 0 } },
        { time = 1.1, who = "bob", do = "jump", refused = "state" },
        { who = "cat", use = "raise", target = "bob" },
        { wait = 0.1, who = "cat", set = { health = 0 } },
        { time = 2.5, who = "cat", do = "respawn" }, { who = "ann", do = "discard" },"#;
    let cases = [
        ("event = 'damaged', who = '$'", "bob", "ann"),
        ("event = 'damaged', who = 'bob', by = $", "'ann'", "false"),
        ("event = 'damaged', who = 'bob', cause = '$'", "bolt", "rifle"),
        ("event = 'damaged', who = 'bob', amount = $", "25", "26"),
        ("event = 'damaged', absorbed = $", "0", "1"),
        ("event = 'damaged', headshot = $", "false", "true"),
        ("event = 'damaged', count = $", "2", "1"),
        ("event = 'damaged', count = 0, who = '$'", "cat", "bob"),
        ("event = 'damaged', cause = 'directive', who = '$'", "cat", "ann"),
        ("event = 'damaged', count = { max = $ }", "2", "1"),
        ("event = 'damaged', who = 'box', since = $", "0.5", "0.52"),
        (
            "event = 'restored', who = 'cat', cause = 'health', amount = 40, pool = '$'",
            "health",
            "mana",
        ),
        ("event = 'died', who = 'bob', cause = 'directive', count = $", "1", "0"),
        ("event = 'broken', who = 'box', by = 'ann', class = '$'", "crate", "mage"),
        ("event = 'revived', who = 'bob', by = '$'", "cat", "ann"),
        ("event = 'spawned', who = 'cat', respawn = $", "true", "false"),
        ("event = 'jumped', who = '$'", "cat", "bob"),
        ("event = 'landed', who = '$'", "cat", "ann"),
        ("event = 'ability_started', who = 'ann', ability = '$'", "rifle:attack", "hex"),
        ("event = 'ability_committed', who = 'ann', ability = '$'", "bolt", "raise"),
        ("event = 'ability_ended', ability = 'bolt', reason = '$'", "completed", "died"),
        ("event = 'traced', who = 'ann', cause = '$'", "rifle", "pistol"),
        ("event = 'collected', pickup = 'health', who = '$'", "cat", "ann"),
        ("event = 'weapon_taken', weapon = 'cannon', result = '$'", "accepted", "refilled"),
        ("event = 'weapon_dropped', who = 'ann', weapon = '$'", "cannon", "pistol"),
        ("event = 'cue', cue = 'flash', count = $", "1", "0"),
        ("event = 'refused', who = '$', action = 'Action.Move.Jump'", "bob", "ann"),
        ("event = 'refused', name = 'Dead', kind = '$'", "state", "missing_state"),
    ];
    check(&head, before, &cases);
}

#[test]
fn refusals() {
    let before = "{ who = 'ann', use = 'bolt' }, { time = 1, who = 'ann', set = { mana = 12 } },
        { wait = 0.2, who = 'ann', expect = { mana = 12 } },";
    let cases = [
        ("who = 'ann', use = 'bolt' $", ", refused = 'cost'", ""),
        ("who = 'ann', use = 'ward' $", "", ", refused = 'cost'"),
        ("who = 'ann', use = 'bolt', refused = '$'", "cooldown", "range"),
        ("who = 'ann', use = 'bolt', refused = ['cost', '$']", "cooldown", "range"),
        ("who = 'ann', use = 'bolt', refused = { kind = 'cost', name = '$' }", "mana", "stamina"),
        ("who = 'ann', use = 'bolt', refused = { kind = 'cost', have = $ }", "12", "30"),
        ("who = 'ann', use = 'bolt', refused = { kind = 'cost', want = $ }", "30", "12"),
        (
            "who = 'ann', set = { stamina = $ }, hold = ['forward', 'sprint'], refused = 'state'",
            "0",
            "99",
        ),
    ];
    check(DUEL, before, &cases);
}

#[test]
fn a_failure_shows_the_line_the_values_the_events_and_the_character() {
    let failure = fails(
        DUEL,
        "{ time = 0.5, who = 'ann', do = 'fire' },\n{ time = 1, who = 'bob', expect = { health = 75 } },",
    );
    let shown = failure.to_string();
    for part in [
        "scenarios/test.toml:8: at 1.00 s",
        "expected: bob: health = 75",
        "actual:   bob: health = 80",
        "0.50 s  damaged who=bob by=ann cause=rifle amount=20",
        "bob: mage of team blue, player 2",
        "health 80/100",
    ] {
        assert!(shown.contains(part), "no {part:?} in:\n{shown}");
    }
}

#[test]
fn an_intent_refused_unexpectedly_fails_at_its_own_line_with_its_terms() {
    let failure = fails(
        DUEL,
        "{ who = 'ann', set = { mana = 12 }, use = 'bolt' },\n{ time = 1, expect = { stage = 'play' } },",
    );
    assert_eq!((failure.line, &*failure.expected), (7, "ann: Action.Ability.Use accepted"));
    assert_eq!(failure.actual, "refused; [cost] not enough mana (mana 12, wants 30)");
}

#[test]
fn an_intent_after_the_last_expectation_is_still_judged() {
    let steps = "{ expect = { stage = 'play' } },\n{ who = 'ann', equip = 'cannon' },";
    assert_eq!(fails(DUEL, steps).line, 8);
}

#[test]
fn a_long_trail_of_events_is_cut_from_the_front() {
    let lobs = "{ wait = 0.1, who = 'bob', use = 'lob' },".repeat(20);
    let steps = lobs + "{ wait = 0.1, expect = { stage = 'lobby' } },";
    let failure = fails(DUEL, &steps);
    assert_eq!(failure.events.len(), 30);
    assert!(failure.earlier_events > 0 && failure.events[0].time > 0.5, "{failure}");
}
