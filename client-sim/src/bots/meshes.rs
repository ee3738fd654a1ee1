//! Shares one navigation mesh among all bots.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gavel_ai::{MeshSource, NavMesh};
use gavel_sim::Rules;

/// The mesh of the rules with this fingerprint, once it is ready.
type PendingMesh = (u64, Arc<OnceLock<Arc<NavMesh>>>);

#[derive(Clone)]
pub(super) struct SharedMeshes {
    source: MeshSource,
    /// The latest mesh of any bot, and this bot's.
    shared: Arc<Mutex<Option<PendingMesh>>>,
    own: Option<PendingMesh>,
}

impl SharedMeshes {
    pub fn new(source: MeshSource) -> Self {
        Self { source, shared: Arc::default(), own: None }
    }

    /// Never waits: it is none until the mesh is ready.
    pub fn of(&mut self, rules: &Arc<Rules>) -> Option<&NavMesh> {
        let is_for_these = |pending: &Option<PendingMesh>| {
            pending.as_ref().is_some_and(|it| it.0 == rules.fingerprint())
        };
        if !is_for_these(&self.own) {
            let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
            if !is_for_these(&shared) {
                *shared = Some(self.start_baking(rules.clone()));
            }
            self.own.clone_from(&shared);
        }
        self.own.as_ref()?.1.get().map(Arc::as_ref)
    }

    fn start_baking(&self, rules: Arc<Rules>) -> PendingMesh {
        let pending: PendingMesh = (rules.fingerprint(), Arc::default());
        let (source, ready) = (self.source.clone(), pending.1.clone());
        let thread = std::thread::Builder::new().name("bake".to_owned());
        if let Err(error) = thread.spawn(move || drop(ready.set(source.get(&rules)))) {
            tracing::warn!(%error, "cannot start to bake the navigation mesh");
        }
        pending
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use gavel_protocol::TickRate;
    use gavel_sim::{Game, Source};

    use super::*;

    fn rules(side: u32) -> Arc<Rules> {
        let level = format!(
            "version = 1\nbounds = {{ min = [0, 0, 0], max = [{side}, 4, {side}] }}\nspawn = [{{ at = [2, 0, 2] }}]"
        );
        let source = Source::embedded("field").unwrap().with_file("level.toml", level);
        Game::load(&source, TickRate::DEFAULT).into_game().unwrap().rules().clone()
    }

    #[test]
    fn bots_share_one_bake_of_each_game_and_never_wait_for_it() {
        let (permit, permits) = mpsc::channel();
        let permits = Mutex::new(permits);
        let first = SharedMeshes::new(MeshSource::new(move |rules| {
            permits.lock().unwrap().recv().unwrap();
            Arc::new(NavMesh::bake(rules, |_, _| {}))
        }));
        let mut bots = [first.clone(), first];
        for side in [5, 9] {
            let games = [rules(side), rules(side)];
            assert!(bots.iter_mut().zip(&games).all(|(bot, rules)| bot.of(rules).is_none()));
            permit.send(()).unwrap();
            bots[0].own.as_ref().unwrap().1.wait();
            for (bot, rules) in bots.iter_mut().zip(&games) {
                assert_eq!(bot.of(rules).unwrap().baked_key(), NavMesh::key(rules));
            }
        }
    }
}
