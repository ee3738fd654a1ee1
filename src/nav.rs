//! Navigation meshes for commands: from memory, from the cache folder, or baked with progress shown.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

use gavel_ai::{MeshSource, NavMesh};
use gavel_cache::Cache;
use gavel_sim::Rules;

use crate::progress::Progress;

const KIND: &str = "nav";

/// Held throughout a bake, so that a server and its bots in one process bake once between them.
static LATEST: Mutex<Option<Arc<NavMesh>>> = Mutex::new(None);

/// Blocks while it bakes.
pub(crate) fn mesh(rules: &Rules, cache: &Cache) -> Arc<NavMesh> {
    let key = NavMesh::key(rules);
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let known = latest.take().filter(|it| it.baked_key() == key);
    latest.insert(known.unwrap_or_else(|| Arc::new(cached_or_baked(rules, key, cache)))).clone()
}

pub(crate) fn source(cache: Cache) -> MeshSource {
    MeshSource::new(move |rules| mesh(rules, &cache))
}

fn cached_or_baked(rules: &Rules, key: u64, cache: &Cache) -> NavMesh {
    let cached = cache.get(KIND, key.into()).and_then(|bytes| NavMesh::from_bytes(&bytes).ok());
    if let Some(mesh) = cached.filter(|it| it.baked_key() == key) {
        tracing::debug!("read the navigation mesh from the cache folder");
        return mesh;
    }
    let mesh = bake(rules);
    if let Err(error) = cache.put(KIND, key.into(), &mesh.to_bytes()) {
        tracing::warn!(%error, "cannot keep the navigation mesh in the cache folder");
    }
    mesh
}

fn bake(rules: &Rules) -> NavMesh {
    let progress = Progress::new("baking the navigation mesh {bar:30} {percent}%");
    let start = Instant::now();
    let mesh = NavMesh::bake(rules, |done, total| {
        let line = || tracing::info!(percent = 100 * done / total, "baking the navigation mesh");
        progress.show(done, total, line);
    });
    drop(progress);
    let (polygons, links) = (mesh.polygons().len(), mesh.links().len());
    let ms = start.elapsed().as_millis() as u64;
    tracing::info!(polygons, links, ms, "baked the navigation mesh");
    mesh
}

#[cfg(test)]
mod tests {
    use gavel_protocol::TickRate;
    use gavel_sim::{Game, Source};

    use super::*;

    #[test]
    fn a_kept_mesh_is_read_back_and_a_damaged_one_is_baked_again() {
        let level = "version = 1\nbounds = { min = [-5, 0, -5], max = [5, 4, 5] }\nspawn = [{ at = [0, 0, 0] }]";
        let source = Source::embedded("field").unwrap().with_file("level.toml", level);
        let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::in_folder(folder.path()), NavMesh::key(game.rules()));
        let sound = cached_or_baked(game.rules(), key, &cache).to_bytes();
        assert_eq!(cache.get(KIND, key.into()).unwrap(), sound);

        let other =
            Source::embedded("field").unwrap().with_file("level.toml", level.replace('5', "9"));
        let other = Game::load(&other, TickRate::DEFAULT).into_game().unwrap();
        assert_eq!(cached_or_baked(other.rules(), key, &cache).to_bytes(), sound, "not baked");

        cache.put(KIND, key.into(), &sound[..sound.len() - 1]).unwrap();
        assert_eq!(cached_or_baked(game.rules(), key, &cache).to_bytes(), sound);
        assert_eq!(cache.get(KIND, key.into()).unwrap(), sound);
    }
}
