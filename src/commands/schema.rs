//! `gavel schema`: JSON Schemas and Luau types, for editors.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Modes, Source, schema::FileKind};

use crate::{failure::Failure, output, settings};

/// Where a game keeps its schemas.
const FOLDER: &str = "schemas";
/// Taplo reads this from the top of an editor's workspace. The last rule that matches wins.
const TAPLO_CONFIG: &str = r#"# Completion in editors, for files that have no #:schema line of their own.
# `gavel schema .` brings the schemas up to date.

[[rule]]
include = ["**/*.toml"]
exclude = ["**/.*"]
schema.path = "schemas/game.json"

[[rule]]
include = ["level.toml", "levels/**/*.toml"]
schema.path = "schemas/level.json"

[[rule]]
include = ["scenarios/**/*.toml"]
schema.path = "schemas/scenario.json"
"#;

const LUAU_TYPES: &str = "gavel.d.luau";
/// Has luau-lsp, in VS Code, use the game's types and not Roblox's.
const EDITOR_SETTINGS: &str = r#"{
  "luau-lsp.platform.type": "standard",
  "luau-lsp.sourcemap.enabled": false,
  "luau-lsp.types.definitionFiles": { "@gavel": "schemas/gavel.d.luau" }
}
"#;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game whose names to suggest: a folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    /// The folder to write them in [default: schemas, within the game's folder if it has one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object with every schema, and write no file
    #[arg(long, conflicts_with = "out")]
    json: bool,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let source = Source::find(&args.game)?;
    if args.json {
        let named = all(&source, modes).into_iter().map(|(name, schema)| (name.to_owned(), schema));
        output::print_json(&named.collect::<serde_json::Map<_, _>>())?;
        return Ok(ExitCode::SUCCESS);
    }
    let game = Some(Path::new(&args.game)).filter(|game| game.join("game.toml").is_file());
    let folder = args.out.clone().unwrap_or_else(|| game.unwrap_or(Path::new("")).join(FOLDER));
    let files = Vec::from_iter(written(&source, modes));
    if files.iter().all(|(name, _)| name != LUAU_TYPES) {
        output::print(format_args!(
            "Left out {LUAU_TYPES}, as the game has errors: see `gavel check`"
        ))?;
    }
    for (name, text) in files {
        let path = folder.join(name);
        let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&path, text));
        written.map_err(Failure::writing(&path))?;
        output::print(format_args!("Wrote {}", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A game's files, of which each in TOML has a first line that names its schema; the schemas and
/// the types; and editors' settings.
pub(super) fn files_with_schemas(source: &Source, modes: &Modes) -> Vec<(String, String)> {
    let files = source.files().map(|(path, text)| {
        let up =
            if path.contains('/') { "../".repeat(path.matches('/').count()) } else { "./".into() };
        let schema = format!("#:schema {up}{FOLDER}/{}.json\n", FileKind::of(path).name());
        (path.to_owned(), if Source::is_script(path) { text.to_owned() } else { schema + text })
    });
    let schemas = written(source, modes).map(|(name, text)| (format!("{FOLDER}/{name}"), text));
    let settings = [(".taplo.toml", TAPLO_CONFIG), (".vscode/settings.json", EDITOR_SETTINGS)];
    files.chain(schemas).chain(settings.map(|(path, text)| (path.into(), text.into()))).collect()
}

/// The name and the text of each file in [`FOLDER`].
fn written(source: &Source, modes: &Modes) -> impl Iterator<Item = (String, String)> {
    // Types are wanted most while a script has errors, so none is compiled.
    let unchecked = modes.clone().with_scripts(|_, _| None);
    let (games, _) = Game::load_each_mode(source, TickRate::DEFAULT, &unchecked);
    let schemas = all(source, modes).into_iter();
    (schemas.map(|(name, schema)| (format!("{name}.json"), format!("{schema:#}\n")))).chain(
        (!games.is_empty())
            .then(|| (LUAU_TYPES.to_owned(), gavel_script::type_definitions(&games))),
    )
}

fn all(source: &Source, modes: &Modes) -> Vec<(&'static str, serde_json::Value)> {
    let schemas = gavel_sim::schema::schemas(source, modes).into_iter();
    schemas.map(|(kind, it)| (kind.name(), it)).chain([("settings", settings::schema())]).collect()
}
