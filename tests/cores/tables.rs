//! A client predicts by the gating table of its room.

use gavel_protocol::{Buttons, Event, Input, TickRate};
use gavel_server::core::CoreConfig;
use gavel_sim::{Game, Source, World};
use gavel_testkit::{Controller, Harness, Impairment, secs};

use crate::range::record;

const GROUNDED: &str = "version = 1
table.grounded.rule = [{ action = 'Action.Move.Jump', blocked_phases = ['InGame'] }]";

#[test]
fn a_jump_that_the_rooms_table_forbids_is_not_predicted() {
    for (table, jumps) in [("default", true), ("grounded", false)] {
        let source = Source::embedded("swarm").unwrap().with_file("tables.toml", GROUNDED);
        let game = Game::load(&source.with_table(table), TickRate::DEFAULT).into_game().unwrap();
        let mut room = Harness::new(World::new(game, 1), CoreConfig::default());
        room.connect(Controller::idle(), Impairment::default());
        room.run(secs(2));
        record(&mut room, 0, |_, _| Input::default().holding(Buttons::JUMP));
        room.run(secs(2));
        let stats = room.peers[0].core.stats();
        assert!(stats.predicted_ticks > 100 && stats.corrections == 0, "{table}: {stats:?}");
        let is_jump = |event: &Event| matches!(event, Event::Jumped { .. });
        assert_eq!(room.count_told(is_jump) > 0, jumps, "{table}");
    }
}
