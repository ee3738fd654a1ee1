//! Views are rebuilt exactly, cheaply, and whatever the link does.

use std::sync::Arc;

use gavel_client_sim::link::Impairment;
use gavel_protocol::{
    EffectId, Epoch, StateId, Tick,
    snapshot::{
        HISTORY, NeverSent, SharedDeltas, SnapshotError, SnapshotReceiver, SnapshotSender, View,
    },
};
use glam::IVec3;
use proptest::{collection::vec, prelude::*};

use crate::{
    link::{Link, TICK, outgoing},
    scene::Scene,
    seeded,
};

const ROOMY: usize = 1 << 16;

/// A scene, and a perfect link over which the client has it all.
fn settled(entities: u32) -> (Scene, Link) {
    let (scene, mut link) = (Scene::new(1, entities), Link::new(1, Impairment::default(), ROOMY));
    link.tick(&scene);
    (scene, link)
}

/// The scene's next snapshot, undelivered.
fn next_datagram(scene: &Scene, link: &mut Link) -> Vec<u8> {
    let (view, mut datagram) = (scene.view(), Vec::new());
    let next = outgoing(&view, &scene.owner_state, ROOMY);
    link.sender.encode(&next, &mut SharedDeltas::default(), &mut datagram).unwrap();
    datagram
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn faults_then_calm_converge(
        seed: u64,
        entities in 0..80_u32,
        max_bytes in prop_oneof![350..700_usize, Just(ROOMY)],
        (delay, jitter, loss) in (0..6_u32, 0..6_u32, 0.0..0.6),
        blackout in prop_oneof![3 => 0..20_usize, 1 => Just(HISTORY + 10)],
        (glances, steps) in (prop_oneof![Just(0.0), 0.5..1.0], 1..300),
    ) {
        let faults = Impairment { delay: delay * TICK, jitter: jitter * TICK, loss, duplicates: 0.2, ..Impairment::default() };
        let (mut scene, mut link) = (Scene::new(seed, entities), Link::new(seed, faults, max_bytes));
        for step in 0..100 + blackout {
            let dark = (50..50 + blackout).contains(&step);
            link.impairment = if dark { Impairment { loss: 1.0, ..Impairment::default() } } else { faults };
            scene.churn();
            scene.glance(glances, steps);
            scene.stir(0.2);
            link.tick(&scene);
            prop_assert!(link.sender.remembered() <= HISTORY);
        }
        link.impairment = Impairment::default();
        for _ in 0..40 {
            scene.coast();
            link.tick(&scene);
        }
        let (shown, wanted) = (link.shown(), scene.view());
        prop_assert_eq!(shown.entities(), wanted.entities());
        prop_assert!(shown.is_complete());
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn damaged_and_random_bytes_never_pass_for_the_true_view(
        damage in vec((any::<usize>(), any::<u8>()), 1..4),
        junk in vec(any::<u8>(), 0..60),
        glances in prop_oneof![Just(0.0), Just(1.0)],
    ) {
        let (mut scene, mut link) = settled(6);
        scene.glance(glances, 3);
        scene.churn();
        scene.stir(0.5);
        let mut datagram = next_datagram(&scene, &mut link);
        let stamp_and_junk = [&datagram[..3], &junk].concat();
        let length = datagram.len();
        damage.iter().for_each(|&(at, byte)| datagram[at % length] ^= byte);
        for bytes in [datagram, stamp_and_junk, junk] {
            let before = link.shown();
            match link.receiver.receive(&bytes) {
                Ok(Some(applied)) if applied.checked => {
                    let (shown, wanted) = (link.shown(), scene.view());
                    prop_assert_eq!(shown.entities(), wanted.entities());
                }
                Ok(Some(_)) => {}
                Ok(None) | Err(_) => prop_assert!(Arc::ptr_eq(&before, &link.shown())),
            }
        }
    }
}

#[test]
fn sets_of_any_size_arrive_and_take_under_270_bytes_each() {
    let (mut scene, mut link) = settled(1);
    for step in [2047, 1, 15, 16, 2, 500, 1] {
        let entity = scene.entities.values_mut().next().unwrap();
        entity.states = (0..2048).step_by(step).map(StateId).collect();
        entity.effects = (0..2048).rev().step_by(step).map(EffectId).collect();
        scene.coast();
        assert!(link.tick(&scene).complete && link.datagram.len() < 2 * 270 + 20);
        assert_eq!(link.shown().entities(), scene.view().entities());
    }
}

#[test]
fn every_truncation_is_refused() {
    for glances in [0.0, 1.0] {
        let (mut scene, mut link) = settled(20);
        scene.churn();
        scene.glance(glances, 10);
        scene.stir(0.5);
        let datagram = next_datagram(&scene, &mut link);
        for length in 0..datagram.len() {
            let result = link.receiver.receive(&datagram[..length]);
            assert!(matches!(result, Err(SnapshotError::Malformed(_))), "{length}: {result:?}");
        }
        assert!(link.receiver.receive(&datagram).unwrap().is_some());
        assert_eq!(link.receiver.receive(&datagram), Ok(None), "a duplicate is merely stale");
    }
}

#[test]
fn a_crowd_that_looks_round_costs_under_a_bit_more_than_each_angle_tells() {
    for steps in [3, 40, 500] {
        let (mut scene, mut link) = settled(400);
        scene.glance(1.0, steps);
        scene.coast();
        link.tick(&scene);
        let bits_each = link.datagram.len() as f64 * 8.0 / 800.0;
        assert!(bits_each < f64::from(2 * steps + 1).log2() + 1.0, "{steps}: {bits_each}");
    }
}

#[test]
fn a_few_who_look_round_cost_nothing_for_the_rest() {
    let (mut scene, mut link) = settled(400);
    scene.glance(0.05, 40);
    scene.coast();
    link.tick(&scene);
    assert!(link.datagram.len() < 400 / 4, "{}", link.datagram.len());
}

#[test]
fn steady_motion_costs_the_same_for_any_number_of_entities() {
    let sizes = [0, 500].map(|entities| {
        let (mut scene, mut link) = settled(entities);
        (0..5).for_each(|_| scene.coast());
        link.tick(&scene);
        link.datagram.len()
    });
    assert_eq!(sizes[0], sizes[1]);
    assert!(sizes[0] <= 7, "{sizes:?}");
}

#[test]
fn a_turn_some_ticks_ago_costs_no_more_than_its_velocity() {
    let sizes = [1, 3].map(|ticks_ago| {
        let (mut scene, mut link) = settled(40);
        for tick in (1..=3).rev() {
            for entity in scene.entities.values_mut().filter(|_| tick == ticks_ago) {
                entity.velocity = entity.velocity.wrapping_add(IVec3::new(30, 0, -25));
            }
            scene.coast();
        }
        link.tick(&scene);
        link.datagram.len()
    });
    assert!(sizes.iter().all(|&size| size < 40 * 4), "{sizes:?}");
}

#[test]
fn clients_with_one_baseline_and_view_share_an_encoding() {
    let mut scene = Scene::new(1, 10);
    let mut senders = [(); 5].map(|()| SnapshotSender::new(Epoch::default()));
    let (mut shared, mut datagram) = (SharedDeltas::default(), Vec::new());
    let mut encodings = Vec::new();
    for _ in 0..3 {
        scene.stir(0.5);
        let view = scene.view();
        for (index, sender) in senders.iter_mut().enumerate() {
            sender.encode(&outgoing(&view, &[index as u8], ROOMY), &mut shared, &mut datagram);
            if index > 0 {
                sender.acknowledge(Some(view.tick())).unwrap();
            }
        }
        encodings.push(shared.clear());
    }
    assert_eq!(encodings, [1, 2, 2]);
}

#[test]
fn a_wrong_baseline_is_caught_and_replaced() {
    let (mut scene, mut link) = (Scene::new(1, 10), Link::new(1, Impairment::default(), ROOMY));
    let mut wrong = Scene::new(1, 10);
    wrong.entities.values_mut().for_each(|entity| entity.health ^= 1);
    let planted = next_datagram(&wrong, &mut Link::new(1, Impairment::default(), ROOMY));
    link.receiver.receive(&planted).unwrap();
    next_datagram(&scene, &mut link);
    link.sender.acknowledge(link.receiver.ack()).unwrap();

    scene.coast();
    let datagram = next_datagram(&scene, &mut link);
    assert_eq!(link.receiver.receive(&datagram), Err(SnapshotError::Mismatch));
    for _ in 0..2 {
        scene.coast();
        link.tick(&scene);
    }
    assert_eq!(link.shown().entities(), scene.view().entities());
}

#[test]
fn an_acknowledgement_must_name_a_snapshot_that_was_sent() {
    let mut sender = SnapshotSender::new(Epoch::default());
    assert_eq!(sender.acknowledge(Some(Tick(0))), Err(NeverSent));
    for tick in [10, 12, 14] {
        let view = Arc::new(View::new(Tick(tick), Vec::new()));
        sender.encode(&outgoing(&view, &[], ROOMY), &mut SharedDeltas::default(), &mut Vec::new());
    }
    let answers = [11, 15, 12, 10].map(|tick| sender.acknowledge(Some(Tick(tick))));
    assert_eq!(answers, [Err(NeverSent), Err(NeverSent), Ok(()), Ok(())]);
    assert_eq!(sender.baseline(), Some(Tick(12)));
}

#[test]
fn a_snapshot_of_another_epoch_is_ignored() {
    let (_, link) = settled(3);
    assert_eq!(SnapshotReceiver::new(Epoch::from(4)).receive(&link.datagram), Ok(None));
}
