//! Gets a room's navigation mesh, and keeps it across reloads that do not change it.

use std::sync::{Arc, Mutex, PoisonError};

use gavel_ai::{MeshSource, NavMesh};
use gavel_sim::Game;

/// Asks the source only when there are brains to use a mesh, and the last one will not do.
pub(crate) struct MeshCache {
    source: MeshSource,
    has_bots: bool,
    last: Mutex<Option<(u64, Arc<NavMesh>)>>,
}

impl MeshCache {
    pub fn new(source: MeshSource, has_bots: bool) -> Self {
        Self { source, has_bots, last: Mutex::default() }
    }

    pub fn of(&self, game: &Game) -> Option<Arc<NavMesh>> {
        if !self.has_bots && !game.has_enemies() {
            return None;
        }
        let key = NavMesh::key(game.rules());
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(old, _)| *old != key);
        let (_, mesh) = last.get_or_insert_with(|| (key, self.source.get(game.rules())));
        Some(Arc::clone(mesh))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use gavel_protocol::TickRate;
    use gavel_sim::Source;

    use super::*;

    fn game(half: u32, more: &str) -> Arc<Game> {
        let level = format!(
            "version = 1\nbounds = {{ min = [-4, -1, -4], max = [4, 4, 4] }}
            box = [{{ min = [-{half}, -1, -4], max = [{half}, 0, 4] }}]
            spawn = [{{ at = [0, 0, 0] }}]\n{more}"
        );
        let source = Source::embedded("swarm").unwrap().with_file("level.toml", level);
        Game::load(&source, TickRate::DEFAULT).into_game().unwrap()
    }

    #[test]
    fn a_mesh_is_made_only_for_brains_and_only_when_the_level_changes() {
        let bakes = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&bakes);
        let source = MeshSource::new(move |rules| {
            count.fetch_add(1, Relaxed);
            MeshSource::default().get(rules)
        });
        let plain = game(4, "");
        let class = plain.rules().classes().names().next().unwrap();
        let enemy =
            format!("spawner = [{{ at = [1, 0, 0], characters = ['{class}'], mind = 'hunter' }}]");
        let meshes = MeshCache::new(source.clone(), false);
        assert!(meshes.of(&plain).is_none());
        for (half, baked) in [(4, 1), (4, 1), (3, 2)] {
            assert!(meshes.of(&game(half, &enemy)).is_some());
            assert_eq!(bakes.load(Relaxed), baked);
        }
        assert!(MeshCache::new(source, true).of(&plain).is_some());
    }
}
