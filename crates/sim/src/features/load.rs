//! Where the loader calls the features, and in which order.

use super::{
    areas, carrying, cutscenes, dialogue, inventory, menus, pickups, projectiles, props, puzzles,
    scripts, spawners, stealth, story, trials, weapons, zones,
};
use crate::{
    load::{Draft, LevelFile, MAX_DEFINITIONS, Names, Sections},
    secrets::Secrets,
};

pub(crate) use scripts::load::{ScriptNames, call, compile};

/// The features' names, which anything may refer to.
pub(crate) fn declare<'a>(sections: &Sections<'a>) -> Names<'a> {
    let props = sections.declare("prop", "prop", MAX_DEFINITIONS);
    let prop_kinds = sections.declare("prop_kind", "kind of prop", MAX_DEFINITIONS);
    Names {
        slots: sections.declare("slot", "slot", MAX_DEFINITIONS),
        weapons: sections.declare("weapon", "weapon", MAX_DEFINITIONS),
        pickups: sections.declare("pickup", "pickup", MAX_DEFINITIONS),
        projectiles: sections.declare("projectile", "projectile", MAX_DEFINITIONS),
        areas: sections.declare("area", "area", MAX_DEFINITIONS),
        items: sections.declare("item", "item", MAX_DEFINITIONS),
        loose: sections.declare("loose", "loose object", MAX_DEFINITIONS),
        journal: sections.declare("journal", "journal entry", menus::load::MAX_FINDINGS),
        story: story::load::declare(sections),
        prop_states: props.map(|_, &prop| props::load::prop_kinds::states_of(prop, &prop_kinds)),
        props,
        prop_kinds,
        ..Names::default()
    }
}

/// The draft has its effects and abilities. Each feature may read what those before it have added.
pub(crate) fn game(names: &Names, draft: &mut Draft) {
    weapons::load::load(names, draft);
    pickups::load::load(names, draft);
    projectiles::load::load(names, draft);
    areas::load::load(names, draft);
    inventory::load::load(names, draft);
    carrying::load::load(names, draft);
    menus::load::load(names, draft);
    props::load::load(names, draft);
    puzzles::load::load(names, draft);
    cutscenes::load::load(names, draft);
    dialogue::load::load(names, draft);
    trials::load::load(names, draft);
    stealth::load::load(names, draft);
    super::hud::markers::load(names, draft);
}

pub(crate) fn level(file: &LevelFile, secrets: &mut Secrets) {
    secrets.places.spawners = spawners::load::load(file);
    secrets.named_places = zones::load::load(file.fields, &file.names.teams);
    secrets.regions = menus::load::regions(file.fields, file.names);
}

/// After all else has been read.
pub(crate) fn finish(names: &mut Names, draft: &mut Draft) {
    draft.secrets.scripts = scripts::load::load(names, draft.sections.mode());
    props::load::check_unused_kinds(names);
}
