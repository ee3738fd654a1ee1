//! A client steps the character that a server sends it.

use gavel_protocol::{Buttons, Command, Input};
use gavel_sim::{Character, Surroundings, defs::Verb};
use gavel_testkit::A;

use crate::game::duel;

#[test]
fn a_damaged_character_is_refused_or_can_be_stepped() {
    let mut rig = duel();
    rig.apply(A, "poison");
    rig.give(A, rig.cast("bolt"));
    rig.run(2);
    rig.apply(A, "kneeling");
    rig.run(1);
    let (rules, mut bytes) = (rig.world.game().rules(), Vec::new());
    rig.world.owner_state(A, &mut bytes);
    let (mut refused, mut stepped) = (0, 0);
    for (index, value) in (0..bytes.len()).flat_map(|at| [1, 0x7f, 0x80, 0xff].map(|it| (at, it))) {
        let mut damaged = bytes.clone();
        damaged[index] = value;
        let Ok(mut me) = Character::from_bytes(&damaged, rules) else {
            refused += 1;
            continue;
        };
        let known = (rig.world.room_state(), rig.world.player_state(A).unwrap());
        let around = Surroundings::new(rules, rig.world.status().phase, A, &[], known);
        for verb in [Verb::Throw, Verb::Reload, Verb::Fire, Verb::Cycle] {
            let input = Input::default().moving(127, 0).holding(Buttons::FIRE | Buttons::BLOCK);
            let mut command = Command::new(me.clock().next(), me.life(), input);
            command.intents.push(verb.intent());
            command.intents[0].life = command.life;
            me.predict(&command, around, Some(&mut drop));
            me.view(Some(A), rules);
        }
        stepped += 1;
    }
    assert!(refused > 0 && stepped > 0);
}
