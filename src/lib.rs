//! The `gavel` command line, as a library so that a studio's own binary can be one too:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     gavel::run(std::env::args_os())
//! }
//! ```
//!
//! A binary that has game modes of its own writes each as a [`Mode`], and calls [`run_with`].

mod admin;
mod async_writer;
mod balance;
mod bot_report;
mod cache_args;
mod cli;
mod commands;
mod diagnostics;
mod failure;
mod feed;
mod game;
mod link_args;
mod logging;
mod loopback;
mod nav;
mod output;
mod progress;
mod settings;
mod signals;
mod watch;

use std::{ffi::OsString, panic, process::ExitCode, thread};

/// The ids, events and scores that a mode meets.
pub use gavel_protocol as protocol;
pub use gavel_protocol::{Holder, Value};
/// The simulation, for a mode's tests to load a game and step a world.
pub use gavel_sim as sim;
pub use gavel_sim::{
    Answer, Character, Death, Handler, Harm, Hook, Match, Mode, Modes, Query, RayHit, Request,
    Rules, Settings, Spawn, defs::Prefab, inspection::Subject,
};
pub use glam::Vec3;

/// Runs a command line, whose first item is the program's name, and returns the exit status:
/// 0 for success, 1 if the thing checked or run failed, 2 for bad usage.
///
/// It starts runtimes of its own, so it must not be called from async code.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    run_with(args, Modes::default())
}

/// Like [`run`], with these modes for a game's `[mode] kind` to name, in every command.
pub fn run_with(args: impl IntoIterator<Item = impl Into<OsString>>, modes: Modes) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let wants_json = args.iter().any(|arg| arg == "--json");
    let run = || cli::run(args, &modes.with_scripts(gavel_script::luau));
    with_full_stack(run).flatten().unwrap_or_else(|failure| failure.report(wants_json))
}

/// A main thread has 8 MiB of stack on Linux and macOS, and as little as 1 MiB on Windows.
fn with_full_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, failure::Failure> {
    if !cfg!(windows) {
        return Ok(work());
    }
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}
