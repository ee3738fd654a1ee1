//! `gavel replay serve`: a recorded match, to watch in a browser.

use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use gavel_journal::Replay;
use gavel_server::ReplayServer;
use gavel_sim::Modes;

use super::{about, open};
use crate::{failure::Failure, logging::LogArgs, loopback::reachable, output, signals};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .gavel file from a server's data folder
    file: PathBuf,
    /// The TCP address for the page. Port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7790")]
    http: SocketAddr,
    /// A folder to serve at / instead of the embedded browser client
    #[arg(long, value_name = "DIR")]
    web_dir: Option<PathBuf>,
    #[command(flatten)]
    logs: LogArgs,
}

pub(super) fn run(args: &Args, modes: &Modes) -> Result<ExitCode, Failure> {
    let replay = Replay::read(open(&args.file)?, modes).map_err(about(&args.file))?;
    args.logs.run(async {
        let stop_requested = signals::stop_requested()?;
        let replay_server = ReplayServer::start(replay, args.http, args.web_dir.as_deref())?;
        if !replay_server.has_page() {
            return Err(Failure::new(
                "this build has no browser client: run scripts/build-web, and build again or give \
                 --web-dir clients/web/dist",
            ));
        }
        output::print(format_args!("Watch at http://{}/", reachable(replay_server.http_addr())))?;
        stop_requested.await;
        Ok(ExitCode::SUCCESS)
    })
}
