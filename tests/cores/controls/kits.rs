//! Held and bound abilities, recoil and pets, from the keys to the view model.

use super::*;

const KIT: &str = r#"
    ability.hop = { button = "jump", step = [{ target = "self", outcomes = [{ impulse = { up = 1 } }] }] }
    ability.drain = { hold = 0.5, step = [{ target = "self", outcomes = [{ drain = "mana", amount = "held * 40" }] }] }
    ability.call = { step = [{ target = "self", outcomes = [{ spawn = "guard_dog", at = { ahead = 2 } }] }] }
    class.guard_dog = { playable = false, attributes = { health = 9, max_health = 9 } }

    [weapon.kicker]
    slot = "big_gun"
    trigger = "automatic"
    refire = 0.1
    recoil = [{ up = 2 }, { up = 2 }]
    bloom = 1
    max_bloom = 2
    step = [{ target = "ray", range = 50, spread = 1, outcomes = [{ damage = 1 }] }]

    [class.tester]
    abilities = ["hop", "drain", "call"]
    weapons = ["kicker"]
    attributes = { health = 100, max_health = 100, mana = 50, max_mana = 50, mana_regen = 0 }
"#;

impl Player {
    fn tester() -> Self {
        Self::of_class("tester", "return {}", "", KIT)
    }

    fn hold(&mut self, control: &str) {
        let intent =
            self.controls.borrow_mut().press(control, &self.room.peers[0].core, self.frame());
        self.give(intent);
    }

    fn mana(&self) -> f32 {
        self.frame().hud.bars.iter().find(|it| it.key == "mana").unwrap().value.round()
    }
}

#[test]
fn a_held_ability_goes_off_when_its_key_comes_up_and_a_bound_one_takes_no_digit() {
    let mut player = Player::tester();
    let controls: Vec<_> =
        player.frame().hud.abilities.iter().map(|it| it.control.unwrap()).collect();
    assert_eq!(controls, ["jump", "ability_1", "ability_2"]);
    player.hold("ability_1");
    assert_eq!((&player.hud()["arms"]["charge"], player.mana()), (&json!(1.0), 50.0));
    let intent = player.controls.borrow_mut().release("ability_1");
    player.give(intent);
    assert_eq!((&player.hud()["arms"]["charge"], player.mana()), (&Value::Null, 30.0));

    // Losing the focus cancels it.
    player.hold("ability_1");
    let intents = player.controls.borrow_mut().release_all();
    player.give(intents.first().copied());
    assert_eq!((&player.hud()["arms"]["charge"], player.mana()), (&Value::Null, 30.0));

    // Once something else has ended it, there is nothing to let go of.
    player.hold("ability_1");
    let held = player.frame().hud.abilities[1].ability;
    player.give(Some(Verb::CancelAbility.intent().with_subject(held.0)));
    assert_eq!(player.controls.borrow_mut().release("ability_1"), None);
}

#[test]
fn firing_kicks_the_camera_and_opens_the_spread_but_leaves_the_aim() {
    let mut player = Player::tester();
    let seen = |it: &Player| {
        let pitch = it.frame().camera.unwrap().pitch.radians().to_degrees();
        (pitch, it.hud()["arms"]["spread"].as_f64().unwrap())
    };
    player.hold("fire");
    player.wait();
    let (pitch, spread) = seen(&player);
    assert!(pitch > 1.9 && spread > 2.0, "{pitch} {spread}");
    player.controls.borrow_mut().release("fire");
    player.wait();
    assert_eq!(seen(&player), (0.0, 1.0));
}

#[test]
fn a_pet_is_named_after_its_owner() {
    let mut player = Player::tester();
    player.strike("ability_2");
    let core = &player.room.peers[0].core;
    let model = ViewModel::new(core, player.frame().clone()).unwrap();
    let pet = model.entities().into_iter().find(|it| !it.own).unwrap();
    assert_eq!((pet.name.as_str(), pet.ally), ("ann's guard dog", true));
}

#[test]
fn a_stalled_connection_does_not_loose_a_drawn_bow() {
    let archer = r#"
        weapon.longbow = { slot = "big_gun", hold = 0.5, refire = 0.5, step = [{ target = "ray", range = 50, outcomes = [{ damage = 1 }] }] }
        class.archer = { weapons = ["longbow"], attributes = { health = 100, max_health = 100 } }"#;
    let mut player = Player::of_class("archer", "return {}", "", archer);
    let shots = |it: &Player| it.room.count_told(|it| matches!(it, Event::Traced { .. }));
    player.hold("fire");
    player.wait();
    player.room.link(0).set_blackout(true);
    player.room.run(ms(1000));
    player.room.link(0).set_blackout(false);
    player.wait();
    assert_eq!(shots(&player), 0);
    player.controls.borrow_mut().release("fire");
    player.wait();
    assert_eq!(shots(&player), 1);
}
