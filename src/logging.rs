//! Logs, on standard error.

use std::io::{self, IsTerminal};

use serde_json::json;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use crate::{async_writer::AsyncWriter, failure::Failure};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum LogLevel {
    Off,
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Logs")]
pub(crate) struct LogArgs {
    /// How log lines are written
    #[arg(long, env = "GAVEL_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// The least severe lines to write
    #[arg(long, env = "GAVEL_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: LogLevel,
}

impl LogArgs {
    /// Runs a long-lived command, with logs and a runtime.
    pub fn run<T>(&self, command: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        let spool = self.install()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let result = runtime.block_on(command);
        spool.drain();
        result.map_err(|failure| failure.logged_as(self.log_format))
    }

    fn install(&self) -> io::Result<AsyncWriter> {
        let gap = match self.log_format {
            LogFormat::Text => |count| format!("{count} log lines were dropped"),
            LogFormat::Json => |count| {
                json!({ "level": "WARN", "message": "log lines were dropped", "count": count })
                    .to_string()
            },
        };
        let spool = AsyncWriter::new(io::stderr(), gap)?;
        let writer = spool.clone();
        let logs = tracing_subscriber::fmt()
            .with_env_filter(self.filter())
            .with_ansi(shows_colour())
            .with_writer(move || writer.clone());
        // A binary that embeds this library may have its own subscriber, which then stays.
        let _ = match self.log_format {
            LogFormat::Text => logs.with_target(false).try_init(),
            LogFormat::Json => logs.json().flatten_event(true).try_init(),
        };
        Ok(spool)
    }

    /// Libraries are heard only for warnings, except when tracing.
    fn filter(&self) -> EnvFilter {
        let (ours, theirs) = match self.log_level {
            LogLevel::Off => (LevelFilter::OFF, LevelFilter::OFF),
            LogLevel::Error => (LevelFilter::ERROR, LevelFilter::ERROR),
            LogLevel::Warn => (LevelFilter::WARN, LevelFilter::WARN),
            LogLevel::Info => (LevelFilter::INFO, LevelFilter::WARN),
            LogLevel::Debug => (LevelFilter::DEBUG, LevelFilter::WARN),
            LogLevel::Trace => (LevelFilter::TRACE, LevelFilter::DEBUG),
        };
        EnvFilter::new(format!("{theirs},gavel={ours}"))
    }
}

fn shows_colour() -> bool {
    io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none()
        // Until it is asked not to, a Windows console prints the codes themselves.
        && anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
}
