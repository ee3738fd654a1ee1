//! Writes the API out: as type definitions for an editor, and as a page of the manual.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gavel_protocol::Goal;
use gavel_sim::{
    Game,
    defs::{HolderKind, ValueType},
};

use crate::{
    api::{self, Member},
    hooks::{CALL, HOOKS},
    names::name_sets,
};

const TYPES: &str = include_str!("types.d.luau");
/// A type checker gives up on a longer union.
const MAX_UNION: usize = 200;

fn members_of(type_name: &str) -> impl Iterator<Item = &'static Member> {
    api::members().iter().copied().filter(move |it| it.of.contains(&type_name))
}

/// Splits `name(parameters): result`.
fn parts(declaration: &str) -> (&str, &str, Option<&str>) {
    let (name, rest) = declaration.split_once('(').unwrap_or_default();
    match rest.rsplit_once("): ") {
        Some((parameters, result)) => (name, parameters, Some(result)),
        None => (name, rest.strip_suffix(')').unwrap_or(rest), None),
    }
}

fn function_type(declaration: &str) -> (&str, String) {
    let (name, parameters, result) = parts(declaration);
    (name, format!("({parameters}) -> {}", result.unwrap_or("()")))
}

fn union<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<String> =
        names.into_iter().map(|it| serde_json::Value::from(it).to_string()).collect();
    if (1..=MAX_UNION).contains(&names.len()) { names.join(" | ") } else { "string".to_owned() }
}

/// A definitions file for luau-lsp, with the names of a game as it loads in each of its modes.
pub fn type_definitions(modes: &[Arc<Game>]) -> String {
    let mut out =
        "-- Gavel's API with this game's names. `gavel schema` writes it again.\n\n".to_owned();
    let mut names: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for set in modes.iter().flat_map(|it| name_sets(it)) {
        // Any text's key will do as well, and there are too many of those to list.
        let listed = set.names.into_iter().filter(|_| set.type_name != "TextName");
        names.entry(set.type_name).or_default().extend(listed);
    }
    for (type_name, all) in &names {
        out += &format!("export type {type_name} = {}\n", union(all.iter().map(String::as_str)));
    }
    out += &format!("export type Goal = {}\n", union(Goal::NAMED.iter().map(|it| it.0)));
    out += &format!("export type EntityKind = {}\n", union(api::KINDS.iter().map(|it| it.0)));
    out += "export type Settings = { [string]: any }\n\n";
    for (type_name, holders) in [
        ("Room", &[HolderKind::Room][..]),
        ("Team", &[HolderKind::Team]),
        ("Player", &[HolderKind::Player, HolderKind::Entity]),
        ("Entity", &[HolderKind::Player, HolderKind::Entity]),
    ] {
        let fields: String = modes.iter().take(1).map(|it| variables(it, holders)).collect();
        out += &format!("export type {type_name}Variables = {{\n{fields}}}\n");
    }
    out += &format!("\n{TYPES}");
    for type_name in ["Player", "Entity", "Place", "Game", "Hud"] {
        out += &format!("\nexport type {type_name} = {{\n");
        for it in members_of(type_name) {
            let declaration = match function_type(it.declaration) {
                _ if !it.is_function() => it.declaration.to_owned(),
                (name, own) if it.is_method() => {
                    let comma = if own.starts_with("()") { "" } else { ", " };
                    format!("{name}: (self: {type_name}{comma}{}", &own[1..])
                }
                (name, own) => format!("{name}: {own}"),
            };
            out += &format!("\t--{}\n\t{declaration},\n", it.help);
        }
        out += "}\n";
    }
    out += "\n-- What the script of a mode, an entity or a class returns.\nexport type Hooks = {\n";
    for hook in HOOKS.iter().filter(|it| it.name() != CALL) {
        let (name, own) = function_type(hook.declaration);
        out += &format!("\t--{}\n\t{name}: ({own})?,\n", hook.help);
    }
    out + "}\n\ndeclare game: Game\ndeclare hud: Hud\ndeclare state: any\n"
}

fn variables(game: &Game, holders: &[HolderKind]) -> String {
    let all = game.rules().variables();
    let fields = all.iter().filter(|(_, def)| holders.contains(&def.on)).map(|(id, def)| {
        let type_name = match def.value_type {
            ValueType::Flag => "boolean",
            ValueType::Integer | ValueType::Number | ValueType::Deadline => "number",
            ValueType::Text => "TextName",
            ValueType::Position => "vector",
            ValueType::Player => "Player",
            ValueType::Entity => "Entity",
            ValueType::Team => "Team",
        };
        let optional = if def.default.is_some() { "" } else { "?" };
        format!("\t[{}]: {type_name}{optional},\n", union([all.name(id)]))
    });
    fields.collect()
}

/// The manual's page of hooks, functions and types, in Markdown.
pub fn reference() -> String {
    let row = |declaration: &str, help: &str| {
        format!("| `{}` |{help} |\n", declaration.replace('|', "\\|"))
    };
    let mut out = "# Script API\n\n\
        This page lists all that a [script](../designer/scripts.md) can hook, read and call. It is generated from \
        the declarations that the server uses. Times are seconds, lengths metres and angles degrees.\n\n\
        A function that returns `Refusal?` gives `nil` when it has done its work. Otherwise it has changed nothing, and \
        the refusal says why. A hook that returns a refusal, or `false`, has its own changes taken back.\n\n\
        ## Hooks\n\n| hook | when |\n|---|---|\n"
        .to_owned();
    out.extend(HOOKS.iter().map(|it| row(it.declaration, it.help)));
    let sections: [(&str, &str, &[&str]); 6] = [
        ("`game`", "game.", &["Game"]),
        ("`hud`", "hud.", &["Hud"]),
        ("Players", "player", &["Player"]),
        ("Entities", "entity", &["Entity"]),
        ("Players and entities alike", "body", &["Player", "Entity"]),
        ("Points and zones", "place", &["Place"]),
    ];
    for (title, owner, of) in sections {
        out += &format!("\n## {title}\n\n| member | meaning |\n|---|---|\n");
        for it in api::members().iter().filter(|it| it.of == of) {
            let joint = if owner.ends_with('.') {
                ""
            } else if it.is_method() {
                ":"
            } else {
                "."
            };
            out += &row(&format!("{owner}{joint}{}", it.declaration), it.help);
        }
    }
    out + &format!(
        "\n## Types\n\nA type whose name ends in `Name` is the name of one of the game's definitions.\n\n```luau\n{TYPES}```\n"
    )
}
