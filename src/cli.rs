//! The subcommands, and choosing one.

use std::{ffi::OsString, process::ExitCode};

use clap::{
    CommandFactory, FromArgMatches, Parser, Subcommand,
    error::{ContextKind, ContextValue},
};
use gavel_sim::Modes;

use crate::{
    commands::{
        bench, bots, chaos, check, demo, explain, fgd, health, init, replay, schema, serve,
        simulate, test, texts, token,
    },
    failure::Failure,
    output,
    settings::{self, Settings},
};

/// An authoritative multiplayer game server whose games are data. With no command, runs the demo.
#[derive(Parser)]
#[command(name = "gavel", version, override_usage = "gavel [COMMAND]")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve a game on this machine, let bots play it, and print the kill feed
    Demo(demo::Args),
    /// Run the dedicated server
    Serve(Box<Settings>),
    /// Join a server with headless clients, and report what they saw
    Bots(bots::Args),
    /// Measure a real server under real bots: bytes, CPU, tick times and memory
    Bench(bench::Args),
    /// Ask a server on this machine whether it is ticking
    Health(health::Args),
    /// Mint a join token
    Token(token::Args),
    /// Verify, summarise, export or watch a journal
    Replay(replay::Args),
    /// Let bots play in virtual time, and report on the level and the game's balance
    Simulate(simulate::Args),
    /// Play in virtual time under seeded faults, and check every tick
    Chaos(chaos::Args),
    /// Validate a game without running it
    Check(check::Args),
    /// Run a game's scenarios
    Test(test::Args),
    /// List every text that players can read, with its key
    Texts(texts::Args),
    /// Write an editable copy of the default game
    Init(init::Args),
    /// Write JSON Schemas of the data files, for an editor's completion
    Schema(schema::Args),
    /// Write entity definitions for TrenchBroom, from a game's import table
    Fgd(fgd::Args),
    /// Ask the gating table about an action or a state, or print all of it
    Explain(explain::Args),
}

pub(crate) fn run(mut args: Vec<OsString>, modes: &Modes) -> Result<ExitCode, Failure> {
    if args.len() == 1 {
        args.push("demo".into());
    }
    let mut matches = match Cli::command().try_get_matches_from(&args) {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => {
            output::print(help.to_string().trim_end())?;
            return Ok(ExitCode::SUCCESS);
        }
        Err(error) => return Err(usage(error)),
    };
    if let Some(("serve", serve)) = matches.subcommand() {
        let from_file = settings::flags_from_file(serve)?;
        args.extend(from_file);
        matches = Cli::command().try_get_matches_from(&args).map_err(usage)?;
    }
    match Cli::from_arg_matches(&matches).map_err(usage)?.command {
        Command::Demo(args) => demo::run(&args, modes),
        Command::Serve(settings) => serve::run(&settings, modes),
        Command::Bots(args) => bots::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Health(args) => health::run(&args),
        Command::Token(args) => token::run(&args),
        Command::Replay(args) => replay::run(&args, modes),
        Command::Simulate(args) => simulate::run(&args, modes),
        Command::Chaos(args) => chaos::run(&args, modes),
        Command::Check(args) => check::run(&args, modes),
        Command::Test(args) => test::run(&args, modes),
        Command::Texts(args) => texts::run(&args, modes),
        Command::Init(args) => init::run(&args, modes),
        Command::Schema(args) => schema::run(&args, modes),
        Command::Fgd(args) => fgd::run(&args),
        Command::Explain(args) => explain::run(&args, modes),
    }
}

fn usage(error: clap::Error) -> Failure {
    let text = error.to_string();
    let text = text.trim_start_matches("error: ").trim_end();
    Failure::usage(match variable_at_fault(&error) {
        Some(variable) => format!("{variable}: {text}"),
        None => text.to_owned(),
    })
}

/// clap names only the flag, even when the bad value came from its variable.
fn variable_at_fault(error: &clap::Error) -> Option<String> {
    let (ContextValue::String(flag), ContextValue::String(value)) =
        (error.get(ContextKind::InvalidArg)?, error.get(ContextKind::InvalidValue)?)
    else {
        return None;
    };
    let long = flag.strip_prefix("--")?.split([' ', '[']).next();
    let command = Settings::command();
    let variable = command.get_arguments().find(|arg| arg.get_long() == long)?.get_env()?;
    (std::env::var_os(variable)? == value.as_str()).then(|| variable.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_names_every_command_and_flag() {
        Cli::command().debug_assert();
        let manual = [
            include_str!("../docs/reference/commands.md"),
            include_str!("../docs/reference/settings.md"),
        ];
        for command in Cli::command().get_subcommands() {
            assert!(manual[0].contains(&format!("gavel {}", command.get_name())));
            let page = manual[usize::from(command.get_name() == "serve")];
            for flag in command.get_arguments().filter_map(clap::Arg::get_long) {
                assert!(page.contains(&format!("`--{flag}")), "{} --{flag}", command.get_name());
            }
        }
    }
}
