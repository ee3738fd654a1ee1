//! The scenarios of the embedded games.

use gavel_sim::{Modes, Source, scenario::Suite};

#[test]
fn every_shipped_scenario_passes() {
    for game in Source::embedded_names() {
        let suite = Suite::load(&Source::embedded(game).unwrap(), &Modes::default());
        assert_eq!(suite.diagnostics, [], "{game}");
        assert!(game != Source::DEFAULT_GAME || !suite.scenarios.is_empty());
        let failures = suite.scenarios.iter().filter_map(|scenario| {
            scenario.run().err().map(|failure| format!("{}\n{failure}\n", scenario.name()))
        });
        let failures: String = failures.collect();
        assert!(failures.is_empty(), "{failures}");
    }
}
