//! Props among late commands, old views and crowds of their own kind.

use gavel_protocol::{Angle, Buttons, Command, Event, Input, Moment, PropId, Tick};
use gavel_sim::{
    Geometry, Level, Source, World,
    defs::{HEALTH, Verb},
};
use gavel_testkit::{A, B, Rig, load};
use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::game::{GAME, edited, source};

fn with(props: &str) -> Source {
    source().with_file("props.toml", format!("version = 1\n{props}"))
}

fn use_prop(rig: &mut Rig) {
    rig.ask(A, Verb::Interact.intent().with_subject(0)).unwrap();
}

/// A shutter between A and B was moved 10 ticks ago. Tells whether a shot aimed by a view that is
/// `age` ticks old hurts B.
fn shot_passes(first: &str, second: &str, shutter_z: f32, age: f32) -> bool {
    let mut rig = Rig::duel_in(&with(&format!(
        "prop.shutter = {{ at = [0, 0, {shutter_z}], size = [3, 3, 0.1], reach = 9, use.play = 'Second', \
         state = {{ First = {{ {first} }}, Second = {{ {second} }} }} }}"
    )));
    rig.put(A, 0.0, 0.0, 0.0);
    rig.put(B, 0.0, -6.0, 0.0);
    rig.run(60);
    use_prop(&mut rig);
    rig.run(10);
    rig.controls.remove(&A);
    let (tick, life, before) = (rig.world.tick().next(), rig.of(A).life(), rig.get(B, HEALTH));
    let mut command = Command::new(tick, life, Input::looking(Angle::default(), Angle::default()));
    command.view = Some(Moment::at(tick).offset(-age));
    command.intents.push(Verb::Fire.intent());
    command.intents[0].life = life;
    rig.next.commands.push((A, command));
    rig.answer().unwrap();
    rig.get(B, HEALTH) < before
}

#[test]
fn a_kind_that_nothing_extends_is_checked_and_adds_nothing() {
    let load = |kinds: &str| gavel_sim::Game::load(&with(kinds), gavel_protocol::TickRate::DEFAULT);
    for (kinds, message) in [
        ("prop_kind.it.sped = 1", r#"did you mean "speed"?"#),
        ("prop_kind.it = { state.Open = {}, use.play = 'Opne' }", r#"did you mean "Open"?"#),
        ("prop_kind.base.speed = -1\nprop_kind.it.extends = 'base'", "speed"),
        ("prop_kind.it.extends = 'it'", "in a circle"),
    ] {
        let error = load(kinds).into_game().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let sound = load(
        "prop_kind.base.use.play = 'Open'\nprop_kind.it = { extends = 'base', state.Open = {} }",
    );
    assert_eq!(sound.diagnostics, []);
    let game = sound.into_game().unwrap();
    assert!(game.rules().props().is_empty());
    assert!(game.texts().iter().all(|text| !text.key.starts_with("prop.")));
}

#[test]
fn a_rewound_shot_meets_props_as_its_shooter_saw_them() {
    let away = "location = [5, 0, 0]";
    assert!(shot_passes("", away, -4.0, 0.0));
    assert!(!shot_passes("", away, -4.0, 15.0));
    assert!(!shot_passes(away, "", -4.0, 0.0));
    assert!(shot_passes(away, "", -4.0, 15.0));
    // One at arm's length is drawn as it is now.
    assert!(!shot_passes(away, "", -0.6, 15.0));
}

#[test]
fn a_door_turns_back_for_a_player_whose_commands_are_late() {
    let mut rig = Rig::duel_in(&with(
        "prop.door = { at = [0, 2, 0], size = [3, 1, 3], speed = 4, use.play = 'Shut', \
         state = { Open = {}, Shut = { location = [0, -2, 0] } } }",
    ));
    rig.put(A, 0.0, 0.0, 0.0);
    use_prop(&mut rig);
    rig.controls.remove(&A);
    rig.run(90);
    let (world, rules) = (&rig.world, rig.world.game().rules());
    assert!(rig.of(A).clock().until(world.tick()) > 10);
    let here = world.room_state().waypoint(PropId(0), world.tick(), 0.0, rules);
    assert_eq!(here.at(), rules.props()[PropId(0)].states.id("Open"));
    assert_eq!(rig.of(A).position(), Vec3::ZERO);
}

/// Two hundred props that slide, tumble and swell for ever, around the origin.
fn machinery(rng: &mut Pcg32) -> String {
    let mut triple = |low: f32, high: f32| [(); 3].map(|()| rng.random_range(low..high));
    let prop = |index: i32| {
        let at = [index % 20 * 4 - 38, 0, index / 20 * 4 - 18];
        let turn = if index % 2 == 0 { triple(-90.0, 90.0) } else { [0.0; 3] };
        format!(
            "prop.p{index} = {{ extends = 'machine', at = {at:?}, facing = {}, size = {:?}, \
             state.Out = {{ location = {:?}, rotation = {turn:?}, scale = {:?} }} }}\n",
            index * 37 % 360,
            triple(0.3, 1.5),
            triple(-1.0, 1.0),
            if index % 3 == 0 { triple(0.5, 1.5) } else { [1.0; 3] },
        )
    };
    let kind = "prop_kind.machine = { duration = 1, blocked = 'wait', autoplay = 'run', \
                state.In = {}, action.run = ['Out', 'In', '@Loop'] }\n";
    (0..200).map(prop).fold(kind.to_owned(), |all, prop| all + &prop)
}

/// The props as plain solids, each where a client would draw it.
fn frozen(world: &World, now: Tick) -> Level {
    let (rules, mut geometry) = (world.game().rules(), Geometry::default());
    for (id, def) in rules.props().iter() {
        let to = rules.prop_transform(id, &world.room_state().waypoint(id, now, 0.0, rules));
        let corners = def.shape.triangles().flatten();
        let points: Vec<Vec3> =
            corners.map(|it| to.position + to.rotation * (it * to.scale)).collect();
        geometry.add_solid(&points).unwrap();
    }
    Level::new(geometry, Vec3::splat(-99.0), Vec3::splat(99.0)).unwrap()
}

#[test]
fn rays_meet_two_hundred_props_where_they_are_drawn() {
    let mut rng = Pcg32::seed_from_u64(1);
    let rig = Rig::duel_in(&with(&machinery(&mut rng)));
    let (mut met, mut differed) = (0, 0);
    for later in [17, 1000] {
        let now = rig.world.tick().after(later);
        let (space, drawn) =
            (rig.world.room_state().space(rig.world.game().rules(), now), frozen(&rig.world, now));
        for _ in 0..500 {
            let mut point =
                |y| Vec3::new(rng.random_range(-40.0..40.0), y, rng.random_range(-20.0..20.0));
            let (from, to) = (point(2.0), point(0.0));
            let [ours, theirs] = [space.ray_but_for_level(from, to), drawn.ray(from, to)]
                .map(|hit| hit.map_or(1.0, |hit| hit.fraction) * from.distance(to));
            met += u32::from(ours < from.distance(to));
            differed += u32::from((ours - theirs).abs() > 0.05);
        }
    }
    // The drawn corners are rounded to the grid, which a grazing ray can tell.
    assert!(met > 300 && differed < 10, "{differed} of {met}");
}

#[test]
fn nobody_is_left_inside_machinery_and_a_saved_world_goes_on_alike() {
    let mut rng = Pcg32::seed_from_u64(2);
    let mut rig = Rig::duel_in(&with(&machinery(&mut rng)));
    let (mut stuck, mut moved) = (0, 0.0);
    for tick in 0..3000 {
        if tick % 20 == 0 {
            let looking = Input::looking(Angle::from(rng.random::<u16>()), Angle::default());
            let buttons = if rng.random_ratio(1, 3) { Buttons::JUMP } else { Buttons::NONE };
            rig.controls.insert(A, looking.moving(127, 0).holding(buttons));
        }
        let before = rig.of(A).position();
        rig.run(1);
        let (me, class) = (rig.of(A), &rig.world.game().rules().classes()[rig.of(A).class()]);
        let half = Vec3::splat(class.half_width()).with_y(class.height(false) / 2.0);
        let is_free = rig.world.space().fits(half - 0.002, me.position() + Vec3::Y * half.y);
        stuck = if is_free { 0 } else { stuck + 1 };
        assert!(stuck <= 2, "inside something at {} on tick {tick}", me.position());
        assert!(me.position().distance(before) < 1.0, "thrown on tick {tick}");
        moved += me.position().distance(before);
    }
    assert!(moved > 100.0, "{moved}");

    let mut copy = World::load(rig.world.game().clone(), &rig.world.save()).unwrap();
    for _ in 0..100 {
        copy.step(&Default::default());
        rig.world.step(&Default::default());
    }
    assert_eq!(copy.hash(), rig.world.hash());
}

#[test]
fn props_are_left_behind_with_their_level() {
    let arena = Source::embedded("arena").unwrap();
    let has_door = |source: &Source| load(source).rules().props().id("door").is_some();
    assert!(has_door(&arena));
    let map = concat!(env!("CARGO_MANIFEST_DIR"), "/../../config/field/level.toml");
    assert!(!has_door(&arena.with_level(map.as_ref()).unwrap()));
    assert!(!has_door(&Source::embedded("field").unwrap()));
}

#[test]
fn pellets_shoot_a_prop_once() {
    let ray = r#"{ target = "ray", range = 50, outcomes = [{ damage = 20 }] }"#;
    let game = edited(GAME, ray, &ray.replace("range", "count = 8, range"));
    let props = "flag.hits = {}
        prop.target = { at = [0, 0, -3], size = [3, 3, 1], shot.outcomes = [{ flag = 'hits', add = 1 }] }";
    let mut rig = Rig::duel_in(&with(props).with_file("game.toml", game));
    rig.run(60);
    rig.ask(A, Verb::Fire.intent()).unwrap();
    assert_eq!(rig.count(|event| matches!(event, Event::Traced { .. })), 8);
    assert_eq!(rig.flag("hits"), 1);
}

#[test]
fn the_examples_of_the_manual_load() {
    let blocks = include_str!("../../../../docs/designer/props.md").split("```toml").skip(1);
    let examples: String = blocks.filter_map(|block| block.split("```").next()).collect();
    assert_eq!(load(&with(&format!("item.key = {{}}{examples}"))).rules().props().len(), 3);
}
