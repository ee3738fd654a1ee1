//! The settings of journals and results.

use clap::ArgAction;
use gavel_server::{JournalConfig, ServerConfig, Webhook};

use super::{one_to, together};
use crate::failure::Failure;

const MIB: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Journals and results")]
pub(super) struct RecordArgs {
    /// Record each room, for replays and for recovery from a crash
    #[arg(long, env = "GAVEL_JOURNAL", value_name = "BOOL", default_value_t = true)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    journal: bool,
    /// The disk that all journals may take. The oldest finished ones are deleted
    #[arg(long, env = "GAVEL_JOURNAL_LIMIT", value_name = "MIB", value_parser = one_to::<u64>(1 << 30))]
    #[arg(default_value_t = JournalConfig::DEFAULT.max_bytes / MIB)]
    journal_limit: u64,
    /// Restore the rooms that were running when the server last stopped
    #[arg(long, env = "GAVEL_RESTORE", value_name = "BOOL", default_value_t = true)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    restore: bool,
    /// The disk that results.jsonl and its rotated files may take. The oldest are deleted
    #[arg(long, env = "GAVEL_RESULTS_LIMIT", value_name = "MIB", value_parser = one_to::<u64>(1 << 30))]
    #[arg(default_value_t = ServerConfig::DEFAULT_RESULTS_MAX_BYTES / MIB)]
    results_limit: u64,
    /// Post each match's result here
    #[arg(long, env = "GAVEL_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    webhook_url: Option<String>,
    /// The secret that signs those posts
    #[arg(long, env = "GAVEL_WEBHOOK_SECRET", value_name = "SECRET", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    webhook_secret: Option<String>,
}

impl RecordArgs {
    pub fn apply(&self, config: &mut ServerConfig) -> Result<(), Failure> {
        let mut journals = JournalConfig::DEFAULT;
        (journals.max_bytes, journals.restore) = (self.journal_limit * MIB, self.restore);
        config.journals = self.journal.then_some(journals);
        config.results_max_bytes = self.results_limit * MIB;
        let flags = "--webhook-url and --webhook-secret";
        if let Some((url, secret)) = together(&self.webhook_url, &self.webhook_secret, flags)? {
            config.webhook = Some(Webhook::new(&url, &secret).map_err(Failure::usage)?);
        }
        Ok(())
    }
}
