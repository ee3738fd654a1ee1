//! The `gavel` command line, as a library so that a studio's own binary can be one too:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     gavel::run(std::env::args_os())
//! }
//! ```

mod cli;
mod commands;
mod failure;
mod feed;
mod game;
mod local_info;
mod logging;
mod output;
mod settings;
mod signals;
mod spool;
mod table;

use std::{ffi::OsString, process::ExitCode};

/// Runs a command line, whose first item is the program's name, and returns the exit status:
/// 0 for success, 1 if the thing checked or run failed, 2 for bad usage.
///
/// It starts runtimes of its own, so it must not be called from async code.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let wants_json = args.iter().any(|arg| arg == "--json");
    cli::run(args).unwrap_or_else(|failure| failure.report(wants_json))
}
