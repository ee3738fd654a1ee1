//! Random edits are reloaded in the middle of a brawl. `GAVEL_TEST_SEEDS` sets how many brawls run;
//! they take the games in turn.

use std::sync::Arc;

use gavel_protocol::{EntityKind, to_units, wire};
use gavel_sim::{Directive, Source, TickInput, World, defs::Verb};
use gavel_testkit::invariants::WorldInvariants;
use glam::{IVec3, Vec3};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_pcg::Pcg32;

use crate::{
    invariants::seeds,
    monkey::{BRAWL, Monkeys, brawl_source},
    reload_edits::{Draft, Edit},
};

const EDITS: [Edit; 7] = {
    use Edit::*;
    [Remove, Remove, Rename, Reorder, Shrink, Shrink, Build]
};

const KEEN: [Verb; 10] = {
    use Verb::*;
    [
        Grab,
        Sit,
        Hide,
        Interact,
        Hold,
        StartDialogue,
        UsePuzzle,
        UseItem,
        OpenInventory,
        CloseInventory,
    ]
};

/// The brawl, and each shipped game that is more than a benchmark.
fn drafts() -> Vec<Draft> {
    let shipped = Source::embedded_names().filter(|name| ["arena", "coop"].contains(name));
    let sources = shipped.map(|name| Source::embedded(name).unwrap());
    sources
        .chain([brawl_source(BRAWL).with_file("machines.toml", include_str!("machines.toml"))])
        .map(|source| Draft::of(&source))
        .collect()
}

/// Has players meet what monkeys seldom would by themselves: items, props and every action.
fn next_input(monkeys: &mut Monkeys, world: &World, rng: &mut Pcg32) -> TickInput {
    let (mut input, rules) = (monkeys.next_input(world), world.game().rules());
    let mut entities = Vec::new();
    world.entities(&mut entities);
    let props = rules.props().iter().map(|(_, def)| to_units(def.at));
    let loose = entities.iter().filter(|it| it.kind == EntityKind::Loose).map(|it| it.position);
    let sights: Vec<IVec3> = props.chain(loose).collect();
    for (player, command) in &mut input.commands {
        let player = *player;
        if let Some(intent) = command.intents.first_mut().filter(|_| rng.random()) {
            intent.action = match rng.random() {
                true => KEEN.choose(rng).unwrap().id(),
                false => rules.actions().iter().choose(rng).unwrap().0,
            };
            (intent.subject, intent.target) = (rng.random_range(0..6), None);
        }
        if let Some((item, _)) =
            rules.items().iter().choose(rng).filter(|_| rng.random_ratio(1, 40))
        {
            input.directives.push(Directive::GiveItem { player, item, count: 2 });
        }
        if let Some(&at) = sights.choose(rng).filter(|_| rng.random_ratio(1, 60)) {
            let (feet, yaw) = (at + to_units(Vec3::X * 1.1), command.input.yaw);
            input.directives.push(Directive::Teleport { player, feet, yaw });
        }
    }
    input
}

#[test]
fn random_edits_break_nothing_and_replay_from_their_bytes() {
    for (first, seed) in drafts().iter().cycle().zip(seeds()) {
        let (mut rng, mut monkeys) = (Pcg32::seed_from_u64(seed), Monkeys::new(seed, 6));
        let (mut draft, (_, game)) = (first.clone(), first.load().unwrap());
        println!("{} with seed {seed}", game.rules().name());
        let (mut world, mut twin) = (World::new(Arc::clone(&game), seed), World::new(game, seed));
        let (mut invariants, mut reloads) = (WorldInvariants::of(&world), 0);
        for tick in 1..=600 {
            let (mut input, mut loaded) = (next_input(&mut monkeys, &world, &mut rng), None);
            if tick > 100 && tick % 20 == 0 {
                // Going back to the first draft adds all that the edits took away.
                let mut next = if tick % 200 == 0 { first.clone() } else { draft.clone() };
                for &edit in EDITS.choose_multiple(&mut rng, 3) {
                    let edited = next.edited(edit, &mut rng);
                    if let Some((reload, game)) = edited.load() {
                        (next, input.reload, loaded) = (edited, Some(reload), Some(game));
                    }
                }
                draft = next;
            }
            world.step(&input);
            invariants.check(&world, &input).unwrap();
            let replayed: TickInput = wire::decode(&wire::encode(&input)).unwrap();
            assert_eq!(twin.step(&replayed), world.notices());
            if let Some(game) = &loaded {
                assert!(Arc::ptr_eq(game, world.game()), "the reload was refused");
                assert_eq!(twin.hash(), world.hash());
                twin = World::load(Arc::clone(game), &twin.save()).unwrap();
                reloads += 1;
            }
        }
        assert!(reloads >= 15, "only {reloads} edits loaded");
    }
}

#[test]
fn an_unchanged_game_leaves_the_hash_alone() {
    for (draft, seed) in drafts().iter().cycle().zip(seeds()) {
        let ((_, game), (reload, again)) = (draft.load().unwrap(), draft.load().unwrap());
        let (mut plain, mut reloaded) =
            (World::new(Arc::clone(&game), seed), World::new(game, seed));
        let (mut rng, mut monkeys) = (Pcg32::seed_from_u64(seed), Monkeys::new(seed, 6));
        for tick in 0..700 {
            let mut input = next_input(&mut monkeys, &plain, &mut rng);
            plain.step(&input);
            input.reload = (tick % 7 == 0).then(|| reload.clone());
            reloaded.step(&input);
            if input.reload.is_some() {
                assert_eq!(plain.hash(), reloaded.hash(), "seed {seed}, tick {tick}");
            }
        }
        assert!(Arc::ptr_eq(reloaded.game(), &again));
    }
}

#[test]
fn reordering_changes_nothing_that_has_a_name() {
    let told = |world: &World| {
        let characters = world.roster().map(|info| {
            let mut it = world.inspect(info.id).unwrap();
            // Which of two states of a layer wins does depend on their order.
            it.states.clear();
            it.tags.sort();
            it.attributes.sort_by(|a, b| a.name.cmp(&b.name));
            it.weapons.sort_by(|a, b| a.name.cmp(&b.name));
            it
        });
        let mut entities = Vec::new();
        world.entities(&mut entities);
        (characters.collect::<Vec<_>>(), entities.iter().map(|it| it.id).collect::<Vec<_>>())
    };
    for draft in drafts() {
        let (mut rng, mut monkeys) = (Pcg32::seed_from_u64(1), Monkeys::new(1, 6));
        let (back, game) = draft.load().unwrap();
        let (mut world, mut there) = (World::new(Arc::clone(&game), 1), TickInput::default());
        let mut moved = 0;
        for _ in 0..8 {
            for _ in 0..60 {
                world.step(&next_input(&mut monkeys, &world, &mut rng));
            }
            let Some((reload, shuffled)) = draft.edited(Edit::Reorder, &mut rng).load() else {
                continue;
            };
            moved += u32::from(shuffled.fingerprint() != game.fingerprint());
            let mut twin = World::load(Arc::clone(&game), &world.save()).unwrap();
            for reload in [reload, back.clone()] {
                there.reload = Some(reload);
                twin.step(&there);
                world.step(&TickInput::default());
                assert_eq!(told(&twin), told(&world));
            }
        }
        assert!(moved >= 4);
    }
}
