//! `gavel init`: an editable copy of an embedded game.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use gavel_sim::{Modes, Source};

use super::schema;
use crate::{failure::Failure, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to write the game in. It is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The embedded game to copy. `minimal` is the least that has a mode of its own
    #[arg(long, value_name = "GAME", default_value = Source::DEFAULT_GAME)]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(Source::embedded_names()))]
    template: String,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let source = Source::embedded(&args.template)
        .ok_or_else(|| Failure::new("this build has no such game"))?;
    let files = schema::files_with_schemas(&source, modes).into_iter();
    let files: Vec<(PathBuf, String)> =
        files.map(|(path, text)| (args.folder.join(path), text)).collect();
    if let Some(taken) = files.iter().find_map(|(path, _)| obstacle(path)) {
        let taken = taken.display();
        return Err(Failure::new(format_args!("{taken} already exists, so nothing was written")));
    }
    for (path, text) in &files {
        create(path, text).map_err(Failure::writing(path))?;
    }
    let game = as_argument(&args.folder);
    output::print(format_args!(
        "Wrote a copy of {} to {game}\nEdit it, and then:\n\n  \
         gavel check {game}\n  gavel test {game}\n  gavel demo --game {game}",
        args.template,
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// Whatever is at `file`, or is no folder where one must hold it. A broken link counts.
fn obstacle(file: &Path) -> Option<&Path> {
    file.ancestors()
        .find(|path| path.symlink_metadata().is_ok() && (*path == file || !path.is_dir()))
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}

/// The folder as it must be typed in a shell.
fn as_argument(folder: &Path) -> String {
    let mut text = folder.display().to_string();
    if text.starts_with('-') {
        text.insert_str(0, "./");
    }
    output::shell_word(&text)
}
