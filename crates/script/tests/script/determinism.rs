//! A scripted match is the same after a restore, and keeps its state through a reload.

use gavel_protocol::Buttons;
use gavel_sim::World;
use gavel_testkit::{A, B, C};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::kit::*;

/// Its results depend on the order of its loops, on chance, and on what it has kept.
const BUSY: &str = "function mode.on_tick()
    state.bag = state.bag or {}
    local bag, players = state.bag, game.players()
    local keys = { `k{math.random(30)}`, math.random(30), players[math.random(#players)], vector.one * math.random(3) }
    local key = keys[math.random(#keys)]
    bag[key] = if bag[key] then nil else math.sin(game.time) ^ 2
    local order = ''
    for key, value in bag do order = string.sub(`{key}{value}{order}{bag}`, 1, 40) end
    state.order = order
    if math.random(20) == 1 then players[#order % #players + 1]:damage(60) end
    hud.counter('size', { value = #order })
end
function mode.on_death(death) game.after('later', math.random(), death.victim) end
function mode.on_timer(_, player) player.vars.money += 1 if math.random(2) == 1 then game.end_round(player.team) end end";

#[test]
fn a_world_that_is_saved_and_loaded_at_every_tick_is_the_same() {
    let mut rig = play_with(BUSY, "rounds = { pause = 0.2, freeze = 0.1, respawn = true }");
    let mut twin = World::load(rig.world.game().clone(), &rig.world.save()).unwrap();
    rig.hold(A, 127, Buttons::FIRE);
    for _ in 0..400 {
        rig.run(1);
        twin.step(&rig.last);
        assert_eq!(twin.hash(), rig.world.hash());
        twin = World::load(twin.game().clone(), &twin.save()).unwrap();
    }
    assert!(printed(&mut rig).is_empty() && rig.world.round().number > 1);
}

#[test]
fn another_process_gets_the_same_hash() {
    let mut rig = play(BUSY);
    rig.run(200);
    let line = format!("hash {:x}", rig.world.hash());
    println!("{line}");
    if std::env::var_os("GAVEL_IS_CHILD").is_none() {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let child = child.args(["another_process", "--nocapture"]).env("GAVEL_IS_CHILD", "1");
        assert!(String::from_utf8(child.output().unwrap().stdout).unwrap().contains(&line));
    }
}

#[test]
fn a_reload_keeps_state_timers_and_widgets_and_follows_renumbered_places() {
    let hooks = |word| {
        format!(
        "function mode.on_match_start()
            state.kept = {{ game.place('ring'), game.players()[2] }}
            game.after('later', 1, game.place('yard'))
            hud.counter('shown', {{ value = 1 }})
        end
        function mode.on_timer(_, place) print('{word}', state.kept[1].name, state.kept[2].id, place.name) end"
    )
    };
    let mut rig = play(&hooks("old"));
    let new = source(&hooks("new"), "");
    let level = format!("{}point.extra.at = [1, 0, 1]", new.file("level.toml").unwrap());
    reload(&mut rig, &new.with_file("level.toml", level));
    rig.run(70);
    assert_eq!(printed(&mut rig), ["new ring 2 yard"]);
    assert!(widget(&rig, A, "shown").is_some());
}

/// How many steps a call takes, and so whether it fails, follows Luau's version.
#[test]
fn another_luau_needs_another_simulation_version() {
    let lock = include_str!("../../../../Cargo.lock");
    let version = lock.split("name = \"luau0-src\"").nth(1).unwrap().split('"').nth(1).unwrap();
    assert_eq!(
        (version, gavel_sim::SIM_VERSION >= 3),
        ("0.24.0+luau747", true),
        "raise SIM_VERSION too"
    );
}

/// Calls every member of the API with values of every kind, from within every kind of hook.
#[test]
fn no_call_with_any_arguments_panics_or_breaks_a_restore() {
    let reference = gavel_script::reference();
    let rows = reference.lines().filter_map(|it| it.strip_prefix("| `")?.split('`').next());
    let calls: Vec<&str> = rows
        .filter_map(|it| it.split_once('(').map(|it| it.0))
        .filter(|it| it.contains(['.', ':']))
        .collect();
    assert!(calls.len() > 60 && calls.iter().all(|it| !it.contains(' ')), "{calls:?}");
    let values = [
        "nil",
        "true",
        "0",
        "1",
        "-1",
        "0.5",
        "60",
        "1e308",
        "0 / 0",
        "'red'",
        "'crate'",
        "'shotgun'",
        "'health'",
        "'gunslinger'",
        "'no'",
        "''",
        "player",
        "other",
        "body",
        "entity",
        "place",
        "state.old",
        "vector.zero",
        "vector.one * 1e5",
        "vector.create(3, 0, 3)",
        "{}",
        "{ at = place, prompt = 'no' }",
        "{ on = entity }",
        "{ value = 1, to = other }",
        "game",
    ];
    let mut rng = Pcg32::seed_from_u64(7);
    let mut succeeded = 0;
    for hook in [
        "on_tick",
        "on_damage",
        "on_dying",
        "on_death",
        "on_spawn",
        "choose_spawn",
        "on_leave",
        "on_touch",
    ] {
        let mut cases = String::new();
        for _ in 0..1500 {
            let call = calls[rng.random_range(0..calls.len())];
            let args = Vec::from_iter(
                (0..rng.random_range(0..4))
                    .map(|_| format!("({})", values[rng.random_range(0..values.len())])),
            );
            cases += &format!(
                "function(player, other, body, entity, place) {call}({}) end,\n",
                args.join(", ")
            );
        }
        let mut rig = play_with(
            &format!(
                "local cases = {{ {cases} }}
                function mode.{hook}()
                    local all, players = game.find({{}}), game.players()
                    local entity = all[1 + math.round(game.time * 60) % math.max(#all, 1)]
                    local case = cases[1 + (math.round(game.time * 60) * 7 + game.vars.count) % #cases]
                    game.vars.count += 1
                    case(players[1], players[#players], players[2], entity, game.place('ring'))
                    state.old = state.old or entity
                end
                function mode.on_match_start() game.every('stir', 0) end
                function mode.on_timer()
                    for _, it in game.find({{ name = 'crate' }}) do it:remove() end
                    for _, it in game.living() do game.spawn('crate', it.position) end
                end"
            ),
            "results = 0.05",
        );
        for tick in 0..150 {
            let player = [A, B, C][tick % 3];
            match rig.world.info(player) {
                None => rig.join(player),
                Some(_) if tick % 4 == 0 => rig.next.leaves.push(player),
                Some(_) => rig.set(player, rig.rules.attributes().id("health").unwrap(), 0.0),
            }
            let saved = (tick % 10 == 0).then(|| rig.world.save());
            rig.run(1);
            succeeded += usize::from(!rig.world.script_messages().iter().any(|it| it.is_error));
            if let Some(saved) = saved {
                let mut twin = World::load(rig.world.game().clone(), &saved).unwrap();
                twin.step(&rig.last);
                assert_eq!(twin.hash(), rig.world.hash(), "{hook}");
            }
        }
    }
    assert!(succeeded > 100, "{succeeded}");
}
