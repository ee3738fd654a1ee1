use gavel_protocol::{BlockerKind, Buttons, EndReason, Event};
use gavel_sim::defs::{HEALTH, MANA, STAMINA, Verb};
use gavel_testkit::{A, B, Rig};

use crate::game::{duel, kinds};

const WINDUP: u32 = 15;
const RECOVERY: u32 = 15;

#[test]
fn costs_are_paid_at_the_commit_and_not_before() {
    let mut rig = duel();
    rig.ask(A, rig.cast("bolt")).unwrap();
    rig.run(WINDUP - 1);
    assert_eq!((rig.get(A, MANA), rig.get(B, HEALTH)), (100.0, 100.0));
    assert_eq!(rig.states(A), ["Casting"]);
    rig.run(1);
    assert_eq!((rig.get(A, MANA), rig.get(A, STAMINA), rig.get(B, HEALTH)), (70.0, 90.0, 75.0));
    rig.run(RECOVERY);
    assert_eq!(rig.endings(), [EndReason::Completed]);
    assert!(rig.states(A).is_empty());
}

#[test]
fn a_refusal_lists_every_blocker_with_its_terms() {
    let mut rig = duel();
    rig.ask(A, rig.cast("bolt")).unwrap();
    rig.run(WINDUP + RECOVERY);
    rig.set(A, MANA, 12.0);
    rig.apply(A, "stun");
    let refusal = rig.ask(A, rig.cast("bolt")).unwrap_err();
    assert_eq!(kinds(&refusal), [BlockerKind::State, BlockerKind::Cost, BlockerKind::Cooldown]);
    assert_eq!(refusal.blockers[1].terms[0].to_string(), "mana 12, wants 30");
    assert_eq!(refusal.blockers[2].terms[0].have, 104.0 / 60.0);
}

#[test]
fn the_cooldown_runs_from_the_commit() {
    let mut rig = duel();
    rig.ask(A, rig.cast("bolt")).unwrap();
    rig.run(WINDUP + 118);
    assert_eq!(kinds(&rig.ask(A, rig.cast("bolt")).unwrap_err()), [BlockerKind::Cooldown]);
    rig.ask(A, rig.cast("bolt")).unwrap();
}

#[test]
fn a_failed_commit_pays_nothing() {
    let mut rig = duel();
    rig.ask(A, rig.cast("bolt")).unwrap();
    rig.set(A, STAMINA, 5.0);
    rig.run(WINDUP);
    assert_eq!(rig.endings(), [EndReason::CommitFailed]);
    assert_eq!((rig.get(A, MANA), rig.get(A, STAMINA), rig.get(B, HEALTH)), (100.0, 5.0, 100.0));
    assert_eq!(rig.of(A).cooldown_left(rig.rules.abilities().id("bolt").unwrap(), &rig.rules), 0);
}

#[test]
fn overlapping_stuns_at_each_tick_leave_no_lock_and_cost_nothing_in_the_windup() {
    for at in 0..WINDUP + RECOVERY {
        let mut rig = duel();
        rig.ask(A, rig.cast("bolt")).unwrap();
        rig.run(at);
        rig.apply(A, "long_stun");
        rig.run(10);
        rig.apply(A, "stun");
        rig.run(49);
        assert_eq!(rig.endings(), [EndReason::Interrupted], "tick {at}");
        assert_eq!(rig.get(A, MANA), if at < WINDUP { 100.0 } else { 70.0 }, "tick {at}");
        assert_eq!(rig.states(A), ["KnockedDown"], "the shorter stun freed it early, tick {at}");
        rig.run(1);
        assert!(rig.states(A).is_empty(), "tick {at}");
        rig.ask(A, Verb::Fire.intent()).unwrap();
    }
}

#[test]
fn every_way_to_end_passes_the_one_clean_up() {
    let cancel = |rig: &mut Rig| {
        rig.give(A, Verb::CancelAbility.intent().with_subject(rig.cast("ward").subject))
    };
    type Cause = fn(&mut Rig);
    let cases: [(EndReason, Cause); 5] = [
        (EndReason::Cancelled, cancel),
        (EndReason::Died, |rig| rig.set(A, HEALTH, 0.0)),
        (EndReason::PhaseChanged, |rig| rig.set_phase("Cutscene")),
        (EndReason::Disconnected, |rig| rig.next.leaves.push(A)),
        (EndReason::TimedOut, |_| {}),
    ];
    for (reason, cause) in cases {
        let mut rig = duel();
        rig.ask(A, rig.cast("ward")).unwrap();
        cause(&mut rig);
        rig.run(60);
        assert_eq!(rig.endings(), [reason]);
        if reason != EndReason::Disconnected {
            assert!(rig.of(A).activations().is_empty() && !rig.states(A).contains(&"Casting"));
        }
    }
}

#[test]
fn an_aimed_ability_checks_target_sight_and_range_and_can_lose_its_target() {
    let mut rig = duel();
    let hex = rig.cast("hex").with_target(rig.entity(B));
    assert_eq!(kinds(&rig.ask(A, rig.cast("hex")).unwrap_err()), [BlockerKind::Target]);

    rig.put(B, 0.0, -20.4, 0.0);
    let term = rig.ask(A, hex).unwrap_err().blockers[0].terms[0].clone();
    assert_eq!((term.have.round(), term.want), (20.0, 10.0));

    rig.put(A, 20.0, 0.0, 0.0);
    rig.put(B, 20.0, -25.0, 0.0);
    let unseen = rig.ask(A, hex).unwrap_err();
    assert_eq!(kinds(&unseen), [BlockerKind::Sight], "a hidden enemy's distance must not leak");

    rig.put(B, 20.0, 5.0, 0.0);
    rig.ask(A, hex).unwrap();
    rig.put(B, 20.0, -5.0, 0.0);
    rig.run(60);
    assert_eq!(rig.endings(), [EndReason::TargetLost]);
    assert!(rig.of(B).effects().is_empty());
}

#[test]
fn a_cast_takes_the_hands_from_a_reload_and_keeps_them_from_the_trigger() {
    let mut rig = duel();
    rig.ask(A, Verb::Fire.intent()).unwrap();
    rig.ask(A, Verb::Reload.intent()).unwrap();
    rig.ask(A, rig.cast("ward")).unwrap();
    rig.hold(A, 0, Buttons::FIRE);
    rig.run(50);
    assert_eq!(rig.states(A), ["Casting"]);
    assert_eq!(rig.ammo(A), (4, 7));
    assert_eq!(rig.count(|event| matches!(event, Event::Traced { .. })), 1);
}

#[test]
fn an_ability_that_the_class_lacks_is_refused() {
    let mut rig = duel();
    let not_granted = rig.ask(A, rig.cast("shotgun:attack")).unwrap_err();
    assert_eq!(kinds(&not_granted), [BlockerKind::NotOwned]);
    let invented = rig.ask(A, Verb::UseAbility.intent().with_subject(u16::MAX)).unwrap_err();
    assert_eq!(kinds(&invented), [BlockerKind::Unknown]);
}
