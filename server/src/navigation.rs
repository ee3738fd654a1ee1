//! Where a server gets its navigation meshes. The core is only ever handed one.

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use gavel_ai::NavMesh;
use gavel_sim::{Game, Rules};

type Make = dyn Fn(&Rules) -> Arc<NavMesh> + Send + Sync;

/// Gives the mesh for a game's rules. It may take seconds, and is never called on the room's
/// thread. The default bakes, and keeps nothing.
#[derive(Clone)]
pub struct MeshSource(Arc<Make>);

impl MeshSource {
    /// `make` gives the navigation mesh for these rules. It may block.
    pub fn new(make: impl Fn(&Rules) -> Arc<NavMesh> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }
}

impl Default for MeshSource {
    fn default() -> Self {
        Self::new(|rules| Arc::new(NavMesh::bake(rules, |_, _| {})))
    }
}

impl fmt::Debug for MeshSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MeshSource")
    }
}

/// Asks the source only when there are brains to use a mesh, and the last one will not do.
pub(crate) struct Meshes {
    source: MeshSource,
    has_bots: bool,
    last: Mutex<Option<(u64, Arc<NavMesh>)>>,
}

impl Meshes {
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
        let (_, mesh) = last.get_or_insert_with(|| (key, self.source.0(game.rules())));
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
            MeshSource::default().0(rules)
        });
        let plain = game(4, "");
        let class = plain.rules().classes().names().next().unwrap();
        let enemy =
            format!("spawner = [{{ at = [1, 0, 0], characters = ['{class}'], mind = 'hunter' }}]");
        let meshes = Meshes::new(source.clone(), false);
        assert!(meshes.of(&plain).is_none());
        for (half, baked) in [(4, 1), (4, 1), (3, 2)] {
            assert!(meshes.of(&game(half, &enemy)).is_some());
            assert_eq!(bakes.load(Relaxed), baked);
        }
        assert!(Meshes::new(source, true).of(&plain).is_some());
    }
}
