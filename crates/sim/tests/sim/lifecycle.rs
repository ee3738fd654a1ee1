//! Charges, channels, tags and triggers.

use gavel_protocol::{BlockerKind, Buttons, EndReason, EntityKind};
use gavel_sim::defs::{HEALTH, MANA, Verb};
use gavel_testkit::{A, B, Rig};

use crate::{game::kinds, kit::Kit};

fn refusal(rig: &mut Rig, ability: &str) -> Vec<BlockerKind> {
    kinds(&rig.ask(A, rig.cast(ability)).unwrap_err())
}

#[test]
fn charges_come_back_one_at_a_time() {
    let mut rig = Kit::ability("cooldown = 1\ncharges = 2", "").duel();
    let charges =
        |rig: &Rig| rig.of(A).charges(rig.rules.abilities().id("it").unwrap(), &rig.rules);
    rig.must(A, "it");
    rig.must(A, "it");
    assert_eq!(refusal(&mut rig, "it"), [BlockerKind::Cooldown]);
    for (ticks, expected) in [(57, 0), (1, 1), (59, 1), (1, 2), (99, 2)] {
        rig.run(ticks);
        assert_eq!(charges(&rig), expected);
    }
}

#[test]
fn a_group_shares_the_cooldown_of_whichever_was_used() {
    let abilities = r#"[ability]
        long = { cooldown = 2, cooldown_group = "g" }
        short = { cooldown = 1, cooldown_group = "g" }
        alone = { cooldown = 1 }"#;
    let mut rig = Kit::new(abilities).abilities(&["long", "short", "alone"]).duel();
    rig.must(A, "long");
    rig.must(A, "alone");
    rig.run(117);
    assert_eq!(refusal(&mut rig, "short"), [BlockerKind::Cooldown]);
    rig.must(A, "short");
    rig.run(59);
    rig.must(A, "long");
}

#[test]
fn a_channel_pays_for_each_later_pulse_and_stops_when_it_cannot() {
    let body = r#"cost = { mana = 10 }
        pulse_cost = { mana = 20 }
        channel = 1
        interval = 0.5
        step = [{ target = "ray", range = 9, outcomes = [{ damage = 10 }] }]"#;
    let mut rig = Kit::ability(body, "").duel();
    for (mana, left, health) in [(100.0, 50.0, 70.0), (45.0, 15.0, 50.0)] {
        rig.set(A, MANA, mana);
        rig.must(A, "it");
        rig.run(70);
        assert_eq!((rig.get(A, MANA), rig.health(B)), (left, health));
        assert!(rig.of(A).activations().is_empty());
    }
}

#[test]
fn a_cost_in_health_never_kills() {
    let mut rig = Kit::ability("cost = { health = 50 }", "").duel();
    rig.must(A, "it");
    assert_eq!((refusal(&mut rig, "it"), rig.health(A)), (vec![BlockerKind::Cost], 50.0));
}

#[test]
fn tags_block_cancel_and_interrupt() {
    let definitions = r#"tags = ["Song", "Song.Loud", "Mute"]
        effect.mute = { duration = 1, tags = ["Mute"] }
        [ability]
        sing = { timeout = 9, tags = ["Song.Loud"], blocked_by = ["Mute", "Song"] }
        hum = { blocked_by = ["Song"] }
        hush = { cancels = ["Song"] }"#;
    let mut rig = Kit::new(definitions).abilities(&["sing", "hum", "hush"]).duel();
    rig.must(A, "sing");
    assert_eq!(refusal(&mut rig, "hum"), [BlockerKind::Tag]);
    rig.must(A, "hush");
    assert_eq!(rig.endings(), [EndReason::Cancelled, EndReason::Completed]);
    rig.must(A, "hum");
    rig.must(A, "sing");
    rig.affect(A, &["mute"]);
    assert_eq!(rig.endings().last(), Some(&EndReason::Interrupted));
    assert_eq!(refusal(&mut rig, "sing"), [BlockerKind::Tag]);
}

#[test]
fn a_tag_that_an_ability_also_holds_interrupts_it_only_when_something_else_grants_it() {
    let definitions = r#"tags = ["Status", "Status.Focus", "Status.Daze"]
        effect.daze = { duration = 1, tags = ["Status.Daze"] }"#;
    let body = "timeout = 9\ntags = ['Status.Focus']\nblocked_by = ['Status']";
    let mut rig = Kit::ability(body, definitions).duel();
    rig.must(A, "it");
    rig.run(5);
    assert_eq!(rig.endings(), []);
    rig.affect(A, &["daze"]);
    assert_eq!(rig.endings(), [EndReason::Interrupted]);
}

/// Both have an ability that costs 10 mana, and drains 1 from the other party.
fn triggered(trigger: &str) -> Rig {
    let body = format!(
        r#"trigger = "{trigger}"
        cost = {{ mana = 10 }}
        step = [{{ target = "character", outcomes = [{{ drain = "mana", amount = 1 }}] }}]"#
    );
    Kit::ability(&body, "").set("weapon.rifle", "guard = { share = 0.5 }").duel()
}

fn mana(rig: &Rig) -> (f32, f32) {
    (rig.get(A, MANA), rig.get(B, MANA))
}

#[test]
fn each_trigger_of_a_fight_starts_for_the_right_one_and_names_the_other() {
    // After a shot, a blocked shot, and a lethal shot, each by A.
    let cases = [
        ("damaged", [(99.0, 90.0), (98.0, 80.0), (98.0, 80.0)]),
        ("dealt_damage", [(90.0, 99.0), (80.0, 98.0), (70.0, 97.0)]),
        ("blocked", [(100.0, 100.0), (99.0, 90.0), (99.0, 90.0)]),
        ("killed", [(100.0, 100.0), (100.0, 100.0), (90.0, 99.0)]),
        ("died", [(100.0, 100.0), (100.0, 100.0), (99.0, 90.0)]),
    ];
    for (trigger, expected) in cases {
        let mut rig = triggered(trigger);
        let found = [(Buttons::NONE, false), (Buttons::BLOCK, false), (Buttons::NONE, true)].map(
            |(buttons, lethal)| {
                rig.hold(B, 0, buttons);
                if lethal {
                    rig.affect(B, &[]);
                    let before = rig.get(B, MANA);
                    rig.set(B, HEALTH, 5.0);
                    rig.run(1);
                    rig.set(B, MANA, before);
                }
                rig.run(30);
                rig.must(A, Verb::Fire);
                mana(&rig)
            },
        );
        assert_eq!(found, expected, "{trigger}");
    }
}

#[test]
fn landing_and_collecting_are_triggers_and_no_intent_starts_a_triggered_ability() {
    let mut rig = triggered("landed");
    assert_eq!(refusal(&mut rig, "it"), [BlockerKind::Unavailable]);
    rig.must(A, Verb::Jump);
    assert_eq!(mana(&rig), (100.0, 100.0));
    rig.run(60);
    assert_eq!(mana(&rig), (90.0, 100.0));

    let mut rig = triggered("collected");
    rig.lay_pickup("ammo", 0.0, 0.0);
    rig.run(5);
    assert_eq!(mana(&rig), (90.0, 100.0));
}

#[test]
fn a_passive_goes_off_once_a_life_or_as_often_as_its_cooldown_allows() {
    let body = r#"trigger = "passive"
        step = [{ target = "area", radius = 1, affects = ["self"], outcomes = [{ damage = 1 }] }]"#;
    let mut rig = Kit::ability(body, "").duel();
    rig.run(200);
    assert_eq!((rig.health(A), rig.health(B)), (99.0, 99.0));
    rig.kill(A);
    rig.run(200);
    assert_eq!(rig.health(A), 99.0);

    let mut rig = Kit::ability(&format!("cooldown = 1\n{body}"), "").duel();
    rig.run(200);
    assert_eq!(rig.health(A), 96.0);
}

#[test]
fn thorns_that_answer_each_other_stop_at_their_cooldown() {
    let body = r#"trigger = "damaged"
        cooldown = 1
        step = [{ target = "character", outcomes = [{ damage = 5 }] }]"#;
    let mut rig = Kit::ability(body, "").duel();
    rig.must(A, Verb::Fire);
    assert_eq!((rig.health(A), rig.health(B)), (95.0, 75.0));
}

#[test]
fn the_briefest_area_left_by_a_death_still_pulses() {
    let body = r#"trigger = "died"
        step = [{ target = "self", outcomes = [{ area = "flash" }] }]"#;
    let flash = "area.flash = { radius = 9, duration = 0.01, outcomes = [{ damage = 7 }] }";
    let mut rig = Kit::ability(body, flash).duel();
    rig.kill(A);
    rig.run(5);
    assert_eq!((rig.health(B), rig.all(EntityKind::Area).len()), (93.0, 0));
}

#[test]
fn recovery_follows_a_channel_that_is_cancelled_or_times_out() {
    for (cancels, reason) in [(true, EndReason::Cancelled), (false, EndReason::TimedOut)] {
        let mut rig =
            Kit::new("ability.it = { timeout = 1, recovery = 0.5 }").abilities(&["it"]).duel();
        rig.must(A, "it");
        if cancels {
            rig.ask(A, Verb::CancelAbility.intent().with_subject(rig.cast("it").subject)).unwrap();
        } else {
            rig.run(60);
        }
        rig.run(28);
        assert_eq!(refusal(&mut rig, "it"), [BlockerKind::Busy]);
        rig.run(1);
        assert_eq!(rig.endings(), [reason]);
    }
}
