//! The public part of a game: all that a client needs to name things and to predict.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use gavel_protocol::{
    AbilityId, ActionId, AreaId, AttributeId, Blocker, BlockerKind, Cause, ClassId, CueId,
    DamageTypeId, DefId, EffectId, EntityDefId, EquipmentSlotId, GameEventId, IdSet, ItemId,
    LooseId, PhaseId, PickupId, ProjectileId, PropId, Refusal, SlotId, StateId, TagId, TeamId,
    Text, TextId, TickRate, VariableId, WeaponId, stream::LevelHash, wire,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Level, PackedLevel, Renames,
    data::suggest,
    defs::{
        AbilityDef, AnyTable, AreaDef, AttributeDef, CarryRules, ClassDef, CustomAction,
        DamageRules, DamageTypeDef, EffectDef, EntityDef, GameEventDef, Gate, GateInput, GateRule,
        ItemDef, LooseDef, MenuRules, PickupDef, ProjectileDef, PropDef, SlotDef, StateDef,
        StateRules, Table, VariableDef, Verb, WeaponDef,
    },
    features::Features,
    load::meta::MetaLoader,
    movers::PropIndex,
};

const MAX_UNPACKED_BYTES: usize = 64 << 20;
/// What a character that holds no state is called, unless the game has a state of this name.
const IDLE: &str = "Idle";
const MAX_INPUT_LAG_SECONDS: f32 = 0.25;

/// A game's definitions, gating table and level. The server sends this to each client as it joins.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    pub(crate) name: String,
    pub(crate) tick_rate: TickRate,
    pub(crate) table: String,
    pub(crate) tables: Vec<String>,
    pub(crate) mode: String,
    pub(crate) modes: Vec<String>,
    pub(crate) level_name: String,
    pub(crate) actions: Table<ActionId, Gate>,
    pub(crate) gate_rules: Vec<GateRule>,
    pub(crate) custom_actions: BTreeMap<ActionId, CustomAction>,
    pub(crate) states: Table<StateId, StateDef>,
    pub(crate) state_rules: StateRules,
    pub(crate) phases: Table<PhaseId>,
    /// Each tag with its parents: having `Status.Stun` is having `Status`.
    pub(crate) tags: Table<TagId, IdSet<TagId>>,
    pub(crate) attributes: Table<AttributeId, AttributeDef>,
    pub(crate) damage_types: Table<DamageTypeId, DamageTypeDef>,
    pub(crate) damage: DamageRules,
    pub(crate) history: crate::defs::HistoryRules,
    pub(crate) heart: crate::defs::HeartRules,
    pub(crate) breath: crate::defs::BreathRules,
    pub(crate) effects: Table<EffectId, EffectDef>,
    pub(crate) abilities: Table<AbilityId, AbilityDef>,
    pub(crate) slots: Table<SlotId, SlotDef>,
    pub(crate) weapons: Table<WeaponId, WeaponDef>,
    pub(crate) classes: Table<ClassId, ClassDef>,
    pub(crate) pickups: Table<PickupId, PickupDef>,
    pub(crate) projectiles: Table<ProjectileId, ProjectileDef>,
    pub(crate) areas: Table<AreaId, AreaDef>,
    pub(crate) cues: Table<CueId>,
    pub(crate) teams: Table<TeamId>,
    /// So many of `teams`, from the first, are for players.
    pub(crate) player_teams: u8,
    pub(crate) variables: Table<VariableId, VariableDef>,
    pub(crate) events: Table<GameEventId, GameEventDef>,
    pub(crate) texts: Table<TextId, Text>,
    pub(crate) entities: Table<EntityDefId, EntityDef>,
    pub(crate) features: Features,
    pub(crate) items: Table<ItemId, ItemDef>,
    pub(crate) inventory_slots: u16,
    pub(crate) equipment_slots: Table<EquipmentSlotId>,
    pub(crate) loose: Table<LooseId, LooseDef>,
    pub(crate) carrying: CarryRules,
    pub(crate) menus: MenuRules,
    pub(crate) props: Table<PropId, PropDef>,
    #[serde(skip)]
    pub(crate) prop_index: OnceLock<PropIndex>,
    pub(crate) compensation: Compensation,
    /// It travels apart, as a [`PackedLevel`].
    #[serde(skip)]
    pub(crate) level: Arc<Level>,
    #[serde(skip)]
    pub(crate) level_hash: OnceLock<LevelHash>,
    #[serde(skip)]
    pub(crate) fingerprint: OnceLock<u64>,
}

/// The most ticks by which latency is made up for.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Compensation {
    pub max_rewind: u32,
    pub projectile_lead: u32,
}

/// Bytes that are not what this version of Gavel wrote.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the {what}: {cause}")]
pub struct DecodeError {
    what: &'static str,
    cause: String,
    /// The bytes are sound, but a Gavel with other verbs wrote them.
    pub is_version_mismatch: bool,
}

impl DecodeError {
    pub(crate) fn new(what: &'static str, cause: impl ToString) -> Self {
        Self { what, cause: cause.to_string(), is_version_mismatch: false }
    }
}

/// A state, phase or tag that the game does not declare.
#[derive(Debug, thiserror::Error)]
#[error("unknown {noun} {name:?}{}", hint.as_ref().map_or(String::new(), |hint| format!(" ({hint})")))]
pub struct UnknownName {
    pub(crate) noun: String,
    pub(crate) name: String,
    pub(crate) hint: Option<String>,
}

macro_rules! tables {
    ($($table:ident: Table<$id:ty $(, $def:ty)?> = $($kind:literal)|+,)*) => {
        /// What files call each kind of definition that clients are sent, as in `[meta.KIND.NAME]`.
        pub(crate) const KINDS: &[&str] = &[$($($kind),+),*];
        /// The [`DefId::KIND`] of each table in [`Self::names`].
        pub(crate) const ID_KINDS: &[&str] = &[$(<$id>::KIND),*];

        $(pub fn $table(&self) -> &Table<$id $(, $def)?> {
            &self.$table
        })*

        /// Each table's name, and the names in it by id.
        pub fn names(&self) -> Vec<(&'static str, Vec<&str>)> {
            vec![$((stringify!($table), self.$table.names().collect())),*]
        }

        /// Each table, with its name.
        pub fn definition_tables(&self) -> Vec<(&'static str, &dyn AnyTable)> {
            vec![$((stringify!($table), &self.$table)),*]
        }

        /// The name that [`Self::definition_tables`] gives to the table of a [`DefId::KIND`].
        pub fn table_name(kind: &str) -> Option<&'static str> {
            const NAMES: &[(&str, &str)] = &[$((<$id>::KIND, stringify!($table))),*];
            NAMES.iter().find(|it| it.0 == kind).map(|it| it.1)
        }

        /// The table of a [`DefId::KIND`], if clients have it.
        pub fn table_of(&self, kind: &str) -> Option<&dyn AnyTable> {
            $(if kind == <$id>::KIND {
                return Some(&self.$table);
            })*
            None
        }

        /// The names in each table, by what files call its kind.
        pub(crate) fn names_by_kind(&self) -> Vec<(&'static str, Vec<&str>)> {
            vec![$($(($kind, self.$table.names().collect())),+),*]
        }

        pub(crate) fn load_meta(&mut self, meta: &mut MetaLoader) {
            $(meta.fill(&mut self.$table, &[$($kind),+]);)*
        }

        pub(crate) fn pair_tables(&self, new: &Self, renames: &mut Renames) {
            $(renames.pair(&self.$table, &new.$table);)*
        }
    };
}

impl Rules {
    tables! {
        actions: Table<ActionId, Gate> = "action",
        states: Table<StateId, StateDef> = "state",
        phases: Table<PhaseId> = "phase",
        tags: Table<TagId, IdSet<TagId>> = "tag",
        attributes: Table<AttributeId, AttributeDef> = "attribute",
        damage_types: Table<DamageTypeId, DamageTypeDef> = "damage_type",
        effects: Table<EffectId, EffectDef> = "effect",
        abilities: Table<AbilityId, AbilityDef> = "ability",
        slots: Table<SlotId, SlotDef> = "slot",
        weapons: Table<WeaponId, WeaponDef> = "weapon",
        classes: Table<ClassId, ClassDef> = "class",
        pickups: Table<PickupId, PickupDef> = "pickup",
        projectiles: Table<ProjectileId, ProjectileDef> = "projectile",
        areas: Table<AreaId, AreaDef> = "area",
        cues: Table<CueId> = "cue",
        teams: Table<TeamId> = "team",
        variables: Table<VariableId, VariableDef> = "variable" | "flag",
        events: Table<GameEventId, GameEventDef> = "event",
        texts: Table<TextId, Text> = "text",
        entities: Table<EntityDefId, EntityDef> = "entity",
        items: Table<ItemId, ItemDef> = "item",
        equipment_slots: Table<EquipmentSlotId> = "equipment_slot",
        loose: Table<LooseId, LooseDef> = "loose",
        props: Table<PropId, PropDef> = "prop",
    }

    /// How loose objects are lifted and thrown.
    pub fn carrying(&self) -> &CarryRules {
        &self.carrying
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the mode that is played. That of `[mode]` is `default`.
    pub fn mode(&self) -> &str {
        &self.mode
    }

    /// The names of all the game's modes, for [`Source::with_mode`](crate::Source::with_mode).
    pub fn modes(&self) -> impl Iterator<Item = &str> {
        self.modes.iter().map(String::as_str)
    }

    /// The name of the gating table that these rules hold.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The names of all the game's gating tables, for [`Source::with_table`](crate::Source::with_table).
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(String::as_str)
    }

    /// Fails, with a suggestion, unless the game has this gating table.
    pub fn check_table(&self, name: &str) -> Result<(), UnknownName> {
        if self.tables().any(|known| known == name) {
            return Ok(());
        }
        let hint = suggest(name, self.tables());
        Err(UnknownName { noun: "gating table".to_owned(), name: name.to_owned(), hint })
    }

    /// Fails, with a suggestion, unless the game has this phase.
    pub fn find_phase(&self, name: &str) -> Result<PhaseId, UnknownName> {
        find(&self.phases, name)
    }

    /// A hash of them all. Ids that were kept mean the same for as long as it does not change.
    pub fn fingerprint(&self) -> u64 {
        *self
            .fingerprint
            .get_or_init(|| xxhash_rust::xxh3::xxh3_64(&wire::encode(&(self, &self.level))))
    }

    /// The teams that players can be on. The rest of [`Rules::teams`] are for enemies.
    pub fn player_teams(&self) -> impl Iterator<Item = TeamId> + Clone {
        self.teams.iter().map(|(team, _)| team).take(self.player_teams.into())
    }

    pub(crate) fn is_for_players(&self, team: TeamId) -> bool {
        self.player_teams().any(|it| it == team)
    }

    pub fn tick_rate(&self) -> TickRate {
        self.tick_rate
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The name of the level's file, without its folder and extension.
    pub fn level_name(&self) -> &str {
        &self.level_name
    }

    /// Changes with the level's shapes. It is slow only until the level has been packed or unpacked.
    pub fn level_hash(&self) -> LevelHash {
        self.level_hash.get().copied().unwrap_or_else(|| self.pack_level().hash())
    }

    /// The level, as clients are sent it.
    pub fn pack_level(&self) -> PackedLevel {
        let packed = self.level.pack();
        self.level_hash.get_or_init(|| packed.hash());
        packed
    }

    /// The most ticks that a character waits for its late commands.
    pub fn max_input_lag(&self) -> u32 {
        self.tick_rate.ticks(MAX_INPUT_LAG_SECONDS)
    }

    /// The most ticks by which a shot is judged in the past.
    pub(crate) fn max_rewind(&self) -> u32 {
        self.compensation.max_rewind
    }

    /// The most ticks of head start that a projectile is given.
    pub fn projectile_lead(&self) -> u32 {
        self.compensation.projectile_lead
    }

    /// The name of the weapon, ability or other means.
    pub fn cause_name(&self, cause: Cause) -> &str {
        match cause {
            Cause::Weapon(id) => self.weapons.name(id),
            Cause::Ability(id) => self.abilities.name(id),
            Cause::Effect(id) => self.effects.name(id),
            Cause::Pickup(id) => self.pickups.name(id),
            Cause::Hazard(id) => self.areas.name(id),
            Cause::Action(id) => self.actions.name(id),
            Cause::Prop(id) => self.props.name(id),
            Cause::Item(id) => self.items.name(id),
            Cause::Loose(id) => self.loose.name(id),
            Cause::Finding => "finding",
            Cause::Fall => "fall",
            Cause::Drowning => "drowning",
            Cause::Forfeit => "forfeit",
            Cause::Mode => "mode",
            Cause::Story => "story",
            Cause::Directive => "directive",
        }
    }

    /// Asks the gating table, as a match would for a character with these states and tags.
    pub fn explain(
        &self,
        action: &str,
        states: &[impl AsRef<str>],
        phase: &str,
        tags: &[impl AsRef<str>],
    ) -> Result<Result<(), Refusal>, UnknownName> {
        let phase = find(&self.phases, phase)?;
        let mut held = self.state_rules.by_phase[phase.index()].clone();
        for state in states.iter().map(AsRef::as_ref) {
            if state != IDLE || self.states.id(IDLE).is_some() {
                held |= &self.states[find(&self.states, state)?].brings;
            }
        }
        let mut held_tags = IdSet::EMPTY;
        for tag in tags {
            held_tags |= &self.tags[find(&self.tags, tag.as_ref())?];
        }
        let gate_input = GateInput { states: &held, tags: &held_tags, phase, facts: None };
        let blockers = match self.actions.id(action) {
            Some(id) => self.actions[id].blockers(gate_input, self),
            None => {
                let mut unknown = Blocker::new(BlockerKind::Unknown, action);
                let hint = suggest(action, self.actions.names());
                unknown.reason = hint.map(|hint| Text::new("hint", hint));
                vec![unknown]
            }
        };
        Ok(if blockers.is_empty() { Ok(()) } else { Err(Refusal::new(action, blockers)) })
    }

    /// Whether anything carries the action out. If not, a match refuses it as unavailable, even
    /// where the table permits it.
    pub fn has_mechanics(&self, action: ActionId) -> bool {
        Verb::of(action).is_some()
            || self.custom_actions.contains_key(&action)
            || self.states.iter().any(|(_, state)| state.exits.contains(&action))
    }

    /// The rules, compressed, without their level.
    pub fn to_bytes(&self) -> Vec<u8> {
        pack(&(Verb::ALL.len(), self))
    }

    /// Reads what [`Rules::to_bytes`] wrote on a server that the caller trusts: the ids within
    /// are not checked against each other. It refuses those of a server that has other verbs.
    pub fn from_bytes(bytes: &[u8], level: &PackedLevel) -> Result<Self, DecodeError> {
        let (verbs, rules): (usize, Self) = unpack("game data", bytes)?;
        if !rules.actions.names().take(verbs).eq(Verb::ALL.iter().map(|verb| verb.name())) {
            let cause = "the server and this client have different built-in actions, so they must \
                         be built from the same version of Gavel";
            return Err(DecodeError {
                is_version_mismatch: true,
                ..DecodeError::new("game data", cause)
            });
        }
        Ok(Self { level: level.build()?, level_hash: level.hash().into(), ..rules })
    }
}

pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(&wire::encode(value), 6)
}

pub(crate) fn unpack<T: DeserializeOwned>(
    what: &'static str,
    bytes: &[u8],
) -> Result<T, DecodeError> {
    let plain = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, MAX_UNPACKED_BYTES)
        .map_err(|error| DecodeError::new(what, error))?;
    wire::decode(&plain).map_err(|error| DecodeError::new(what, error))
}

fn find<I: DefId, D>(table: &Table<I, D>, name: &str) -> Result<I, UnknownName> {
    table.id(name).ok_or_else(|| UnknownName {
        noun: table.noun().to_owned(),
        name: name.to_owned(),
        hint: suggest(name, table.names()),
    })
}
