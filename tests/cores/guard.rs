//! Records the matches that `crates/journal/tests/guard` holds the simulation to.

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use gavel_ai::NavMesh;
use gavel_protocol::{
    ActionId, Angle, Buttons, Command, Input, Intent, ItemId, PlayerId, TickRate, to_metres,
    to_units,
};
use gavel_server::core::Brains;
use gavel_sim::{Directive, Game, Join, Source, TickInput, World, defs::Verb};
use gavel_testkit::Recording;
use glam::Vec3;
use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_pcg::Pcg32;

const SEED: u64 = 1;
const BOTS: u32 = 4;
const EXPLORERS: u32 = 4;

/// Bots only fight. An explorer is put beside one thing after another, and tries every action.
fn explore(world: &World, player: PlayerId, rng: &mut Pcg32, input: &mut TickInput) {
    let rules = world.game().rules();
    let Some(me) = world.character(player) else {
        return input.joins.push(Join::new(player, "explorer"));
    };
    let mut entities = Vec::new();
    world.entities(&mut entities);
    if rng.random_ratio(1, 90) {
        let props = rules.props().iter().map(|(_, def)| def.at);
        let place = props.chain(entities.iter().map(|it| to_metres(it.position))).choose(rng);
        let offset = Vec3::new(rng.random_range(-1.2..1.2), 0.1, rng.random_range(-1.2..1.2));
        let (feet, yaw) = (to_units(place.unwrap_or_default() + offset), Angle::facing(-offset).0);
        input.directives.push(Directive::Teleport { player, feet, yaw });
    }
    if rng.random_ratio(1, 300) {
        let item = ItemId(rng.random_range(0..rules.items().len().max(1) as u16));
        input.directives.push(Directive::GiveItem { player, item, count: 2 });
    }
    input.leaves.extend(rng.random_ratio(1, 3000).then_some(player));
    let is_moving = (world.tick().0 / 30 + player.0).is_multiple_of(4);
    let buttons =
        if is_moving { Buttons((world.tick().0 / 120 * 37) as u8) } else { Buttons::NONE };
    let controls = Input::looking(me.yaw(), me.pitch()).moving(i8::from(is_moving) * 127, 0);
    let mut command = Command::new(world.tick().next(), me.life(), controls.holding(buttons));
    let gap = |at: Vec3| at.distance(me.position()) as u32;
    let prop = rules.props().iter().min_by_key(|(_, def)| gap(def.at)).map_or(0, |it| it.0.0);
    let step = world.dialogue(player);
    let reply = step.and_then(|step| Some((step.number, step.choices.iter().choose(rng)?.id)));
    let action = ActionId(rng.random_range(0..rules.actions().len() as u16));
    let is_opening = ["Open", "Enter", "Spectate"]
        .iter()
        .any(|it| rules.actions().name(action).ends_with(it) && action != Verb::Hide.id());
    let mut intent = match reply {
        Some((number, id)) if rng.random_ratio(1, 10) => {
            Verb::Reply.intent().with_subject(number).with_detail(id)
        }
        // Or they would spend their time in menus.
        _ if is_opening && rng.random_ratio(9, 10) => {
            Verb::StartDialogue.intent().with_subject(prop)
        }
        _ if rng.random() => Intent::new(action).with_subject(prop),
        _ => Intent::new(action).with_subject(rng.random_range(0..6)),
    };
    intent.life = me.life();
    command.intents.extend(rng.random_ratio(1, 2).then_some(intent));
    input.commands.push((player, command));
}

#[test]
#[ignore = "rewrites the recordings"]
fn record_the_guard() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/journal/tests/guard");
    for (name, seconds) in [("arena", 45), ("coop", 45), ("field", 6), ("swarm", 6)] {
        let (source, rate) = (Source::embedded(name).unwrap(), TickRate::DEFAULT);
        let game = Game::load(&source, rate).into_game().unwrap();
        let mesh = (seconds > 10).then(|| Arc::new(NavMesh::bake(game.rules(), |_, _| {})));
        let (mut brains, mut world) = (Brains::new(SEED, mesh), World::new(game, SEED));
        let mut recording = Recording::of(&world, &source);

        let (mut input, mut rng) = (TickInput::default(), Pcg32::seed_from_u64(SEED));
        let mut counts = BTreeMap::<_, u32>::new();
        input.joins.extend((1..=BOTS).map(|it| Join::bot(PlayerId(it))));
        for _ in 0..seconds * rate.hz() {
            brains.think(&world, &mut input);
            for explorer in (1..=EXPLORERS).map(|it| PlayerId(BOTS + it)) {
                explore(&world, explorer, &mut rng, &mut input);
            }
            world.step(&input);
            for told in world.notices().iter().filter_map(|it| world.describe_notice(it)) {
                *counts.entry(told.kind()).or_default() += 1;
            }
            recording.follow_world(&world, &input);
            input.clear();
        }
        println!("{name}: {counts:?}");
        fs::write(folder.join(format!("{name}.gavel")), recording.bytes).unwrap();
    }
}
