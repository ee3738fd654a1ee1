//! What a player holds, is owed or has set off when it leaves.

use crate::runner::passes_in;

const GAME: &str = r#"item = { key = { key_item = true }, card = {}, coin = {} }
prop.chest = { at = [0, 0, -1.5], use = { when = ":Shut", play = "Open" }, state = { Shut = {}, Open = { duration = 0.5, outcomes = [{ give = "key" }, { give = "coin" }] } } }
prop.gate = { at = [9, 0, -9], use = { requires = "item.card", outcomes = [{ end_match = "win" }] } }
cutscene.gift = { shot = [{ duration = 0.5 }], outcomes = [{ give = "key" }] }
projectile.bomb = { speed = 0, fuse = 0.5, strikes = [], step = [{ target = "self", outcomes = [{ end_match = "win" }] }] }
effect.doom = { duration = 3, period = 3, outcomes = [{ damage = 500 }] }
ability.pray.step = [{ target = "self", outcomes = [{ cutscene = "gift" }] }]
ability.loot.step = [{ target = "self", outcomes = [{ give = "card" }, { give = "coin" }] }]
ability.plant.step = [{ target = "projectile", projectile = "bomb" }]
ability.curse.step = [{ target = "area", radius = 6, outcomes = [{ apply = "doom" }] }]
ability.heal.step = [{ target = "area", radius = 6, outcomes = [{ restore = "health", amount = 1 }] }]
[class.user]
abilities = ["pray", "loot", "plant", "curse", "heal"]
attributes = { health = 100, max_health = 100, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }"#;

const CAST: &str = r#"cast.ann = { class = "user", team = "red" }
cast.amy = { class = "user", team = "red", at = [-15, 0, 0] }
cast.bob = { class = "user", team = "blue", at = [5, 0, 0] }
cast.ben = { class = "user", team = "blue", at = [-15, 0, -15] }"#;

/// `ann` does `deed`, and soon `going` happens. Then `check` must hold.
#[track_caller]
fn after(deed: &str, going: &str, check: &str) {
    let steps =
        format!(r#"{{ who = "ann", {deed} }}, {{ time = 0.2, {going} }}, {{ time = 1, {check} }}"#);
    passes_in(GAME, CAST, &steps);
}

const ANN_LEAVES: &str = r#"who = "ann", leave = true"#;

#[test]
fn a_key_item_on_its_way_to_a_leaver_is_left_for_the_others() {
    let check = "expect = { dropped = { key = 1, coin = 0 } }";
    after(r#"interact = "chest""#, ANN_LEAVES, check);
    after(r#"interact = "chest""#, r#"who = "ann", do = "spectate""#, check);
    after(r#"use = "pray""#, ANN_LEAVES, check);
}

#[test]
fn a_leaver_drops_an_item_that_a_prop_requires() {
    after(r#"use = "loot""#, ANN_LEAVES, "expect = { dropped = { card = 1, coin = 0 } }");
}

#[test]
fn a_leaver_s_projectile_still_wins_the_match_for_its_team() {
    after(r#"use = "plant""#, ANN_LEAVES, r#"who = "amy", expect = { result = "won" }"#);
}

#[test]
fn leaving_before_an_enemy_s_effect_does_damage_denies_no_kill() {
    let going = r#"who = "bob", leave = true"#;
    after(r#"use = "curse""#, going, r#"who = "ann", expect = { kills = 1 }"#);
    after(r#"use = "heal""#, going, r#"who = "ann", expect = { kills = 0 }"#);
}

#[test]
fn a_key_is_not_left_in_a_prop_that_hurts() {
    let game = format!(
        "{GAME}\n[prop.fire]\nat = [0, 0, 9]\nsize = [4, 2, 4]\nsolid = false
        touch = {{ repeat = 0.5, outcomes = [{{ damage = 1 }}] }}"
    );
    let steps = r#"{ who = "ann", use = "loot" }, { time = 0.2, who = "ann", teleport = [0, 0, 9] },
        { time = 0.5, who = "ann", leave = true }, { time = 0.6, who = "amy", teleport = [0, 0, 0] },
        { time = 1, who = "amy", expect = { items = { card = 1 } } }"#;
    passes_in(&game, CAST, steps);
}
