//! A client is sent no more than its byte budget, and nothing starves within it.

use gavel_ai::Behavior;
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

const PLAYERS: usize = 40;

#[test]
fn a_small_budget_is_kept_and_every_entity_has_its_turn() {
    for (budget, send_rate) in [(4000, 60), (6000, 60), (4000, 40)] {
        let mut room = Harness::configured("swarm", |config| {
            (config.max_players, config.send_rate) = (PLAYERS, Some(send_rate));
            config.snapshot_budget = budget;
        });
        for seed in 0..PLAYERS {
            let faults = Impairment { delay: ms(20), ..Impairment::default() };
            room.connect(Controller::bot(Behavior::SwarmAim, seed), faults);
        }
        room.run(secs(2));
        let before = room.peers[0].core.stats().payload_bytes;
        for _ in 0..20 {
            room.run(ms(100));
            room.assert_truthful(0);
            let (view, now) = (room.peers[0].core.view().unwrap(), room.server.world().tick());
            assert_eq!(view.entities().len(), PLAYERS);
            assert!(view.dated().all(|(as_of, _)| as_of.until(now) < 45));
        }
        let spent = (room.peers[0].core.stats().payload_bytes - before) as f64 / 2.0;
        assert!((0.9..1.05).contains(&(spent / f64::from(budget))), "{spent} of {budget} B/s");
        let stats = room.stats();
        assert!(stats.overflows + stats.snapshots_over_budget > 0);
        assert_eq!((stats.back_offs, stats.expired_commands), (0, 0));
    }
}
