//! Rounds, and a game's named modes.

use gavel_protocol::{BlockerKind, Buttons, MatchStage, RoundStage, TeamId, Winner};
use gavel_sim::defs::Verb;
use gavel_testkit::{A, B, C, Rig};

use crate::kit::*;

const LAST_TEAM_WINS: &str = "function mode.on_death(death)
    if #game.living('blue') == 0 then game.end_round('red') end
    if #game.living('red') == 0 then game.end_round('blue') end
end
function mode.on_round_start(number) print('round', number, game.team_on('red')) end
function mode.on_round_end(winner) print('won by', winner) end";

fn next_round(rig: &mut Rig) {
    let number = rig.world.round().number;
    let began = (0..600).any(|_| {
        rig.run(1);
        rig.world.round().number > number
    });
    assert!(began, "{:?}", rig.world.round());
    rig.run(2);
}

#[test]
fn nobody_moves_in_freeze_time_and_the_dead_wait_for_the_next_round() {
    let mut rig = play_with(LAST_TEAM_WINS, "rounds = { freeze = 1, pause = 1 }");
    let start = rig.of(A).position();
    rig.hold(A, 127, Buttons::default());
    rig.run(30);
    assert_eq!((rig.world.round().stage, rig.of(A).position()), (RoundStage::Freeze, start));
    rig.run(60);
    assert!(
        rig.world.round().stage == RoundStage::Live && rig.of(A).position().distance(start) > 1.0
    );

    rig.kill(A);
    rig.run(120);
    let refusal = rig.ask(A, Verb::Respawn.intent()).unwrap_err();
    assert_eq!(
        (refusal.blockers[0].kind, &*refusal.blockers[0].name),
        (BlockerKind::Cooldown, "the next round")
    );
    rig.leave(A);
    rig.run(1);
    rig.join(A);
    rig.run(5);
    assert!(!rig.of(A).is_alive(), "coming back is no way out of the wait");
    rig.kill(B);
    next_round(&mut rig);
    assert!([A, B, C].iter().all(|&it| rig.of(it).is_alive()));
    assert_eq!(printed(&mut rig), ["round 1 red", "won by red", "round 2 red"]);
    assert_eq!(rig.world.status().team_points, [1, 0]);
}

#[test]
fn a_reset_keeps_only_what_is_declared_to_last() {
    let hooks = "function mode.on_freeze_end()
        if game.round.number == 1 then
            game.vars.lasting, game.vars.per_round, state.kept = 1, 2, 3
            for _, player in game.players() do player.vars.money = 4 player:give_weapon('shotgun') end
            game.spawn('crate', vector.zero)
            game.after('late', 1)
            hud.counter('old', { value = 1 })
            game.players()[3]:kill()
            game.end_round()
        else
            print(game.vars.lasting, game.vars.per_round, state.kept, game.players()[1].vars.money, #game.find({ name = 'crate' }))
        end
    end
    function mode.on_timer(name) print(name) end";
    for (keep, is_kept) in [("[]", false), ("['weapons']", true)] {
        let mut rig = play_with(hooks, &format!("rounds = {{ pause = 0.5, keep = {keep} }}"));
        rig.run(200);
        assert_eq!(printed(&mut rig), ["1 0 3 4 0"]);
        assert_eq!([A, C].map(|it| rig.carried(it).contains(&"shotgun")), [is_kept, false]);
        assert!(widget(&rig, A, "old").is_none());
    }
}

#[test]
fn sides_are_swapped_and_a_tie_gets_a_further_round() {
    let mut rig = play_with(
        LAST_TEAM_WINS,
        "rounds = { pause = 0.1, swap_after = 1, count = 2, overtime = 1 }",
    );
    assert!(rig.of(A).position().x < 0.0);
    rig.kill(B);
    next_round(&mut rig);
    assert!(rig.of(A).position().x > 0.0 && rig.team(A) == Some(TeamId(0)));
    [A, C].into_iter().for_each(|it| rig.kill(it));
    next_round(&mut rig);
    assert!(rig.world.round().overtime && rig.stage() == MatchStage::Play);
    rig.kill(B);
    rig.run(2);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(TeamId(0))));
    assert_eq!(
        printed(&mut rig),
        ["round 1 red", "won by red", "round 2 blue", "won by blue", "round 3 red", "won by red"]
    );
}

#[test]
fn a_round_whose_time_is_up_is_drawn() {
    let mut rig = play_with(LAST_TEAM_WINS, "rounds = { time_limit = 1, pause = 0.1 }");
    next_round(&mut rig);
    assert_eq!(printed(&mut rig), ["round 1 red", "won by nil", "round 2 red"]);
}

#[test]
fn each_named_mode_has_its_own_script_teams_settings_and_level() {
    let more = "[modes.duel]\nscript = 'duel.luau'\nlevel = 'levels/duel.toml'\nsettings = { to_win = [3] }";
    let level = "version = 1\nbounds = { min = [-9, 0, -9], max = [9, 9, 9] }\nspawn = [{ at = [7, 0, 0] }]";
    let duel = "return { on_match_start = function() print(game.mode, #game.teams, game.settings.to_win[1]) end }";
    let source = source("function mode.on_match_start() print(game.mode, #game.teams) end", more);
    let source = source.with_file("duel.luau", duel).with_file("levels/duel.toml", level);
    assert_eq!(printed(&mut start(&source)), ["default 2"]);

    let source = source.with_mode("duel");
    let mut rig = start(&source);
    assert_eq!((printed(&mut rig), rig.of(A).position().x), (vec!["duel 0 3".to_owned()], 7.0));
    assert_eq!(Vec::from_iter(rig.rules.modes()), ["default", "duel"]);
    let recorded = gavel_sim::Reload::new(&source, rig.world.game().clone());
    let again = recorded.load(rig.rules.tick_rate(), &gavel_script::modes()).game.unwrap();
    assert_eq!(again.fingerprint(), rig.world.game().fingerprint());

    let fault = &faults(&source.with_mode("dual"))[0];
    assert_eq!(
        (&*fault.message, fault.hint.as_deref()),
        ("unknown mode \"dual\"", Some("did you mean \"duel\"?"))
    );
}
