//! What repeats does so as often as its data says, at every tick rate.

use gavel_protocol::{Buttons, Command, Event, TickRate};
use gavel_sim::{Character, Game, Surroundings, defs::Verb};
use gavel_testkit::{A, Rig, assert_near};

use crate::kit::Kit;

const RATES: [u32; 4] = [10, 25, 60, 128];
const RAY: &str = r#"step = [{ target = "ray", range = 1, outcomes = [{ damage = 1 }] }]"#;

fn at_rate(kit: &Kit, hz: u32) -> Rig {
    let game = Game::load(&kit.source(), TickRate::try_from(hz).unwrap()).into_game().unwrap();
    let mut rig = Rig::playing(game, 1, &[A]);
    rig.put(A, 0.0, 0.0, 0.0);
    rig.run(1);
    rig
}

fn gun(keys: &str) -> Kit {
    Kit::new(&format!("[weapon.it]\nslot = \"gun\"\n{keys}\n{RAY}")).weapons(&["it"])
}

fn traces(rig: &Rig) -> usize {
    rig.count(|event| matches!(event, Event::Traced { .. }))
}

#[test]
fn a_fire_rate_holds_on_average() {
    let cases = [(0.076, ""), (0.09, "recovery = 0.09"), (0.13, "windup = 0.13"), (0.03, "")];
    for (refire, more) in cases {
        let kit = gun(&format!("trigger = \"automatic\"\nrefire = {refire}\n{more}"));
        for hz in RATES {
            let mut rig = at_rate(&kit, hz);
            rig.hold(A, 0, Buttons::FIRE);
            rig.run(4 * hz);
            assert_near(traces(&rig) as f32, 4.0 / refire, 1.7);
        }
    }
}

#[test]
fn the_hands_stay_busy_between_shots_and_a_client_predicts_each() {
    let mut rig = at_rate(&gun("trigger = \"automatic\"\nrefire = 0.076"), 60);
    rig.hold(A, 0, Buttons::FIRE);
    rig.run(7);
    let mut bytes = Vec::new();
    rig.world.owner_state(A, &mut bytes);
    let mut predicted = Character::from_bytes(&bytes, &rig.rules).unwrap();
    for _ in 0..60 {
        let command = Command::new(predicted.clock().next(), predicted.life(), rig.controls[&A]);
        let known = (rig.world.room_state(), rig.world.player_state(A).unwrap());
        let around = Surroundings::new(&rig.rules, rig.world.status().phase, A, &[], known);
        predicted.predict(&command, around, None);
        rig.run(1);
        assert!(predicted.agrees_with(rig.of(A), &rig.rules));
        assert!(rig.states(A).contains(&"FiringFirearm"));
    }
}

#[test]
fn a_burst_and_a_channel_have_as_many_pulses_at_every_rate() {
    let burst = gun("trigger = \"burst\"\nrefire = 1\nburst = 4\nburst_interval = 0.05");
    for hz in RATES {
        let mut rig = at_rate(&burst, hz);
        rig.must(A, Verb::Fire);
        rig.run(hz / 5);
        assert_eq!(traces(&rig), 4, "at {hz} Hz");
        for (channel, interval, pulses) in [(1.0, 0.07, 15), (1.0, 0.34, 3), (0.5, 0.167, 4)] {
            let keys = format!("channel = {channel}\ninterval = {interval}\n{RAY}");
            let mut rig = at_rate(&Kit::ability(&keys, ""), hz);
            rig.must(A, "it");
            rig.run(hz + 2);
            assert_eq!(traces(&rig), pulses, "every {interval} s at {hz} Hz");
        }
    }
}

#[test]
fn damage_over_time_adds_up_to_the_same_at_every_rate() {
    let hurt = "outcomes = [{ damage = 1 }]";
    let things = format!(
        "effect.dot = {{ duration = 2, period = 0.04, {hurt} }}
        area.fire = {{ radius = 2, duration = 2, period = 0.125, {hurt} }}"
    );
    let step = r#"step = [{ target = "self", outcomes = [{ apply = "dot" }, { area = "fire" }] }]"#;
    let kit = Kit::ability(step, &things.replace("radius", "affects = [\"self\"], radius"));
    for hz in RATES {
        let mut rig = at_rate(&kit, hz);
        rig.must(A, "it");
        rig.run(2 * hz + 5);
        assert_eq!(rig.health(A), 100.0 - 50.0 - 16.0, "at {hz} Hz");
    }
}

#[test]
fn an_aura_and_a_repeating_touch_keep_their_rates() {
    let pad = r#"prop.pad = { at = [0, 0, 0], solid = false, touch = { repeat = 0.07, outcomes = [{ damage = 1 }] } }"#;
    let kit = Kit::ability(&format!("trigger = \"passive\"\ncooldown = 0.14\n{RAY}"), pad);
    for hz in RATES {
        let mut rig = at_rate(&kit, hz);
        let (health, before) = (rig.health(A), traces(&rig));
        rig.run(4 * hz);
        assert_near((traces(&rig) - before) as f32, 4.0 / 0.14, 1.0);
        assert_near(health - rig.health(A), 4.0 / 0.07, 1.0);
    }
}
