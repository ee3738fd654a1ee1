//! A game pays nothing for what it does not use.

use gavel_protocol::Buttons;
use gavel_sim::Source;
use gavel_testkit::{A, Rig, load};

use crate::{data::faults, game::FLOOR};

fn game(class: &str) -> Source {
    let manifest =
        format!("version = 1\nname = 'it'\nmode.kind = 'deathmatch'\n[class.it]\n{class}");
    let source = Source::embedded("swarm").unwrap().with_file("game.toml", manifest);
    source.with_file("level.toml", FLOOR)
}

#[test]
fn a_pool_and_its_maximum_stand_in_for_each_other() {
    for (given, expected) in [
        ("health = 70", [70.0, 70.0, 0.0, 0.0]),
        ("max_health = 70, mana = 5", [70.0, 70.0, 5.0, 5.0]),
        ("health = 20, max_health = 70, max_mana = 5", [20.0, 70.0, 5.0, 5.0]),
    ] {
        let source = game(&format!("attributes = {{ {given} }}"));
        assert_eq!(faults(&source), [""; 0]);
        let rig = Rig::duel_in(&source);
        assert_eq!(
            ["health", "max_health", "mana", "max_mana"].map(|it| rig.value(A, it)),
            expected
        );
    }
}

#[test]
fn a_game_with_its_own_attributes_need_declare_no_built_in_one() {
    let with_luck =
        |given| game(given).with_file("attributes.toml", "version = 1\nattribute.luck = {}");
    let rig = Rig::duel_in(&with_luck("attributes = { health = 70, luck = 3 }"));
    assert_eq!(["max_health", "speed", "luck"].map(|it| rig.value(A, it)), [70.0, 1.0, 3.0]);
    let [fault] = &faults(&with_luck("attributes.health = 70"))[..] else { panic!() };
    assert!(fault.contains("lacks the attribute \"luck\""), "{fault}");
}

#[test]
fn a_class_without_stamina_sprints_and_one_whose_stamina_is_nothing_cannot() {
    for (given, sprints) in [("health = 70", true), ("health = 70, stamina = 0", false)] {
        let mut rig = Rig::duel_in(&game(&format!("attributes = {{ {given} }}")));
        rig.hold(A, 127, Buttons::SPRINT);
        rig.run(5);
        assert_eq!(rig.states(A).contains(&"Sprinting"), sprints, "{given}");
    }
    let [fault] = &faults(&game("attributes.health = 1\nmovement.vault_cost = 3"))[..] else {
        panic!()
    };
    assert!(fault.contains("warning: `vault_cost` does nothing"), "{fault}");
}

#[test]
fn a_feature_brings_its_texts_once_it_is_used() {
    let keys = |more: &str| -> Vec<String> {
        let game = load(&game(&format!("attributes.health = 1\n{more}")));
        game.texts().into_iter().map(|text| text.key).collect()
    };
    let without = keys("");
    let is_of_a_menu =
        |key: &&String| ["Pause", "Settings", "Photo"].iter().any(|it| key.contains(it));
    assert_eq!(without.iter().find(is_of_a_menu), None);
    for (more, brought) in [
        ("attributes.mana = 1", "attribute.mana_regen.name"),
        ("[item.key]", "rule.Action.Inventory.Open.reason"),
        ("[item.key]", "state.InInventory.name"),
        ("[loose.box]\nweight = 1", "state.Carrying.name"),
        ("[loose.box]\nweight = 1", "refusal.weight"),
        ("[prop.bin]\nat = [9, 0, 9]\nhide = true", "action.Action.Hide.Peek.name"),
        ("[prop.bin]\nat = [9, 0, 9]\nhide = true", "prompt.unhide"),
        ("[loose.box]\nweight = 1", "prompt.lift"),
        ("[item.key]", "prompt.take"),
        ("[item.key]", "action.Action.Settings.Change.name"),
        ("[menus]", "state.InPauseMenu.name"),
        ("[menus]", "action.Action.PhotoMode.Enter.name"),
        ("[effect.trip]\noutcomes = [{ enter = 'KnockedDown' }]", "state.KnockedDown.name"),
    ] {
        let brought = brought.to_owned();
        assert!(keys(more).contains(&brought) && !without.contains(&brought), "{brought}");
    }
}

#[test]
fn a_game_with_menu_states_of_its_own_lists_their_texts() {
    let arena = Source::embedded("arena").unwrap();
    let source =
        game("attributes.health = 1").with_file("states.toml", arena.file("states.toml").unwrap());
    assert!(load(&source).texts().iter().any(|text| text.key == "state.InPauseMenu.name"));
}
