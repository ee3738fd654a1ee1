//! Held and bound abilities, spread, and where things were hit.

use std::ffi::CStr;

use gavel_server::Server;
use glam::Vec3;

use super::support::*;
use crate::{
    constants::*,
    control::*,
    values::*,
    view::{getters::*, hud::*},
};

const KIT: &str = r#"version = 1
    cues = ["ping"]
    projectile.dart = { speed = "10 + 20 * held", step = [{ target = "character", outcomes = [{ damage = 1 }] }] }
    ability.dart = { hold = 0.5, step = [{ target = "projectile", projectile = "dart" }] }
    ability.ping = { button = "aim", step = [{ target = "self", outcomes = [{ cue = "ping", size = 6 }] }] }

    [weapon.sprayer]
    slot = "big_gun"
    trigger = "automatic"
    refire = 0.1
    bloom = 1
    max_bloom = 2
    step = [{ target = "ray", range = 50, spread = 1, outcomes = [{ damage = 1 }] }]

    [class.tester]
    abilities = ["dart", "ping"]
    weapons = ["sprayer"]
    attributes = { health = 100, max_health = 100 }
"#;

fn tester() -> (Server, Player) {
    let server = serve(coop("[{ at = [0, 0, 8] }]", "").with_file("kit.toml", KIT));
    let mut player = connect(&server, |it| it.class_name = c"tester".as_ptr()).1;
    player.until(|it| it.frame.pawn != 0);
    (server, player)
}

fn ability(player: &Player, name: &CStr) -> GavelAbility {
    let id = player.id(GAVEL_TABLE_ABILITIES, name);
    player.all(gavel_get_ability).into_iter().find(|it| it.ability == id).unwrap()
}

#[track_caller]
fn assert_near(found: GavelVec3, wanted: Vec3) {
    let found = Vec3::new(found.x, found.y, found.z);
    assert!(found.distance(wanted) < 0.5, "{found}");
}

#[test]
fn a_held_ability_charges_until_it_is_released() {
    let (_server, mut player) = tester();
    let dart = ability(&player, c"dart");
    assert_eq!((dart.holds, dart.button, dart.charge), (1, 0, -1.0));
    let start = intent(c"Action.Ability.Use", dart.ability);
    player.act(start);
    player.until(|it| it.get(gavel_get_hud).charge == 1.0);
    assert_eq!(ability(&player, c"dart").charge, 1.0);

    let release = GavelIntent { detail: GAVEL_DETAIL_RELEASE, ..start };
    // SAFETY: the struct is whole.
    ok(unsafe { gavel_give_intent(player.client(), &release, None) });
    let launch = player.event(|it| it.kind == GAVEL_EVENT_LAUNCHED);
    assert_eq!(launch.amount, 20.0);
    assert_near(launch.position, Vec3::new(0.0, 1.6, 8.0));
    assert_near(launch.direction, Vec3::NEG_Z);
    assert_eq!(player.get(gavel_get_hud).charge, -1.0);
}

#[test]
fn a_shot_and_a_cue_have_their_place_apart_from_their_direction() {
    let (_server, mut player) = tester();
    let spread = |it: &Player| it.get(gavel_get_hud).spread.to_degrees().round();
    assert_eq!(spread(&player), 1.0);
    (player.input.pitch, player.input.buttons) = (-1.5, GAVEL_BUTTON_FIRE);
    let shot = player.event(|it| it.kind == GAVEL_EVENT_TRACED && it.end.y < 0.1);
    assert_eq!(string(shot.surface), "level");
    assert_near(shot.position, Vec3::new(0.0, 1.6, 8.0));
    assert_near(shot.direction, Vec3::Y);
    player.until(|it| spread(it) == 3.0);

    player.input.buttons = ability(&player, c"ping").button;
    assert_eq!(player.input.buttons, GAVEL_BUTTON_AIM);
    let cue = player.event(|it| it.kind == GAVEL_EVENT_CUE);
    assert_eq!((cue.extent, cue.by_entity), (6.0, player.frame.pawn));
    assert_near(cue.position, Vec3::new(0.0, 0.9, 8.0));
    assert_near(cue.direction, Vec3::NEG_Y);
}
