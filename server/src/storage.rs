//! Sets up what a server writes while it runs, and waits for it at the end.

use std::{sync::Arc, time::Duration};

use crate::{
    ServerConfig, StartError,
    access::Bans,
    clerk::Clerk,
    data_folder::DataFolder,
    journal::{JournalConfig, Journals, Shelf},
    meters::Registry,
    random,
    results::Results,
    upkeep::Upkeep,
};

const JOURNAL_PATIENCE: Duration = Duration::from_secs(10);

/// What rooms write to.
pub(crate) type Records = (Option<Journals>, Option<Results>);

#[derive(Default)]
pub(crate) struct Storage {
    journal_clerk: Option<Clerk>,
    results: Option<Results>,
    /// No later start will find what is left in the folder.
    is_fleeting: bool,
    /// It holds the folder.
    _upkeep: Option<Upkeep>,
}

impl Storage {
    /// Also gives the QUIC reset key. With no folder, nothing is written.
    pub fn open(
        folder: Option<DataFolder>,
        config: &ServerConfig,
        bans: &Arc<Bans>,
        registry: &Registry,
    ) -> Result<(Self, Records, [u8; 40]), StartError> {
        let (meters, result_meters) = (registry.journal_meters(), registry.result_meters());
        let losses = registry.data_folder_losses();
        let mut storage = Self::default();
        let Some(folder) = folder else { return Ok((storage, (None, None), random::bytes()?)) };
        let open_journals = |it: JournalConfig| {
            let path = folder.join(Shelf::FOLDER);
            let shelf = Shelf::open(path.clone(), it.max_bytes);
            let shelf = Arc::new(shelf.map_err(|cause| StartError::DataFolder { path, cause })?);
            let restores = it.restore && config.agones_port.is_none();
            Clerk::start("gavel-journal").map(|clerk| Journals { shelf, clerk, meters, restores })
        };
        let journals = config.journals.map(open_journals).transpose()?;
        let (reset_key, webhook) = (folder.reset_key()?, config.webhook.clone());
        let results = Results::open(&folder, webhook, config.results_max_bytes, result_meters)?;
        storage.results = Some(results.clone());
        storage.journal_clerk = journals.as_ref().map(|it| it.clerk.clone());
        storage.is_fleeting = config.agones_port.is_some();
        storage._upkeep = Some(Upkeep::start(folder, bans.clone(), results.clone(), losses)?);
        Ok((storage, (journals, Some(results)), reset_key))
    }

    /// Blocks until what the rooms have handed over is written. Gives how many results are lost.
    pub fn finish(&mut self) -> usize {
        let lost = self.results.take().map_or(0, |it| it.finish(self.is_fleeting));
        if self.journal_clerk.take().is_some_and(|it| !it.catch_up(JOURNAL_PATIENCE)) {
            tracing::error!("the disk is too slow, so the journals' ends are lost");
        }
        lost
    }
}

/// A start that fails must leave no thread writing to the folder.
impl Drop for Storage {
    fn drop(&mut self) {
        self.finish();
    }
}
