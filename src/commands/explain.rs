//! `gavel explain`: what the gating table says to one action.

use std::process::ExitCode;

use gavel_protocol::TickRate;
use gavel_sim::{Modes, Source};
use serde_json::json;

use crate::{failure::Failure, game, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An action, such as Action.Move.Jump
    action: String,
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
    let Args { action, state, phase, tag, .. } = args;
    let game = game::playable(&args.game, None, &args.table, TickRate::DEFAULT, modes)?;
    let answer = game.rules().explain(action, state, phase, tag).map_err(Failure::usage)?;
    let permitted = answer.is_ok();
    let blocks = answer.err().map(|refusal| refusal.blockers).unwrap_or_default();
    let available =
        game.rules().actions().id(action).is_some_and(|id| game.rules().has_mechanics(id));
    if args.json {
        output::print_json(
            &json!({ "action": action, "permitted": permitted, "blocks": blocks, "available": available }),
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
        if permitted && !available {
            output::print(
                "Nothing carries this action out, so a match refuses it as unavailable.",
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
