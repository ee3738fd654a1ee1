use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use gavel_protocol::{Angle, Buttons, Event, Input};
use gavel_testkit::{Controller, Impairment, secs};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{duel_in, source};
use crate::range::{bad_link, cast};

const CLUTTER: &str = "
    { min = [-12, 0, -12], max = [-6, 5, -8] }, { min = [5, 0, 4], max = [9, 0.3, 12] },
    { min = [8, 0, -14], max = [8.1, 9, -2] }, { min = [-15, 4, 5], max = [-3, 4.5, 15] },
";

/// Runs about, and uses `ability` by its key or by the jump button. Gives its uses, the corrections
/// and the ticks. A teleport that was predicted wrongly counts as a correction.
fn play(ability: &'static str, link: Impairment) -> (usize, u64, u64) {
    // It is tough enough for any fall, as no client predicts a death.
    let class = format!(
        "[class.mover]\nabilities = ['{ability}']\nattributes = {{ health = 9000, max_fuel = 100 }}"
    );
    let mut room = duel_in(&source((CLUTTER, ""), &class), ["mover", "engineer"], link);
    let (mut rng, mut input) = (Pcg32::seed_from_u64(7), Input::default());
    let first_predicted = Rc::new(RefCell::new(BTreeMap::new()));
    let kept = Rc::clone(&first_predicted);
    room.peers[0].controller = Controller::render(move |_, client| {
        let me = client.predicted().unwrap();
        kept.borrow_mut().entry(me.clock().0).or_insert((me.warps(), me.position()));
        let (intent, rules) = (cast(client, ability), client.rules().unwrap());
        let id = rules.abilities().id(ability).unwrap();
        let wants = rules.abilities()[id].button.is_none() && me.is_ready(id, rules);
        if rng.random_ratio(1, 30) {
            let [yaw, pitch] =
                [rng.random_range(-3.0..3.0), rng.random_range(-0.1..0.7)].map(Angle::from_radians);
            let jump = if input.buttons == Buttons::NONE { Buttons::JUMP } else { Buttons::NONE };
            input = Input::looking(yaw, pitch).moving(127, rng.random()).holding(jump);
        } else if wants && rng.random_ratio(1, 30) {
            client.give_intent(intent).unwrap();
        }
        input
    });
    let (before, me) = (room.peers[0].core.stats(), room.peers[0].core.player().unwrap());
    let (before, mut warps, mut wrong) = ((before.corrections, before.predicted_ticks), 0, 0);
    room.watch(secs(45), |room| {
        let it = room.server.world().character(me).unwrap();
        if std::mem::replace(&mut warps, it.warps()) != it.warps() {
            let predicted = first_predicted.borrow().get(&it.clock().0).copied();
            wrong += u64::from(predicted.is_some_and(|was| was != (it.warps(), it.position())));
        }
    });
    let id = room.server.world().game().rules().abilities().id(ability).unwrap();
    let uses = room
        .count_told(|it| matches!(*it, Event::AbilityCommitted { ability, .. } if ability == id));
    let after = room.peers[0].core.stats();
    (uses, after.corrections - before.0 + wrong, after.predicted_ticks - before.1)
}

fn is_predicted(ability: &'static str) {
    let (uses, clean, ticks) = play(ability, Impairment::default());
    let (bad_uses, bad, bad_ticks) = play(ability, bad_link());
    println!(
        "{ability}: {clean} corrections in {ticks} ticks and {uses} uses when clean; {bad} in {bad_ticks} and {bad_uses} when bad"
    );
    assert!(uses.min(bad_uses) >= 3 && ticks.min(bad_ticks) > 2500);
    assert!(clean == 0 && bad * 100 < bad_ticks);
}

#[test]
fn a_grapple_is_predicted() {
    is_predicted("grapple");
}

#[test]
fn a_blink_is_predicted() {
    is_predicted("blink");
}

#[test]
fn a_rewind_is_predicted() {
    is_predicted("rewind");
}

#[test]
fn a_double_jump_is_predicted() {
    is_predicted("double_jump");
}

#[test]
fn a_jetpack_is_predicted() {
    is_predicted("jetpack");
}
