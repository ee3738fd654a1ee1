//! `gavel explain`: what the gating table says to one action, to one state, or to all.

mod blocked;
mod grid;

use std::process::ExitCode;

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Rules, Source};
use serde_json::json;

use self::blocked::Effects;
use crate::{failure::Failure, game, output, settings::one_to};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An action, such as Action.Move.Jump. Without one, lists what the states and tags block
    #[arg(required_unless_present_any = ["state", "tag", "grid"])]
    action: Option<String>,
    /// Print the whole table, as a grid of actions and states
    #[arg(long, conflicts_with_all = ["action", "state", "phase", "tag"])]
    grid: bool,
    /// The longest line of the grid, which is printed in parts if need be
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = one_to::<usize>(10_000))]
    width: usize,
    /// A game's folder, or the name of an embedded game
    #[arg(long, default_value = Source::DEFAULT_GAME)]
    game: String,
    /// The gating table to ask
    #[arg(long, value_name = "NAME", default_value = Source::DEFAULT_TABLE)]
    table: String,
    /// A state that the character holds. Repeat it for several
    #[arg(long)]
    state: Vec<String>,
    /// The phase of the match
    #[arg(long, default_value = "InGame")]
    phase: String,
    /// A tag that the character has. Repeat it for several
    #[arg(long)]
    tag: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let (_, game) = game::load(
        &game::ModeArg::default().room(&args.game, None, &args.table),
        TickRate::DEFAULT,
        modes,
    )?;
    let rules = game.rules();
    match &args.action {
        Some(action) => answer(action, args, rules)?,
        None if args.grid && args.json => output::print_json(&grid::json(rules))?,
        None if args.grid => output::print(grid::text(rules, args.width))?,
        None => {
            let effects = Effects::of(rules, &args.state, &args.phase, &args.tag);
            match effects.map_err(Failure::usage)? {
                effects if args.json => output::print_json(&effects)?,
                effects => output::print(effects.text(rules.actions().len()))?,
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(action: &str, args: &Args, rules: &Rules) -> Result<(), Failure> {
    let Args { state, phase, tag, .. } = args;
    let row = rules.grid().into_iter().find(|row| row.action == action);
    let conditions = row.map(|row| row.conditions).unwrap_or_default();
    let answer = rules.explain(action, state, phase, tag).map_err(Failure::usage)?;
    let permitted = answer.is_ok();
    let blocks = answer.err().map(|refusal| refusal.blockers).unwrap_or_default();
    let available = rules.actions().id(action).is_some_and(|id| rules.has_mechanics(id));
    if args.json {
        output::print_json(
            &json!({ "action": action, "permitted": permitted, "blocks": blocks, "available": available,
            "conditions": conditions }),
        )?;
    } else {
        output::print(format_args!(
            "{action} is {}",
            if permitted { "permitted" } else { "refused:" }
        ))?;
        for block in &blocks {
            let badge = block.badge.as_ref().map_or(String::new(), |badge| format!(" [{badge}]"));
            output::print(format_args!("  - {block}{badge}"))?;
        }
        for condition in conditions {
            output::print(format_args!("A match also requires: {condition}"))?;
        }
        if permitted && !available {
            output::print(
                "Nothing carries this action out, so a match refuses it as unavailable.",
            )?;
        }
    }
    Ok(())
}
