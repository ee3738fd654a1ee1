//! Turns a game's files into definitions. Every name is declared before any is looked up, so
//! the order of files and of sections does not matter.

pub(crate) mod abilities;
pub(crate) mod attributes;
mod captures;
mod classes;
mod conditions;
mod contradictions;
mod custom;
mod cycles;
mod damage;
mod delivery;
mod effects;
mod entities;
mod gating;
mod import;
pub(crate) mod inheritance;
mod level;
mod level_movement;
pub(crate) mod locations;
pub(crate) mod meta;
mod minds;
mod mode;
mod named_modes;
mod names;
mod network;
pub(crate) mod outcomes;
mod places;
mod predicted;
pub(crate) mod sections;
pub(crate) mod states;
pub(crate) mod steps;
mod tables;
mod tiles;
mod unmatched;
pub(crate) mod variables;
mod ways_in;

use std::sync::Arc;

use gavel_protocol::{IdSet, StateId, TickRate};

pub use self::minds::MindFile;
pub(crate) use self::{
    delivery::{Bearer, Delivery},
    names::Names,
    places::{LevelFile, facing},
    sections::{Declared, Sections},
};
use crate::{
    Game, Loaded, Modes, Rules, Source,
    data::{Document, Report},
    features::{self, Features},
    mode::Restore,
    schema::FileKind,
    secrets::Secrets,
};

const ATTRIBUTES: &str = "attributes.toml";
const GATING: &str = "gating.toml";
/// The most definitions of a kind that is not kept in bit sets.
pub(crate) const MAX_DEFINITIONS: usize = 1000;
const MAX_IN_SET: usize = IdSet::<StateId>::CAPACITY;

/// A game as far as it has loaded. Each loader fills in its own part.
pub(crate) struct Draft<'a> {
    pub sections: &'a Sections<'a>,
    pub rules: Rules,
    pub secrets: Secrets,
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
    inheritance::check_libraries(source, report);
    let files = inheritance::files(source);
    let data = files.iter().filter(|it| !Source::is_script(&it.path));
    let data: Vec<_> = data.map(|file| (file, file.parse(source, report))).collect();
    let choice = named_modes::Choice::of(&data, source);
    let (mut documents, mut level) = (Vec::new(), None);
    for (file, document) in data {
        if choice.is_level(&file.path) {
            level = Some(document);
        } else if choice.has_sections_of(&file.path) {
            documents.push(document);
        }
    }
    let fallbacks =
        [GATING, minds::SHIPPED, ATTRIBUTES].map(|it| inheritance::built_in(it, report));

    let sections =
        Sections::open(&documents, &source.label(Source::MANIFEST)).playing(&choice.name);
    let game = build(&sections, &fallbacks, (level.as_ref(), &files), (rate, modes), source);
    drop(sections);
    let (rules, secrets, restore) = game.filter(|_| !report.has_errors())?;
    let level_name = choice.level_name(source);
    let rules = Rules { level_name, mode: choice.name, modes: choice.all, ..rules };
    features::load::compile(Game::new(rules, secrets, restore, modes.clone()), report)
}

fn build(
    sections: &Sections,
    [fallback, shipped_minds, default_attributes]: &[Document; 3],
    (level, files): (Option<&Document>, &[inheritance::File]),
    (rate, modes): (TickRate, &Modes),
    source: &Source,
) -> Option<(Rules, Secrets, Restore)> {
    let mut names = Names::declare(sections, &shipped_minds.open(FileKind::Game), rate);
    names.scripts = features::load::ScriptNames::new(files, modes);
    let gating = gating::load(sections, fallback, &source.label(GATING), &names);
    names.actions = gating.actions.clone();
    (names.states, names.state_rules) = states::load(sections, &names);
    names.bodily_states = IdSet::union(&names.state_rules.by_fact);
    names.attributes = attributes::load(sections, default_attributes, rate);
    names.damage = damage::rules(sections, &names);
    names.variables = variables::load(sections, names.vocabulary());

    let mut meta = meta::MetaLoader::new(sections, &names);
    inheritance::check(sections.single("extends", false), source);
    let name = sections.single("name", true);
    if name.text().is_some_and(|name| name.trim().is_empty()) {
        name.error("the game's `name` is empty");
    }
    let mut draft = Draft { sections, rules: Rules::default(), secrets: Secrets::default() };
    let has_table = gating.finish(&names, source.table(), &mut draft);
    draft.rules.damage_types = names.damage_types.read(|_, it| damage::damage_type(it, &names));
    draft.rules.effects = effects::load(&names);
    draft.rules.abilities = abilities::load(&names, &mut draft.rules.effects);
    draft.rules.entities = names.entities.read(|_, it| entities::entity(it, &names));
    features::load::game(&names, &mut draft);
    classes::load(&names, &mut draft);
    cycles::check(&names, &draft.rules);
    custom::load(&names, modes, &mut draft);
    draft.secrets.required_items = names.required_items.take();
    draft.secrets.minds = minds::load(&names);
    draft.rules.compensation = network::compensation(sections, &names);
    draft.secrets.interest = network::interest(sections, &names);
    let restore = mode::load(&names, modes, &mut draft);
    import::check(sections, &names);
    unmatched::check(&names, &draft.rules, sections.peek("modes").any(|it| it.is_present()));
    let Some(level) = level else {
        sections.manifest().error(format_args!(
            "the game has no {}: add one, or `extends = \"arena\"` to inherit one",
            Source::LEVEL
        ));
        return None;
    };
    load_level(level, &mut names, &mut draft);
    draft.secrets.given_states = ways_in::check(&names);
    draft.secrets.texts = sections.manifest().texts_read();
    features::load::finish(&mut names, &mut draft);

    has_table?;
    let mut rules = Rules {
        name: name.text().unwrap_or_default().to_owned(),
        tick_rate: rate,
        states: names.states,
        state_rules: names.state_rules,
        phases: names.phases,
        tags: names.tags,
        attributes: names.attributes,
        damage: names.damage,
        cues: names.cues,
        variables: names.variables,
        events: names.events,
        texts: names.texts,
        history: names.needs.history.take(),
        ..draft.rules
    };
    rules.load_meta(&mut meta);
    rules.features = Features::used_by(&rules, &draft.secrets);
    Some((rules, draft.secrets, restore?))
}

fn load_level(document: &Document, names: &mut Names, Draft { rules, secrets, .. }: &mut Draft) {
    let fields = &document.open(FileKind::Level);
    let movement = level_movement::load(fields.get("movement"));
    rules.classes = rules.classes.map(|_, class| movement.fitted(class));
    names.damage.fall.iter_mut().for_each(|fall| movement.fit_falls(fall));
    let tiles = &tiles::Tiles::load(fields);
    let level = level::load(fields, tiles);
    let file = LevelFile { fields, tiles, names, rules, level: level.as_ref() };
    secrets.places.spawns = file.spawns();
    secrets.places.hazards = file.all("hazard", LevelFile::hazard);
    features::load::level(&file, secrets);
    rules.level = Arc::new(level.unwrap_or_default());
}
