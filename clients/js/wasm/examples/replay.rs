//! Steps a `World` through what `record_match` wrote. It is a module of its own, so that the page's
//! holds no `World`.

use gavel_protocol::{TickRate, wire};
use gavel_sim::{Game, Source, TickInput, World};
use wasm_bindgen::prelude::*;

/// The state hash after each tick.
#[wasm_bindgen]
pub fn replay(recording: &[u8]) -> Result<Vec<String>, JsError> {
    let (name, files, seed, inputs): (String, Vec<(String, String)>, u64, Vec<TickInput>) =
        wire::decode(recording)?;
    let embedded = Source::embedded(&name).ok_or_else(|| JsError::new("no such game"))?;
    let source = files.into_iter().fold(embedded, |all, (path, text)| all.with_file(&path, text));
    let mut world = World::new(Game::load(&source, TickRate::DEFAULT).into_game()?, seed);
    let hash_after = |input| {
        world.step(input);
        format!("{:016x}", world.hash())
    };
    Ok(inputs.iter().map(hash_after).collect())
}
