use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};

#[test]
fn every_shipped_game_loads_without_a_warning() {
    for name in Source::embedded_names() {
        let loaded = Game::load(&Source::embedded(name).unwrap(), TickRate::DEFAULT);
        assert_eq!(loaded.diagnostics, [], "{name}");
        assert_eq!(loaded.game.unwrap().rules().name(), name);
    }
}
