//! `gavel health`: a probe for a container that has no HTTP client.

use std::{net::SocketAddr, process::ExitCode};

use gavel_server::ServerConfig;

use crate::{
    failure::Failure,
    loopback::{self, reachable},
    output,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's --http
    #[arg(long, env = "GAVEL_HTTP", value_name = "ADDR")]
    #[arg(default_value_t = ServerConfig::DEFAULT_HTTP)]
    http: SocketAddr,
    /// The server's --admin-http, which is asked instead, and never speaks HTTPS
    #[arg(long, env = "GAVEL_ADMIN_HTTP", value_name = "ADDR")]
    admin_http: Option<SocketAddr>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let address = reachable(args.admin_http.unwrap_or(args.http));
    loopback::get(address, "healthz")
        .map_err(|cause| Failure::new(format_args!("http://{address}/healthz: {cause}")))?;
    output::print("ok")?;
    Ok(ExitCode::SUCCESS)
}
