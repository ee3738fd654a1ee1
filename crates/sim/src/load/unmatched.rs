//! Warns of keys that ask for something that the game does not have.

use gavel_protocol::{DefId, IdSet, TagId};

use super::{Declared, Names};
use crate::{Rules, data::Value};

/// The `tags` of all these, with their parents, whether or not they have loaded yet.
pub(super) fn tags_of<I: DefId>(all: &Declared<I>, names: &Names) -> IdSet<TagId> {
    let written = all.iter().flat_map(|(_, it)| it.peek("tags").list());
    let tags = written.filter_map(|tag| names.tags.id(tag.text()?));
    IdSet::union(tags.map(|tag| &names.tags[tag]))
}

pub(super) fn check(names: &Names, Rules { abilities, teams, .. }: &Rules, has_other_modes: bool) {
    let is_own = |it: &Value| !it.game_has_errors() && !it.is_inherited();
    let held = IdSet::union(abilities.iter().map(|(_, def)| &def.tags));
    for (id, ability) in names.abilities.iter().filter(|(_, it)| is_own(it)) {
        let cancels = &abilities[id].cancels;
        if !cancels.is_empty() && !cancels.intersects(&held) {
            ability.peek("cancels").warn_unused("no ability or weapon has one of those `tags`");
        }
    }
    // Another mode may have teams.
    if !teams.is_empty() || has_other_modes {
        return;
    }
    let abilities = || names.abilities.iter().map(|it| *it.1).filter(is_own);
    let others =
        names.weapons.iter().map(|it| *it.1).chain(names.projectiles.iter().map(|it| *it.1));
    let steps = abilities().chain(others.filter(is_own)).flat_map(|it| it.peek("step").list());
    let areas = names.areas.iter().map(|it| *it.1).filter(is_own);
    let aims = abilities().map(|it| it.peek("aim").peek("at"));
    for sides in steps.chain(areas).map(|it| it.peek("affects")).chain(aims) {
        if sides.list().all(|it| matches!(it.text(), Some("allies" | "dead"))) {
            sides.warn_unused("nobody has allies in a game with no teams");
        }
    }
}
