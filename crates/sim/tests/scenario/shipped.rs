//! The scenarios of the embedded games.

use gavel_protocol::TickRate;
use gavel_sim::{
    Game, Source,
    scenario::{Coverage, Suite},
};

#[test]
fn the_shipped_scenarios_pass_and_try_every_base_action_both_ways() {
    let mut coverage = Coverage::default();
    for game in Source::embedded_names() {
        let suite = Suite::load(&Source::embedded(game).unwrap(), &gavel_script::modes());
        assert_eq!(suite.diagnostics, [], "{game}");
        assert!(game != Source::DEFAULT_GAME || !suite.scenarios.is_empty());
        let failures = suite.scenarios.iter().filter_map(|scenario| {
            let failure = scenario.run().map(|it| coverage.merge(&it)).err();
            failure.map(|failure| format!("{}\n{failure}\n", scenario.name()))
        });
        let failures: String = failures.collect();
        assert!(failures.is_empty(), "{failures}");
    }
    let table = include_str!("../sim/default_gates.txt").lines();
    let base: Vec<&str> = table.filter(|line| line.starts_with("Action.")).collect();
    assert_eq!(base.len(), 39);
    let arena =
        Game::load(&Source::embedded("arena").unwrap(), TickRate::DEFAULT).into_game().unwrap();
    let rules = arena.rules();
    let every_state: Vec<&str> = rules.states().names().collect();
    let can_be_refused = |action: &str| {
        let mut cases = rules.phases().names().flat_map(|it| [(it, &every_state[..]), (it, &[])]);
        cases.any(|(phase, states)| {
            rules.explain(action, states, phase, &states[..0]).unwrap().is_err()
        })
    };
    let untaken = base.iter().filter(|it| !coverage.taken.contains(**it));
    let unrefused = base.iter().filter(|it| can_be_refused(it) && !coverage.refused.contains(**it));
    assert_eq!(
        (Vec::from_iter(untaken), Vec::from_iter(unrefused)),
        (Vec::<&&str>::new(), Vec::<&&str>::new())
    );
}
