//! The game's own names, and the check of those that a script's source spells out.

use std::collections::BTreeSet;

use gavel_protocol::Goal;
use gavel_sim::{Game, Severity, defs::HolderKind, suggest};

use crate::{
    analysis::{Analysis, Link, Word},
    api::{self, Member},
    handle::Handle,
};

/// One kind of name, such as those of the weapons.
pub(crate) struct NameSet {
    /// The type of a parameter that takes one.
    pub type_name: &'static str,
    noun: &'static str,
    pub names: Vec<String>,
    /// Each of a game's modes has its own, so a script that they share may name another's.
    is_the_modes: bool,
}

pub(crate) fn name_sets(game: &Game) -> Vec<NameSet> {
    let rules = game.rules();
    let set = |type_name, noun, names: &mut dyn Iterator<Item = &str>, is_the_modes| NameSet {
        type_name,
        noun,
        names: names.map(Into::into).collect(),
        is_the_modes,
    };
    let tags = game.places().iter().flat_map(|(_, it)| &it.tags).map(String::as_str);
    let texts = game.texts();
    let keys = texts.iter().map(|it| &*it.key).filter(|it| !it.starts_with("text."));
    vec![
        set("AbilityName", "ability", &mut rules.abilities().names(), false),
        set("ActionName", "action", &mut rules.actions().names(), false),
        set("AreaName", "area", &mut rules.areas().names(), false),
        set("AttributeName", "attribute", &mut rules.attributes().names(), false),
        set("ClassName", "class", &mut rules.classes().names(), false),
        set("CueName", "cue", &mut rules.cues().names(), false),
        set("EffectName", "effect", &mut rules.effects().names(), false),
        set("EntityName", "entity", &mut rules.entities().names(), false),
        set("EventName", "event", &mut rules.events().names(), false),
        set("ItemName", "item", &mut rules.items().names(), false),
        set("PickupName", "pickup", &mut rules.pickups().names(), false),
        set("PlaceName", "point or zone", &mut game.places().names(), true),
        set(
            "PlaceTag",
            "tag of points and zones",
            &mut BTreeSet::from_iter(tags).into_iter(),
            true,
        ),
        set("PropName", "prop", &mut rules.props().names(), true),
        set("StateName", "state", &mut rules.states().names(), false),
        set("TagName", "tag", &mut rules.tags().names(), false),
        set("Team", "team", &mut rules.teams().names(), true),
        set("TextName", "text", &mut rules.texts().names().chain(keys), false),
        set("VariableName", "variable", &mut rules.variables().names(), false),
        set("WeaponName", "weapon", &mut rules.weapons().names(), false),
    ]
}

pub(crate) struct Fault {
    pub severity: Severity,
    pub at: Word,
    pub message: String,
    pub hint: Option<String>,
}

/// Finds the unknown names in one file.
pub(crate) struct NameCheck<'a> {
    pub game: &'a Game,
    pub sets: &'a [NameSet],
    /// Each with its members, if it is a library.
    pub globals: &'a [(String, Vec<String>)],
    pub is_the_mode: bool,
    pub faults: Vec<Fault>,
}

impl NameCheck<'_> {
    pub fn run(&mut self, analysis: &Analysis) {
        for word in &analysis.assigned_globals {
            let hint = "write `local` before it, put a hook in the table that the file returns, or keep a value in `state`";
            let message = format!("a script cannot set the global {:?}", word.name);
            let (severity, at) = (Severity::Error, word.clone());
            self.faults.push(Fault { severity, at, message, hint: Some(hint.into()) });
        }
        for (global, links) in &analysis.chains {
            let is_assigned =
                |it: &&Word| analysis.assigned_globals.iter().any(|set| set.name == it.name);
            if let Some(global) = global.as_ref().filter(|it| !is_assigned(it)) {
                self.check_global(global, links);
            }
            self.check_links(links);
        }
    }

    fn check<'n>(
        &mut self,
        severity: Severity,
        noun: &str,
        word: &Word,
        known: impl Iterator<Item = &'n str> + Clone,
    ) {
        if known.clone().all(|it| it != word.name) {
            let (message, hint) =
                (format!("unknown {noun} {:?}", word.name), suggest(&word.name, known));
            self.faults.push(Fault { severity, at: word.clone(), message, hint });
        }
    }

    fn check_global(&mut self, global: &Word, links: &[Link]) {
        let (globals, error) = (self.globals, Severity::Error);
        let known = globals.iter().map(|it| &*it.0).filter(|it| !it.starts_with("__"));
        self.check(error, "global", global, known);
        let Some(Link::Field(field)) = links.first() else { return };
        let noun = format!("member of `{}`,", global.name);
        let handle = match &*global.name {
            "game" => Handle::Game,
            "hud" => Handle::Hud,
            name => {
                let library = globals.iter().find(|it| it.0 == name && !it.1.is_empty());
                let members = library.map(|it| it.1.iter().map(String::as_str));
                return members.into_iter().for_each(|it| self.check(error, &noun, field, it));
            }
        };
        self.check(error, &noun, field, api::names_of(handle));
        match (api::find(handle, &field.name), links.get(1)) {
            (Some(member), Some(Link::Call { method: None, args, fields })) => {
                self.check_call(error, api::members()[member], args);
                for (key, word) in fields.iter().filter(|_| handle == Handle::Hud) {
                    let type_name = match &**key {
                        "label" | "prompt" => "TextName",
                        "team" => "Team",
                        "to" => "Viewers",
                        "variable" => "VariableName",
                        "goal" => {
                            self.check(error, "goal", word, Goal::NAMED.iter().map(|it| it.0));
                            continue;
                        }
                        _ => continue,
                    };
                    self.check_argument(error, type_name, word);
                }
            }
            (_, Some(Link::Field(name))) if field.name == "vars" => {
                let all = self.game.rules().variables();
                let rooms = all.iter().filter(|(_, def)| def.on == HolderKind::Room);
                self.check(error, "variable of the room", name, rooms.map(|(id, _)| all.name(id)));
            }
            _ => {}
        }
    }

    /// What stands before these may be a table of the script's own, so they are only warnings.
    fn check_links(&mut self, links: &[Link]) {
        for (index, link) in links.iter().enumerate() {
            match (link, links.get(index + 1)) {
                (Link::Field(field), Some(Link::Field(name))) if field.name == "vars" => {
                    let last = self.faults.last().map(|it| (it.at.line, it.at.column));
                    if last != Some((name.line, name.column)) {
                        self.check_argument(Severity::Warning, "VariableName", name);
                    }
                }
                (Link::Call { method: Some(method), args, .. }, _) => {
                    // A place's `has_tag` takes other tags than a body's.
                    let mut alike = api::members()
                        .iter()
                        .filter(|it| it.is_method() && it.name() == method.name);
                    if let (Some(member), None) = (alike.next(), alike.next()) {
                        self.check_call(Severity::Warning, member, args);
                    }
                }
                _ => {}
            }
        }
    }

    fn check_call(&mut self, severity: Severity, member: &Member, args: &[Option<Word>]) {
        for (type_name, word) in member.parameter_types().zip(args) {
            word.iter().for_each(|word| self.check_argument(severity, type_name, word));
        }
    }

    fn check_argument(&mut self, severity: Severity, type_name: &str, word: &Word) {
        let type_name = match type_name.trim_end_matches('?') {
            "Label" => "TextName",
            "Viewers" if word.name == "all" => return,
            "Winner" | "Viewers" => "Team",
            other => other,
        };
        let set = self.sets.iter().find(|it| it.type_name == type_name);
        if let Some(set) = set.filter(|it| self.is_the_mode || !it.is_the_modes) {
            // A mode may well look for a tag that only some of its levels have.
            let severity = if type_name == "PlaceTag" { Severity::Warning } else { severity };
            self.check(severity, set.noun, word, set.names.iter().map(String::as_str));
        }
    }
}
