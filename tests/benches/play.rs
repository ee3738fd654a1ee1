//! What a level and what enemies add to a tick.
//!
//! `GAVEL_BENCH_MAPS` lists the maps to step on, as `PATH` does. Without it one is generated.

mod support;

use std::{
    env,
    hint::black_box,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use criterion::{Criterion, criterion_group, criterion_main};
use gavel_ai::NavMesh;
use gavel_protocol::PlayerId;
use gavel_server::core::Brains;
use gavel_sim::{Game, Join, Source, TickInput, World};

use self::support::{Spent, arena, import, load, rooms};

const BOTS: u32 = 8;
const WARM_UP_TICKS: usize = 600;
const RECORDED_TICKS: usize = 1200;

/// Eight bots in mid-match.
struct Match {
    world: World,
    brains: Brains,
    input: TickInput,
}

impl Match {
    fn new(game: Arc<Game>) -> Self {
        let nav = Arc::new(NavMesh::bake(game.rules(), |_, _| {}));
        let (mut world, mut input) = (World::new(game, 1), TickInput::default());
        input.joins.extend((0..BOTS).map(|bot| Join::bot(PlayerId(bot))));
        world.step(&input);
        let mut it = Self { world, brains: Brains::new(1, Some(nav)), input };
        (0..WARM_UP_TICKS).for_each(|_| _ = it.tick());
        it
    }

    /// How long the brains took, and then the step.
    fn tick(&mut self) -> [Duration; 2] {
        self.input.clear();
        let start = Instant::now();
        self.brains.think(&self.world, &mut self.input);
        let thought = Instant::now();
        black_box(self.world.step(&self.input));
        [thought - start, thought.elapsed()]
    }
}

fn edited(source: Source, path: &str, old: &str, new: &str) -> Source {
    let text = source.file(path).expect("the game has the file").to_owned();
    assert!(text.contains(old), "{path} no longer has {old:?}");
    source.with_file(path, text.replacen(old, new, 1))
}

/// Without its limits, so that no cheap lobby or results ticks are timed.
fn endless() -> Source {
    let source = edited(arena(), "game.toml", "\nscore_limit = ", "\n# ");
    edited(source, "game.toml", "\ntime_limit = ", "\n# ")
}

/// The bots play first, and their inputs are replayed, so that only the step is timed.
fn time_steps(criterion: &mut Criterion, name: &str, source: &Source) -> Spent {
    let (mut spent, mut recording) = (Spent::default(), None);
    criterion.bench_function(&format!("step/{name}"), |bencher| {
        let (game, saved, inputs) = recording.get_or_insert_with(|| {
            let mut it = Match::new(load(source));
            let (game, saved) = (Arc::clone(it.world.game()), it.world.save());
            let record = |_| {
                it.tick();
                it.input.clone()
            };
            (game, saved, (0..RECORDED_TICKS).map(record).collect::<Vec<TickInput>>())
        });
        // Whole passes, so that quiet and busy ticks always weigh the same.
        bencher.iter_custom(|steps| {
            let passes = steps.div_ceil(RECORDED_TICKS as u64);
            let pass = |_| {
                let mut world = World::load(Arc::clone(game), saved).expect("it was just saved");
                let start = Instant::now();
                inputs.iter().for_each(|input| _ = black_box(world.step(input)));
                start.elapsed()
            };
            let run = passes * RECORDED_TICKS as u64;
            spent.add((0..passes).map(pass).sum(), run).mul_f64(steps as f64 / run as f64)
        });
    });
    spent
}

fn levels(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let maps: Vec<PathBuf> = match env::var_os("GAVEL_BENCH_MAPS") {
        Some(list) => env::split_paths(&list).collect(),
        None => {
            let map = folder.path().join("generated.map");
            std::fs::write(&map, rooms(4, 4)).expect("the folder can be written");
            vec![map]
        }
    };
    let on_arena = time_steps(criterion, "arena", &endless());
    for map in maps {
        let name = map.file_stem().unwrap_or_default().display().to_string();
        let spent = time_steps(criterion, &name, &import(&map, endless()));
        spent.print_ratio(&on_arena, &format!("step, {name} / arena"));
    }
}

/// A hundred hunters with rifles, shared among `teams`. One who dies is replaced at once.
fn with_enemies(teams: &[&str]) -> Source {
    let cap = 100 / teams.len();
    let spawner = |team| {
        format!(
            "{{ characters = ['grunt'], team = '{team}', at = [0, 0.1, 0], area = [52, 0, 52], \
             cap = {cap}, interval = 0.02 }},"
        )
    };
    let spawners: String = teams.iter().map(spawner).collect();
    let grunt = "version = 1\n[class.grunt]\nplayable = false\nmind = 'hunter'\nweapons = ['rifle']
        attributes = { health = 100, max_health = 100, mana = 0, max_mana = 0, stamina = 100, max_stamina = 100 }";
    let source =
        edited(endless(), "game.toml", "[mode]", &format!("[mode]\nenemy_teams = {teams:?}"));
    let source = edited(source, "weapons.toml", "[drops]", "[drops]\ncorpse = 0");
    edited(source, "level.toml", "spawner = [", &format!("spawner = [{spawners}"))
        .with_file("grunt.toml", grunt)
}

/// The brains' time has their views in it, and the eight bots' too.
fn enemies(criterion: &mut Criterion) {
    for (name, teams) in [("against_bots", &["a"][..]), ("at_war", &["a", "b"])] {
        let (mut playing, mut thinking, mut stepping) = (None, Spent::default(), Spent::default());
        let (mut alive, mut ticks) = (0, 0);
        criterion.bench_function(&format!("enemies/{name}"), |bencher| {
            let it = playing.get_or_insert_with(|| Match::new(load(&with_enemies(teams))));
            bencher.iter_custom(|runs| {
                let tick = |_| {
                    let [think, step] = it.tick();
                    (alive, ticks) = (alive + it.brains.enemies(), ticks + 1);
                    stepping.add(step, 1);
                    thinking.add(think, 1)
                };
                (0..runs).map(tick).sum()
            });
        });
        let title = format!("{name}, {} enemies on average, brains / step", alive / ticks.max(1));
        thinking.print_ratio(&stepping, &title);
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    targets = levels, enemies
}
criterion_main!(benches);
