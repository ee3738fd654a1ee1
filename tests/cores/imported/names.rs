//! What props are called.

use super::*;

fn door(keys: &str, x: i32) -> String {
    entity("func_door", keys, &block([x, 0, 0], [x + 8, 64, 64], "wood"))
}

/// The names of the props, and the warnings.
fn names(game: &str, things: &[String]) -> (String, Vec<String>) {
    let game = arena().with_file("mine.toml", format!("version = 1\n{game}"));
    let imported = import_into(game, map("", things)).unwrap();
    let names = Vec::from_iter(load(&imported).rules().props().names()).join(" ");
    (names, imported.warnings.into_iter().map(|it| it.message).collect())
}

#[test]
fn a_targetname_is_its_props_name_whatever_else_the_map_has() {
    let things = [
        door("", 0),
        door("targetname=Vault Door", 100),
        door("targetname=gate", 200),
        door("targetname=gate", 300),
        door("targetname=gate_2", 400),
        door("targetname=void", 500),
        door("targetname=côté.001", 600),
        entity("trigger_relay", "targetname=door", ""),
    ];
    let wanted = "door_2 door_2_field Vault_Door gate gate_3 gate_2 void côté.001 door void_2";
    assert_eq!(names("", &things), (wanted.to_owned(), vec![]));
    assert!(names("", &things[1..]).0.starts_with("Vault_Door gate "));
}

#[test]
fn a_game_that_uses_a_numbered_name_or_has_the_given_one_still_loads() {
    let things =
        [door("targetname=vault", 0), door("targetname=lamp", 100), door("targetname=exit", 200)];
    let game = "# Not door_4.\n[prop.lamp]\nat = [9, 0, 9]\nrequires = '?@door_2:Open'";
    let (names, warnings) = names(game, &things);
    assert_eq!(names, "lamp door_2 lamp_2 exit void");
    assert!(warnings[0].contains("Write \"vault\" there") && warnings[1].contains("prop \"lamp\""));
}
