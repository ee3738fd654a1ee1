//! Sets up what a server writes while it runs, and waits for it at the end.

use std::{sync::Arc, time::Duration};

use crate::{
    ServerConfig, StartError,
    clerk::Clerk,
    data_folder::DataFolder,
    journal::{JournalConfig, Journals, Shelf},
    meters::Registry,
    random,
    results::Results,
};

const JOURNAL_PATIENCE: Duration = Duration::from_secs(10);
const RESULT_PATIENCE: Duration = Duration::from_secs(2);

/// What rooms write to.
pub(crate) type Records = (Option<Journals>, Option<Results>);

pub(crate) struct Storage {
    pub reset_key: [u8; 40],
    journal_clerk: Option<Clerk>,
    results: Option<Results>,
    /// No later start will find what is left in the folder.
    is_fleeting: bool,
    _folder: Option<DataFolder>,
}

impl Storage {
    /// With no folder, nothing is written.
    pub fn open(
        folder: Option<DataFolder>,
        config: &ServerConfig,
        registry: &Registry,
    ) -> Result<(Self, Records), StartError> {
        let (journal_meters, result_meters) = (registry.journal_meters(), registry.result_meters());
        let open_journals = |(folder, it): (&DataFolder, JournalConfig)| {
            let path = folder.join("journals");
            let shelf = Shelf::open(path.clone(), it.max_bytes);
            let shelf = Arc::new(shelf.map_err(|cause| StartError::DataFolder { path, cause })?);
            let restores = it.restore && config.agones_port.is_none();
            let journals = |clerk| Journals { shelf, clerk, meters: journal_meters, restores };
            Clerk::start("gavel-journal").map(journals)
        };
        let journals = folder.as_ref().zip(config.journals).map(open_journals).transpose()?;
        let results =
            folder.as_ref().map(|it| Results::open(it, config.webhook.clone(), result_meters));
        let storage = Self {
            reset_key: folder.as_ref().map_or_else(random::bytes, DataFolder::reset_key)?,
            journal_clerk: journals.as_ref().map(|it| it.clerk.clone()),
            results: results.transpose()?,
            is_fleeting: config.agones_port.is_some(),
            _folder: folder,
        };
        let results = storage.results.clone();
        Ok((storage, (journals, results)))
    }

    /// Blocks until what the rooms have handed over is written.
    pub fn catch_up(&self) {
        if self.journal_clerk.as_ref().is_some_and(|it| !it.catch_up(JOURNAL_PATIENCE)) {
            tracing::error!("the disk is too slow, so the journals' ends are lost");
        }
        self.results.iter().for_each(|results| results.catch_up(RESULT_PATIENCE));
        self.results.iter().filter(|_| self.is_fleeting).for_each(Results::log_undelivered);
    }
}
