//! What the page's 3D stage draws. Every look is derived from what a definition does, unless its
//! `meta` names one, so that any game can be shown.

mod cues;
mod frame;
mod happenings;
mod level;
mod looks;
mod meta;
mod props;
#[cfg(test)]
mod tests;
mod tone;

use std::collections::BTreeMap;

use gavel_client_sim::{
    ClientCore,
    view::{Definition, definitions},
};
use gavel_protocol::{DefId, TeamId};
use gavel_sim::Rules;
use serde::Serialize;
use tsify::Tsify;

pub use self::{
    frame::{SceneFrame, is_revealed, view},
    level::LevelLook,
    looks::Fixture,
};
use self::{
    looks::{AreaLook, ClassLook, EntityLook, LooseLook, PickupLook, ProjectileLook, WeaponLook},
    props::PropLook,
};

const TEAM_COLOURS: [u32; 6] = [0xef5350, 0x4a9df0, 0x5fd08a, 0xf0b44c, 0xb07cf0, 0x4fd6d0];
const ENEMY_COLOURS: [u32; 3] = [0xd9486a, 0x9a5fd0, 0xd98a3c];
const NO_TEAM_COLOUR: u32 = 0xe0813f;

/// All that stays the same until the game is reloaded. Each list is indexed by its ids.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct SceneDescription {
    /// Every table by its name, with each entry's name, title and `meta`.
    definitions: BTreeMap<&'static str, Vec<Definition>>,
    team_colours: Vec<u32>,
    level: LevelLook,
    classes: Vec<ClassLook>,
    weapons: Vec<WeaponLook>,
    pickups: Vec<PickupLook>,
    items: Vec<PickupLook>,
    projectiles: Vec<ProjectileLook>,
    areas: Vec<AreaLook>,
    loose: Vec<LooseLook>,
    entities: Vec<EntityLook>,
    props: Vec<PropLook>,
}

/// Empty until the client has joined.
pub fn describe(client: &ClientCore) -> SceneDescription {
    client.rules().map(|rules| SceneDescription::of(rules)).unwrap_or_default()
}

impl SceneDescription {
    fn of(rules: &Rules) -> Self {
        macro_rules! each {
            ($table:ident, $look:expr) => {
                rules.$table().iter().map(|(id, _)| $look(id, rules)).collect()
            };
        }
        Self {
            definitions: definitions(rules),
            team_colours: each!(teams, |team, rules| team_colour(rules, Some(team))),
            level: LevelLook::of(rules.level()),
            classes: each!(classes, ClassLook::of),
            weapons: each!(weapons, WeaponLook::of),
            pickups: each!(pickups, PickupLook::of),
            items: each!(items, PickupLook::of_item),
            projectiles: each!(projectiles, ProjectileLook::of),
            areas: each!(areas, AreaLook::of),
            loose: each!(loose, LooseLook::of),
            entities: each!(entities, EntityLook::of),
            props: each!(props, PropLook::of),
        }
    }
}

/// As 0xRRGGBB. Players who are all on one side are blue.
fn team_colour(rules: &Rules, team: Option<TeamId>) -> u32 {
    let Some(index) = team.map(DefId::index) else { return NO_TEAM_COLOUR };
    match rules.player_teams().count() {
        sides if index >= sides => ENEMY_COLOURS[(index - sides) % ENEMY_COLOURS.len()],
        1 => TEAM_COLOURS[1],
        _ => TEAM_COLOURS[index % TEAM_COLOURS.len()],
    }
}
