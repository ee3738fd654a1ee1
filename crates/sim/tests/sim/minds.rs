//! Loading minds.

use gavel_protocol::TickRate;
use gavel_sim::defs::Deed;
use gavel_sim::{Game, Loaded, Severity, Source};

use crate::{kit::Kit, scripted};

/// It takes the place of the shipped file.
fn load(text: &str) -> Loaded {
    let source = Source::embedded("arena").unwrap();
    Game::load(&source.with_file("minds.toml", format!("version = 1\n{text}")), TickRate::DEFAULT)
}

/// The one fault of a mind that extends `hunter`. `keys` begin on line 4.
fn fault(keys: &str) -> (Severity, String) {
    let faults = load(&format!("[mind.own]\nextends = 'hunter'\n{keys}")).diagnostics;
    let [fault] = &faults[..] else { panic!("{keys}: {faults:#?}") };
    assert!(fault.file.ends_with("minds.toml") && fault.line == 4, "{fault}");
    (fault.severity, fault.to_string())
}

#[test]
fn a_mind_inherits_key_by_key_and_a_class_names_it() {
    let loaded = load(
        "[mind.own]
        extends = 'guard'
        leash = false
        skill.reaction = 2
        goal = { investigate = false, patrol = { priority = 99 } }
        action.chase = { cost = 7 }
        [class.thug]
        mind = 'own'
        attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }",
    );
    assert_eq!(loaded.diagnostics, []);
    let game = loaded.game.unwrap();
    let own = game.mind_of(game.rules().classes().id("thug").unwrap()).unwrap();
    let guard = game.mind("guard").unwrap();
    assert_eq!((own.leash, guard.leash), (None, Some(12.0)));
    assert_eq!((own.skill.reaction, own.skill.aim_error), (2.0, guard.skill.aim_error));
    assert_eq!((own.goals[0].name.as_str(), own.goals[0].rest), ("patrol", 3.0));
    assert!(own.goals.iter().all(|it| it.name != "investigate"));
    assert!(own.actions.iter().any(|it| it.deed == Deed::Chase && it.cost == 7.0));
}

#[test]
fn faults_are_errors_at_their_lines() {
    let facts: Vec<String> = (0..109).map(|n| format!("f{n} = false")).collect();
    for (keys, expected) in [
        ("goal.kill.when = '!sees_enmy'", "did you mean \"sees_enemy\""),
        ("goal.kill.priorty = 1", "did you mean \"priority\""),
        ("goal.new = { wants = 'loaded' }", "lacks the key \"priority\""),
        ("goal.kill.when = ['armed', '!armed']", "both true and false"),
        ("action.attack.do = 'atack'", "did you mean \"attack\""),
        ("action.new = { use = 'heel', gives = 'armed' }", "did you mean \"heal\""),
        ("action.new = { gives = 'armed' }", "exactly one of"),
        ("action.new = { do = 'wait', item = 'tonic', gives = 'armed' }", "only an `ask`"),
        ("action.new = { ask = 'Action.Consumable.Use', gives = 'armed' }", "the key `item`"),
        ("action.new = { ask = 'Action.Hide.Enter', weapon = 'rifle', gives = 'armed' }", "`prop`"),
        ("action.attack.cost = 0", "must be from"),
        ("fact.low = 'helth < 40%'", "did you mean \"health\""),
        ("fact.low = 'armour < 40%'", "only a pool"),
        ("fact.low = '40% > health'", "comes last"),
        ("skill.aim_error = 90", "must be from"),
        (&format!("fact = {{ {} }}", facts.join(", ")), "at most 110 facts"),
    ] {
        let (severity, message) = fault(keys);
        assert!(severity == Severity::Error && message.contains(expected), "{keys}: {message}");
    }
    let (severity, message) = fault("fact.armed = 'health > 1'");
    assert!(severity == Severity::Warning && message.contains("built-in fact"), "{message}");
    let circle = load("mind.a.extends = 'b'\nmind.b.extends = 'a'").into_game().unwrap_err();
    assert!(circle.to_string().contains("extends itself"), "{circle}");
}

#[test]
fn a_goal_that_no_plan_can_reach_is_a_warning() {
    let goal = "goal.new = { priority = 1, ";
    for (keys, expected) in [
        (format!("{goal}wants = 'at_post' }}"), "gives \"at_post\""),
        (format!("{goal}when = '!armed', wants = 'enemy_dead' }}"), "gives \"enemy_dead\""),
        (format!("{goal}when = 'loaded', wants = 'loaded' }}"), "reached already"),
        (format!("{goal}when = 'patrolled', wants = 'loaded' }}"), "asks for a note"),
        ("goal.petrol = false".to_owned(), "inherits no \"petrol\""),
    ] {
        let (severity, message) = fault(&keys);
        assert!(severity == Severity::Warning && message.contains(expected), "{keys}: {message}");
    }
}

#[test]
fn a_class_with_a_mind_and_no_spawner_is_an_enemy_only_if_a_program_can_spawn_it() {
    let (plain, minded) = (Kit::new(""), Kit::new("").set("class.tester", "mind = 'hunter'"));
    let built_in = Game::load(&minded.source(), TickRate::DEFAULT).into_game().unwrap();
    assert!(!built_in.has_enemies());
    assert!(!scripted::load(&plain.source()).has_enemies());
    assert!(scripted::load(&minded.source()).has_enemies());
}
