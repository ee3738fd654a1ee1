//! `gavel init`: an editable copy of the default game.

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
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let source = Source::embedded(Source::DEFAULT_GAME)
        .ok_or_else(|| Failure::new("this build has no default game"))?;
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
        Source::DEFAULT_GAME,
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
