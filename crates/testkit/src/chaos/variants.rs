//! A game, and edits of it to reload.

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_protocol::TickRate;
use gavel_server::core::NextGame;
use gavel_sim::{Game, Source};
use rand::{Rng, seq::IteratorRandom};

use super::{Check, Random, Simulator};

const EDITS: usize = 3;
const NUMBERS_PER_EDIT: usize = 6;
/// The action that each edit adds.
pub(super) const ADDED_ACTION: &str = "Action.Chaos";

pub(super) struct Variants {
    /// The game as it was written comes first.
    pub all: Vec<(Source, Arc<Game>)>,
    /// Fits them all.
    pub nav: Arc<NavMesh>,
}

impl Variants {
    pub fn new(
        source: &Source,
        rate: TickRate,
        &Simulator { modes, nav, .. }: &Simulator,
        random: &mut Random,
    ) -> Check<Self> {
        let game = Game::load_with(source, rate, modes).into_game().map_err(|it| it.to_string())?;
        let nav = nav(game.rules());
        let edit = |number| {
            let table = game.rules().tables().choose(random).unwrap_or(source.table());
            let edited = with_shifted_ids(source.clone().with_table(table), number);
            let edited = with_the_open_model(edited, number);
            let scaled = (0..NUMBERS_PER_EDIT)
                .fold(edited.clone(), |it, _| with_a_number_scaled(it, random));
            [scaled, edited].into_iter().find_map(|source| {
                let game = Game::load_with(&source, rate, modes).game?;
                (NavMesh::key(game.rules()) == nav.baked_key()).then_some((source, game))
            })
        };
        let edits: Vec<_> = (1..=EDITS).filter_map(edit).collect();
        Ok(Self { all: [(source.clone(), game)].into_iter().chain(edits).collect(), nav })
    }

    pub fn any(&self, random: &mut Random) -> Check<NextGame> {
        let (source, game) = &self.all[random.random_range(0..self.all.len())];
        let next = NextGame::new(source, game.clone()).map_err(|it| it.to_string())?;
        Ok(next.with_nav(Some(self.nav.clone())))
    }
}

/// So that a run meets the ends of many matches, and players who are too long idle.
pub(super) fn with_short_matches(source: &Source, random: &mut Random) -> Source {
    let keys =
        [("time_limit", 4..30), ("results", 1..3), ("idle_away", 2..8), ("idle_kick", 8..30)];
    let keys = keys.map(|(key, seconds)| (key.to_owned(), random.random_range(seconds).into()));
    let edited = source.files().filter(|(path, _)| !path.contains('/')).find_map(|(path, text)| {
        let mut file: toml::Table = text.parse().ok()?;
        let mode = match (file.contains_key("modes"), source.mode()) {
            (true, Some(name)) => file.get_mut("modes")?.get_mut(name)?,
            _ => file.get_mut("mode")?,
        };
        mode.as_table_mut()?.extend(keys.clone());
        Some(source.clone().with_file(path, file.to_string()))
    });
    edited.unwrap_or_else(|| source.clone())
}

/// Definitions that come before the game's own give those other ids.
fn with_shifted_ids(source: Source, count: usize) -> Source {
    let unused = (0..count).map(|n| {
        format!(
            "[effect.a{n}]\nduration = 1\n[area.a{n}]\nradius = 1\nduration = 1\noutcomes = [{{ apply = 'a{n}' }}]\n\
             [ability.a{n}]\nstep = [{{ target = 'self', outcomes = [{{ area = 'a{n}' }}] }}]\n"
        )
    });
    source.with_file("0-chaos.toml", format!("version = 1\n{}", unused.collect::<String>()))
}

/// Adds an action that changes variables of every holder and audience, emits an event, and attaches
/// a blocking entity to its user. Each edit gives the variables other audiences.
fn with_the_open_model(source: Source, edit: usize) -> Source {
    let holders: [(&str, &[&str]); 4] = [
        ("room", &["all", "server"]),
        ("team", &["all", "team", "server"]),
        ("player", &["all", "visible", "team", "owner", "server"]),
        ("entity", &["visible", "team", "owner"]),
    ];
    let (mut variables, mut outcomes) = (String::new(), String::new());
    for (on, audiences) in holders {
        for n in 0..audiences.len() {
            let audience = audiences[(n + edit) % audiences.len()];
            variables += &format!(
                "variable.chaos_{on}_{n} = {{ type = 'integer', on = '{on}', audience = '{audience}' }}\n"
            );
            outcomes += &format!("{{ var = 'chaos_{on}_{n}', add = 1 }}, ");
        }
    }
    let text = format!(
        "version = 1
        {variables}variable.chaos_last.type = 'entity'
        event.chaos = {{ audience = 'all', fields = {{ pawn = 'entity', at = 'position' }} }}
        entity.chaos = {{ size = [1.5, 2, 1.5], health = 20, blocks = ['bodies', 'shots', 'sight'], lifetime = 1 }}
        rule = [{{ action = '{ADDED_ACTION}' }}]
        [[action]]
        name = '{ADDED_ACTION}'
        outcomes = [
            {outcomes}{{ var = 'chaos_last', to = 'target' }}, {{ spawn = 'chaos', attached = true }},
            {{ emit = 'chaos', with = {{ pawn = 'target', at = 'target' }} }},
        ]"
    );
    source.with_file("0-chaos-model.toml", text)
}

/// Halves or doubles the number of one `key = number` line, in any file but the level's.
fn with_a_number_scaled(source: Source, random: &mut Random) -> Source {
    let files = source.files().filter(|(path, _)| !path.contains('/') && *path != "level.toml");
    let numbers = files.flat_map(|(path, text)| {
        text.lines().enumerate().filter_map(move |(place, line)| {
            let (key, value) = line.split_once(" = ").filter(|(key, _)| *key != "version")?;
            Some((path, text, place, key, value.parse::<f64>().ok()?))
        })
    });
    let Some((path, text, place, key, value)) = numbers.choose(random) else { return source };
    let line = format!("{key} = {}", value * if random.random() { 2.0 } else { 0.5 });
    let mut lines: Vec<_> = text.lines().collect();
    lines[place] = &line;
    let (path, text) = (path.to_owned(), lines.join("\n"));
    source.with_file(&path, text)
}
