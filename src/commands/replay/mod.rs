//! `gavel replay`: what can be done with a journal.

mod balance;
mod events;
mod serve;
mod summary;
mod verify;

use std::{
    fmt::Display,
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
    process::ExitCode,
};

use gavel_sim::Modes;

use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Simulate it again, and name the first tick that differs
    Verify(Reported),
    /// Say what was played, by whom, and how it ended
    Summary(Reported),
    /// Report on the balance of the matches in many journals
    Balance(balance::Args),
    /// Print its events as JSON lines
    Events { file: PathBuf },
    /// Show it in a browser, with pause, speed and seek
    Serve(serve::Args),
}

#[derive(clap::Args)]
struct Reported {
    /// A .gavel file from a server's data folder
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    match &args.job {
        Job::Verify(args) => verify::run(args, modes),
        Job::Summary(args) => summary::run(args),
        Job::Balance(args) => balance::run(args, modes),
        Job::Serve(args) => serve::run(args, modes),
        Job::Events { file } => events::run(file, modes),
    }
}

fn open(file: &Path) -> Result<BufReader<File>, Failure> {
    File::open(file).map(BufReader::new).map_err(about(file))
}

fn about<E: Display>(file: &Path) -> impl Fn(E) -> Failure {
    move |error| Failure::new(format_args!("{}: {error}", file.display()))
}
