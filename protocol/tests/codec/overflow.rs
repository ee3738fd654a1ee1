//! A view that does not fit in one datagram.

use gavel_client_sim::link::Impairment;
use gavel_protocol::{
    Angle, EntityId,
    snapshot::{SharedDeltas, View},
};

use crate::{
    link::{Link, TICK, outgoing},
    scene::Scene,
};

const SMALL: usize = 500;

fn distant() -> Impairment {
    Impairment {
        delay: 4 * TICK,
        jitter: 2 * TICK,
        loss: 0.1,
        duplicates: 0.1,
        ..Impairment::default()
    }
}

fn ages(view: &View) -> impl Iterator<Item = (EntityId, u32)> {
    view.dated().map(|(as_of, entity)| (entity.id, as_of.until(view.tick())))
}

/// Over a link that loses nothing, the order of sending alone decides how old an entity gets.
#[test]
fn every_entity_has_its_turn_while_it_never_fits() {
    let faults = Impairment { delay: 4 * TICK, ..Impairment::default() };
    let (mut scene, mut link) = (Scene::new(1, 200), Link::new(1, faults, SMALL));
    for step in 0..160 {
        scene.stir(1.0);
        let sent = link.tick(&scene);
        assert!(!sent.complete && sent.deferred > 0);
        let shown = link.shown();
        let in_each = ages(&shown).filter(|&(_, age)| age == 0).count();
        let oldest = ages(&shown).map(|(_, age)| age as usize).max().unwrap_or(0);
        assert!(oldest * in_each < 3 * 200, "{oldest} ticks old at step {step}, {in_each} a tick");
        assert!(step < 30 || shown.entities().len() == 200);
    }
}

#[test]
fn nothing_lingers_while_it_never_fits() {
    let (mut scene, mut link) = (Scene::new(1, 200), Link::new(1, distant(), SMALL));
    let mut last_seen = std::collections::BTreeMap::new();
    for _ in 0..160 {
        scene.churn();
        scene.stir(0.8);
        last_seen.extend(scene.entities.keys().map(|&id| (id, scene.tick)));
        assert!(!link.tick(&scene).complete);
        let shown = link.shown();
        for entity in shown.entities() {
            assert!(last_seen[&entity.id].has_reached(shown.tick()), "{} lingers", entity.id);
        }
    }
    assert!(link.shown().entities().len() > 100);
}

#[test]
fn a_large_still_world_arrives_and_then_costs_nothing() {
    let (mut scene, mut link) = (Scene::new(2, 200), Link::new(2, distant(), 1100));
    for _ in 0..200 {
        scene.coast();
        link.tick(&scene);
    }
    assert!(link.shown().is_complete());
    assert!(link.datagram.len() < 16);
}

#[test]
fn a_view_far_too_large_is_not_encoded_whole_until_it_may_fit() {
    let (mut scene, mut link) = (Scene::new(2, 200), Link::new(2, Impairment::default(), SMALL));
    let tries = [SMALL, SMALL, SMALL, usize::MAX, usize::MAX].map(|max_bytes| {
        scene.stir(1.0);
        let (view, mut shared) = (scene.view(), SharedDeltas::default());
        let next = outgoing(&view, &[], max_bytes);
        let sent = link.sender.encode(&next, &mut shared, &mut Vec::new()).unwrap();
        (shared.clear(), sent.deferred == 0, sent.complete)
    });
    let (unfit, untried) = ((1, false, false), (0, false, false));
    assert_eq!(tries, [unfit, untried, untried, (0, true, false), (1, true, true)]);
}

#[test]
fn a_crowd_that_fits_only_whole_is_whole_again_after_one_small_snapshot() {
    let (mut scene, mut link) = (Scene::new(2, 750), Link::new(2, Impairment::default(), 1 << 20));
    link.tick(&scene);
    let whole = (0..14).map(|step| {
        link.max_bytes = if step == 1 { 70 } else { 840 };
        scene.entities.values_mut().for_each(|it| it.yaw = Angle::from_steps(it.yaw.steps() + 1));
        scene
            .entities
            .values_mut()
            .for_each(|it| it.pitch = Angle::from_steps(it.pitch.steps() + 1));
        scene.coast();
        link.tick(&scene).complete
    });
    let whole: Vec<_> = whole.collect();
    assert_eq!([whole[0], whole[1], whole[2], whole[13]], [true, false, false, true], "{whole:?}");
}

#[test]
fn weightier_entities_are_fresher() {
    let (mut scene, mut link) = (Scene::new(3, 200), Link::new(3, Impairment::default(), SMALL));
    link.weight = |entity| if entity.id.0 % 10 == 0 { 20 } else { 1 };
    for _ in 0..80 {
        scene.stir(1.0);
        link.tick(&scene);
    }
    let shown = link.shown();
    let oldest =
        |heavy| ages(&shown).filter(|(id, _)| (id.0 % 10 == 0) == heavy).map(|it| it.1).max();
    assert_eq!(shown.entities().len(), 200);
    assert!(oldest(true) <= Some(1) && oldest(false) > Some(3));
}

#[test]
fn removals_go_first_even_when_they_alone_overflow() {
    let (mut scene, mut link) = (Scene::new(4, 600), Link::new(4, Impairment::default(), 1 << 20));
    link.tick(&scene);
    scene.entities.retain(|id, _| id.0 % 6 == 0);
    link.max_bytes = 70;
    let counts = [(); 4].map(|()| {
        scene.stir(1.0);
        link.tick(&scene);
        link.shown().entities().len()
    });
    assert!(counts[0] > counts[1] && counts[1] > counts[2], "{counts:?}");
    assert_eq!(counts[3], scene.entities.len());
}

#[test]
fn a_datagram_too_small_for_anything_is_not_sent() {
    let (scene, mut link) = (Scene::new(5, 3), Link::new(5, Impairment::default(), SMALL));
    let view = scene.view();
    let next = outgoing(&view, &scene.owner_state, 20);
    assert_eq!(link.sender.encode(&next, &mut SharedDeltas::default(), &mut Vec::new()), None);
    assert_eq!(link.sender.remembered(), 0);
}
