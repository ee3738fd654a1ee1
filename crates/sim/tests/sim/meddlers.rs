//! Monkeys who give every action among the props of the shipped games, through cutscenes, deaths
//! and new matches. `GAVEL_TEST_SEEDS` sets how many runs each game has.

use std::{collections::BTreeSet, sync::Arc};

use gavel_protocol::{
    EntityKind, Event, MAX_OWNER_STATE_BYTES, MatchStage, PlayerId, PropId, to_units,
};
use gavel_sim::{
    Body, Character, Cover, Directive, MoveParams, Source, TickInput, Traversal, World,
    defs::{HEALTH, Posture, Verb},
};
use glam::Vec3;
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_pcg::Pcg32;

use crate::{
    invariants::{check_answers, check_attributes, due_answers, seeds},
    monkey::Monkeys,
    rig::load,
};

const TICKS: u32 = 4000;
/// Those that begin something, and the ways out of the menus that would prevent it.
const KEEN: &[Verb] = {
    use Verb::*;
    &[
        Grab,
        Grab,
        Sit,
        Hide,
        Peek,
        HoldBreath,
        Interact,
        Hold,
        StartDialogue,
        UsePuzzle,
        Consume,
        Crawl,
        Vault,
        Climb,
        AimThrowable,
        Throw,
        ClosePause,
        CloseSettings,
        CloseMap,
        CloseJournal,
        CloseInventory,
        ExitPhotoMode,
        Play,
        Respawn,
    ]
};

fn meddle(input: &mut TickInput, world: &World, rng: &mut Pcg32) {
    let rules = world.game().rules();
    for (player, command) in &mut input.commands {
        let (player, Some(me)) = (*player, world.character(*player)) else { continue };
        let gap = |prop: &PropId| rules.props()[*prop].at.distance(me.position());
        let props = || rules.props().iter().map(|(id, _)| id);
        let nearest = props().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap();
        for intent in &mut command.intents {
            intent.action = match rng.random_ratio(3, 4) {
                true => KEEN.choose(rng).unwrap().id(),
                false => rules.actions().iter().choose(rng).unwrap().0,
            };
            intent.subject = match rng.random_range(0..8) {
                0 => rng.random(),
                1 | 2 => rng.random_range(0..6),
                _ => nearest.0,
            };
            intent.detail = *[0, 1, 2, rng.random()].choose(rng).unwrap();
            intent.target = intent.target.filter(|_| rng.random_ratio(1, 4));
        }
        // They dawdle, or they would be out of reach before they had tried anything.
        if world.tick().0 % 120 > 20 {
            command.input = command.input.moving(0, 0).holding(Default::default());
        }
        let (yaw, item) = (command.input.yaw, rules.items().iter().choose(rng).unwrap().0);
        let aside = Vec3::new(rng.random_range(-1.5..1.5), 0.3, rng.random_range(-1.5..1.5));
        let feet = to_units(rules.props()[props().choose(rng).unwrap()].at + aside);
        let knocked_down = rules.states().id("KnockedDown").unwrap();
        input.directives.extend(match rng.random_range(0..1500) {
            0..12 => Some(Directive::Teleport { player, feet, yaw }),
            12..16 => Some(Directive::GiveItem { player, item, count: 2 }),
            16 => Some(Directive::SetPool { player, pool: HEALTH, value: 0.0 }),
            17 => Some(Directive::SetPool { player, pool: HEALTH, value: 40.0 }),
            18 => Some(Directive::EnterState { player, state: knocked_down }),
            19..21 => {
                let object = rules.loose().id("brick").unwrap();
                Some(Directive::PlaceLoose { object, at: to_units(me.position() + aside) })
            }
            _ => None,
        });
    }
    let phase = |name| Directive::SetPhase(rules.phases().id(name).unwrap());
    input.directives.extend(match world.tick().0 % 1700 {
        800 => Some(phase("Cutscene")),
        830 => Some(phase("InGame")),
        1699 => Some(Directive::SetStage(MatchStage::Play)),
        _ => None,
    });
}

/// Each state is held exactly while what holds it lasts. Notes those that are held.
fn check_states(world: &World, player: PlayerId, seen: &mut BTreeSet<&'static str>) {
    let (rules, it) = (world.game().rules(), world.character(player).unwrap());
    let holders = [
        ("Sitting", it.occupies().is_some() && it.cover().is_none()),
        ("Hiding", it.cover().is_some()),
        ("Peeking", it.cover() == Some(Cover::Peeking)),
        ("HoldingBreath", it.cover() == Some(Cover::HoldingBreath)),
        ("Crawling", it.is_alive() && it.posture() == Posture::Crawling),
        ("Vaulting", it.traversal() == Some(Traversal::Vault)),
        ("Climbing", it.traversal() == Some(Traversal::Climb)),
        ("GrabbingObject", it.carried().is_some_and(|load| load.lifting > 0)),
        ("Carrying", it.carried().is_some_and(|load| load.lifting == 0)),
        ("InDialogue", world.dialogue(player).is_some()),
        ("InPuzzle", world.puzzle(player).is_some()),
    ];
    for (state, is_held) in holders {
        let holds = it.states().contains(rules.states().id(state).unwrap());
        assert_eq!(holds, is_held, "{state} of {}", world.inspect(player).unwrap());
        seen.extend(holds.then_some(state));
    }
    let is_using = it.states().contains(rules.states().id("UsingObject").unwrap());
    assert!(!is_using || it.held_prop().is_some());
    assert!(it.is_alive() || it.held_prop().is_none());
    assert!(it.occupies().is_none() || it.traversal().is_none());
    assert!(it.posture() != Posture::Sitting || it.occupies().is_some());
}

/// Gives how many loose objects there are.
fn check_places(world: &World) -> usize {
    let (rules, mut entities, mut bytes) = (world.game().rules(), Vec::new(), Vec::new());
    let mut taken = BTreeSet::new();
    world.entities(&mut entities);
    for info in world.roster() {
        let it = world.character(info.id).unwrap();
        check_attributes(it, rules);
        assert!(it.occupies().is_none_or(|prop| taken.insert(prop)), "two in one place");
        world.owner_state(info.id, &mut bytes);
        assert!(bytes.len() <= MAX_OWNER_STATE_BYTES);
        Character::from_bytes(&bytes, rules).unwrap();
        if it.is_alive() && it.occupies().is_none() {
            let body = Body { position: to_units(it.position()), ..Body::default() };
            let is_free = body.has_room(it.height(rules), &SLIM, rules.level());
            assert!(is_free, "in a wall: {}", world.inspect(info.id).unwrap());
        }
    }
    entities.iter().filter(|it| it.kind == EntityKind::Loose || it.carrying.is_some()).count()
}

const SLIM: MoveParams = MoveParams {
    half_width: 0.25,
    step_height: 0.0,
    min_ground_normal_y: 1.0,
    gravity: 1.0,
    acceleration: 1.0,
    air_acceleration: 1.0,
    jump_speed: 1.0,
    max_fall_speed: 1.0,
};

/// Gives the states that were seen.
fn run(name: &str) -> BTreeSet<&'static str> {
    let (game, mut seen) = (load(&Source::embedded(name).unwrap()), BTreeSet::new());
    for seed in seeds() {
        println!("{name} with seed {seed}");
        let start = || World::new(Arc::clone(&game), seed);
        let (mut world, mut twin) = (start(), start());
        let (mut rng, mut monkeys) = (Pcg32::seed_from_u64(seed), Monkeys::new(seed, 6));
        let (mut objects, mut known) = (0, BTreeSet::new());
        for tick in 0..TICKS {
            let mut input = monkeys.next_input(&world);
            meddle(&mut input, &world, &mut rng);
            let due = due_answers(&world, &input);
            world.step(&input);
            check_answers(&world, due);
            world.roster().for_each(|info| check_states(&world, info.id, &mut seen));

            // Only a new match removes an object.
            if world.notices().iter().any(|it| matches!(it.event, Event::Reset)) {
                (objects, known) = (0, BTreeSet::new());
            }
            let subjects = world.subjects();
            let lying = subjects.iter().filter(|it| it.view.kind == EntityKind::Loose);
            known.extend(lying.map(|it| it.view.id));
            let placed = |it: &&Directive| matches!(it, Directive::PlaceLoose { .. });
            let (before, placed) = (objects, input.directives.iter().filter(placed).count());
            objects = check_places(&world);
            assert!(objects >= before.max(known.len()), "an object was lost");
            let is_new = before == 0 || objects <= known.len() + placed;
            assert!(is_new || objects <= before, "an object was copied");

            assert_eq!(twin.step(&input), world.notices());
            if tick % 50 == 0 {
                assert_eq!(twin.hash(), world.hash());
                twin = World::load(Arc::clone(&game), &twin.save()).unwrap();
            }
        }
    }
    seen
}

#[test]
fn meddlers_break_nothing_in_the_arena() {
    let seen = run("arena");
    assert!(["Sitting", "Peeking", "Carrying"].iter().all(|it| seen.contains(it)), "{seen:?}");
}

#[test]
fn meddlers_break_nothing_in_coop() {
    let seen = run("coop");
    assert!(["Hiding", "InDialogue", "InPuzzle"].iter().all(|it| seen.contains(it)), "{seen:?}");
}
