//! What holds after every tick, whatever players do. `GAVEL_TEST_SEEDS` sets how many brawls run.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::discriminant,
    sync::Arc,
};

use gavel_protocol::{
    EntityId, EntityKind, EntityView, Event, IdSet, IntentSeq, MAX_OWNER_STATE_BYTES, MatchStage,
    PlayerId, Tick, TickRate, WeaponId,
};
use gavel_sim::{Character, Game, Rules, TickInput, World, defs::HEALTH};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::monkey::{BRAWL, Monkeys, brawl_game, brawl_source};

const SEEDS: u64 = 3;
const MATCHES: u32 = 3;
const RELIC_CAP: usize = 3;
/// The states that only an ability holds in this game.
const LOCKS: [&str; 5] = ["Casting", "FiringFirearm", "SwingMelee", "Throwing", "Reloading"];

#[derive(Default)]
struct Watch {
    dead: BTreeSet<EntityId>,
    /// Every entity seen, and what it was.
    known: BTreeMap<EntityId, (EntityKind, u16)>,
    /// The abilities that started and have not ended.
    running: BTreeMap<(Option<PlayerId>, EntityId), i32>,
    kinds_of_event: Vec<std::mem::Discriminant<Event>>,
}

impl Watch {
    fn hear(&mut self, event: &Event) {
        if !self.kinds_of_event.contains(&discriminant(event)) {
            self.kinds_of_event.push(discriminant(event));
        }
        match *event {
            Event::Died { victim: who, .. } | Event::Broken { object: who, .. } => {
                assert!(self.dead.insert(who.entity), "{who:?} died twice in one life");
            }
            Event::Damaged { victim: who, amount, .. } | Event::Restored { who, amount, .. } => {
                assert!(amount >= 0.0 && amount.is_finite(), "{event:?}");
                assert!(!self.dead.contains(&who.entity), "{event:?} after death");
            }
            Event::AbilityStarted { who, .. } => self.count(who, 1),
            Event::AbilityEnded { who, .. } => self.count(who, -1),
            _ => {}
        }
    }

    /// A player's are counted across its lives, as one can end as its pawn is withdrawn.
    fn count(&mut self, who: gavel_protocol::Actor, change: i32) {
        let entity = if who.player.is_some() { EntityId(0) } else { who.entity };
        *self.running.entry((who.player, entity)).or_default() += change;
    }

    fn check(&mut self, world: &World) {
        world.notices().iter().for_each(|notice| self.hear(&notice.event));
        let (rules, mut entities, mut bytes) = (world.game().rules(), Vec::new(), Vec::new());
        world.entities(&mut entities);
        assert!(entities.windows(2).all(|pair| pair[0].id < pair[1].id), "an id is shared");
        for it in &entities {
            assert_eq!(*self.known.entry(it.id).or_insert((it.kind, it.def)), (it.kind, it.def));
            let is_body = matches!(it.kind, EntityKind::Character | EntityKind::Object);
            assert!(!is_body || (it.health == 0) == self.dead.contains(&it.id), "{it:?}");
        }
        for info in world.roster() {
            let character = world.character(info.id).unwrap();
            check_attributes(character, rules);
            check_locks(character, rules);
            let running = self.running.get(&(Some(info.id), EntityId(0))).copied().unwrap_or(0);
            assert_eq!(running, character.activations().len() as i32, "an ability ended unheard");
            assert!(!info.spectator || character.entity().is_none(), "a spectator has a pawn");
            world.owner_state(info.id, &mut bytes);
            assert!(bytes.len() <= MAX_OWNER_STATE_BYTES);
        }
        check_weapons(world, &entities);
    }
}

pub fn check_attributes(character: &Character, rules: &Rules) {
    for (id, def) in rules.attributes().iter() {
        let most = if def.pool.is_some() { character.maximum(id, rules) } else { def.highest };
        let value = character.attribute(id, rules);
        assert!((def.lowest..=most).contains(&value), "{} is {value}", rules.attributes().name(id));
    }
    assert_eq!(character.is_alive(), character.attribute(HEALTH, rules) > 0.0);
}

fn check_locks(character: &Character, rules: &Rules) {
    let abilities = character.activations().iter().map(|it| &rules.abilities()[it.ability()]);
    let effects = character.effects().iter().map(|it| &rules.effects()[it.effect]);
    let owners = abilities
        .map(|it| (it.states, it.tags))
        .chain(effects.clone().map(|it| (it.states, it.tags)));
    let (states, tags) =
        owners.fold((IdSet::EMPTY, IdSet::EMPTY), |all, it| (all.0 | it.0, all.1 | it.1));
    assert_eq!(character.tags(), tags);
    let unowned: Vec<&str> =
        (character.states() - states).iter().map(|it| rules.states().name(it)).collect();
    assert!(!unowned.iter().any(|state| LOCKS.contains(state)), "{unowned:?}");
    if !character.is_alive() {
        // The table lets the dead open the settings.
        assert!(unowned == ["Dead"] || unowned == ["Dead", "InSettings"], "{unowned:?}");
        assert!(character.activations().is_empty() && effects.clone().all(|it| it.survives_death));
    }
    for (weapon, _) in
        character.activations().iter().filter_map(|it| rules.abilities()[it.ability()].weapon)
    {
        assert!(character.weapon(weapon).is_some(), "a weapon is in use that is not carried");
    }
}

fn check_weapons(world: &World, entities: &[EntityView]) {
    let rules = world.game().rules();
    let lying = entities.iter().filter(|it| it.kind == EntityKind::Weapon);
    let mut weapons: Vec<WeaponId> = lying.map(|it| WeaponId(it.def)).collect();
    for info in world.roster() {
        let carried = world.character(info.id).unwrap().weapons();
        for weapon in carried {
            let def = &rules.weapons()[weapon.def()];
            assert!(weapon.magazine() <= def.magazine && weapon.reserve() <= def.max_reserve);
            let peers = carried.iter().filter(|it| rules.weapons()[it.def()].slot == def.slot);
            assert!(peers.count() <= rules.slots()[def.slot].count.into());
            weapons.push(weapon.def());
        }
    }
    // A dummy carries two, and its body keeps one.
    let dummies =
        entities.iter().filter(|it| it.kind == EntityKind::Character && it.player.is_none());
    let on_dummies: usize = dummies.map(|it| if it.health > 0 { 2 } else { 1 }).sum();
    let tally = world.tally();
    assert_eq!((weapons.len() + on_dummies) as u64, tally.weapons_issued - tally.weapons_returned);
    let relic = rules.weapons().id("relic").unwrap();
    assert!(weapons.iter().filter(|&&it| it == relic).count() <= RELIC_CAP);
}

/// The intents of the commands that the next step will run, and no others, must be answered by it.
pub fn due_answers(world: &World, input: &TickInput) -> Vec<(PlayerId, IntentSeq)> {
    let runs = |player, tick| {
        !input.leaves.contains(player)
            && world.input_clock(*player).is_some_and(|it| !it.has_reached(tick))
    };
    let commands = input.commands.iter().filter(|(player, command)| runs(player, command.tick));
    commands.flat_map(|(player, it)| it.intents.iter().map(|it| (*player, it.seq))).collect()
}

pub fn check_answers(world: &World, mut due: Vec<(PlayerId, IntentSeq)>) {
    for notice in world.notices() {
        if let Event::Accepted { intent } | Event::Refused { intent: Some(intent), .. } =
            notice.event
        {
            let is_it = |(player, seq): &(_, IntentSeq)| {
                *seq == intent && notice.audience.includes(*player)
            };
            due.remove(due.iter().position(is_it).expect("an answer that was not due"));
        }
    }
    assert_eq!(due, []);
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
        let (mut monkeys, mut watch) = (Monkeys::new(seed, 6), Watch::default());
        for tick in 0.. {
            assert!(tick < 9000, "the matches do not end");
            let input = monkeys.next_input(&world);
            let due = due_answers(&world, &input);
            world.step(&input);
            check_answers(&world, due);
            watch.check(&world);
            assert_eq!(twin.step(&input), world.notices());
            if tick % 5 == 0 {
                assert_eq!(twin.hash(), world.hash());
                twin = World::load(Arc::clone(&game), &twin.save()).unwrap();
            }
            if world.status().number > MATCHES && world.status().stage == MatchStage::Play {
                break;
            }
        }
        assert!(watch.kinds_of_event.len() >= 19, "too tame: {}", watch.kinds_of_event.len());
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
        let (mut monkeys, mut watch) = (Monkeys::new(seed, 6), Watch::default());
        for _ in 0..700 {
            let input = monkeys.next_input(&world);
            let due = due_answers(&world, &input);
            world.step(&input);
            check_answers(&world, due);
            watch.check(&world);
        }
    }
}
