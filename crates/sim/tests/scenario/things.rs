//! The edges of the inventory, of carrying and of the menus. The shipped scenarios have the rest.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

const THINGS: &str = r#"
equipment_slots = ["head", "body"]
inventory.slots = 3
item.pill = { stack = 9, use = { outcomes = [{ restore = "health", amount = 10 }] } }
item.brew = { use = { windup = 1, outcomes = [{ restore = "health", amount = 10 }] } }
item.cap = { equip = { slot = "head", effects = ["giant"] } }
item.coat = { equip = { slot = "body", effects = ["giant"] } }
item.key = { key_item = true }
effect.robbed = { outcomes = [{ take = "brew" }, { take = "cap" }] }
effect.stunned = { duration = 1, states = ["Casting"] }
effect.shielded = { endless = true, ends_on_attack = true }
loose.rock = { weight = 1, requires = "mana >= 50", outcomes = [{ damage = 10 }] }
"#;

#[test]
fn one_item_is_one_use_however_many_share_its_tick() {
    plays(
        THINGS,
        DUEL,
        r#"{ who = "ann", give = { pill = 1 }, set = { health = 50 } },
        { wait = 0.1, who = "ann", do = "Action.Consumable.Use", item = "pill" },
        { who = "ann", do = "Action.Consumable.Use", item = "pill" },
        { wait = 0.1, who = "ann", expect = { health = 60, items = { pill = 0 } } }"#,
    );
}

#[test]
fn an_item_that_is_taken_away_is_neither_used_nor_worn() {
    plays(
        THINGS,
        DUEL,
        r#"{ who = "ann", give = { brew = 1, cap = 1 }, set = { health = 50 } },
        { who = "ann", do = "Action.Inventory.Equip", item = "cap" },
        { who = "ann", do = "Action.Consumable.Use", item = "brew", expect = { max_health = 200 } },
        { wait = 0.5, who = "ann", apply = "robbed" },
        { wait = 1, who = "ann", expect = { health = 50, max_health = 100, wears = { cap = false } } },
        { event = "ability_ended", reason = "commit_failed" }"#,
    );
}

#[test]
fn an_effect_of_two_worn_items_ends_with_the_second() {
    plays(
        THINGS,
        DUEL,
        r#"{ who = "ann", give = { cap = 1, coat = 1 }, do = "Action.Inventory.Equip", item = "cap" },
        { who = "ann", do = "Action.Inventory.Equip", item = "coat" },
        { who = "ann", do = "Action.Inventory.Unequip", item = "cap", expect = { max_health = 200 } },
        { who = "ann", do = "Action.Inventory.Unequip", item = "coat", expect = { max_health = 100 } }"#,
    );
}

#[test]
fn a_refused_consumable_leaves_the_inventory_open() {
    plays(
        THINGS,
        DUEL,
        r#"{ who = "ann", give = { pill = 1 }, do = "Action.Inventory.Open" },
        { who = "ann", do = "Action.Inventory.UseItem", item = "pill", refused = "no_effect" },
        { who = "ann", expect = { states = ["InInventory"], items = { pill = 1 } } }"#,
    );
}

#[test]
fn wild_numbers_are_refused_or_bounded() {
    plays(
        THINGS,
        DUEL,
        r#"{ who = "ann", give = { pill = 65535, key = 5 }, do = "Action.Inventory.Open" },
        { who = "ann", expect = { items = { pill = 27, key = 1 }, dropped = { key = 0 } } },
        { who = "ann", do = "Action.Inventory.Discard", subject = 65535, refused = "unknown" },
        { who = "ann", do = "Action.Inventory.Equip", subject = 65535, refused = "unknown" },
        { who = "ann", do = "Action.Inventory.Unequip", subject = 65535, refused = "unknown" },
        { who = "ann", do = "Action.Inventory.UseItem", subject = 65535, refused = "unknown" },
        { who = "ann", do = "Action.Inventory.Discard", item = "pill", expect = { items = { pill = 18 } } },
        { who = "ann", do = "Action.Inventory.Discard", item = "pill", detail = 4294967295 },
        { who = "ann", expect = { items = { pill = 0 } } },
        { who = "ann", do = "Action.Settings.Open" },
        { who = "ann", do = "Action.Settings.Change", subject = 3, refused = "unknown" },
        { who = "ann", do = "Action.Settings.Change", subject = 1, detail = 2, refused = "unknown" },
        { who = "bob", do = "grab", target = "ann", refused = "target" }"#,
    );
}

#[test]
fn lifting_asks_the_objects_condition_and_ends_when_the_hands_are_taken() {
    plays(
        THINGS,
        DUEL,
        r#"{ place = { loose = "rock", at = [0, 0, -1] }, who = "ann", set = { mana = 40 } },
        { who = "ann", grab = "rock", refused = { kind = "condition", have = 40, want = 50 } },
        { wait = 0.1, who = "ann", set = { mana = 50 }, grab = "rock", expect = { load = "rock" } },
        { wait = 1, who = "ann", apply = "stunned", expect = { load = false, loose = { rock = 1 } } }"#,
    );
}

#[test]
fn a_throw_ends_protection_and_a_wall_stops_it() {
    plays(
        THINGS,
        &format!("{DUEL}\nwalls = [{{ min = [-3, 0, -4.5], max = [3, 9, -4.45] }}]"),
        r#"{ place = { loose = "rock", at = [0, 0, -1] }, who = "ann", apply = "shielded", grab = "rock" },
        { wait = 1, who = "ann", do = "aim_throwable", look = [0, 2, -5], expect = { effects = ["shielded"] } },
        { who = "ann", do = "throw", expect = { effects = { shielded = false } } },
        { wait = 2, who = "bob", expect = { health = 100 } }"#,
    );
}

#[test]
fn a_menu_pushes_no_other_state_out() {
    plays(
        "",
        DUEL,
        r#"{ who = "ann", enter = ["KnockedDown", "Panicked", "InPuzzle", "InTrialScenario"] },
        { who = "ann", do = "Action.Settings.Open", expect = { states = ["KnockedDown", "InSettings"] } }"#,
    );
}

#[test]
fn each_fault_is_named() {
    for (definition, message) in [
        (r#"item.it.equip = { slot = "haed" }"#, r#"did you mean "head"?"#),
        (r#"item.it.equip = { slot = "head", effects = ["poison"] }"#, "needs `endless = true`"),
        (
            r#"item.it.equip = { slot = "head", effects = ["it"] }
            effect.it = { endless = true, outcomes = [{ restore = "health", amount = 9 }] }"#,
            "need a `period`",
        ),
        ("item.it.use = { windup = 1 }", r#"lacks the key "outcomes""#),
        ("loose.it = {}", r#"lacks the key "weight""#),
        (r#"pickup.it.outcomes = [{ journal = "diary" }]"#, r#"unknown journal entry "diary""#),
        ("journal.it = {}", r#"lacks the key "text""#),
        ("menus.photo_leash = 31", "must be from 0 to 30"),
    ] {
        is_fault(&format!("{THINGS}{definition}"), message);
    }
}
