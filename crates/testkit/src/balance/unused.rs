//! The definitions that a game has, and those that no match used.

use std::collections::BTreeSet;

use gavel_sim::Rules;
use serde::Serialize;

use super::record::{Definition, Kind, Matches};

#[derive(Debug, PartialEq, Serialize)]
pub struct Unused {
    #[serde(flatten)]
    pub definition: Definition,
    /// A class that was played has it, the level has it, or somebody took it.
    pub available: bool,
}

/// All that the report may have a line for.
pub(super) fn definitions(rules: &Rules) -> BTreeSet<Definition> {
    let mut all = usable(rules);
    all.extend(rules.classes().names().map(|it| Definition::new(Kind::Class, it)));
    all.extend(rules.effects().names().map(|it| Definition::new(Kind::Effect, it)));
    all.extend(rules.player_teams().map(|it| Definition::new(Kind::Side, rules.teams().name(it))));
    all
}

/// A weapon's attack and its reload are abilities too, but count as the weapon.
fn usable(rules: &Rules) -> BTreeSet<Definition> {
    let classes = rules.classes().iter().filter(|(_, def)| def.playable);
    let abilities = rules.abilities().iter().filter(|(_, def)| def.weapon.is_none());
    (classes.map(|(id, _)| Definition::new(Kind::Class, rules.classes().name(id))))
        .chain(abilities.map(|(id, _)| Definition::new(Kind::Ability, rules.abilities().name(id))))
        .chain(rules.weapons().names().map(|it| Definition::new(Kind::Weapon, it)))
        .chain(rules.pickups().names().map(|it| Definition::new(Kind::Pickup, it)))
        .collect()
}

/// Those that were available come first.
pub(super) fn never_used(Matches { game, records, .. }: &Matches) -> Vec<Unused> {
    let rules = game.rules();
    let played: BTreeSet<&String> = records.iter().flat_map(|it| it.classes.keys()).collect();
    let used: BTreeSet<&Definition> = records.iter().flat_map(|it| &it.used).collect();
    let placed: BTreeSet<&str> = game.pickup_places().map(|it| it.name).collect();
    let classes = || played.iter().filter_map(|it| rules.classes().get(rules.classes().id(it)?));
    let is_available = |Definition { kind, name }: &Definition| match kind {
        Kind::Ability => {
            classes().any(|def| def.abilities.iter().any(|&it| rules.abilities().name(it) == name))
        }
        Kind::Weapon => {
            placed.contains(&**name)
                || records.iter().any(|it| it.weapons_taken.contains(name))
                || classes()
                    .any(|def| def.weapons.iter().any(|&it| rules.weapons().name(it) == name))
        }
        Kind::Pickup => placed.contains(&**name),
        _ => false,
    };
    let is_used =
        |it: &Definition| used.contains(it) || it.kind == Kind::Class && played.contains(&it.name);
    let mut unused: Vec<Unused> = (usable(rules).into_iter().filter(|it| !is_used(it)))
        .map(|definition| Unused { available: is_available(&definition), definition })
        .collect();
    unused.sort_by_key(|it| !it.available);
    unused
}
