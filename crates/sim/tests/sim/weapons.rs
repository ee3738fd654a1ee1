use gavel_protocol::{BlockerKind, Buttons, EndReason, Event};
use gavel_sim::defs::Verb;
use gavel_testkit::{A, Rig};

use crate::game::{duel, kinds};

#[test]
fn a_held_trigger_fires_at_the_refire_rate_until_the_magazine_is_empty() {
    let mut rig = duel();
    rig.hold(A, 0, Buttons::FIRE);
    rig.run(60);
    assert_eq!(rig.ammo(A), (3, 7));
    rig.run(1);
    assert_eq!(rig.ammo(A), (2, 7));
    rig.run(300);
    assert_eq!(rig.count(|event| matches!(event, Event::Traced { .. })), 5);
    let [refusal] = rig.refusals()[..] else { panic!("{:?}", rig.refusals()) };
    assert_eq!(kinds(refusal), [BlockerKind::Ammo]);
}

#[test]
fn a_semi_automatic_fires_once_a_pull() {
    let mut rig = duel();
    rig.ask(A, rig.equip("shotgun")).unwrap();
    rig.hold(A, 0, Buttons::FIRE);
    rig.run(200);
    assert_eq!(rig.ammo(A).0, 1);
}

#[test]
fn a_reload_moves_only_what_the_reserve_holds_and_blocks_firing() {
    let mut rig = duel();
    assert_eq!(kinds(&rig.ask(A, Verb::Reload.intent()).unwrap_err()), [BlockerKind::NoEffect]);
    for after in [(5, 2), (2, 0)] {
        rig.hold(A, 0, Buttons::FIRE);
        rig.run(150);
        rig.hold(A, 0, Buttons::NONE);
        rig.ask(A, Verb::Reload.intent()).unwrap();
        assert_eq!(rig.ask(A, Verb::Fire.intent()).unwrap_err().blockers[0].name, "Reloading");
        rig.run(59);
        assert_eq!(rig.ammo(A), after);
    }
    assert_eq!(kinds(&rig.ask(A, Verb::Reload.intent()).unwrap_err()), [BlockerKind::Ammo]);
}

#[test]
fn swapping_away_and_back_gains_no_ammo_and_no_earlier_shot() {
    let mut rig = duel();
    let swap_and_back = |rig: &mut Rig| {
        rig.ask(A, rig.equip("shotgun")).unwrap();
        rig.ask(A, rig.equip("rifle")).unwrap();
    };
    rig.ask(A, Verb::Fire.intent()).unwrap();
    swap_and_back(&mut rig);
    assert_eq!(kinds(&rig.ask(A, Verb::Fire.intent()).unwrap_err()), [BlockerKind::Cooldown]);

    rig.ask(A, Verb::Reload.intent()).unwrap();
    rig.run(55);
    swap_and_back(&mut rig);
    rig.run(120);
    assert_eq!(rig.ammo(A), (4, 7));
    assert_eq!(rig.endings(), [EndReason::Unequipped, EndReason::Unequipped]);
}
