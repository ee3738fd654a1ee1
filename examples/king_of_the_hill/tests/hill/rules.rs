//! What scores, and what does not.

use gavel::{
    Vec3,
    protocol::{Angle, Event, MatchStage, PlayerId, TeamId, TickRate, Winner, to_metres, to_units},
    sim::{Directive, Game, Join, Loaded, Source, TickInput, World},
};

use crate::source;

const RED: PlayerId = PlayerId(1);
const BLUE: PlayerId = PlayerId(2);
const TICKS_PER_POINT: u32 = 30;

fn load(source: &Source) -> Loaded {
    Game::load_with(source, TickRate::DEFAULT, &king_of_the_hill::modes())
}

/// A match in play, with both players at their spawns.
fn world() -> World {
    let mut world = World::new(load(&source(&[])).into_game().unwrap(), 7);
    let mut input = TickInput::default();
    input.joins = vec![Join::new(RED, "red"), Join::new(BLUE, "blue")];
    world.step(&input);
    assert_eq!(world.status().stage, MatchStage::Play);
    world
}

/// Takes one tick.
fn put(world: &mut World, player: PlayerId, x: f32) {
    let (mut input, feet) = (TickInput::default(), to_units(Vec3::X * x));
    input.directives.push(Directive::Teleport { player, feet, yaw: Angle::default() });
    world.step(&input);
}

fn wait(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| _ = world.step(&TickInput::default()));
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
    let mut world = world();
    put(&mut world, BLUE, 5.1);
    put(&mut world, RED, -4.9);
    wait(&mut world, 3 * TICKS_PER_POINT - 2);
    assert_eq!(world.status().team_points, [2, 0]);
    wait(&mut world, 1);
    assert_eq!(world.status().team_points, [3, 0]);
}

#[test]
fn a_contested_hill_scores_for_nobody_until_one_side_goes() {
    let mut world = world();
    put(&mut world, RED, -1.0);
    put(&mut world, BLUE, 1.0);
    wait(&mut world, 5 * TICKS_PER_POINT);
    assert_eq!(world.status().team_points, [0, 0]);
    put(&mut world, RED, -9.0);
    wait(&mut world, TICKS_PER_POINT);
    assert_eq!(world.status().team_points, [0, 1]);
}

#[test]
fn clients_are_shown_the_hill_on_each_change_and_each_second() {
    let mut world = world();
    let shown = |state| [(state, Vec3::ZERO), ("hill.rim", Vec3::X * 5.0)];
    put(&mut world, RED, -1.0);
    assert_eq!(cues(&world), shown("hill.held"));
    put(&mut world, BLUE, 1.0);
    assert_eq!(cues(&world), shown("hill.contested"));
    wait(&mut world, 59);
    assert_eq!(cues(&world), []);
    wait(&mut world, 1);
    assert_eq!(cues(&world), shown("hill.contested"));
}

#[test]
fn the_match_ends_at_the_score_limit_and_the_next_starts_from_nothing() {
    let mut world = world();
    put(&mut world, BLUE, 0.0);
    wait(&mut world, 40 * TICKS_PER_POINT);
    let status = world.status();
    assert_eq!((status.stage, status.winner), (MatchStage::Results, Some(Winner::Team(TeamId(1)))));
    wait(&mut world, 6 * 60);
    let status = world.status();
    assert_eq!((status.stage, status.number), (MatchStage::Play, 2));
    assert_eq!(status.team_points, [0, 0]);
}

#[test]
fn a_point_half_earned_survives_saving_and_loading() {
    let mut world = world();
    put(&mut world, RED, 0.0);
    wait(&mut world, TICKS_PER_POINT / 2);
    let mut copy = World::load(world.game().clone(), &world.save()).unwrap();
    for _ in 0..TICKS_PER_POINT / 2 {
        wait(&mut world, 1);
        wait(&mut copy, 1);
        assert_eq!(copy.hash(), world.hash());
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
