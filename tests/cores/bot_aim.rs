//! Bots hit as well on a bad link as on a perfect one. Run with `--nocapture` for the figures.

use gavel_ai::Behavior;
use gavel_client_sim::ClientConfig;
use gavel_protocol::{Cause, Event};
use gavel_testkit::{Controller, Impairment, secs};

use crate::range::{bad_link, range, strafer};

/// It has no ability to take its mind off shooting.
const MARKSMAN: &str = r#"
[class.marksman]
weapons = ["laser"]
attributes = { health = 1e6, max_health = 1e6, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }
"#;

/// The shots that a bot fires at a strafing target, and the share of them that hit.
fn marksmanship(faults: Impairment) -> (usize, f64) {
    let (mut shots, mut hits) = (0, 0);
    for seed in 0..3 {
        let mut room = range(MARKSMAN);
        room.link_seed = seed * 2;
        let mut config = ClientConfig::new("marksman");
        config.class = Some("marksman".to_owned());
        room.connect_as(config.clone(), Controller::bot(Behavior::Fight, seed as usize), faults);
        room.connect_as(config, strafer(seed), Impairment::default());
        room.run(secs(40));
        shots += room.count_told(|it| matches!(it, Event::Traced { .. }));
        hits += room.count_told(|it| matches!(it, Event::Damaged { cause: Cause::Weapon(_), .. }));
    }
    (shots, hits as f64 / shots as f64)
}

#[test]
fn a_bot_hits_a_strafing_target_as_often_at_150_ms_as_at_0() {
    let (near, far) = (marksmanship(Impairment::default()), marksmanship(bad_link()));
    println!("shots and share that hit: {near:.3?} at 0 ms, {far:.3?} at 150 ms");
    assert!(near.0 > 300 && near.1 > 0.3);
    assert!(far.0 as f64 > near.0 as f64 * 0.9 && far.1 > near.1 - 0.05);
}
