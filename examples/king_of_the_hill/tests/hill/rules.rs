//! What scores, and what does not.

use gavel::{
    Value,
    protocol::{EntityKind, MatchStage, PlayerId, TeamId, TickRate, Winner},
    sim::{Game, Loaded, Source, World},
};
use gavel_testkit::Rig;

use crate::source;

const RED: PlayerId = PlayerId(1);
const BLUE: PlayerId = PlayerId(2);
const TICKS_PER_POINT: u32 = 30;

fn load(source: &Source) -> Loaded {
    Game::load_with(source, TickRate::DEFAULT, &king_of_the_hill::modes())
}

/// A match in play, with both players at their spawns.
fn rig() -> Rig {
    let rig = Rig::playing(load(&source(&[])).into_game().unwrap(), 7, &[RED, BLUE]);
    assert_eq!(rig.stage(), MatchStage::Play);
    rig
}

/// Takes one tick.
fn put(rig: &mut Rig, player: PlayerId, x: f32) {
    rig.put(player, x, 0.0, 0.0);
    rig.run(1);
}

/// The hill's `holder` and `contested`.
fn shown(rig: &Rig) -> [Option<Value>; 2] {
    let (hill, all) = (rig.all(EntityKind::Plain)[0].id, rig.world.room_state().variables());
    let id = |name| rig.rules.variables().id(name).unwrap();
    ["holder", "contested"].map(|name| all.get(id(name), hill.into(), &rig.rules))
}

#[test]
fn holding_the_hill_scores_and_standing_beside_it_does_not() {
    let mut rig = rig();
    put(&mut rig, BLUE, 5.1);
    put(&mut rig, RED, -4.9);
    rig.run(3 * TICKS_PER_POINT - 2);
    assert_eq!(rig.world.status().team_points, [2, 0]);
    rig.run(1);
    assert_eq!(rig.world.status().team_points, [3, 0]);
}

#[test]
fn a_contested_hill_scores_for_nobody_until_one_side_goes() {
    let mut rig = rig();
    put(&mut rig, RED, -1.0);
    put(&mut rig, BLUE, 1.0);
    rig.run(5 * TICKS_PER_POINT);
    assert_eq!(rig.world.status().team_points, [0, 0]);
    put(&mut rig, RED, -9.0);
    rig.run(TICKS_PER_POINT);
    assert_eq!(rig.world.status().team_points, [0, 1]);
}

#[test]
fn the_hill_s_variables_say_who_holds_it() {
    let mut rig = rig();
    put(&mut rig, RED, -1.0);
    assert_eq!(shown(&rig), [Some(Value::Team(TeamId(0))), Some(Value::Flag(false))]);
    put(&mut rig, BLUE, 1.0);
    assert_eq!(shown(&rig), [None, Some(Value::Flag(true))]);
    rig.kill(RED);
    assert_eq!(shown(&rig), [Some(Value::Team(TeamId(1))), Some(Value::Flag(false))]);
}

#[test]
fn the_match_ends_at_the_score_limit_and_the_next_starts_from_nothing() {
    let mut rig = rig();
    put(&mut rig, BLUE, 0.0);
    rig.run(40 * TICKS_PER_POINT);
    let status = rig.world.status();
    assert_eq!((status.stage, status.winner), (MatchStage::Results, Some(Winner::Team(TeamId(1)))));
    rig.run(6 * 60);
    let status = rig.world.status();
    assert_eq!((status.stage, status.number), (MatchStage::Play, 2));
    assert_eq!(status.team_points, [0, 0]);
}

#[test]
fn a_point_half_earned_survives_saving_and_loading() {
    let mut rig = rig();
    put(&mut rig, RED, 0.0);
    rig.run(TICKS_PER_POINT / 2);
    let mut copy = World::load(rig.world.game().clone(), &rig.world.save()).unwrap();
    for _ in 0..TICKS_PER_POINT / 2 {
        rig.run(1);
        copy.step(&rig.last);
        assert_eq!(copy.hash(), rig.world.hash());
    }
    assert_eq!(copy.status().team_points, [1, 0]);
}

#[test]
fn a_wrong_setting_is_a_load_error_with_its_line() {
    for (right, wrong, words) in [
        ("seconds_per_point = 0.5", "seconds_per_piont = 0.5", "unknown key"),
        ("seconds_per_point = 0.5", "seconds_per_point = 0", "must take some time"),
        ("hill = \"hill\"", "hill = \"mound\"", "unknown entity"),
        ("holder = \"holder\"", "holder = \"king\"", "variable \"king\""),
    ] {
        let source = source(&[(right, wrong)]);
        let line = source.file("game.toml").unwrap().lines().position(|line| line == wrong);
        let loaded = load(&source);
        let [fault] = &loaded.diagnostics[..] else { panic!("{:?}", loaded.diagnostics) };
        assert!(loaded.game.is_none() && fault.file.ends_with("game.toml"));
        assert!(fault.message.contains(words), "{fault}");
        assert_eq!(fault.line, line.unwrap() + 1, "{fault}");
    }
}
