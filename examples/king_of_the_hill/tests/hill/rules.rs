//! What scores, and what does not.

use gavel::{
    Vec3,
    protocol::{Event, MatchStage, PlayerId, TeamId, TickRate, Winner, to_metres},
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

/// The names and places of the last tick's cues.
fn cues(world: &World) -> Vec<(&str, Vec3)> {
    let names = world.game().rules().cues();
    let cues = world.notices().iter().filter_map(|notice| match notice.event {
        Event::Cue { cue, at, .. } => Some((names.name(cue), to_metres(at))),
        _ => None,
    });
    cues.collect()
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
fn clients_are_shown_the_hill_on_each_change_and_each_second() {
    let mut rig = rig();
    let shown = |state| [(state, Vec3::ZERO), ("hill.rim", Vec3::X * 5.0)];
    put(&mut rig, RED, -1.0);
    assert_eq!(cues(&rig.world), shown("hill.held"));
    put(&mut rig, BLUE, 1.0);
    assert_eq!(cues(&rig.world), shown("hill.contested"));
    rig.run(59);
    assert_eq!(cues(&rig.world), []);
    rig.run(1);
    assert_eq!(cues(&rig.world), shown("hill.contested"));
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
        ("hill_radius = 5", "hill_radius = -5", "must be from 0.5 to 100"),
        ("hill_radius = 5", "hill_raduis = 5", "unknown key"),
        ("hill = [0, 0, 0]", "hill = [0, 0]", "three numbers"),
        ("seconds_per_point = 0.5", "seconds_per_point = 0", "must take some time"),
        ("rim_cue = \"hill.rim\"", "rim_cue = \"edge\"", "unknown cue"),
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
