//! `gavel token`: mints a join token, as a studio's backend would.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use gavel_server::{Claims, Minter, Role};
use serde_json::json;

use crate::{
    failure::Failure,
    output,
    settings::{DEFAULT_AUDIENCE, one_to, read_key},
};

const MAX_SECONDS: u64 = 365 * 24 * 3600;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The player's id, which bans and results go by
    #[arg(long, value_name = "ID")]
    player: String,
    /// The name that others see [default: the player chooses]
    #[arg(long)]
    name: Option<String>,
    /// The one room that it opens [default: any that is listed]
    #[arg(long, value_name = "NAME")]
    room: Option<String>,
    /// What its holder may do
    #[arg(long, default_value = "player")]
    role: RoleName,
    /// The server's --token-audience
    #[arg(long, env = "GAVEL_TOKEN_AUDIENCE", value_name = "NAME", default_value = DEFAULT_AUDIENCE)]
    token_audience: String,
    /// Seconds until it expires
    #[arg(long, value_name = "SECS", default_value_t = 300, value_parser = one_to::<u64>(MAX_SECONDS))]
    ttl: u64,
    /// The server's --token-secret
    #[arg(long, env = "GAVEL_TOKEN_SECRET", value_name = "SECRET", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    token_secret: Option<String>,
    /// The PEM private key of the server's --token-key, instead of a secret
    #[arg(long, value_name = "FILE")]
    private_key: Option<PathBuf>,
    /// Print the token and its claims as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RoleName {
    Player,
    /// Watches, and cannot ask to play
    Spectator,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let minter = match (&args.private_key, &args.token_secret) {
        (Some(path), _) => read_key(path, Minter::with_private_key)?,
        (None, Some(secret)) => Minter::with_secret(secret).map_err(Failure::usage)?,
        (None, None) => {
            return Err(Failure::usage(
                "give --token-secret (or GAVEL_TOKEN_SECRET), or --private-key",
            ));
        }
    };
    let claims = Claims {
        name: args.name.clone(),
        room: args.room.clone(),
        role: match args.role {
            RoleName::Player => Role::Player,
            RoleName::Spectator => Role::Spectator,
        },
        ..Claims::new(&args.player, &args.token_audience, Duration::from_secs(args.ttl))
    };
    let token = minter.mint(&claims)?;
    if args.json {
        output::print_json(&json!({ "token": token, "claims": claims }))?;
    } else {
        output::print(token)?;
    }
    Ok(ExitCode::SUCCESS)
}
