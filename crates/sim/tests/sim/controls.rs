use gavel_protocol::{ActionId, BlockerKind, Buttons, Event, Intent};
use gavel_sim::defs::{HEALTH, STAMINA, Verb};
use gavel_testkit::{A, B, Rig};

use crate::game::{duel, edited, kinds, source};

fn settled_speed(rig: &mut Rig, right: i8, buttons: Buttons) -> f32 {
    rig.controls.insert(A, rig.controls[&A].moving(127, right).holding(buttons));
    rig.run(20);
    (rig.of(A).velocity().length() * 10.0).round() / 10.0
}

#[test]
fn each_gait_has_its_speed_and_its_state_and_a_diagonal_is_no_faster() {
    let mut rig = duel();
    for (right, buttons, speed, states) in [
        (0, Buttons::NONE, 5.0, &["Walking"][..]),
        (-128, Buttons::NONE, 5.0, &["Walking"]),
        (0, Buttons::SPRINT, 7.5, &["Sprinting"]),
        (0, Buttons::CROUCH | Buttons::SPRINT, 2.5, &["Walking", "Crouching"]),
        (0, Buttons::AIM, 3.0, &["Walking", "Aiming"]),
    ] {
        assert_eq!(settled_speed(&mut rig, right, buttons), speed);
        assert_eq!(rig.states(A), states);
    }
}

#[test]
fn a_held_control_is_refused_once_and_acts_when_the_blocker_goes() {
    let mut rig = duel();
    let start = rig.of(A).position();
    rig.apply(A, "stun");
    rig.hold(A, 127, Buttons::NONE);
    rig.run(29);
    assert_eq!(rig.of(A).position(), start);
    let [refusal] = rig.refusals()[..] else { panic!("{:?}", rig.refusals()) };
    assert_eq!((&*refusal.action, &*refusal.blockers[0].name), ("Action.Move.Walk", "KnockedDown"));
    rig.run(10);
    assert!(rig.of(A).position().z < start.z);
}

#[test]
fn a_sprint_ends_when_a_blocker_arrives() {
    let mut rig = duel();
    assert_eq!(settled_speed(&mut rig, 0, Buttons::SPRINT), 7.5);
    rig.set(A, HEALTH, 29.0);
    assert_eq!(settled_speed(&mut rig, 0, Buttons::SPRINT), 5.0);
    assert_eq!(rig.refusals()[0].blockers[0].name, "Injured");
}

#[test]
fn sprinting_stops_above_zero_and_only_a_hard_drain_exhausts() {
    let mut rig = duel();
    rig.hold(A, 127, Buttons::SPRINT);
    for _ in 0..900 {
        rig.run(1);
        assert!(rig.get(A, STAMINA) > 0.0 && !rig.states(A).contains(&"Exhausted"));
    }
    assert_eq!(kinds(rig.refusals()[0]), [BlockerKind::Cost]);

    rig.set(A, STAMINA, 0.0);
    rig.run(1);
    while rig.get(A, STAMINA) < 25.0 {
        assert_eq!(rig.states(A), ["Exhausted"]);
        rig.run(1);
    }
    assert!(!rig.states(A).contains(&"Exhausted"));
}

#[test]
fn one_press_is_one_jump_and_its_landing_is_known() {
    let mut rig = duel();
    rig.hold(A, 0, Buttons::JUMP);
    rig.run(5);
    assert_eq!(rig.states(A), ["Airborne"]);
    assert_eq!(kinds(&rig.ask(A, Verb::Jump.intent()).unwrap_err()), [BlockerKind::Footing]);
    rig.run(120);
    assert!(rig.of(A).is_grounded());
    assert_eq!(rig.count(|event| matches!(event, Event::Jumped { .. })), 1);
    assert_eq!(rig.count(|event| matches!(event, Event::Landed { .. })), 1);
    rig.ask(A, Verb::Jump.intent()).unwrap();
    assert!(!rig.of(A).is_grounded());
}

#[test]
fn nobody_stands_up_under_a_low_ceiling() {
    let mut rig = duel();
    rig.put(A, -20.0, 7.0, 0.0);
    rig.hold(A, 127, Buttons::CROUCH);
    rig.run(120);
    rig.hold(A, 127, Buttons::NONE);
    rig.run(30);
    assert!(rig.of(A).is_crouched());
    rig.run(200);
    assert!(!rig.of(A).is_crouched());
}

#[test]
fn every_action_without_mechanics_is_refused_as_unavailable_and_changes_nothing() {
    let (mut rig, mut twin) = (duel(), duel());
    let rules = rig.rules.clone();
    let without = rules.actions().iter().filter(|(id, _)| !rules.has_mechanics(*id));
    for name in without.map(|(id, _)| rules.actions().name(id)) {
        let refusal = rig.ask(A, rig.action(name)).unwrap_err();
        assert!(kinds(&refusal).contains(&BlockerKind::Unavailable), "{name}");
        // Any intent shows that its player is not idle.
        twin.ask(A, Intent::new(ActionId(u16::MAX))).unwrap_err();
        assert_eq!(rig.world.hash(), twin.world.hash(), "{name}");
    }
    let invented = rig.ask(A, Intent::new(ActionId(rules.actions().len() as u16))).unwrap_err();
    assert_eq!(kinds(&invented), [BlockerKind::Unknown]);
}

#[test]
fn an_exit_removes_only_its_own_state_and_death_clears_every_layer() {
    let mut rig = duel();
    for player in [A, B] {
        rig.apply(player, "kneeling");
        rig.apply(player, "long_stun");
    }
    rig.run(1);
    assert_eq!(rig.states(A).len(), 2);
    rig.ask(A, rig.action("Action.Move.StopCrawling")).unwrap();
    assert_eq!(rig.states(A), ["KnockedDown"]);
    rig.kill(B);
    rig.ask(B, rig.action("Action.Move.StopCrawling")).unwrap_err();
    assert_eq!(rig.states(B), ["Dead"]);
}

#[test]
fn the_transition_delay_limits_only_entries_by_choice() {
    let arena = gavel_sim::Source::embedded("arena").unwrap();
    let states =
        edited(arena.file("states.toml").unwrap(), "transition_delay = 0", "transition_delay = 1");
    let mut rig = Rig::duel_in(&source().with_file("states.toml", states));
    rig.hold(A, 0, Buttons::CROUCH);
    rig.run(1);
    rig.hold(A, 0, Buttons::AIM);
    rig.run(1);
    assert!(rig.states(A).is_empty(), "leaving is free, and entering must wait");
    assert_eq!(kinds(rig.refusals()[0]), [BlockerKind::Cooldown]);
    rig.apply(A, "stun");
    rig.run(1);
    assert_eq!(rig.states(A), ["KnockedDown"]);
    rig.run(58);
    assert_eq!(rig.states(A), ["Aiming"]);
}
