use std::sync::Arc;

use gavel_protocol::{EntityId, Event, Tick, TickRate};
use gavel_sim::{Character, Game, Rules, TickInput, World};
use gavel_testkit::load;

use crate::{
    game::source,
    monkey::{Monkeys, brawl_game},
};

/// Plays a brawl, and returns its inputs with the hash after each.
fn brawl(world: &mut World, ticks: usize) -> Vec<(TickInput, u64)> {
    let (mut monkeys, mut deaths) = (Monkeys::new(7, 12), 0);
    let mut step = |_| {
        let input = monkeys.next_input(world);
        deaths +=
            world.step(&input).iter().filter(|it| matches!(it.event, Event::Died { .. })).count();
        (input, world.hash())
    };
    let record = (0..ticks).map(&mut step).collect();
    assert!(deaths > 0, "the brawl was too tame to show anything");
    record
}

#[test]
fn equal_inputs_give_equal_hashes_also_across_a_save_and_load() {
    let record = brawl(&mut World::new(brawl_game(), 5), 600);
    let mut replay = World::new(brawl_game(), 5);
    for (index, (input, hash)) in record.iter().enumerate() {
        if index % 7 == 0 {
            replay = World::load(Arc::clone(replay.game()), &replay.save()).unwrap();
        }
        replay.step(input);
        assert_eq!(replay.hash(), *hash, "tick {index}");
    }
}

#[test]
fn another_seed_gives_another_match() {
    let first_places = |seed| {
        let (mut world, mut monkeys, mut entities) =
            (World::new(brawl_game(), seed), Monkeys::new(1, 4), Vec::new());
        for _ in 0..12 {
            world.step(&monkeys.next_input(&world));
        }
        world.entities(&mut entities);
        entities
    };
    assert_ne!(first_places(1), first_places(2));
}

#[test]
fn a_match_plays_the_same_while_its_counters_wrap() {
    let mut plain = World::new(brawl_game(), 5);
    let mut wrapping = World::starting_at(brawl_game(), 5, Tick(u32::MAX - 300), EntityId(1));
    brawl(&mut plain, 600);
    brawl(&mut wrapping, 600);
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    plain.entities(&mut expected);
    wrapping.entities(&mut found);
    for action in found.iter_mut().filter_map(|it| it.action.as_mut()) {
        action.began = action.began.wrapping_add(301);
    }
    assert_eq!(found, expected);

    let mut wrapping = World::starting_at(brawl_game(), 5, Tick(0), EntityId(u32::MAX - 25));
    brawl(&mut wrapping, 600);
    wrapping.entities(&mut found);
    assert!(found.windows(2).all(|pair| pair[0].id < pair[1].id));
    assert!(found[0].id < EntityId(1000), "the ids never wrapped");
}

#[test]
fn a_save_that_is_damaged_or_of_another_game_is_refused_by_name() {
    let saved = World::new(load(&source()), 1).save();
    let error = |game, bytes: &[u8]| World::load(game, bytes).err().unwrap().to_string();
    let flipped = |at: usize| {
        let mut bytes = saved.clone();
        bytes[at] ^= 0x40;
        bytes
    };
    let slower = Game::load(&source(), TickRate::try_from(30).unwrap());
    assert!(error(slower.into_game().unwrap(), &saved).contains("another game"));
    assert!(error(load(&source()), &saved[..9]).contains("cut short"));
    assert!(error(load(&source()), &flipped(0)).contains("simulation version"));
    assert!(error(load(&source()), &flipped(saved.len() - 1)).contains("damaged"));
}

#[test]
fn a_client_rebuilds_the_rules_and_its_own_character_from_bytes() {
    let mut world = World::new(brawl_game(), 5);
    brawl(&mut world, 600);
    let sent = world.game().rules().to_bytes();
    let rules = Rules::from_bytes(&sent, &world.game().rules().level().pack()).unwrap();
    assert_eq!(rules.fingerprint(), world.game().rules().fingerprint());
    assert_eq!(rules.to_bytes(), sent);
    let mut bytes = Vec::new();
    for info in world.roster() {
        world.owner_state(info.id, &mut bytes);
        let told = world.character(info.id).unwrap().as_told();
        assert_eq!(Character::from_bytes(&bytes, &rules).unwrap(), *told);
    }
}
