//! Private state and answers go to their owner alone.

use gavel_protocol::{Buttons, Event, Input};
use gavel_testkit::{Controller, Harness, ms};

#[test]
fn each_client_has_its_own_character_and_its_own_answers() {
    let mut room = Harness::of("arena");
    let watcher = room.join(Controller::idle());
    let actor = room.join(Controller::Hold(Input::default().holding(Buttons::FIRE)));
    let given = [(); 3].map(|()| room.peers[actor].give("Action.Move.Jump"));
    room.run(ms(500));

    let mut state = Vec::new();
    for peer in &room.peers {
        room.server.world().owner_state(peer.core.player().unwrap(), &mut state);
        let truth = gavel_sim::Character::from_bytes(&state, peer.core.rules().unwrap()).unwrap();
        assert_eq!(peer.core.character(), Some(&truth));
    }
    assert_eq!(room.peers[actor].answered(), given);
    let answer = |event: &Event| matches!(event, Event::Accepted { .. } | Event::Refused { .. });
    assert_eq!(room.peers[watcher].count(answer), 0);
    assert!(room.peers[watcher].count(|event| matches!(event, Event::Traced { .. })) > 0);
}

#[test]
fn what_changes_only_in_private_costs_another_no_bytes() {
    let bytes_for_watcher = [0, 30].map(|refused_intents| {
        let mut room = Harness::of("arena");
        let [watcher, actor] = [(); 2].map(|()| room.join(Controller::idle()));
        // The magazine is full.
        (0..refused_intents).for_each(|_| _ = room.peers[actor].give("Action.Weapon.Reload"));
        room.run(ms(500));
        assert_eq!(room.peers[actor].answered().len(), refused_intents);
        room.peers[watcher].core.stats().payload_bytes
    });
    assert_eq!(bytes_for_watcher[0], bytes_for_watcher[1]);
}
