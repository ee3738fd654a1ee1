//! What every id stands for, whatever its table.

use std::collections::BTreeMap;

use gavel_protocol::{DefId, EntityKind, EntityView, Text};
use gavel_sim::{Rules, defs::Table};
use glam::Vec3;
use serde::Serialize;

/// All that stays the same until the game is reloaded.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct GameView {
    pub name: String,
    pub mode: String,
    pub tick_rate: u32,
    pub level: LevelView,
    /// Every table by its name, and each in order of id.
    pub definitions: BTreeMap<&'static str, Vec<Definition>>,
}

/// Which level is played.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct LevelView {
    /// The name of its file, without the folder and the extension. Choose the art by it.
    pub name: String,
    /// 32 hex digits that change with its shapes.
    pub hash: String,
    /// The corners of the play volume.
    pub min: Vec3,
    pub max: Vec3,
}

impl GameView {
    pub fn new(rules: &Rules) -> Self {
        let (name, (min, max)) = (rules.level_name().to_owned(), rules.level().bounds());
        Self {
            name: rules.name().to_owned(),
            mode: rules.mode().to_owned(),
            tick_rate: rules.tick_rate().hz(),
            level: LevelView { name, hash: rules.level_hash().to_string(), min, max },
            definitions: definitions(rules),
        }
    }
}

/// One entry of one of the game's tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Definition {
    /// Its name in the game's data, by which to choose a model or a sound.
    pub name: String,
    /// What players call it.
    pub title: Text,
    /// Of an item.
    pub description: Option<Text>,
    /// Its `meta` table, as JSON.
    pub meta: Option<String>,
    /// The box around an area, a loose object, a plain entity, a projectile or a prop.
    pub size: Vec3,
    /// How far from the eye a prop can be used.
    pub reach: f32,
    pub traits: Vec<Trait>,
}

/// What a definition is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    /// A class or a team that players may choose.
    Playable,
    /// An ability whose intent needs a target.
    NeedsTarget,
    /// An ability that an event starts.
    Triggered,
    Usable,
    Wearable,
    Talks,
    Puzzle,
    Seat,
    HidingPlace,
    /// A plain entity that stops bodies or sight.
    Solid,
}

/// The name of the table that an entity's `def` refers to.
pub fn table_of(kind: EntityKind) -> &'static str {
    Rules::table_name(kind.def_kind()).unwrap_or_default()
}

/// Every table by its name, and each in order of id.
pub fn definitions(rules: &Rules) -> BTreeMap<&'static str, Vec<Definition>> {
    let all = |table| (0..).map_while(|index| Definition::new(table, index, rules)).collect();
    rules.definition_tables().into_iter().map(|(table, _)| (table, all(table))).collect()
}

impl Definition {
    /// `table` is one of [`Rules::definition_tables`].
    pub fn new(table: &str, index: usize, rules: &Rules) -> Option<Self> {
        let (_, entries) = rules.definition_tables().into_iter().find(|it| it.0 == table)?;
        let common = Self {
            name: entries.name_at(index)?.to_owned(),
            title: entries.label_at(index),
            meta: entries.meta_at(index).map(str::to_owned),
            ..Self::default()
        };
        Some(common.detailed(table, index, rules))
    }

    pub fn of_entity(entity: &EntityView, rules: &Rules) -> Option<Self> {
        Self::new(table_of(entity.kind), entity.def.into(), rules)
    }

    /// Adds what only some tables have.
    fn detailed(self, table: &str, index: usize, rules: &Rules) -> Self {
        fn at<I: DefId, D>(table: &Table<I, D>, index: usize) -> &D {
            &table[I::from_index(index)]
        }
        match table {
            "abilities" => {
                let def = at(rules.abilities(), index);
                self.titled(&def.name)
                    .with(Trait::NeedsTarget, def.aimed.is_some())
                    .with(Trait::Triggered, def.trigger.is_some())
            }
            "areas" => {
                let def = at(rules.areas(), index);
                Self { size: Vec3::splat(2.0 * def.radius).with_y(def.height), ..self }
            }
            "attributes" => self.titled(&at(rules.attributes(), index).name),
            "classes" => {
                let def = at(rules.classes(), index);
                self.titled(&def.name).with(Trait::Playable, def.playable)
            }
            "effects" => self.titled(&at(rules.effects(), index).name),
            "entities" => {
                let def = at(rules.entities(), index);
                Self { size: def.size, ..self.titled(&def.name) }
                    .with(Trait::Solid, def.blocks.bodies || def.blocks.sight)
            }
            "items" => {
                let def = at(rules.items(), index);
                Self { description: def.description.clone(), ..self.titled(&def.name) }
                    .with(Trait::Usable, def.usage.is_some())
                    .with(Trait::Wearable, def.equipment.is_some())
            }
            "loose" => {
                let def = at(rules.loose(), index);
                Self { size: Vec3::splat(def.size), ..self.titled(&def.name) }
            }
            "pickups" => self.titled(&at(rules.pickups(), index).name),
            "projectiles" => {
                Self { size: Vec3::splat(2.0 * at(rules.projectiles(), index).radius), ..self }
            }
            "props" => {
                let def = at(rules.props(), index);
                Self { size: def.size, reach: def.reach, ..self.titled(&def.name) }
                    .with(Trait::Talks, def.dialogue.is_some())
                    .with(Trait::Puzzle, def.puzzle.is_some())
                    .with(Trait::Seat, def.seat.is_some())
                    .with(Trait::HidingPlace, def.hide.is_some())
            }
            "teams" => self.with(Trait::Playable, index < rules.player_teams().count()),
            "texts" => self.titled(at(rules.texts(), index)),
            "variables" => self.titled(&at(rules.variables(), index).name),
            "weapons" => self.titled(&at(rules.weapons(), index).name),
            _ => self,
        }
    }

    fn titled(self, title: &Text) -> Self {
        Self { title: title.clone(), ..self }
    }

    fn with(mut self, added: Trait, has_it: bool) -> Self {
        self.traits.extend(has_it.then_some(added));
        self
    }
}
