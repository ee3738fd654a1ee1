//! `gavel schema`: JSON Schemas for editors.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use gavel_sim::{Modes, Source, schema::FileKind};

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
include = ["level.toml"]
schema.path = "schemas/level.json"

[[rule]]
include = ["scenarios/**/*.toml"]
schema.path = "schemas/scenario.json"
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
    let schemas = all(&Source::find(&args.game)?, modes);
    if args.json {
        let named = schemas.into_iter().map(|(name, schema)| (name.to_owned(), schema));
        output::print_json(&named.collect::<serde_json::Map<_, _>>())?;
        return Ok(ExitCode::SUCCESS);
    }
    let game = Some(Path::new(&args.game)).filter(|game| game.join("game.toml").is_file());
    let folder = args.out.clone().unwrap_or_else(|| game.unwrap_or(Path::new("")).join(FOLDER));
    for (name, schema) in schemas {
        let path = folder.join(format!("{name}.json"));
        let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&path, text(&schema)));
        written.map_err(Failure::writing(&path))?;
        output::print(format_args!("Wrote {}", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A game's files, each with a first line that names its schema; the schemas; and Taplo's settings.
pub(super) fn files_with_schemas(source: &Source, modes: &Modes) -> Vec<(String, String)> {
    let files = source.files().map(|(path, text)| {
        let up =
            if path.contains('/') { "../".repeat(path.matches('/').count()) } else { "./".into() };
        (
            path.to_owned(),
            format!("#:schema {up}{FOLDER}/{}.json\n{text}", FileKind::of(path).name()),
        )
    });
    let schemas = all(source, modes).into_iter();
    let schemas = schemas.map(|(name, schema)| (format!("{FOLDER}/{name}.json"), text(&schema)));
    files.chain(schemas).chain([(".taplo.toml".to_owned(), TAPLO_CONFIG.to_owned())]).collect()
}

fn all(source: &Source, modes: &Modes) -> Vec<(&'static str, serde_json::Value)> {
    let schemas = gavel_sim::schema::schemas(source, modes).into_iter();
    schemas.map(|(kind, it)| (kind.name(), it)).chain([("settings", settings::schema())]).collect()
}

fn text(schema: &serde_json::Value) -> String {
    format!("{schema:#}\n")
}
