//! Warns of states that nothing can put a character in.

use gavel_protocol::{IdSet, StateId};

use super::Names;
use crate::{
    data::Value,
    defs::{Menu, Verb},
};

/// A scene, like a menu, enters the first state that its way out ends.
const SCENE_EXITS: [Verb; 3] = [Verb::LeaveDialogue, Verb::LeavePuzzle, Verb::LeaveTrial];

/// Call it once all that can grant or enter a state has loaded. Gives the states that the game
/// grants, enters, or reserves for its own code.
pub(super) fn check(names: &Names) -> Vec<StateId> {
    let (declared, book) = (&names.declared_states, &names.state_rules);
    let reserved: IdSet<StateId> =
        declared.iter().filter(|(_, state)| is_reserved(**state)).map(|(id, _)| id).collect();
    let exits = Menu::ALL.map(|menu| menu.verbs().1).into_iter().chain(SCENE_EXITS);
    let opened = exits.filter_map(|exit| names.state_left_by(exit));
    let by_phase = book.by_phase.iter().flat_map(|states| states.iter());
    let given = &reserved | &names.bodily_states | &*names.given_states.borrow();
    let direct = given.iter().chain(opened).chain(by_phase);
    let held = IdSet::union(direct.map(|state| &names.states[state].brings));
    for (id, state) in declared.iter() {
        // An error may have kept a way in from loading.
        if !held.contains(id) && !state.is_inherited() && !state.game_has_errors() {
            state.warn(format_args!(
                "the state {:?} has no way in: name it in an ability's or effect's `states` or in \
                 an `enter` outcome, or mark it `reserved = true`",
                state.key()
            ));
        }
    }
    let own = declared.iter().filter(|(_, it)| is_reserved(**it) && !it.is_inherited());
    own.map(|(id, _)| id).chain(names.given_states.borrow().iter()).collect()
}

fn is_reserved(state: Value) -> bool {
    state.peek("reserved").flag() == Some(true)
}
