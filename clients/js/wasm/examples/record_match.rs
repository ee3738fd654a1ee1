//! `record_match OUT GAME [MAP]`: lets bots play, writes the match for `replay` to read, and prints
//! the native state hashes with a count of what happened.

use std::{collections::BTreeSet, env, error::Error, fs, path::Path, sync::Arc};

use gavel_ai::NavMesh;
use gavel_protocol::{EntityKind, Event, PlayerId, TickRate, wire};
use gavel_server::core::Brains;
use gavel_sim::{Game, Join, Source, TickInput, World};

const SEED: u64 = 1;
const BOTS: u32 = 10;
const SECONDS: u32 = 25;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [out, name, map @ ..] = &arguments[..] else {
        return Err("usage: record_match OUT GAME [MAP]".into());
    };
    let mut source = Source::embedded(name).ok_or("no such game")?;
    if let Some(map) = map.first() {
        source = gavel_import::import(Path::new(map), source)?.source;
    }
    let game = Game::load(&source, TickRate::DEFAULT).into_game()?;
    let mut brains = Brains::new(SEED, Some(Arc::new(NavMesh::bake(game.rules(), |_, _| {}))));
    let (mut world, mut input) = (World::new(game, SEED), TickInput::default());
    input.joins.extend((1..=BOTS).map(|number| Join::bot(PlayerId(number))));

    let (mut inputs, mut hashes, mut entities) = (Vec::new(), Vec::new(), Vec::new());
    let (mut deaths, mut prop_moves, mut projectiles) = (0, 0, BTreeSet::new());
    for _ in 0..SECONDS * TickRate::DEFAULT.hz() {
        brains.think(&world, &mut input);
        for notice in world.step(&input) {
            deaths += u32::from(matches!(notice.event, Event::Died { .. }));
            prop_moves += u32::from(matches!(notice.event, Event::PropPlayed { .. }));
        }
        world.entities(&mut entities);
        let flying = entities.iter().filter(|it| it.kind == EntityKind::Projectile);
        projectiles.extend(flying.map(|it| it.id));
        hashes.push(format!("{:016x}", world.hash()));
        inputs.push(std::mem::take(&mut input));
    }
    fs::write(out, wire::encode(&(name, source.files().collect::<Vec<_>>(), SEED, inputs)))?;
    let happened = serde_json::json!({
        "deaths": deaths, "propMoves": prop_moves, "projectiles": projectiles.len()
    });
    println!("{}", serde_json::json!({ "hashes": hashes, "happened": happened }));
    Ok(())
}
