//! The arena's scenarios pass, and leave none of its content out.

use gavel_protocol::TickRate;
use gavel_sim::scenario::Suite;
use gavel_sim::{Game, Modes, Source};

#[test]
fn the_arenas_scenarios_pass() {
    let suite = Suite::load(&Source::embedded("arena").unwrap(), &Modes::default());
    assert!(suite.diagnostics.is_empty() && !suite.scenarios.is_empty(), "{:?}", suite.diagnostics);
    for scenario in &suite.scenarios {
        scenario.run().unwrap_or_else(|failure| panic!("{}: {failure}", scenario.name()));
    }
}

#[test]
fn every_ability_weapon_and_pickup_is_in_a_scenario() {
    let source = Source::embedded("arena").unwrap();
    let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
    let rules = game.rules();
    let files = source.files().filter(|(path, _)| path.starts_with("scenarios/"));
    // Being refused, or named in a comment, is not being used.
    let lines: Vec<_> = files
        .flat_map(|(_, text)| text.lines())
        .filter(|line| !line.contains("refused") && !line.trim_start().starts_with('#'))
        .collect();
    let is_used = |keys: &[&str], name| {
        keys.iter().any(|key| lines.iter().any(|it| it.contains(&format!(" {key} = \"{name}\""))))
    };
    let abilities = rules.abilities().iter().filter(|(_, def)| def.weapon.is_none());
    let abilities = abilities.map(|(id, _)| rules.abilities().name(id));
    let mut unused: Vec<_> = abilities.filter(|&it| !is_used(&["use", "ability"], it)).collect();
    unused.extend(rules.weapons().names().filter(|&it| !is_used(&["cause"], it)));
    unused.extend(rules.pickups().names().filter(|&it| !is_used(&["pickup"], it)));
    assert!(unused.is_empty(), "in no scenario: {unused:?}");
}
