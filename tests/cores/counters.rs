//! Ticks, entity ids and intent numbers start near their limits, and play goes on.

use gavel_protocol::{EntityId, Tick};
use gavel_server::core::CoreConfig;
use gavel_sim::World;
use gavel_testkit::{Controller, Harness, Impairment, game, ms, secs};

#[test]
fn play_crosses_every_wrap() {
    for limit in [u32::MAX, i32::MAX as u32] {
        let world = World::starting_at(game("swarm", 60), 1, Tick(limit - 40), EntityId(limit - 1));
        let mut room = Harness::new(world, CoreConfig::default());
        for _ in 0..4 {
            room.connect(
                Controller::Circle,
                Impairment { delay: ms(30), duplicates: 0.2, ..Impairment::default() },
            );
        }
        room.run(ms(300));
        let mut given = Vec::new();
        for _ in 0..60 {
            given.push(room.peers[0].give("Action.Move.Jump"));
            room.run(ms(20));
        }
        room.run(secs(1));

        assert!(room.server.world().tick().has_reached(Tick(limit).after(60)));
        assert!(given[0] > given[59], "the intent numbers wrapped");
        assert_eq!(room.peers[0].answered(), given);
        assert_eq!((room.stats().late_commands, room.stats().malformed), (0, 0));
        for index in 0..4 {
            room.assert_in_step(index);
            assert_eq!(room.input_lag(index), 0);
        }
    }
}
