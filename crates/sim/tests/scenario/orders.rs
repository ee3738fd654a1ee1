//! A scenario's start, and what its orders do.

use crate::runner::{DUEL, fails, passes};

#[test]
fn it_starts_in_play_with_uneven_teams_kept_and_nobody_protected() {
    let cast = ["ann", "bob", "cat"]
        .map(|name| format!("cast.{name} = {{ class = 'mage', team = 'red' }}"));
    let expect = "expect = { team = 'red', effects = { protection = false }, stage = 'play' }";
    let steps = ["ann", "bob", "cat"].map(|name| format!("{{ who = '{name}', {expect} }},"));
    passes(&cast.join("\n"), &steps.join("\n"));
}

#[test]
fn starting_pools_hold_whatever_the_starting_effects() {
    passes(
        "cast.ann = { class = 'mage', effects = ['giant'], pools = { health = 150 } }
        cast.bob = { class = 'mage', effects = ['protection'], pools = { health = 50 } }",
        "{ who = 'ann', expect = { health = 150 } }, { who = 'bob', expect = { health = 50 } },",
    );
}

#[test]
fn orders_of_one_time_share_a_tick() {
    passes(
        DUEL,
        "{ who = 'ann', set = { health = 5 }, do = 'fire' },
        { who = 'bob', set = { health = 5 }, look = 'ann', do = 'fire' },
        { event = 'died', cause = 'rifle', count = 2 },",
    );
}

#[test]
fn intents_past_one_commands_limit_wait_for_the_next() {
    let asks = "{ who = 'ann', equip = 'cannon', refused = 'not_owned' },".repeat(9);
    passes(DUEL, &(asks + "{ event = 'refused', count = 9 },"));
}

#[test]
fn a_look_follows_its_target_through_a_teleport_and_a_walk() {
    passes(
        DUEL,
        "{ who = 'bob', teleport = [8, 0, 3] },
        { who = 'ann', teleport = [-3, 0, 1], look_head = 'bob', do = 'fire' },
        { who = 'bob', expect = { health = 60, position = [8, 0, 3] } },
        { who = 'bob', facing = 180, hold = ['forward'] },
        { wait = 1, who = 'ann', look = 'bob', do = 'fire' },
        { who = 'bob', hold = [], expect = { health = 40, z = { min = 5 } } },
        { wait = 1, who = 'ann', look = [0, 9, 0], do = 'fire' },
        { who = 'bob', expect = { health = 40 } },",
    );
}

#[test]
fn the_shorthands_carry_their_subjects() {
    passes(
        DUEL,
        "{ who = 'ann', use = 'ward' },
        { wait = 0.2, who = 'ann', cancel = 'ward' }, { event = 'ability_ended', reason = 'cancelled' },
        { wait = 0.5, who = 'ann', use = 'hex', target = 'bob' },
        { who = 'bob', expect = { effects = ['poison'] } },
        { wait = 0.5, who = 'ann', equip = 'pistol', expect = { in_hand = 'pistol' } },
        { wait = 1, who = 'ann', do = 'Action.Weapon.Cycle', subject = 1, expect = { in_hand = 'rifle' } },
        { wait = 1, who = 'ann', do = 'unequip', expect = { in_hand = false } },
        { who = 'ann', choose_team = 'blue', refused = { kind = 'balance', name = 'blue' } },
        { who = 'ann', choose_class = 'mage', refused = 'no_effect' },
        { place = { area = 'fire', at = [0, 0, 0] } }, { wait = 1, event = 'damaged', cause = 'fire' },
        { set_phase = 'Cutscene', expect = { phase = 'Cutscene' } },
        { set_stage = 'results', expect = { stage = 'results' } },",
    );
}

#[test]
fn the_floor_is_bare_unless_walls_or_the_games_level_are_asked_for() {
    let steps = |health, pickups| {
        format!(
            "{{ who = 'ann', do = 'fire' }}, {{ who = 'bob', expect = {{ health = {health}, pickups.health = {pickups} }} }},"
        )
    };
    passes(DUEL, &steps(80, 0));
    passes(&format!("{DUEL}\nwalls = [{{ min = [-2, 0, -3], max = [2, 3, -2] }}]"), &steps(100, 0));
    passes(&format!("{DUEL}\nlevel = 'game'"), &steps(80, 1));
}

#[test]
fn characters_that_nobody_owns_answer_to_their_names() {
    passes(
        "cast.near = { class = 'mage', player = false, at = [0, 0, -3] }
        cast.ann = { class = 'mage', look = 'near' }
        cast.box = { class = 'crate', at = [4, 0, 0] }",
        "{ who = 'ann', do = 'fire' }, { who = 'near', expect = { health = 80, z = -3 } },
        { who = 'box', expect = { health = 20, x = 4 } },
        { wait = 1, who = 'ann', look = 'box', do = 'fire' },
        { wait = 1, who = 'box', expect = { alive = false } },",
    );
}

#[test]
fn what_is_not_in_the_world_fails_the_step_that_needs_it() {
    let leave = "{ who = 'bob', leave = true }, { wait = 0.1, expect = { stage = 'play' } },\n";
    for (step, actual) in [
        ("{ who = 'bob', expect = { health = 100 } }", "bob: no longer in the world"),
        ("{ who = 'bob', do = 'jump' }", "it has left"),
        ("{ who = 'ann', use = 'hex', target = 'bob' }", "the target is not in the world"),
        ("{ who = 'ann', pick_up = 'cannon' }", "the target is not in the world"),
    ] {
        let failure = fails(DUEL, &format!("{leave}{step}"));
        assert_eq!((failure.line, &*failure.actual), (8, actual));
    }
}
