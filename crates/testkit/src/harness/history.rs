//! What the server had, and meant each client to see, at each recent tick.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use gavel_protocol::{Tick, snapshot::View};
use gavel_server::core::{ConnectionId, ServerCore};
use gavel_sim::{Variables, Vision};

use crate::invariants::variables;

const TICKS_KEPT: usize = 1024;

#[derive(Default)]
pub(crate) struct History {
    /// The newest is last.
    ticks: VecDeque<Entry>,
    /// The public variables of each tick within the spectator delay, since the last reload.
    public: VecDeque<Variables>,
}

struct Entry {
    everything: Arc<View>,
    meant: BTreeMap<ConnectionId, Meant>,
}

pub(crate) struct Meant {
    pub view: Arc<View>,
    pub is_spectator: bool,
    /// Those that it may read.
    pub variables: Variables,
}

impl History {
    /// Call it after every tick.
    pub fn follow(&mut self, server: &ServerCore) {
        let (world, mut entities) = (server.world(), Vec::new());
        world.entities(&mut entities);
        let everything = Arc::new(View::new(world.tick(), entities));
        let (delayed, subjects) =
            (self.delayed_variables(server), LazyCell::new(|| world.subjects()));
        let meant = server.sessions().map(|session| {
            let (player, own_view) = (session.player, server.view_of(session.player));
            let variables = match own_view {
                Some(_) if world.vision(player) == Vision::Room => delayed.clone(),
                _ if world.room_state().variables().iter().len() == 0 => Variables::default(),
                view => variables::readable(world, &subjects, player, view.map(Arc::as_ref)),
            };
            let view = Arc::clone(own_view.unwrap_or(&everything));
            let is_spectator = world.info(player).is_some_and(|it| it.spectator);
            (session.connection, Meant { view, is_spectator, variables })
        });
        let meant = meant.collect();
        self.ticks.push_back(Entry { everything, meant });
        self.ticks.drain(..self.ticks.len().saturating_sub(TICKS_KEPT));
    }

    fn delayed_variables(&mut self, server: &ServerCore) -> Variables {
        if server.last_input().reload.is_some() {
            self.public.clear();
        }
        self.public.push_back(variables::public(server.world()));
        let is_due = self.public.len() > server.world().game().interest().spectator_delay as usize;
        is_due.then(|| self.public.pop_front()).flatten().unwrap_or_default()
    }

    pub fn everything_at(&self, tick: Tick) -> Option<&View> {
        Some(&self.at(tick)?.everything)
    }

    pub fn meant_at(&self, connection: ConnectionId, tick: Tick) -> Option<&Meant> {
        self.at(tick)?.meant.get(&connection).filter(|it| it.view.tick() == tick)
    }

    fn at(&self, tick: Tick) -> Option<&Entry> {
        let age = usize::try_from(self.ticks.back()?.everything.tick().since(tick)).ok()?;
        self.ticks.get(self.ticks.len().checked_sub(age + 1)?)
    }
}
