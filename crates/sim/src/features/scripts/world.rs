//! Runs scripts within the step.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{Cause, EntityId, ScriptId};

use super::{ScriptCost, ScriptMessage, ScriptValue, Scripts};
use crate::{
    Answer, Game, Hook, Match, World,
    world::{Listener, Plain},
};

/// The one table that scripts share. It lasts for the match, and is shared with a savepoint until
/// it changes.
pub(crate) type ScriptState = Arc<BTreeMap<String, Arc<ScriptValue>>>;

pub(crate) fn call(world: &mut World, script: ScriptId, hook: &Hook) -> Answer {
    let game = Arc::clone(&world.game);
    let program = game.program.as_ref().filter(|it| it.handles(script, hook));
    let Some(program) = program.filter(|_| !world.is_in_a_script()) else { return Answer::Pass };
    let mut vm = world.vm.take().unwrap_or_else(|| Arc::clone(program).start());
    let answer = world.with_savepoint(|world| {
        let listener = match game.secrets.scripts.of_mode {
            Some(own) if own == script => Listener::Mode,
            _ => Listener::Script(script),
        };
        let answer = vm.call(script, hook, &mut Match { listener, ..world.api(Cause::Mode) });
        if matches!(answer, None | Some(Answer::Refuse(_))) {
            world.undo();
        }
        answer
    });
    world.vm = Some(vm);
    answer.unwrap_or_default()
}

pub(crate) fn script_of(world: &World, entity: EntityId) -> Option<ScriptId> {
    let Scripts { of_entities, of_classes, .. } = &world.game.secrets.scripts;
    if of_entities.is_empty() && of_classes.is_empty() {
        return None;
    }
    match world.entity_table().get_as::<Plain>(entity) {
        Some((_, plain)) => of_entities.get(&plain.def),
        None => of_classes.get(&world.character_of(world.owner_of_pawn(entity)?)?.class()),
    }
    .copied()
}

pub(crate) fn created(world: &mut World, entity: EntityId) {
    if let Some(script) = script_of(world, entity) {
        world.notify(Listener::Script(script), Hook::Create(entity));
    }
}

/// Updates each entity that has a script of its own.
pub(crate) fn step(world: &mut World) {
    let ids = world.entity_table().iter().map(|(id, _)| id);
    for id in ids.filter(|&id| script_of(world, id).is_some()).collect::<Vec<_>>() {
        // An earlier one may have removed it.
        if let Some(script) = script_of(world, id) {
            call(world, script, &Hook::Update(id));
        }
    }
}

impl Game {
    pub fn scripts(&self) -> &Scripts {
        &self.secrets.scripts
    }
}

impl World {
    /// The errors of the last step's scripts, and what they printed.
    pub fn script_messages(&self) -> &[ScriptMessage] {
        self.vm.as_ref().map_or(&[], |it| it.messages())
    }

    /// What each script that ran in the last step cost.
    pub fn script_costs(&self) -> &[ScriptCost] {
        self.vm.as_ref().map_or(&[], |it| it.costs())
    }
}

impl Match<'_> {
    /// For a [`Vm`](super::Vm): takes back all that its call has changed so far.
    pub fn undo(&mut self) {
        self.world.undo();
    }

    /// The table that scripts keep their state in.
    pub fn script_state(&self) -> &BTreeMap<String, Arc<ScriptValue>> {
        self.world.script_state()
    }

    pub fn set_script_state(&mut self, key: &str, value: Option<ScriptValue>) {
        if self.script_state().get(key).map(|it| &**it) != value.as_ref() {
            let state = Arc::make_mut(self.world.script_state_mut());
            match value {
                Some(value) => state.insert(key.to_owned(), value.into()),
                None => state.remove(key),
            };
        }
    }
}
