//! The names that a game declares, which every loader may look up.

use std::{cell::RefCell, collections::BTreeSet};

use gavel_protocol::{
    AbilityId, ActionId, AreaId, AttributeId, ClassId, CueId, DamageTypeId, EffectId, EntityDefId,
    GameEventId, IdSet, ItemId, JournalId, LooseId, PhaseId, PickupId, ProjectileId, PropId,
    PropStateId, SlotId, StateId, TagId, TeamId, Text, TextId, TickRate, VariableId, WeaponId,
};

use super::{Declared, MAX_DEFINITIONS, MAX_IN_SET, Sections, minds, mode, states, variables};
use crate::{
    data::{Fields, Value},
    defs::{
        AttributeDef, DamageRules, GameEventDef, StateDef, StateRules, Table, VariableDef, Verb,
    },
    features::{self, story},
};

/// What the loaders of abilities, effects and the rest refer to.
#[derive(Default)]
pub(crate) struct Names<'a> {
    pub rate: TickRate,
    pub needs: super::captures::Needs,
    pub actions: Table<ActionId>,
    pub states: Table<StateId, StateDef>,
    pub declared_states: Declared<'a, StateId>,
    pub state_rules: StateRules,
    pub bodily_states: IdSet<StateId>,
    /// Those that something loaded so far grants or enters.
    pub given_states: RefCell<IdSet<StateId>>,
    /// Those that a prop's condition, or one that only the server checks, has named so far.
    pub required_items: RefCell<BTreeSet<ItemId>>,
    pub phases: Table<PhaseId>,
    pub tags: Table<TagId, IdSet<TagId>>,
    pub attributes: Table<AttributeId, AttributeDef>,
    pub damage: DamageRules,
    pub damage_types: Declared<'a, DamageTypeId>,
    pub effects: Declared<'a, EffectId>,
    pub abilities: Declared<'a, AbilityId>,
    pub slots: Declared<'a, SlotId>,
    pub weapons: Declared<'a, WeaponId>,
    pub classes: Declared<'a, ClassId>,
    pub pickups: Declared<'a, PickupId>,
    pub projectiles: Declared<'a, ProjectileId>,
    pub areas: Declared<'a, AreaId>,
    pub cues: Table<CueId>,
    pub story: story::load::StoryNames<'a>,
    pub variables: Table<VariableId, VariableDef>,
    pub events: Table<GameEventId, GameEventDef>,
    pub texts: Table<TextId, Text>,
    /// The players' teams.
    pub teams: Table<TeamId>,
    pub entities: Declared<'a, EntityDefId>,
    pub items: Declared<'a, ItemId>,
    pub loose: Declared<'a, LooseId>,
    pub journal: Declared<'a, JournalId>,
    pub props: Declared<'a, PropId>,
    pub prop_kinds: Declared<'a, PropId>,
    pub prop_states: Table<PropId, Table<PropStateId>>,
    pub minds: Declared<'a, minds::MindId>,
    pub scripts: features::load::ScriptNames<'a>,
}

impl<'a> Names<'a> {
    /// All that needs no other name to be read. `shipped` is the default game's file of minds.
    pub(super) fn declare(sections: &Sections<'a>, shipped: &Fields<'a>, rate: TickRate) -> Self {
        Self {
            rate,
            phases: states::names(sections, "phases", "phase", MAX_IN_SET),
            tags: states::tags(sections),
            declared_states: sections.declare("state", "state", MAX_IN_SET),
            damage_types: sections.declare("damage_type", "damage type", MAX_DEFINITIONS),
            effects: sections.declare("effect", "effect", MAX_IN_SET),
            abilities: sections.declare("ability", "ability", MAX_DEFINITIONS),
            classes: sections.declare("class", "class", MAX_DEFINITIONS),
            entities: sections.declare("entity", "entity", MAX_DEFINITIONS),
            cues: states::names(sections, "cues", "cue", MAX_DEFINITIONS),
            events: variables::events(sections),
            texts: variables::texts(sections),
            teams: mode::player_teams(sections),
            minds: minds::declare(sections, shipped),
            ..features::load::declare(sections)
        }
    }

    /// The first state that `exit` ends, which is the one that a menu or a scene holds.
    pub fn state_left_by(&self, exit: Verb) -> Option<StateId> {
        self.states.iter().find(|(_, def)| def.exits.contains(&exit.id())).map(|(id, _)| id)
    }

    pub fn vocabulary(&self) -> variables::Vocabulary<'_> {
        variables::Vocabulary { texts: &self.texts, teams: &self.teams, rate: self.rate }
    }

    /// States for an ability or effect to hold. One that follows the body cannot be granted: the
    /// state would say one thing, and the body do another.
    pub fn granted_states(&self, list: Value) -> IdSet<StateId> {
        let states = list.set(&self.states);
        for state in (&states & &self.bodily_states).iter() {
            let name = self.states.name(state);
            list.error(format_args!(
                "{name:?} follows the body by its `while`, so it cannot be granted"
            ));
        }
        self.give_states(states)
    }

    /// Notes that there is a way into `states`.
    pub fn give_states(&self, states: IdSet<StateId>) -> IdSet<StateId> {
        *self.given_states.borrow_mut() |= &states;
        states
    }

    /// Tags to be held, which bring their parents.
    pub fn granted_tags(&self, list: Value) -> IdSet<TagId> {
        IdSet::union(list.set(&self.tags).iter().map(|tag| &self.tags[tag]))
    }
}
