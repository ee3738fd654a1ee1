//! Expressions, branches, places, and the inputs of abilities.

use gavel_protocol::{Buttons, EntityKind, Event, Intent, TickRate};
use gavel_sim::{
    Game,
    defs::{HEALTH, MANA},
};
use gavel_testkit::{A, B, C, Rig};
use glam::Vec3;

use crate::kit::Kit;

/// A has the ability `it`, and faces B, who is 10 m away.
fn rig(ability: &str, more: &str) -> Rig {
    let mut rig = Kit::new(&format!("[ability.it]\n{ability}\n{more}")).abilities(&["it"]).duel();
    rig.put(A, 0.0, 0.0, 0.0);
    rig.put(B, 0.0, -10.0, 180.0);
    rig.look(A, -3.0);
    rig.run(2);
    rig
}

fn use_it(rig: &mut Rig) {
    let intent = rig.cast("it");
    rig.ask(A, intent).unwrap();
}

fn ray(outcomes: &str) -> String {
    format!("step = [{{ target = 'ray', range = 50, outcomes = [{outcomes}] }}]")
}

fn own(outcomes: &str) -> String {
    format!("step = [{{ target = 'self', outcomes = [{outcomes}] }}]")
}

/// The health that B loses, with 40 mana for A and 80 health for B.
fn damage_of(outcomes: &str) -> f32 {
    let mut rig = rig(&ray(outcomes), "");
    rig.set(A, MANA, 40.0);
    rig.set(B, HEALTH, 80.0);
    use_it(&mut rig);
    80.0 - rig.health(B)
}

fn fault(definitions: &str) -> String {
    let loaded = Game::load(&Kit::new(definitions).source(), TickRate::DEFAULT);
    loaded.into_game().err().unwrap_or_else(|| panic!("{definitions} loads")).to_string()
}

#[test]
fn an_expression_has_the_value_that_arithmetic_gives_it() {
    for (text, value) in [
        ("2 + 3 * 4", 14.0),
        ("(2 + 3) * 4", 20.0),
        ("20 - 4 - 3", 13.0),
        ("40 / 4 / 2", 5.0),
        ("-(2 - 9) - -1", 8.0),
        ("floor(mana / 3)", 13.0),
        ("target.health / 4 + (target.max.health - target.health) / 2", 30.0),
        ("min(mana, 30, 25) + max(1, 2) + abs(-1) + sqrt(9) + pow(2, 3)", 39.0),
        ("lerp(10, 20, 7) + clamp(mana, 0, 5)", 25.0),
        ("if(target.health < 90% && target.enemy, 7, 1) + 10 * (mana > 50)", 7.0),
        ("if((mana + 10) / 2 > 24 || target.ally, 3, 4)", 3.0),
        ("round(distance)", 10.0),
        ("5 + 1 / (target.health - 80)", 5.0),
        ("10 - mana", 0.0),
    ] {
        assert_eq!(damage_of(&format!("{{ damage = '{text}' }}")), value, "{text}");
    }
    let random = damage_of("{ damage = '20 + random(0, 9) - random(0, 9)' }");
    assert!(random != 20.0 && (11.0..29.0).contains(&random), "{random}");
}

#[test]
fn a_wrong_expression_is_refused_at_load_with_its_cause() {
    let deep = format!("{}1{}", "(".repeat(40), ")".repeat(40));
    for (text, cause) in [
        ("2 +", "the expression ends where a name or a number should follow"),
        ("mana-5", "put spaces around"),
        ("target.helth", "unknown attribute \"helth\""),
        ("mix(1, 2)", "unknown function \"mix\""),
        ("clamp(1, 2)", "`clamp` takes 3 values, not 2"),
        ("past(health, 99)", "from 0 to 10 seconds"),
        ("0 - 5", "must be from 0 to"),
        (&deep, "nest at most 8 deep"),
        (&["1"; 99].join(" + "), "at most 64 values"),
    ] {
        let found = fault(&format!("[ability.it]\n{}", ray(&format!("{{ damage = '{text}' }}"))));
        assert!(found.contains(cause), "{text}: {found}");
    }
    for (key, cause) in [
        ("cooldown = 'random(1, 2)'", "`random` is only for outcomes"),
        ("cooldown = 'target.health'", "there is no `target` here"),
        ("cooldown = 'var.hidden'", "cannot use the secret"),
        ("requires = 'held > 1'", "only once an ability is under way"),
    ] {
        let found = fault(&format!("[ability.it]\n{key}\n[flag]\nhidden = {{ secret = true }}"));
        assert!(found.contains(cause), "{key}: {found}");
    }
}

#[test]
fn a_branch_takes_one_way_and_sees_what_came_before_it() {
    let chain = |limit| {
        format!(
            "{{ damage = 10 }}, {{ damage = 1, when = 'target.health < {limit}', else = [
                {{ damage = 2, when = 'target.health < {limit} + 10', else = [{{ damage = 4 }}] }}] }}, {{ damage = 20 }}"
        )
    };
    assert_eq!([75, 65, 55].map(|it| damage_of(&chain(it))), [31.0, 32.0, 34.0]);
}

#[test]
fn a_value_is_read_on_impact_unless_it_is_asked_for_at_launch() {
    let damage = |amount: &str| {
        let bolt = format!(
            "[projectile.bolt]\nspeed = 10\nstep = [{{ target = 'character', outcomes = [{{ damage = '{amount}' }}] }}]"
        );
        let mut rig = rig("step = [{ target = 'projectile', projectile = 'bolt' }]", &bolt);
        rig.set(A, HEALTH, 40.0);
        use_it(&mut rig);
        rig.set(A, HEALTH, 15.0);
        rig.run(70);
        100.0 - rig.health(B)
    };
    assert_eq!(
        ["health", "launch(health)", "launch(health) - health"].map(damage),
        [15.0, 40.0, 25.0]
    );
}

#[test]
fn an_outcome_can_be_done_to_the_user_and_still_read_the_target() {
    let mut rig = rig(
        &ray(
            "{ restore = 'health', amount = 'target.health / 4', on = 'user' }, { teleport = { of = 'target', ahead = -2 }, on = 'user' }",
        ),
        "",
    );
    rig.set(A, HEALTH, 10.0);
    use_it(&mut rig);
    assert_eq!(rig.health(A), 35.0);
    assert!(
        rig.of(A).position().distance(Vec3::new(0.0, 0.0, -12.0)) < 0.05,
        "{}",
        rig.of(A).position()
    );
}

#[test]
fn costs_times_and_modifiers_can_be_expressions() {
    let slow = "[effect.slow]\nduration = 'launch(health) / 25'\nmodifiers = [{ stat = 'speed', multiply = 'health / 200' }]";
    let mut rig = rig(
        &format!(
            "cost = {{ mana = 'health / 5' }}\ncooldown = '100 / health'\n{}",
            ray("{ apply = 'slow' }")
        ),
        slow,
    );
    rig.set(A, HEALTH, 50.0);
    rig.run(1);
    let (mana, it) = (rig.get(A, MANA), rig.rules.abilities().id("it").unwrap());
    use_it(&mut rig);
    assert!((mana - rig.get(A, MANA) - 10.0).abs() < 0.1);
    assert_eq!((rig.of(A).cooldown_left(it, &rig.rules), rig.value(B, "speed")), (120, 0.25));
    rig.set(A, HEALTH, 100.0);
    rig.run(119);
    assert_eq!(rig.value(B, "speed"), 0.25);
    rig.run(1);
    assert_eq!(rig.value(B, "speed"), 1.0);
}

#[test]
fn a_recast_goes_back_to_a_mark_and_then_gives_the_key_back() {
    let more = format!(
        "[variable]\nmark = {{ type = 'position', on = 'player' }}\n[ability.back]\n{}",
        own("{ teleport = 'var.mark' }")
    );
    let mut rig = rig(
        &format!(
            "recast = {{ ability = 'back', within = 2 }}\n{}",
            own("{ var = 'mark', to = 'user' }")
        ),
        &more,
    );
    let places = [(3.0, 10), (5.0, 10), (7.0, 130), (9.0, 10), (11.0, 10)].map(|(x, wait)| {
        rig.put(A, x, 0.0, 0.0);
        rig.run(1);
        use_it(&mut rig);
        rig.run(wait);
        rig.of(A).position().x
    });
    assert_eq!(places, [3.0, 3.0, 7.0, 9.0, 9.0]);
}

#[test]
fn an_ability_is_held_until_it_is_released_or_reaches_its_limit() {
    let mut rig =
        rig(&format!("hold = 1\nhold_limit = 2\n{}", ray("{ damage = '20 * held' }")), "");
    let release = rig.cast("it").with_detail(Intent::RELEASE);
    assert!(rig.ask(A, release).is_err());
    use_it(&mut rig);
    rig.run(29);
    rig.ask(A, release).unwrap();
    assert_eq!(rig.health(B), 90.0);
    use_it(&mut rig);
    rig.run(119);
    assert_eq!(rig.health(B), 90.0);
    rig.run(1);
    assert_eq!(rig.health(B), 70.0);
}

#[test]
fn a_bound_button_uses_the_ability_once_and_does_its_usual_job_when_that_does_not_apply() {
    let mut rig = rig(
        &format!(
            "button = 'jump'\nrequires = 'health > 50'\ncooldown = 9\n{}",
            ray("{ damage = 5 }")
        ),
        "",
    );
    let mut press = |health| {
        rig.set(A, HEALTH, health);
        rig.hold(A, 0, Buttons::NONE);
        rig.run(2);
        rig.hold(A, 0, Buttons::JUMP);
        rig.run(10);
        (rig.health(B), rig.refusals().len(), rig.count(|it| matches!(it, Event::Jumped { .. })))
    };
    assert_eq!([100.0, 100.0, 10.0].map(&mut press), [(95.0, 0, 0), (95.0, 1, 0), (95.0, 1, 1)]);
}

#[test]
fn an_effect_grants_abilities_while_it_lasts_and_starts_the_passive_ones() {
    let more = format!(
        "[effect.form]\nduration = 1\ngrants = ['zap', 'glow']\n[ability.zap]\n{}\n[ability.glow]\ntrigger = 'passive'\n{}",
        ray("{ damage = 5 }"),
        own("{ set = 'health', to = 33 }"),
    );
    let mut rig = rig(&own("{ apply = 'form' }"), &more);
    let zap = rig.cast("zap");
    assert!(rig.ask(A, zap).is_err());
    use_it(&mut rig);
    rig.ask(A, zap).unwrap();
    assert_eq!((rig.health(A), rig.health(B)), (33.0, 95.0));
    rig.run(60);
    assert!(rig.ask(A, zap).is_err());
}

#[test]
fn an_entity_pulses_on_the_nearest_for_its_owner_and_can_be_found_and_removed() {
    let totem = "[entity.totem]\nperiod = 1\nstep = [{ target = 'nearest', radius = 30, outcomes = [{ damage = 'launch(health) / 10' }] }]";
    let toggle = own(
        "{ spawn = 'totem', at = { ahead = 4 }, when = '!owned.totem', else = [{ teleport = 'owned.totem' }, { despawn = 'totem' }] }",
    );
    let mut rig = Kit::new(&format!("[ability.it]\n{toggle}\n{totem}")).abilities(&["it"]).trio();
    [(A, 0.0), (B, -10.0), (C, -13.0)].into_iter().for_each(|(who, z)| rig.put(who, 0.0, z, 0.0));
    rig.run(1);
    use_it(&mut rig);
    rig.set(A, HEALTH, 1.0);
    rig.run(90);
    assert_eq!([B, C].map(|it| rig.health(it)), [80.0, 100.0]);
    use_it(&mut rig);
    assert_eq!((rig.of(A).position().z, rig.all(EntityKind::Plain).len()), (-4.0, 0));
}

#[test]
fn a_guided_projectile_steers_at_where_its_user_aims() {
    let bolt = "[projectile.bolt]\nspeed = 10\nhoming = { turn = 360, at = { aim = 10 } }\nstep = [{ target = 'character', outcomes = [{ damage = 9 }] }]";
    let mut rig = rig("step = [{ target = 'projectile', projectile = 'bolt' }]", bolt);
    rig.look(A, 20.0);
    use_it(&mut rig);
    rig.run(10);
    rig.look(A, -3.0);
    rig.run(70);
    assert_eq!(rig.health(B), 91.0);
}

#[test]
fn steps_run_in_their_written_order_and_start_from_where_a_teleport_led() {
    let combo = "[effect.combo]\nduration = 9";
    let spend = "step = [
        { target = 'ray', range = 50, outcomes = [{ damage = '1 + 10 * effect.combo' }] },
        { target = 'self', outcomes = [{ remove = 'combo' }] }]";
    let mut spender = rig(spend, combo);
    spender.apply(A, "combo");
    use_it(&mut spender);
    assert_eq!((spender.health(B), spender.effects(A).len()), (89.0, 0));

    for before in ["", "{ target = 'point', outcomes = [{ var = 'seen' }] },"] {
        let steps = format!(
            "step = [{before}
            {{ target = 'self', outcomes = [{{ teleport = {{ ahead = 9 }} }}] }},
            {{ target = 'area', radius = 2, outcomes = [{{ damage = 5 }}] }}]"
        );
        let mut blinker = rig(&steps, "[flag]\nseen = {}");
        use_it(&mut blinker);
        assert_eq!(blinker.health(B), 95.0, "{before}");
    }
}

#[test]
fn a_self_step_knows_how_far_its_target_is() {
    let mut rig = rig(
        &format!(
            "aim = {{ at = ['enemies'], range = 20 }}\n{}",
            own("{ teleport = { ahead = 'distance - 1' } }")
        ),
        "",
    );
    let intent = rig.cast("it").with_target(rig.entity(B));
    rig.ask(A, intent).unwrap();
    assert!((rig.of(A).position().z + 8.6).abs() < 0.05, "{}", rig.of(A).position());
}

#[test]
fn a_solid_entity_is_no_cover_from_its_own_steps_and_once_means_once() {
    let totem = "[entity.totem]\nhealth = 50\nblocks = ['shots']\nperiod = 0.1
        step = [{ target = 'area', radius = 30, once = true, outcomes = [{ damage = 5 }] }]";
    let mut rig = rig(&own("{ spawn = 'totem', at = { right = 3 } }"), totem);
    use_it(&mut rig);
    rig.run(60);
    assert_eq!(rig.health(B), 95.0);
}

#[test]
fn a_plain_entity_with_health_is_alive() {
    let steps = "step = [
        { target = 'point', range = 3, outcomes = [{ spawn = 'wall' }] },
        { target = 'ray', range = 9, affects = ['allies'], outcomes = [{ set = 'health', to = '50 + target.alive', on = 'user' }] }]";
    let mut rig = rig(steps, "[entity.wall]\nhealth = 9\nsize = [3, 3, 1]");
    use_it(&mut rig);
    assert_eq!(rig.health(A), 51.0);
}

#[test]
fn a_step_can_start_above_a_place_and_point_down_at_it() {
    let strike = "step = [{ target = 'ray', range = 9, from = { ahead = 10, up = 4 }, towards = { ahead = 10 }, outcomes = [{ damage = 5, headshot = 2 }] }]";
    let mut rig = rig(strike, "");
    use_it(&mut rig);
    assert_eq!(rig.health(B), 90.0);
}
