//! Takes back all that a script's call has changed.

use std::mem::swap;

use gavel_protocol::{EntityId, Holder, PlayerId, Value, VariableId};

use super::{Entity, Leaver, Owner, Record, State, World};
use crate::{
    character::Hitbox,
    undo_map::{Undo, UndoMap},
};

/// The world as it was when a call began.
pub(super) struct Savepoint {
    /// Without its [`LargeMaps`], which note their own changes.
    state: State,
    hitboxes: Vec<Hitbox>,
    /// Of the notices, noises, signals and hooks that were waiting.
    lengths: [usize; 5],
    status_changed: bool,
}

/// The parts of the state that are too large to copy at each call.
#[derive(Default)]
struct LargeMaps {
    records: UndoMap<Owner, Record>,
    leavers: UndoMap<PlayerId, Leaver>,
    entities: UndoMap<EntityId, Entity>,
    variables: UndoMap<(Holder, VariableId), Value>,
}

impl State {
    /// Does `each` to the large maps, and `rest` to the state while they are out of it.
    fn split<T>(&mut self, each: fn(&mut dyn Undo), rest: impl FnOnce(&mut Self) -> T) -> T {
        let mut maps = LargeMaps::default();
        self.exchange(&mut maps);
        let LargeMaps { records, leavers, entities, variables } = &mut maps;
        let all: [&mut dyn Undo; 4] = [records, leavers, entities, variables];
        all.into_iter().for_each(each);
        let result = rest(self);
        self.exchange(&mut maps);
        result
    }

    fn exchange(&mut self, maps: &mut LargeMaps) {
        swap(&mut self.records, &mut maps.records);
        swap(&mut self.leavers, &mut maps.leavers);
        swap(&mut self.entities.rows, &mut maps.entities);
        swap(&mut self.room_state.variables.0, &mut maps.variables);
    }
}

impl World {
    /// Within `work`, [`Self::undo`] goes back to how the world is now. These do not nest.
    pub(crate) fn with_savepoint<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let it = &self.scratch;
        self.scratch.savepoint = Some(Savepoint {
            state: self.state.split(|map| map.begin(), |rest| rest.clone()),
            hitboxes: it.hitboxes.clone(),
            lengths: [
                it.notices.len(),
                it.noises.len(),
                it.pending.len(),
                it.hooks.len(),
                it.renewed.len(),
            ],
            status_changed: it.status_changed,
        });
        let result = work(self);
        self.state.split(|map| map.commit(), |_| ());
        self.scratch.savepoint = None;
        result
    }

    pub(crate) fn undo(&mut self) {
        let it = &mut self.scratch;
        let Some(saved) = &it.savepoint else { return };
        self.state.split(|map| map.undo(), |rest| rest.clone_from(&saved.state));
        let [notices, noises, pending, hooks, renewed] = saved.lengths;
        it.notices.truncate(notices);
        it.noises.truncate(noises);
        it.pending.truncate(pending);
        it.hooks.truncate(hooks);
        it.renewed.truncate(renewed);
        it.hitboxes.clone_from(&saved.hitboxes);
        it.status_changed = saved.status_changed;
    }
}
