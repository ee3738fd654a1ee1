//! What the server had, and meant each client to see, at each recent tick.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use gavel_protocol::{Tick, snapshot::View};
use gavel_server::core::{ConnectionId, ServerCore};

const TICKS_KEPT: usize = 1024;

/// The newest tick is last.
#[derive(Default)]
pub(crate) struct History(VecDeque<Entry>);

struct Entry {
    everything: Arc<View>,
    meant: BTreeMap<ConnectionId, Meant>,
}

pub(crate) struct Meant {
    pub view: Arc<View>,
    pub is_spectator: bool,
}

impl History {
    /// Call it after every tick.
    pub fn follow(&mut self, server: &ServerCore) {
        let (world, mut entities) = (server.world(), Vec::new());
        world.entities(&mut entities);
        let everything = Arc::new(View::new(world.tick(), entities));
        let meant = server.sessions().map(|session| {
            let view = Arc::clone(server.view_of(session.player).unwrap_or(&everything));
            let is_spectator = world.info(session.player).is_some_and(|it| it.spectator);
            (session.connection, Meant { view, is_spectator })
        });
        let meant = meant.collect();
        self.0.push_back(Entry { everything, meant });
        self.0.drain(..self.0.len().saturating_sub(TICKS_KEPT));
    }

    pub fn everything_at(&self, tick: Tick) -> Option<&View> {
        Some(&self.at(tick)?.everything)
    }

    pub fn meant_at(&self, connection: ConnectionId, tick: Tick) -> Option<&Meant> {
        self.at(tick)?.meant.get(&connection).filter(|it| it.view.tick() == tick)
    }

    fn at(&self, tick: Tick) -> Option<&Entry> {
        let age = usize::try_from(self.0.back()?.everything.tick().since(tick)).ok()?;
        self.0.get(self.0.len().checked_sub(age + 1)?)
    }
}
