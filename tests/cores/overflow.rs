//! The visible world is larger than a datagram.

use gavel_ai::Behavior;
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

#[test]
fn nothing_starves_when_datagrams_shrink_and_all_is_fresh_when_they_grow() {
    let mut room = Harness::configured("swarm", |config| config.max_players = 40);
    for seed in 0..40 {
        room.connect(
            Controller::bot(Behavior::SwarmAim, seed),
            Impairment { delay: ms(30), ..Impairment::default() },
        );
    }
    room.run(secs(1));
    let overflows = room.stats().overflows;
    room.link(0).max_datagram = 80;
    room.run(ms(100));
    for _ in 0..50 {
        room.run(ms(20));
        room.assert_truthful(0);
        let view = room.peers[0].core.view().unwrap();
        assert!(!view.is_complete());
        assert_eq!(view.entities().len(), 40);
        assert!(view.dated().all(|(as_of, _)| as_of.until(view.tick()) < 30));
    }
    assert!(room.stats().overflows - overflows >= 60 && room.stats().deferred_changes > 0);

    room.link(0).max_datagram = 1200;
    room.run(ms(100));
    (0..40).for_each(|index| room.assert_in_step(index));
}
