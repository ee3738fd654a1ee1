//! Monkeys who give every action among the props of the shipped games, through cutscenes, deaths
//! and new matches. `GAVEL_TEST_SEEDS` sets how many runs each game has.

use std::{collections::BTreeSet, sync::Arc};

use gavel_protocol::{EntityKind, Event, IdSet, MatchStage, PropId, to_units};
use gavel_sim::{
    Directive, Source, Spawn, TickInput, World,
    defs::{HEALTH, Prefab, Verb},
};
use gavel_testkit::{invariants::WorldInvariants, load};
use glam::Vec3;
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_pcg::Pcg32;

use crate::{invariants::seeds, monkey::Monkeys};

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
                Some(Directive::Place(Spawn::new(Prefab::Loose(object), me.position() + aside)))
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

/// Gives the states that were seen.
fn run(name: &str) -> Vec<String> {
    let (game, mut seen) = (load(&Source::embedded(name).unwrap()), IdSet::EMPTY);
    for seed in seeds() {
        println!("{name} with seed {seed}");
        let start = || World::new(Arc::clone(&game), seed);
        let (mut world, mut twin) = (start(), start());
        let (mut rng, mut monkeys) = (Pcg32::seed_from_u64(seed), Monkeys::new(seed, 6));
        let (mut objects, mut known) = (0, BTreeSet::new());
        let mut invariants = WorldInvariants::of(&world);
        invariants.has_shipped_states = true;
        for tick in 0..TICKS {
            let mut input = monkeys.next_input(&world);
            meddle(&mut input, &world, &mut rng);
            world.step(&input);
            invariants.check(&world, &input).unwrap();
            seen = world
                .players()
                .fold(seen, |all, it| all | world.character(it.id).unwrap().states());

            // Only a new match removes an object.
            if world.notices().iter().any(|it| matches!(it.event, Event::Reset)) {
                (objects, known) = (0, BTreeSet::new());
            }
            let subjects = world.subjects();
            let lying = subjects.iter().filter(|it| it.view.kind == EntityKind::Loose);
            known.extend(lying.clone().map(|it| it.view.id));
            let placed = |it: &&Directive| {
                matches!(it, Directive::Place(Spawn { prefab: Prefab::Loose(_), .. }))
            };
            let (before, placed) = (objects, input.directives.iter().filter(placed).count());
            objects = lying.count();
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
    seen.iter().map(|it| game.rules().states().name(it).to_owned()).collect()
}

#[test]
fn meddlers_break_nothing_in_the_arena() {
    let seen = run("arena");
    assert!(
        ["Sitting", "Peeking", "Carrying"].map(String::from).iter().all(|it| seen.contains(it)),
        "{seen:?}"
    );
}

#[test]
fn meddlers_break_nothing_in_coop() {
    let seen = run("coop");
    assert!(
        ["Hiding", "InDialogue", "InPuzzle"].map(String::from).iter().all(|it| seen.contains(it)),
        "{seen:?}"
    );
}
