//! Turns a game's files into definitions. Every name is declared before any is looked up, so
//! the order of files and of sections does not matter.

pub(crate) mod abilities;
pub(crate) mod attributes;
mod classes;
pub(crate) mod conditions;
mod contradictions;
mod custom;
mod cycles;
mod damage;
pub(crate) mod delivery;
mod effects;
mod entities;
mod gating;
mod import;
pub(crate) mod inheritance;
pub(crate) mod interest;
mod latency;
mod level;
mod level_movement;
pub(crate) mod meta;
mod minds;
mod mode;
pub(crate) mod outcomes;
pub(crate) mod places;
pub(crate) mod sections;
pub(crate) mod states;
pub(crate) mod steps;
mod tables;
mod tiles;
mod unmatched;
pub(crate) mod variables;
mod ways_in;

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use gavel_protocol::{
    AbilityId, ActionId, AreaId, AttributeId, ClassId, CueId, DamageTypeId, EffectId, EntityDefId,
    GameEventId, IdSet, ItemId, JournalId, LooseId, PhaseId, PickupId, ProjectileId, PropId,
    PropStateId, SlotId, StateId, TagId, TeamId, Text, TextId, TickRate, VariableId, WeaponId,
};

use self::sections::{Declared, Sections};
use crate::{
    Game, Level, Loaded, Modes, Rules, Source,
    data::{Document, Report, Value},
    defs::{AttributeDef, DamageRules, GameEventDef, StateDef, Table, VariableDef},
    features::{
        Features, areas, carrying, inventory, menus, pickups, projectiles, props, stealth, story,
        weapons,
    },
    mode::Restore,
    schema::FileKind,
    secrets::Secrets,
};

pub use self::minds::MindFile;

const ATTRIBUTES: &str = "attributes.toml";
const GATING: &str = "gating.toml";
/// The most definitions of a kind that is not kept in bit sets.
pub(crate) const MAX_DEFINITIONS: usize = 1000;
const MAX_IN_SET: usize = IdSet::<StateId>::CAPACITY;

/// What the loaders of abilities, effects and the rest refer to.
pub(crate) struct Names<'a> {
    pub rate: TickRate,
    pub actions: Table<ActionId>,
    pub states: Table<StateId, StateDef>,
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
}

impl Names<'_> {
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

pub(crate) fn load(source: &Source, rate: TickRate, modes: &Modes) -> Loaded {
    let report = Report::default();
    Loaded { game: game(source, rate, modes, &report).map(Arc::new), diagnostics: report.take() }
}

pub(crate) fn game(
    source: &Source,
    rate: TickRate,
    modes: &Modes,
    report: &Report,
) -> Option<Game> {
    let (mut documents, mut level) = (Vec::new(), None);
    inheritance::check_libraries(source, report);
    let files = inheritance::files(source);
    for file in &files {
        let document = file.parse(source, report);
        if file.path == Source::LEVEL {
            level = Some(document);
        } else {
            documents.push(document);
        }
    }
    let fallbacks =
        [GATING, minds::SHIPPED, ATTRIBUTES].map(|it| inheritance::built_in(it, report));

    let sections = Sections::open(&documents, &source.label(Source::MANIFEST));
    let game = build(&sections, &fallbacks, level.as_ref(), (rate, modes), source);
    drop(sections);
    let (rules, secrets, restore) = game.filter(|_| !report.has_errors())?;
    Some(Game::new(rules, secrets, restore, modes.clone()))
}

fn build(
    sections: &Sections,
    [fallback, shipped_minds, default_attributes]: &[Document; 3],
    level: Option<&Document>,
    (rate, modes): (TickRate, &Modes),
    source: &Source,
) -> Option<(Rules, Secrets, Restore)> {
    let phases = states::names(sections, "phases", "phase", MAX_IN_SET);
    let tags = states::tags(sections);
    let declared_states = sections.declare("state", "state", MAX_IN_SET);
    let gating =
        gating::load(sections, fallback, &source.label(GATING), (&declared_states, &phases, &tags));
    let (actions, tables) = (gating.actions.clone(), gating.table_names());
    let (states, state_rules) = states::load(sections, &declared_states, &phases, &actions, rate);
    let attributes = attributes::load(sections, default_attributes, rate);
    let damage_types = sections.declare("damage_type", "damage type", MAX_DEFINITIONS);
    let props = sections.declare("prop", "prop", MAX_DEFINITIONS);
    let prop_kinds = sections.declare("prop_kind", "kind of prop", MAX_DEFINITIONS);
    let (texts, teams) = (variables::texts(sections), mode::player_teams(sections));
    let mut names = Names {
        rate,
        actions,
        bodily_states: IdSet::union(&state_rules.by_fact),
        given_states: RefCell::default(),
        required_items: RefCell::default(),
        damage: damage::rules(sections, (&attributes, &damage_types), &tags, &phases, rate),
        damage_types,
        effects: sections.declare("effect", "effect", MAX_IN_SET),
        abilities: sections.declare("ability", "ability", MAX_DEFINITIONS),
        slots: sections.declare("slot", "slot", MAX_DEFINITIONS),
        weapons: sections.declare("weapon", "weapon", MAX_DEFINITIONS),
        classes: sections.declare("class", "class", MAX_DEFINITIONS),
        pickups: sections.declare("pickup", "pickup", MAX_DEFINITIONS),
        projectiles: sections.declare("projectile", "projectile", MAX_DEFINITIONS),
        areas: sections.declare("area", "area", MAX_DEFINITIONS),
        story: story::load::declare(sections),
        cues: states::names(sections, "cues", "cue", MAX_DEFINITIONS),
        variables: variables::load(
            sections,
            variables::Vocabulary { texts: &texts, teams: &teams, rate },
        ),
        events: variables::events(sections),
        texts,
        teams,
        entities: sections.declare("entity", "entity", MAX_DEFINITIONS),
        items: sections.declare("item", "item", MAX_DEFINITIONS),
        prop_states: props::load::prop_kinds::state_names(&props, &prop_kinds),
        prop_kinds,
        loose: sections.declare("loose", "loose object", MAX_DEFINITIONS),
        journal: sections.declare("journal", "journal entry", menus::load::MAX_FINDINGS),
        minds: minds::declare(sections, &shipped_minds.open(FileKind::Game)),
        props,
        states,
        phases,
        tags,
        attributes,
    };

    let mut meta = meta::MetaLoader::new(sections, &names.props, &names.prop_kinds);
    inheritance::check(sections.single("extends", false), source);
    let name = sections.single("name", true);
    if name.text().is_some_and(|name| name.trim().is_empty()) {
        name.error("the game's `name` is empty");
    }
    let name = name.text().unwrap_or_default().to_owned();
    let gating = gating.finish((&names, &state_rules), source.table(), sections.manifest());
    let damage_types = damage::types(&names);
    let effects = effects::load(&names);
    let mut abilities = abilities::load(&names);
    let slots = weapons::load::slots(&names);
    let weapons = weapons::load::load(&names, &slots, &mut abilities);
    let (mut classes, loot, class_minds) = classes::load(&names, &abilities, &weapons, &slots);
    let pickups = pickups::load::load(&names);
    let projectiles = projectiles::load::load(&names);
    let areas = areas::load::load(&names);
    let entities = entities::load(&names);
    let equipment_slots = inventory::load::equipment_slots(sections);
    let items = inventory::load::load(&names, &equipment_slots, &effects, &mut abilities);
    let inventory_slots = inventory::load::inventory_slots(sections);
    let (loose, carrying) =
        (carrying::load::load(&names), carrying::load::carry_rules(sections, rate));
    let (journal, menus) = (menus::load::journal(&names), menus::load::rules(sections, &names));
    let props = props::load::load(&names);
    cycles::check(&names, (&abilities, &effects), (&projectiles, &areas));
    let (custom_actions, consequences) = custom::load(sections, &names, modes);
    let story = story::load::load(&names, &props);
    let required_items = names.required_items.take();
    let minds = minds::load(&names);
    let compensation = latency::load(sections, rate);
    let interest = interest::load(sections, &names);
    let (heart, breath) = (stealth::load::heart(sections, &names), stealth::load::breath(sections));
    let drops = pickups::load::drop_rules(sections, rate);
    let (mode, teams, restore) = mode::load(sections, &names, &classes, modes);
    import::check(sections, &names);
    unmatched::check(&names, &abilities, &teams);
    let Some(level) = level else {
        sections.manifest().error(format_args!(
            "the game has no {}: add one, or `extends = \"arena\"` to inherit one",
            Source::LEVEL
        ));
        return None;
    };
    let file = level.open(FileKind::Level);
    let movement = level_movement::load(file.get("movement"));
    classes = classes.map(|_, class| movement.fitted(class));
    names.damage.fall.iter_mut().for_each(|fall| movement.fit_falls(fall));
    let tiles = tiles::Tiles::load(&file);
    let level = level::load(&file, &tiles);
    let places = places::load(
        &file,
        &tiles,
        &places::Setting { names: &names, classes: &classes, teams: &teams, level: level.as_ref() },
    );
    let regions = menus::load::regions(&file, &names);
    drop(file);
    let given_states = ways_in::check(&declared_states, &names, &state_rules);

    let texts = sections.manifest().texts_read();
    props::load::check_unused_kinds(&mut names);

    let gating = gating?;
    let secrets = Secrets {
        story,
        required_items,
        given_states,
        texts,
        custom_actions: consequences,
        mode,
        interest,
        drops,
        loot,
        minds,
        class_minds,
        places,
        journal,
        regions,
    };
    let Names { states, phases, tags, attributes, damage, cues, variables, events, texts, .. } =
        names;
    let mut rules = Rules {
        name,
        tick_rate: rate,
        table: gating.name,
        tables,
        actions: gating.gates,
        gate_rules: gating.rules,
        custom_actions,
        states,
        state_rules,
        phases,
        tags,
        attributes,
        damage_types,
        damage,
        heart,
        breath,
        effects,
        abilities,
        slots,
        weapons,
        classes,
        pickups,
        projectiles,
        areas,
        cues,
        teams: teams.all,
        player_teams: teams.for_players,
        variables,
        events,
        texts,
        entities,
        features: Features::default(),
        items,
        inventory_slots,
        equipment_slots,
        loose,
        carrying,
        menus,
        props,
        prop_index: Default::default(),
        compensation,
        level: level.map_or_else(Level::blank, Arc::new),
        fingerprint: Default::default(),
    };
    rules.load_meta(&mut meta);
    rules.features = Features::used_by(&rules, &secrets);
    Some((rules, secrets, restore?))
}
