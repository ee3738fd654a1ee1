//! Plain entities in data: outcomes, scenario keys and load errors.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

const MODEL: &str = r#"
variable.hits = { type = "integer", on = "entity" }
entity.rubble = { lifetime = 1 }
entity.shield = { size = [2, 2, 2], blocks = ["shots"], lifetime = 1 }
projectile.rock = { speed = 30, step = [{ target = "character", outcomes = [{ damage = 15 }] }] }

[entity.core]
size = [2, 3, 0.4]
health = 40
blocks = ["bodies", "shots"]
on_destroyed = [{ spawn = "rubble" }, { area = "fire" }]

[entity.crown]
size = [2, 3, 0.4]
health = 1
on_destroyed = [{ end_match = "win" }]

[class.builder]
abilities = ["build", "guard", "hurl", "blast"]
weapons = ["rifle"]
attributes = { health = 99, max_health = 99, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }

[ability]
build.step = [{ target = "point", range = 2, outcomes = [{ spawn = "core" }] }]
guard.step = [{ target = "self", outcomes = [{ spawn = "shield", attached = true }] }]
hurl.step = [{ target = "projectile", projectile = "rock" }]
blast.step = [{ target = "area", radius = 9, outcomes = [{ damage = 5 }, { var = "hits", add = 1 }] }]
"#;

fn builders(steps: &str) {
    plays(MODEL, &DUEL.replace("mage", "builder"), steps);
}

#[test]
fn a_wall_that_is_built_takes_rays_projectiles_and_blasts_until_it_is_destroyed() {
    builders(
        r#"{ who = "bob", look = "ann", use = "build" },
        { wait = 0.5, who = "ann", use = "hurl", expect = { entities = { core = 1 } } },
        { wait = 0.5, who = "ann", use = "blast" },
        { wait = 0.5, who = "bob", use = "blast" },
        { wait = 0.5, event = "variable_changed", variable = "hits", count = 1 },
        { event = "destroyed", count = 0 },
        { who = "ann", do = "fire" },
        { wait = 0.1, event = "destroyed", entity = "core", by = "ann", count = 1 },
        { who = "bob", expect = { health = 99, entities = { core = 0, rubble = 1 }, areas = { fire = 1 } } },
        { wait = 1, expect = { entities = { rubble = 0 } } }"#,
    );
}

#[test]
fn an_attached_shield_goes_with_its_bearer_for_its_lifetime() {
    builders(
        r#"{ who = "bob", use = "guard" },
        { wait = 0.1, who = "bob", teleport = [6, 0, 0] },
        { wait = 0.5, who = "ann", do = "fire" },
        { wait = 0.1, who = "bob", expect = { health = 99 } },
        { wait = 0.5, who = "ann", do = "fire" },
        { wait = 0.1, who = "bob", expect = { health = 79 } }"#,
    );
}

#[test]
fn whoever_destroys_one_wins_by_its_outcome() {
    builders(
        r#"{ place = { entity = "crown", team = "red", at = [0, 0, -2] } },
        { wait = 0.1, who = "ann", do = "fire" },
        { wait = 0.1, expect = { entities = { crown = 1 } } },
        { who = "bob", look = "ann", do = "fire" },
        { wait = 0.1, expect = { result = "won" } }"#,
    );
}

#[test]
fn each_fault_is_named() {
    for (text, message) in [
        ("entity.it.size = [1, 0, 1]", "must be from 0.05"),
        ("entity.it.blocks = ['shot']", r#"did you mean "shots"?"#),
        ("entity.it.on_destroyed = [{ spawn = 'it' }]", "is never destroyed"),
        ("effect.it.outcomes = [{ spawn = 'it' }]", "unknown entity"),
        (
            "entity.it = {}\nability.it.step = [{ target = 'point', outcomes = [{ spawn = 'it', attached = true }] }]",
            "a point takes only",
        ),
    ] {
        is_fault(text, message);
    }
}
