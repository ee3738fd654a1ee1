//! What holds after every tick, whatever players do. `GAVEL_TEST_SEEDS` sets how many brawls run.

use std::{mem::discriminant, sync::Arc};

use gavel_protocol::{EntityId, EntityKind, MatchStage, Tick, TickRate};
use gavel_sim::{Game, Subject, TickInput, World};
use gavel_testkit::invariants::WorldInvariants;
use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::monkey::{BRAWL, Monkeys, brawl_game, brawl_source};

const SEEDS: u64 = 3;
const MATCHES: u32 = 3;
const RELIC_CAP: usize = 3;

/// The invariants, and the cap on a weapon that only the brawl has.
fn checker(world: &World) -> impl FnMut(&World, &TickInput) + use<> {
    let mut invariants = WorldInvariants::of(world);
    invariants.has_shipped_states = true;
    move |world, input| {
        invariants.check(world, input).unwrap();
        let relic = world.game().rules().weapons().id("relic").unwrap();
        let is_lying = |it: &&Subject| (it.view.kind, it.view.def) == (EntityKind::Weapon, relic.0);
        let carried = world.players().flat_map(|it| world.character(it.id).unwrap().weapons());
        let carried = carried.filter(|it| it.def() == relic).count();
        assert!(carried + world.subjects().iter().filter(is_lying).count() <= RELIC_CAP);
    }
}

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("GAVEL_TEST_SEEDS").map_or(SEEDS, |it| it.parse().unwrap())
}

#[test]
fn monkeys_break_nothing_through_whole_matches() {
    let game = brawl_game();
    for seed in seeds() {
        println!("seed {seed}");
        let start = |seed| {
            World::starting_at(
                Arc::clone(&game),
                seed,
                Tick(u32::MAX - 500),
                EntityId(u32::MAX - 99),
            )
        };
        let (mut world, mut twin) = (start(seed), start(seed));
        let (mut monkeys, mut check) = (Monkeys::new(seed, 6), checker(&world));
        let mut kinds_of_event = Vec::new();
        for tick in 0.. {
            assert!(tick < 9000, "the matches do not end");
            let input = monkeys.next_input(&world);
            world.step(&input);
            check(&world, &input);
            for kind in world.notices().iter().map(|it| discriminant(&it.event)) {
                if !kinds_of_event.contains(&kind) {
                    kinds_of_event.push(kind);
                }
            }
            assert_eq!(twin.step(&input), world.notices());
            if tick % 5 == 0 {
                assert_eq!(twin.hash(), world.hash());
                twin = World::load(Arc::clone(&game), &twin.save()).unwrap();
            }
            if world.status().number > MATCHES && world.status().stage == MatchStage::Play {
                break;
            }
        }
        assert!(kinds_of_event.len() >= 19, "too tame: {}", kinds_of_event.len());
    }
}

/// The brawl with some numbers at extremes that still load, at some tick rate.
fn odd_game(rng: &mut Pcg32) -> Arc<Game> {
    let rate = TickRate::try_from(*[10, 60, 240].choose(rng).unwrap()).unwrap();
    let load = |words: &[&str]| Game::load(&brawl_source(&words.join(" ")), rate).game;
    let mut words: Vec<&str> = BRAWL.split(' ').collect();
    let is_number = |at: &usize| words[*at].trim_end_matches(',').parse::<f32>().is_ok();
    let numbers: Vec<usize> = (0..words.len()).filter(is_number).collect();
    let mut game = load(&words).unwrap();
    for &at in numbers.choose_multiple(rng, 40) {
        let extreme =
            *["0,", "0.01,", "1,", "20,", "100,", "2000,", "86400,", "-100,"].choose(rng).unwrap();
        let old = words[at];
        words[at] = if old.ends_with(',') { extreme } else { extreme.trim_end_matches(',') };
        match load(&words) {
            Some(odder) => game = odder,
            None => words[at] = old,
        }
    }
    game
}

#[test]
fn monkeys_break_nothing_in_a_game_of_odd_numbers() {
    for seed in seeds() {
        println!("seed {seed}");
        let mut world = World::new(odd_game(&mut Pcg32::seed_from_u64(seed)), seed);
        let (mut monkeys, mut check) = (Monkeys::new(seed, 6), checker(&world));
        for _ in 0..700 {
            let input = monkeys.next_input(&world);
            world.step(&input);
            check(&world, &input);
        }
    }
}
