//! The cost of one `World::step`. Bots play first, and their inputs are replayed, so that only
//! the step is timed.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use criterion::{Criterion, criterion_group, criterion_main};
use gavel_ai::{Behavior, Brain, Senses};
use gavel_protocol::{Command, PlayerId, TickRate};
use gavel_sim::{Game, Join, Source, TickInput, World};

const WARM_UP_TICKS: usize = 1200;
const RECORDED_TICKS: usize = 1200;

/// A saved world in mid-match, and what its bots did next.
fn record(game: &Arc<Game>, behavior: Behavior, bots: u32) -> (Vec<u8>, Vec<TickInput>) {
    let mut world = World::new(Arc::clone(game), 1);
    let mut brains: Vec<Brain> = (0..bots).map(|bot| Brain::new(behavior, bot.into())).collect();
    let mut joins = TickInput::default();
    joins.joins.extend((0..bots).map(|bot| Join::new(PlayerId(bot), "bot")));
    world.step(&joins);

    let mut entities = Vec::new();
    let mut play = |world: &mut World| {
        let (mut input, tick) = (TickInput::default(), world.tick().next());
        world.entities(&mut entities);
        for (player, brain) in (0..).map(PlayerId).zip(&mut brains) {
            let me = world.character(player).expect("the bot has joined");
            let (status, info) = (world.status(), world.info(player));
            let decision = brain.think(&Senses {
                objectives: Default::default(),
                nav: None,
                rules: game.rules(),
                tick,
                me,
                entities: &entities,
                lag: 1,
                room_state: world.room_state(),
                status,
                info,
                player_state: world.player_state(player),
                heard: &[],
            });
            let mut command = Command::new(tick, me.life(), decision.input);
            command.intents = decision.intents;
            command.intents.iter_mut().for_each(|intent| intent.life = me.life());
            input.commands.push((player, command));
        }
        world.step(&input);
        input
    };
    (0..WARM_UP_TICKS).for_each(|_| drop(play(&mut world)));
    (world.save(), (0..RECORDED_TICKS).map(|_| play(&mut world)).collect())
}

/// Without its limits, so that no cheap lobby or results ticks are timed.
fn endless(source: Source) -> Source {
    let lines = source.file("game.toml").expect("every game has one").lines();
    let kept: Vec<&str> = lines.filter(|line| !line.contains("_limit = ")).collect();
    let text = kept.join("\n");
    source.with_file("game.toml", text)
}

fn step(criterion: &mut Criterion) {
    for (name, behavior, bots) in [("swarm", Behavior::Swarm, 100), ("arena", Behavior::Fight, 64)]
    {
        let source = endless(Source::embedded(name).expect("the game is shipped"));
        let game = Game::load(&source, TickRate::DEFAULT).into_game().expect("it loads");
        let (saved, inputs) = record(&game, behavior, bots);
        criterion.bench_function(&format!("step/{name}/{bots}"), |bencher| {
            // Whole passes, so that quiet and busy ticks always weigh the same.
            bencher.iter_custom(|steps| {
                let passes = steps.div_ceil(RECORDED_TICKS as u64);
                let mut spent = Duration::ZERO;
                for _ in 0..passes {
                    let mut world =
                        World::load(Arc::clone(&game), &saved).expect("it was just saved");
                    let start = Instant::now();
                    inputs.iter().for_each(|input| _ = black_box(world.step(input)));
                    spent += start.elapsed();
                }
                spent.mul_f64(steps as f64 / (passes * RECORDED_TICKS as u64) as f64)
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    targets = step
}
criterion_main!(benches);
